; Chimes on one channel of the sound chip, a note every second move.

VIA_CONTROL = $030c
VIA_PORT_A = $030f

; The chip's registers.
PITCH = 0
MIXER = 7
VOLUME = 8
FADE_TIME = 12
FADE_SHAPE = 13

; Periods: 62,500 divided by the frequency.
C4 = 239
D4 = 213
E4 = 190
G4 = 159
C5 = 119
E5 = 95
G5 = 80
C6 = 60
HOLD = 1

sounds          .byt 0
sound_jump      .byt G4, 0
sound_spark     .byt G5, C6, 0
sound_stamp     .byt C4, C5, 0
sound_hurt      .byt E4, D4, C4, 0
sound_onward    .byt C5, E5, G5, C6, 0
sound_won       .byt G4, HOLD, C5, HOLD, E5, HOLD, G5, HOLD, HOLD, E5, G5, HOLD, HOLD, HOLD, C6, HOLD, HOLD, 0
sound_lost      .byt G4, HOLD, HOLD, HOLD, E4, HOLD, HOLD, HOLD, D4, HOLD, HOLD, HOLD, C4, HOLD, HOLD, 0

sound_start
        lda #0
        sta sound_at
        lda #PITCH+1
        ldx #0
        jsr chip_write
        lda #MIXER
        ldx #%01111110          ; one tone; bit 6 keeps the keyboard working
        jsr chip_write
        lda #FADE_TIME
        ldx #6
        jsr chip_write
        lda #VOLUME
        ldx #16                 ; follow the fade
        jmp chip_write

; Starts the sound X. Keeps Y.
sound_play
        stx sound_at
        rts

sound_update
.(
        lda clock
        lsr
        bcs done
        ldy sound_at
        beq done
        inc sound_at
        ldx sounds,y
        beq sound_play
        cpx #HOLD
        beq done
        lda #PITCH
        jsr chip_write
        lda #FADE_SHAPE         ; writing the shape strikes the note
        ldx #0
        jmp chip_write
done    rts
.)

; Writes X to the chip's register A. The VIA's two control lines say which of the two is on the port.
chip_write
        ldy #$dd
        sta VIA_PORT_A
        lda #$ff
        sta VIA_CONTROL
        sty VIA_CONTROL
        stx VIA_PORT_A
        lda #$fd
        sta VIA_CONTROL
        sty VIA_CONTROL
        rts

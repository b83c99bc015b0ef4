; The player of sound effects, on the AY's channel C.
; SPDX-License-Identifier: MIT-0
;
; A bank is the number of its last effect, and then each one's offset from that offset's own high byte. An effect is
; its priority, its frames and a zero.

;;; private routine __effects_play
; Starts an effect, unless the bank has no such effect or one with a higher priority is playing.
;   in          byte effect = A
;   in          byte low = X, of the bank's address
;   in          byte high = Y
;   changes     A X Y
;   writes      effects_playing
;   interrupts  holds
;   cycles      about 200, and 550 more if nothing is playing
;   bytes       117
__effects_play
.(
        php
        sei
        stx read+1
        sty read+2
        sta effect+1
        jsr read
effect  cmp #0
        bcc done
        lda effect+1
        ldx #0
        jsr skip
        lda effect+1
        jsr skip
        jsr next
        pha
        jsr next
        tax
        pla
        jsr skip
        jsr read
        cmp effects_playing
        bcc done
        pha
        lda effects_playing
        ora music_playing
        bne known
        jsr __sound_refresh
known   pla
        sta effects_playing
        lda #15
        sta __sound_volume_c_register
        jsr next
        lda read+1
        sta __effects_next+1
        lda read+2
        sta __effects_next+2
done    plp
        rts

next    inc read+1
        bne read
        inc read+2
read    lda $ffff
        rts

skip    clc                     ; by A and X
        adc read+1
        sta read+1
        txa
        adc read+2
        sta read+2
        rts
.)

;;; routine effects_stop
; Ends the effect that is playing, at once. Any other can then start.
;   changes     A X Y
;   writes      effects_playing
;   interrupts  holds
;   cycles      266
;   bytes       17
;   flags       separate
effects_stop
        php
        sei
        lda #0
        sta effects_playing
        lda #10
        sta __sound_volume_c_register
        jsr __sound_restore
        plp
        rts

;;; private routine __effects_output
; Does what __sound_output does, with a frame of the effect in channel C. A frame is a voice, as a tune has them, with
; bit 6 set if a tone follows and bit 7 if a noise's period does.
;   changes     A X Y
;   writes      effects_playing
;   interrupts  off
;   cycles      at most 450 more than __sound_output
;   bytes       128
__effects_output
.(
        lda effects_playing
        beq music
        jsr __effects_next
        tax
        bne frame
        jsr effects_stop
music   jmp __sound_output

frame   lda __sound_tone_c+1    ; keep the music's
        pha
        lda __sound_tone_c_high+1
        pha
        lda __sound_mix_c+1
        pha
        txa
        and #$40
        beq low
        jsr __effects_next
        sta low+1
        jsr __effects_next
        sta high+1
low     lda #0
        sta __sound_tone_c+1
high    lda #0
        sta __sound_tone_c_high+1
        txa
        pha
        bpl noise
        jsr __effects_next
        sta own+1
noise   txa
        and #3
        tay
        lda __sound_mixes+8,y
        sta __sound_mix_c+1
        lda __sound_noise       ; the music may have the noise
        cpy #2
        bcs write
own     lda #0
write   ldy #6
        jsr __sound_write
        jsr __sound_output
        pla
        lsr
        lsr
        and #15
        ldy #10
        jsr __sound_write
        pla
        sta __sound_mix_c+1
        pla
        sta __sound_tone_c_high+1
        pla
        sta __sound_tone_c+1
        rts
.)

__effects_next
.(
        lda $ffff
        inc __effects_next+1
        bne done
        inc __effects_next+2
done    rts
.)

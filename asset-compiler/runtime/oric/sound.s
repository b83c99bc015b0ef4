; What music and effects share, which is the tick and the writes to the AY. None of it uses page zero.
; SPDX-License-Identifier: MIT-0
;
; The AY's bus is the VIA's port A, at $030F. At $030C, $FF makes the AY take that as a register's number and $FD as its
; value, and $DD makes it let go. keys_read and joystick_read use the port too, so all of them hold interrupts off.

;;; private constant __sound_has_music
; 1 if the program plays a tune.
;   value       0

;;; private constant __sound_has_effects
; 1 if it plays effects.
;   value       0

;;; private constant __sound_is_ticked
; 1 if it has sound and does not name sound_tick, so that the handler calls that.
;   value       0

;;; routine sound_tick
; Plays one frame of the music and the effects. The handler of hires_enter calls it, unless the program names it.
;   changes     A X Y
;   writes      music_playing, effects_playing
;   interrupts  holds
;   cycles      what the build prints for the tune and the effects
;   bytes       4
;   flags       separate
sound_tick
.(
        php
        sei
#if __sound_has_music
        lda music_playing
        beq no_music
        jmp __music_tick
no_music
#endif
#if __sound_has_effects
        lda effects_playing
        beq done
        jsr __effects_output
done
#endif
        plp
        rts
.)

;;; private routine __sound_interrupt
; The same for an interrupt handler.
;   cycles      57 with nothing to play
;   bytes       15
__sound_interrupt
        pha
        txa
        pha
        tya
        pha
        cld
        jsr sound_tick
        pla
        tay
        pla
        tax
        pla
        rts

;;; private routine __sound_output
; Writes each byte of the four periods, and the mixer, if it has changed. Their values lie in its instructions.
;   changes     A X Y
;   interrupts  off
;   cycles      75 if none has, and 33 for each that has
;   bytes       316

; Writes A unless the register holds that already. X is $DD.
#define SOUND_UPDATE(register) .( : \
        last cmp #0 : \
        beq same : \
        sta last+1 : \
        ldy #register : sty $030f : \
        ldy #$ff : sty $030c : stx $030c : \
        sta $030f : \
        ldy #$fd : sty $030c : stx $030c : \
        same : .)

__sound_output
        ldx #$dd
__sound_tone_a
        lda #0
        SOUND_UPDATE(0)
__sound_tone_a_high
        lda #0
        SOUND_UPDATE(1)
__sound_tone_b
        lda #0
        SOUND_UPDATE(2)
__sound_tone_b_high
        lda #0
        SOUND_UPDATE(3)
__sound_tone_c
        lda #0
        SOUND_UPDATE(4)
__sound_tone_c_high
        lda #0
        SOUND_UPDATE(5)
__sound_envelope
        lda #0
        SOUND_UPDATE(11)
__sound_envelope_high
        lda #0
        SOUND_UPDATE(12)
__sound_mix_a
        lda #$49
__sound_mix_b
        ora #$12
__sound_mix_c
        ora #$24
        SOUND_UPDATE(7)
        rts

; For the low two bits of a voice, each channel's bits of the mixer. Bit 6 keeps the keyboard's port an output.
__sound_mixes
        .byt $40, $41, $48, $49
        .byt $00, $02, $10, $12
        .byt $00, $04, $20, $24

;;; private routine __sound_refresh
; Writes all that __sound_output does, changed or not, since the ROM or the program may have used the AY.
;   changes     A X Y
;   interrupts  off
;   cycles      about 550
;   bytes       25
__sound_refresh
.(
stride = __sound_tone_b_high-__sound_tone_b
        ldx #0
spoil   lda __sound_tone_a+1,x
        eor #1
        sta __sound_tone_a+3,x  ; what the register is thought to hold
        txa
        clc
        adc #stride
        tax
        bcc spoil               ; the eighth stride is the first to pass 255
        lda #0                  ; which bit 6 makes unlike any
        sta __sound_mix_c+3
        jmp __sound_output
.)

;;; private routine __sound_restore
; Writes the music's noise and volumes, or silence if it is not playing. It leaves channel C to an effect that has it.
;   changes     A X Y
;   reads       music_playing
;   interrupts  off
;   cycles      233
;   bytes       63
__sound_restore
.(
        lda __sound_noise
        ldy #6
        jsr __sound_write
        ldx #2
        ldy __sound_volume_c_register
next    lda music_playing
        beq silent
        lda __sound_volumes,x
silent  jsr __sound_write
        ldy registers-1,x
        dex
        bpl next
        rts
registers
        .byt 8, 9
.)

; Writes A to register Y, and keeps X.
__sound_write
        sty $030f
        ldy #$ff
        sty $030c
        ldy #$dd
        sty $030c
        sta $030f
        lda #$fd
        sta $030c
        sty $030c
        rts

__sound_noise
        .byt 0
__sound_volumes
        .byt 0, 0, 0
__sound_volume_c_register       ; 15 while an effect has the channel, which is a port that this AY lacks
        .byt 10

;;; variable music_playing
; Not zero while a tune plays. It is zero once the tune has ended, and in a pause.
;   holds       byte
;   bytes       1
;   flags       volatile
music_playing
        .byt 0

;;; variable effects_playing
; The priority of the effect that is playing, or zero if none is.
;   holds       byte
;   bytes       1
;   flags       volatile
effects_playing
        .byt 0

; The players of sound effects: on the AY's channel C, or on the beeper.
; SPDX-License-Identifier: MIT-0
;
; A bank is the number of its last effect, and then each one's offset from that offset's own high byte. An effect is
; its priority, its frames and a zero.

;;; private routine __effects_play
; Starts an effect, unless the bank has no such effect or one with a higher priority is playing.
;   in          byte effect = A
;   in          source bank = HL
;   changes     AF DE HL
;   writes      effects_playing
;   cycles      about 220
;   bytes       32
;   flags       visible
__effects_play:
        ld e,a
        ld a,(hl)
        cp e
        ret c
        ld d,0
        add hl,de
        add hl,de
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        add hl,de
        ld de,effects_playing
        ld a,(de)
        cp (hl)
        jr z,.start
        ret nc
.start: xor a
        ld (de),a               ; no tick may come upon half of this
        if __sound_has_effects
        ld a,15
        ld (__sound_volume_c_register),a
        endif
        ld a,(hl)
        inc hl
        ld (__effects_next),hl
        ld (de),a
        ret
__effects_next:
        dw 0

;;; routine effects_stop
; Ends the effect that is playing, at the next tick. Any other can then start.
;   changes     AF HL
;   writes      effects_playing
;   cycles      72
;   bytes       16
;   flags       visible separate
effects_stop:
        ld hl,.nothing
        ld (__effects_next),hl
        ld hl,effects_playing
        ld a,(hl)
        or a
        ret z
        ld (hl),1
        ret
.nothing:
        db 0

;;; private routine __effects_output
; Does what __sound_output does, with a frame of the effect in channel C. A frame is a voice, as a tune has them, with
; bit 6 set if a tone follows and bit 7 if a noise's period does.
;   changes     AF BC DE HL
;   writes      effects_playing
;   cycles      at most 1,000 more than __sound_output
;   bytes       115
;   flags       visible
__effects_output:
        ld a,(effects_playing)
        or a
        jp z,__sound_output
        ld hl,(__effects_next)
        ld a,(hl)
        or a
        jr z,.ended
        ld e,a
        inc hl
        bit 6,e
        jr z,.same_tone
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld (.tone+1),bc
.same_tone:
        rla
        jr nc,.same_noise
        ld a,(hl)
        inc hl
        ld (.noise+1),a
.same_noise:
        ld (__effects_next),hl
.noise: ld a,0
        bit 1,e
        jr z,.noisy
        ld a,(__sound_noise)    ; the music may have the noise
.noisy: ld d,6
        call __sound_write

        ld hl,(__sound_tones+4)
        push hl
.tone:  ld hl,0
        ld (__sound_tones+4),hl
        ld hl,__sound_mix_c+1
        ld d,(hl)
        ld a,e
        and 3
        add a,6
        and 9
        ld (hl),a
        push de
        call __sound_output
        pop de
        pop hl
        ld (__sound_tones+4),hl
        ld a,d
        ld (__sound_mix_c+1),a
        ld a,e
        rra
        rra
        and 15
        ld d,10
        jp __sound_write

.ended: ld (effects_playing),a
        ld a,10
        ld (__sound_volume_c_register),a
        ld a,(music_playing)
        call __sound_restore
        jp __sound_output

;;; private routine __beeper_tick
; Plays a frame of the effect as a burst on the beeper. A frame is a count of edges, which is 1 for a rest, and
; otherwise is followed by a word: the rounds of 26 T between them, with bit 15 set to skip edges at random.
;   changes     AF BC DE HL
;   reads       sound_border
;   writes      effects_playing
;   cycles      what the build prints for the effects
;   bytes       95
;   flags       visible uncontended
__beeper_tick:
        ld a,(effects_playing)
        or a
        ret z
        ld hl,(__effects_next)
        ld a,(hl)
        or a
        jr z,.ended
        inc hl
        ld (__effects_next),hl
        dec a
        ret z
        ld d,a
        ld c,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld (__effects_next),hl
        ld b,a
        res 7,b
        ld (.delay+1),bc
        rla
        sbc a,a
        and $10
        ld (.mask+1),a
        ld a,(sound_border)
        cp 8
        jr c,.chosen
        ld a,($5C48)            ; BORDCR
        rra
        rra
        rra
        and 7
.chosen:
        ld e,a
.rom:   ld hl,0                 ; its bytes serve as noise
.edge:  ld a,(hl)
        inc hl
        res 5,h
.mask:  and 0
        xor $10
        xor e
        ld e,a
        out ($FE),a
.delay: ld bc,0
.round: dec bc
        ld a,b
        or c
        jr nz,.round
        dec d
        jr nz,.edge
        ld a,e
        and 7
        out ($FE),a
        ld (.rom+1),hl
        ret
.ended: ld (effects_playing),a
        ret

;;; variable sound_border
; The border's colour while the beeper sounds, since they share a port. Until it is set, the colour of BASIC's BORDER is used.
;   holds       byte
;   bytes       1
;   flags       visible
sound_border:
        db $FF

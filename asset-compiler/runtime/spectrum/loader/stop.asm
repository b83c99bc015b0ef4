; Shows a message on the top line, in flashing red, and stops. SPDX-License-Identifier: MIT-0

;;; private routine stop
; It never returns.
;   in          source text = HL, ended by a zero
;   changes     AF BC DE HL
;   writes      screen
;   interrupts  off
;   cycles      for ever
;   bytes       59

; It draws the ROM's font itself, since the system variables that PRINT needs may be gone.

tape_error:
        ld hl,stop__text
stop:   ld a,2
        out ($fe),a
        ld de,$5800
stop__character:
        ld a,$97
        ld (de),a
        ld a,(hl)
        add a,a
stop__for_good:
        jr z,stop__for_good
        push hl
        ld l,a
        ld h,$0f
        add hl,hl
        add hl,hl                       ; $3C00 + 8 times the character
        ld d,$40
        ld b,8
stop__row:
        ld a,(hl)
        ld (de),a
        inc l
        inc d
        djnz stop__row
        ld d,$58
        inc e
        pop hl
        inc hl
        jr stop__character

stop__text:
        db "Tape loading error",0

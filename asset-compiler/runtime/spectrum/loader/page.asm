; Paging on the 128K. SPDX-License-Identifier: MIT-0

;;; private routine page
; Puts a bank at $C000, with the 48K BASIC ROM.
;   in          byte bank = A, plus $10
;   changes     BC
;   paging      changes
;   cycles      32
;   bytes       42
page:   ld bc,$7ffd
        out (c),a
        ret

;;; private routine need_128k
; Stops with a message unless the machine can page; else every bank would load over the last.
; It leaves bank 0 at $C000, and changes the first byte of bank 1.
;   changes     AF BC E HL
;   paging      changes
;   cycles      145
need_128k:
        ld hl,$c000
        ld a,$10
        call page
        ld e,(hl)
        inc a
        out (c),a
        ld (hl),e
        inc (hl)
        dec a
        out (c),a
        ld a,(hl)
        cp e
        ret z
        ld hl,page__text
        jp stop

page__text:
        db "128K only",0

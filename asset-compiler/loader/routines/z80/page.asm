; Paging on the 128K. SPDX-License-Identifier: MIT-0

; Puts a bank at $C000, with the 48K BASIC ROM.
;
; In:       A = the bank plus $10
; Changes:  BC
; Cycles:   32
; Size:     6 bytes

page:   ld bc,$7ffd
        out (c),a
        ret

; Stops with a message unless the machine can page; else every bank would load over the last.
;
; Out:      bank 0 is at $C000
; Changes:  AF, BC, E, HL, and the byte at $C000 in bank 1
; Cycles:   220
; Size:     36 bytes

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

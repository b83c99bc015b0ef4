; Screen addresses, and the steps from one character cell to the next.
; SPDX-License-Identifier: MIT-0
;
; Each line of dashes in these files starts a piece, which a program gets only if it needs it.
; A "box" is D = top line, E = first byte column, B = lines, C = byte columns.

; ---- __rows aligned
; The address of each line of the main screen: its low byte, and one page on its high byte.
; 448 bytes, with the steps that every blitter takes in the gap between the two.
__rows:
        dup 192
        db ($ & $38) << 2
        edup

; `inc h` has left the cell: moves HL to the top line of the cell below, and restarts the count in B.
; Changes AF. 52 T, or 33 into the next third; 7 less without the count.
__down_again:
        ld b,-8
__down: ld a,l
        add a,32
        ld l,a
        ret c
        ld a,h
        sub 8
        ld h,a
        ret

; Adding 32 to the low byte has carried: moves HL, DE or both to the next third.
; Changes AF. 25 T; 40 for both.
__third_both:
        ld a,d
        add a,8
        ld d,a
__third_hl:
        ld a,h
        add a,8
        ld h,a
        ret
__third_de:
        ld a,d
        add a,8
        ld d,a
        ret

; As __down_again, for a loop that counts in the other registers: C here, for HL there.
; Changes AF. 62 T, or 52 into the next third.
__down_other:
        ld c,-8
        exx
        ld a,l
        add a,32
        ld l,a
        jr c,.done
        ld a,h
        sub 8
        ld h,a
.done:  exx
        ret

        ds __rows+256-$
        dup 192
        db $40 | (($ & $C0) >> 3) | ($ & 7)
        edup

; ---- __pair_down_de
; As __down, for two pointers eight lines apart: the upper in DE, the lower in HL.
; Changes AF. 64 T, or 56 if the lower enters the next third; 7 more with the count. 17 bytes.
__pair_down_de_again:
        ld b,-8
__pair_down_de:
        ld a,e
        add a,32
        ld e,a
        ld a,h
        sub 8
        ld d,a
        ld a,l
        add a,32
        ld l,a
        ret c
        ld h,d
        ret

; ---- __pair_down_hl
; The same with the upper in HL and the lower in DE.
__pair_down_hl_again:
        ld b,-8
__pair_down_hl:
        ld a,l
        add a,32
        ld l,a
        ld a,d
        sub 8
        ld h,a
        ld a,e
        add a,32
        ld e,a
        ret c
        ld d,h
        ret

; ---- __pair_down_de_level
; The same two again, for pointers that are in one column: 11 T and 3 bytes less.
__pair_down_de_level_again:
        ld b,-8
__pair_down_de_level:
        ld e,l
        ld a,h
        sub 8
        ld d,a
        ld a,l
        add a,32
        ld l,a
        ret c
        ld h,d
        ret

; ---- __pair_down_hl_level
__pair_down_hl_level_again:
        ld b,-8
__pair_down_hl_level:
        ld l,e
        ld a,d
        sub 8
        ld h,a
        ld a,e
        add a,32
        ld e,a
        ret c
        ld d,h
        ret

; ---- __screen
; Pages from the main screen to the one that is drawn on: 0, or $80 for the 128K's second.
__screen:
        db 0

; ---- __address
; In: D = line, E = byte column. Out: HL = that byte of the main screen. Changes AF. 47 T, 9 bytes.
__address:
        ld l,d
        ld h,__rows>>8
        ld a,(hl)
        or e
        inc h
        ld h,(hl)
        ld l,a
        ret

; ---- __box
; In: D = y, E = x, B = height, C = width, in pixels (0 is 256). Out: the box that covers them.
; Changes AF. 83 T, 20 bytes.
__box:  ld a,e
        and 7
        dec c
        add a,c
        rra
        rrca
        rrca
        and 63
        inc a
        ld c,a
        ld a,e
        rrca
        rrca
        rrca
        and 31
        ld e,a
        ret

; ---- screen_select
; Chooses the screen to draw on. The second wants bank 7 at $C000.
; In: A = 0 for the main screen, 1 for the second. Changes AF. 34 T, 7 bytes.
screen_select:
        rrca
        and $80
        ld (__screen),a
        ret

; ---- screen_flip
; Shows the screen that was being drawn on, pages in bank 7, and chooses the other screen.
; Changes AF and BC. 111 T, 25 bytes.
screen_flip:
        ld a,(__screen)
        xor $80
        ld (__screen),a
        rlca
        add a,a
        add a,a
        add a,a
        xor $18                 ; the 48K BASIC ROM, and the screen that is not chosen now
        ld (screen_paging),a
        or 7
        ld bc,$7FFD
        out (c),a
        ret

; ---- screen_paging buffer
; To page another bank and leave the picture alone, add its number to this and send it to $7FFD.
screen_paging:
        db $10

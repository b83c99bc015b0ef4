; Screen addresses, and the steps from one character cell to the next.
; SPDX-License-Identifier: MIT-0
;
; In the headers of these files, a "box" is D = top line, E = first byte column, B = lines, C = byte columns.

;;; private constant __row_counts
; 1 if __rows has a third page: the lines from each one to the next cell. A large compiled sprite raises it.
;   value       0

;;; private table __rows
; The address of each line of the main screen: its low byte, and one page on its high byte.
; The steps that every blitter takes lie in the gap between the two.
;   bytes       448
;   flags       aligned
__rows:
        dup 192
        db ($ & $38) << 2
        edup

;;; private routine __down_again
; As __down, and restarts the count of lines in B.
;   changes     AF B HL
;   cycles      52
;   cycles      33 into the next third
__down_again:
        ld b,-8

;;; private routine __down
; `inc h` has left the cell: moves HL to the top line of the cell below.
;   changes     AF HL
;   cycles      45
;   cycles      26 into the next third
__down: ld a,l
        add a,32
        ld l,a
        ret c
        ld a,h
        sub 8
        ld h,a
        ret

;;; private routine __third_both
; Adding 32 to the low bytes has carried: moves DE and HL to the next third.
;   changes     AF D H
;   cycles      40
__third_both:
        ld a,d
        add a,8
        ld d,a

;;; private routine __third_hl
; The same for HL alone.
;   changes     AF H
;   cycles      25
__third_hl:
        ld a,h
        add a,8
        ld h,a
        ret

;;; private routine __third_de
; The same for DE alone.
;   changes     AF D
;   cycles      25
__third_de:
        ld a,d
        add a,8
        ld d,a
        ret

;;; private routine __down_other
; As __down_again, for a loop that counts in the other registers: C here, for HL there.
;   changes     AF C HL'
;   cycles      62
;   cycles      52 into the next third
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
        if __row_counts
        ds __rows+512-$
        dup 192
        db 8-($ & 7)
        edup
        endif

;;; private routine __pair_down_de
; As __down, for two pointers eight lines apart: the upper in DE, the lower in HL.
; Each of these four also has an entry ending in _again, which restarts the count in B first.
;   changes     AF DE HL
;   cycles      64
;   cycles      56 if the lower enters the next third
;   bytes       17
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

;;; private routine __pair_down_hl
; The same with the upper in HL and the lower in DE.
;   changes     AF DE HL
;   cycles      64
;   bytes       17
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

;;; private routine __pair_down_de_level
; As __pair_down_de, for pointers that are in one column.
;   changes     AF DE HL
;   cycles      53
;   bytes       14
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

;;; private routine __pair_down_hl_level
; As __pair_down_hl, for pointers that are in one column.
;   changes     AF DE HL
;   cycles      53
;   bytes       14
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

;;; private routine __pair_down_de_left
; As __pair_down_de, for an upper pointer that is one column to the left of the lower. It never restarts the count.
;   changes     AF DE HL
;   cycles      those for level pointers, and 4 more
;   bytes       13
__pair_down_de_left:
        ld e,l
        dec e
        ld a,h
        sub 8
        ld d,a
        ld a,l
        add a,32
        ld l,a
        ret c
        ld h,d
        ret

;;; private routine __pair_down_de_right
; As __pair_down_de, for an upper pointer that is one column to the right of the lower. It never restarts the count.
;   changes     AF DE HL
;   cycles      those for level pointers, and 4 more
;   bytes       13
__pair_down_de_right:
        ld e,l
        inc e
        ld a,h
        sub 8
        ld d,a
        ld a,l
        add a,32
        ld l,a
        ret c
        ld h,d
        ret

;;; private routine __pair_down_hl_left
; As __pair_down_hl, for an upper pointer that is one column to the left of the lower. It never restarts the count.
;   changes     AF DE HL
;   cycles      those for level pointers, and 4 more
;   bytes       13
__pair_down_hl_left:
        ld l,e
        dec l
        ld a,d
        sub 8
        ld h,a
        ld a,e
        add a,32
        ld e,a
        ret c
        ld d,h
        ret

;;; private routine __pair_down_hl_right
; As __pair_down_hl, for an upper pointer that is one column to the right of the lower. It never restarts the count.
;   changes     AF DE HL
;   cycles      those for level pointers, and 4 more
;   bytes       13
__pair_down_hl_right:
        ld l,e
        inc l
        ld a,d
        sub 8
        ld h,a
        ld a,e
        add a,32
        ld e,a
        ret c
        ld d,h
        ret

;;; private variable __screen
; Pages from the main screen to the one that is drawn on: 0, or $80 for the 128K's second.
;   holds       byte
;   bytes       1
__screen:
        db 0

;;; private routine __address
; Finds a byte of the main screen.
;   in          byte line = D
;   in          byte column = E
;   out         word address = HL
;   changes     AF HL
;   cycles      47
;   bytes       9
__address:
        ld l,d
        ld h,__rows>>8
        ld a,(hl)
        or e
        inc h
        ld h,(hl)
        ld l,a
        ret

;;; private routine __box
; Turns a rectangle of pixels into the box that covers it.
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   out         the box
;   changes     AF C E
;   cycles      83
;   bytes       20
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

;;; routine screen_select
; Chooses the screen that every routine works on. The second wants bank 7 at $C000.
;   in          byte screen = A, 0 for the main screen or 1 for the second
;   changes     AF
;   writes      __screen
;   paging      banked
;   cycles      34
;   bytes       7
screen_select:
        rrca
        and $80
        if __list_screens > 1 || __saved_screens > 1
        push hl
        ld hl,__screen
        cp (hl)
        pop hl
        jp nz,__screen_swap
        else
        ld (__screen),a
        endif
        ret

;;; private routine __screen_swap
; Selects the other screen, with what the sprite list and save_under remember of it.
;   changes     AF
;   cycles      106 with neither
;   bytes       15
__screen_swap:
        push bc
        push de
        push hl
        if __list_screens > 1
        call __list_swap
        endif
        if __saved_screens > 1
        call __saved_swap
        endif
        pop hl
        pop de
        pop bc
        ld a,(__screen)
        xor $80
        ld (__screen),a
        ret

;;; routine screen_flip
; Shows the screen that was being drawn on, pages in bank 7, and chooses the other screen. If the sprite list has drawn
; on that screen, it first waits for the next frame.
;   changes     AF BC
;   writes      __screen, screen_paging
;   paging      changes
;   cycles      108
;   bytes       25
screen_flip:
        if __list_flips
        call __list_before_flip
        endif
        if __list_screens > 1 || __saved_screens > 1
        call __screen_swap
        else
        ld a,(__screen)
        xor $80
        ld (__screen),a
        endif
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

;;; variable screen_paging
; To page another bank and leave the picture alone, add its number to this and send it to port $7FFD.
;   holds       byte
;   paging      banked
;   bytes       1
screen_paging:
        db $10

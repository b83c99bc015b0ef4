; What the routines that draw across a side of the window share. The build makes the rest for each size of frame.
; SPDX-License-Identifier: MIT-0

;;; private constant __cut_steps
; One less than the most bytes across that a frame with such a routine has. Each such sprite raises it.
;   value       0

;;; private routine __cut_sides
; Draws B' rows of a REAL table through a chain, which ends each row with a jump to __cut_step.
;   in          word entry = HL, the address of a word that says where a row enters its chain
;   in          source table = BC, at the first pair to read
;   in          byte line = D
;   in          byte column = E
;   changes     AF BC DE HL BC'
;   writes      screen
;   cycles      about 200, and 70 a row, beside the chain's
;   bytes       78
__cut_sides:
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        ld (__cut_step.go+1),hl
        ld l,d
        ld h,__rows>>8
        ld a,(hl)
        or e
        ld e,a
        ld (__cut_step.column+1),a
        inc h
        ld a,(__screen)
        or (hl)
        ld d,a
        ld h,b
        ld l,c
        cpl
        and 7
        inc a
        exx
        ld c,b
        ld b,a
        jr __cut_step.count

; B' counts the rows in this cell, and C' those below it.
__cut_step:
        ld bc,0                 ; the bytes on to the next row's first pair, which the caller sets
        add hl,bc
.column:
        ld e,0
        inc d
        exx
        dec b
        exx
.go:    jp nz,0
        exx
        inc c
        dec c
        exx
        ret z
        ld a,e
        add a,32
        ld e,a
        ld (.column+1),a
        jr c,.third
        ld a,d
        sub 8
        ld d,a
.third: exx
        ld b,8
.count: ld a,c
        sub b
        jr nc,.more
        ld b,c
        xor a
.more:  ld c,a
        exx
        inc a                   ; not zero, so that the jump is taken
        jr .go

;;; private routine __cut_clock
; Adds the time of B' rows to the sprite list's clock.
;   in          word gain = HL, the address of a word that says what four rows gain
;   changes     AF HL IX
;   cycles      those of __list_lines, and 90 more
;   bytes       14
__cut_clock:
        push bc
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        exx
        ld a,b
        exx
        ld b,a
        call __list_lines
        pop bc
        ret

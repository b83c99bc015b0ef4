; Colouring only the cells that a sprite has ink in.
; SPDX-License-Identifier: MIT-0
;
; The build makes a pattern for each frame, shift and line of a cell. It has a byte for each cell that the frame may
; touch, in rows: 0 to leave the cell alone, or $80 plus the bits that the art sets.

;;; private variable __inked_pattern
; The pattern of the frame that is being drawn.
;   holds       source
;   bytes       2
__inked_pattern:
        dw 0

;;; private routine __inked_cut
; Moves __inked_pattern on to the first cell that __clip left.
;   in          the box from __clip, and the cells in a row of the pattern in E'
;   changes     AF HL
;   needs       __clip
;   cycles      about 170, and 30 for each row of cells that was cut
;   bytes       35
__inked_cut:
        push bc
        exx
        ld a,e
        exx
        ld c,a
        ld b,0
        ld a,d
        cpl
        and 7
        ld hl,__clip_lines
        add a,(hl)
        ld hl,(__inked_pattern)
        jr .count
.row:   add hl,bc
.count: sub 8
        jr nc,.row
        ld a,(__clip_columns)
        ld c,a
        add hl,bc
        ld (__inked_pattern),hl
        pop bc
        ret

;;; private routine __inked_paint
; Colours the cells of a box as __inked_pattern says. B' is the bits that stay, C' more bits to set, and E' the cells in
; a row of the pattern.
;   in          a box
;   in          byte pages = A, from the main screen
;   changes     AF HL AF' DE'
;   writes      screen, background
;   cycles      about 220, and 110 a row and 110 a cell
;   bytes       55
__inked_paint:
        push bc
        push de
        ex af,af'
        call __cells
        ex af,af'
        add a,h
        ld h,a
        ld de,(__inked_pattern)
.row:   push bc
        ld b,c
.cell:  ld a,(de)
        inc de
        xor $80
        jp m,.next
        exx
        or c
        ld d,a
        exx
        ld a,(hl)
        exx
        and b
        or d
        exx
        ld (hl),a
.next:  inc hl
        djnz .cell
        ld a,32
        sub c
        ld c,a
        add hl,bc
        pop bc
        exx
        ld a,e
        exx
        sub c
        add a,e
        ld e,a
        adc a,d
        sub e
        ld d,a
        djnz .row
        pop de
        pop bc
        ret

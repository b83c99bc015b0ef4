; Andrey Bezuglov's AUTOMASK at run time: the mask is the ink and its eight neighbours.
; SPDX-License-Identifier: MIT-0
;
; Each byte is ORed with those above and below (V), then with itself shifted left (U), then U with
; itself shifted right. The work goes backwards, so that `ldd` can copy the ink. HL is the ink and DE
; the table; HL' and DE' are the rows above and below, in either order; C' is the last V and C the last U.

;;; routine automask_make
; Fills a buffer with the REAL table of a picture, whose mask is the outline of its ink.
;   in          source ink = HL, in rows of whole bytes
;   in          buffer table = DE, twice as long as the ink
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL AF' BC' DE'
;   reads       ink
;   writes      table
;   cycles      5683 for 16x16 pixels
;   cycles      8994 for 24x24
;   cycles      76921 for 64x64
;   bytes       315
automask_make:
        exx
        push hl
        exx
        ld a,c
        cp 24
        jr nz,.other
        ld a,b
        sub 3
        cp 83
        jr nc,.other

; Three whole bytes wide, and 3 to 85 rows.
        inc a
        ex af,af'
        ld a,b
        add a,a
        add a,b
        dec a
        ld c,a
        ld b,0
        add hl,bc
        ex de,hl
        add hl,bc
        add hl,bc
        inc hl
        ex de,hl
        push hl
        ld a,(hl)
        exx
        pop de                  ; the bottom row stands in for the one below it
        ld hl,-3
        add hl,de
        ld b,1
        call .three
        inc hl                  ; the three exchanges have left that pointer in HL
        inc hl
        inc hl
        ex af,af'
        ld b,a
        ex af,af'
        call .three
        exx
        push hl
        exx
        pop de                  ; the top row stands in for the one above it
        ld hl,3
        add hl,de
        inc b
        call .three
        pop hl
        exx
        ret
.other: jp .any

; B' rows, entered and left in the other registers with A = the first byte of ink.
.three: or (hl)
        dec hl
        ex de,hl
        or (hl)
        dec hl
        ld c,a
        add a,a
        or c
        exx
        ldd
        ld c,a

        ld a,(hl)
        exx
        or (hl)
        dec hl
        ex de,hl
        or (hl)
        dec hl
        rl c
        ld c,a
        rla
        or c
        exx
        ld b,a
        rra
        ld a,c
        rra
        or c
        cpl
        ld (de),a
        dec de
        ld c,d                  ; not zero, so that `ldd` leaves B alone
        ldd

        ld a,(hl)
        exx
        or (hl)
        dec hl
        ex de,hl
        or (hl)
        dec hl
        rl c
        ld c,a
        rla
        or c
        exx
        ld c,a
        rra
        ld a,b
        rra
        or b
        cpl
        ld (de),a
        dec de
        ld a,c
        rra
        or c
        cpl
        ldd
        ld (de),a
        dec de
        ld a,(hl)
        exx
        djnz .three
        ret

; Any size: the bottom row, the middle ones and the top one, then the pixels past the width.
.any:   ld a,b
        or a
        jr z,.done
        dec c
        push bc
        ld a,c
        rrca
        rrca
        rrca
        and 31
        inc a
        ld (.width+1),a
        ld c,b
        ld b,0
.end:   add hl,bc
        ex de,hl
        add hl,bc
        add hl,bc
        ex de,hl
        dec a
        jr nz,.end
        dec hl
        dec de
        ld a,(.width+1)
        dec c
        jr z,.top               ; with B = 0, as nothing is below a single row
        push bc
        ld c,a
        ld a,1
        call .rows
        pop bc
        dec c
        ld a,(.width+1)
        ld b,a
        ld a,c
        ld c,b
        call nz,.rows
        ld a,(.width+1)
        ld b,a
        ld c,0
.top:   ld a,1
        call .rows

        pop bc
        ld a,c
        cpl
        and 7
        jr z,.done
        ld c,0
.bit:   scf
        rl c
        dec a
        jr nz,.bit
        ex de,hl
        dec hl
        ld a,(.width+1)
        add a,a
        ld e,a
        ld d,0
.edge:  add hl,de
        ld a,(hl)
        or c
        ld (hl),a
        djnz .edge
.done:  exx
        pop hl
        exx
        ret

; A rows, whose neighbours are B bytes on and C bytes back.
.rows:  ex af,af'
        push hl
        push bc
        exx
        pop de
        pop hl
        ld c,d
        ld b,0
        ld d,b
        push hl
        add hl,bc
        ex (sp),hl
        sbc hl,de
        pop de
        exx
.row:   ld a,(hl)
        exx
        or (hl)
        dec hl
        ex de,hl
        or (hl)
        dec hl
        ld c,a
        add a,a
        or c
.width: ld b,0
        jp .next
.byte:  exx
        ldd
        ld c,a
        ld a,(hl)
        exx
        or (hl)
        dec hl
        ex de,hl
        or (hl)
        dec hl
        rl c
        ld c,a
        rla
        or c
        exx
        ld b,a
        rra
        ld a,c
        rra
        or c
        cpl
        ld (de),a
        dec de
        ld a,b
        exx
.next:  djnz .byte
        exx
        ldd
        ld c,a
        rra
        or c
        cpl
        ld (de),a
        dec de
        ex af,af'
        dec a
        ret z
        ex af,af'
        jp .row

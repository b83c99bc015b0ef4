; Printing at any pixel, for proportional fonts and for all that are not 8x8.
; SPDX-License-Identifier: MIT-0
;
; Glyphs are gathered in a buffer that is one byte wide. When that is full it goes to the screen, so
; each byte there is written once, and new text replaces old with no flicker.
;
; A font:  0 its first code, 1 how many it has, 2 its height, 3 $FF if it is transparent and
;          otherwise 0, and from 4 a word for each code, which points to the glyph.
; A glyph: its advance, then a strip of one byte a line for each 8 pixels of that. One that the font
;          lacks is $FF alone. One that reaches back starts with $80 plus how far, and has a strip
;          for those pixels after its advance.

;;; private constant __glyphs_tallest
; The height of the tallest font that prints through these routines.
;   value       8

;;; private constant __glyphs_kern
; 1 if one of those has a glyph that reaches back.
;   value       0

;;; private constant __glyphs_overlay
; 1 if one of them has such a glyph or is transparent.
;   value       0

;;; private variable __glyphs_column
; The pixels that are gathered for the column that the pen is in.
;   holds       byte[]
;   bytes       8
;   flags       page
__glyphs_column:
        ds __glyphs_tallest

;;; private routine __glyphs_print
; Prints a line in the font at BC, as a font's routine does.
;   changes     AF BC E HL AF' BC' DE'
;   cycles      about 1,200 for each character of 8 lines
;   bytes       363
__glyphs_print:
        push de
        exx
        push hl
        exx
        ld (.off+1),sp
        push hl
        ld h,b
        ld l,c
        ld a,(hl)
        ld (.first+1),a
        inc hl
        ld a,(hl)
        ld (.count+1),a
        inc hl
        ld a,(hl)
        inc a
        ld (.lines+1),a
        inc hl
        if __glyphs_overlay
        ld a,(hl)
        call .set_overlay
        endif
        inc hl
        ld (.table+1),hl
        ld a,d
        ld (.y+1),a
        ld a,e
        call .begin
        jr .next

.unusual:
        cp $FF
        jr z,.lacking
        if __glyphs_kern
        or a
        call m,.kern
        endif
.wide:  cp 9
        jr c,.last
        sub 8
        push af
        ld a,8
        call .strip
        dec de
        pop af
        jr .wide

.lacking:
        pop hl
        dec hl
.stop:  push hl
        call .end
        pop hl
        or a
.leave: exx
        pop hl
        exx
        pop de
        ld e,a
        ret
.off:   ld sp,0
        scf
        jr .leave

.next:  pop hl
        ld a,(hl)
.first: sub 0
.count: cp 0
        jr nc,.stop
        inc hl
        push hl
        ld l,a
        ld h,0
        add hl,hl
.table: ld de,0
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,(de)
        inc de
        cp 9
        jr nc,.unusual
.last:  ld hl,.next
        push hl

; Adds the strip at DE, which is A pixels wide, and leaves DE a byte past the next. The other
; registers follow the screen: B has the columns that are left, C the low byte of the pen's column,
; and D the lines from its top to that cell's end.
.strip:
.lines: ld b,0
.shift: ld c,0
        add a,c
        cp 8
        jr nc,.crosses
        ld (.shift+1),a
        ld a,.gather-.gathered
        sub c
        ld (.gathered-1),a
        ld hl,__glyphs_column
        jp .fetch
        dup 6
        rrca
        edup
.gather:
        or (hl)
        ld (hl),a
        inc l
.fetch: ld a,(de)
        inc de
        djnz .gather
.gathered:
        ret

.crosses:
        sub 8
        ld (.shift+1),a
        ld a,.rotate-.written
        add a,c
        ld (.written-1),a
        add a,255 & (__glyphs_edges-.rotate+.written)
        ld l,a
        ld h,__glyphs_edges>>8
        ld a,(hl)
        ld hl,__glyphs_column
        ld (.here+1),a
        cpl
        ld (.beyond+1),a
        exx
        dec b
        jp m,.off
        ld l,c
        inc c
.top:   ld h,0
        ld e,d
        exx
        jp .take
.rotate:
        dup 8
        rlca
        edup
        ld c,a
.here:  and 0
        or (hl)
        exx
        if __glyphs_overlay
.overlay:
        nop                     ; or (hl)
        endif
        ld (hl),a
        inc h
        dec e
        jr z,.new_cell
.down:  exx
        ld a,c
.beyond:
        and 0
        ld (hl),a
        inc l
.take:  ld a,(de)
        inc de
        djnz .rotate
.written:
        ret
.new_cell:
        ld e,8
        ld a,l
        add a,32
        ld l,a
        jr c,.down
        ld a,h
        sub e
        ld h,a
        jp .down

; Puts the pen at x in A, and fills the buffer with what the screen has to its left.
.begin: ld e,a
        and 7
        ld (.shift+1),a
.y:     ld d,0
        call __text_address
        ld a,h
        ld (.top+1),a
        ld a,l
        exx
        ld c,a
        cpl
        and 31
        inc a
        ld b,a
        ld a,(.top+1)
        cpl
        and 7
        inc a
        ld d,a
        exx
        call .at_pen
.load:  ld a,c
        cpl
        and (hl)
        ld (de),a
        inc e
        inc h
        ld a,h
        and 7
        call z,.below
        djnz .load
        ret

; Writes the part of the buffer that is left of the pen, and gives the pen's x in A.
.end:   ld a,(.shift+1)
        or a
        jr z,.position
        exx
        ld a,b
        exx
        or a
        jp z,.off
        call .at_pen
        if __glyphs_overlay
.kept:  ld a,0
        or c
        ld c,a
        endif
.merge: ld a,(hl)
        and c
        ex de,hl
        or (hl)
        ex de,hl
        ld (hl),a
        inc e
        inc h
        ld a,h
        and 7
        call z,.below
        djnz .merge
.position:
        exx
        ld a,c
        exx
        add a,a
        add a,a
        add a,a
        ld hl,.shift+1
        or (hl)
        ret

; Points HL at the pen's column and DE at the buffer. B gets the lines, and C the pixels from the
; pen on.
.at_pen:
        ld a,(.shift+1)
        add a,__glyphs_edges & 255
        ld l,a
        ld h,__glyphs_edges>>8
        ld c,(hl)
        ld a,(.lines+1)
        dec a
        ld b,a
        ld a,(.top+1)
        ld h,a
        exx
        ld a,c
        exx
        ld l,a
        ld de,__glyphs_column
        ret

.below: ld a,l
        add a,32
        ld l,a
        ret c
        ld a,h
        sub 8
        ld h,a
        ret

        if __glyphs_overlay
; With $FF in A, the screen's own pixels stay. With 0 they are cleared.
.set_overlay:
        ld (.kept+1),a
        and $B6                 ; or (hl)
        ld (.overlay),a
        ret
        endif

        if __glyphs_kern
; Lays the strip of a glyph that reaches back over what is there, unless that is off the screen. It
; gives the advance.
.kern:  and $7F
        ld c,a
        ld a,(de)
        inc de
        ld b,a
        push bc
        push de
        exx
        ld a,b
        exx
        or a
        jp z,.off
        call .end
        pop de
        pop bc
        push bc
        push af
        sub c
        jr c,.no_room
        ld b,a
        ld a,(.kept+1)
        push af
        push de
        push bc
        ld a,$FF
        call .set_overlay
        ld a,b
        call .begin
        pop bc
        pop de
        ld a,c
        call .strip
        dec de
        push de
        call .end
        pop de
        pop af
        call .set_overlay
        jr .kerned
.no_room:
        ld a,(.lines+1)
        ld l,a
        ld h,0
        add hl,de
        ex de,hl
        dec de
.kerned:
        pop af
        push de
        call .begin
        pop de
        pop af
        ret
        endif

;;; private table __glyphs_edges
; For each pixel of a byte, the bits from there on.
;   bytes       8
;   flags       page
__glyphs_edges:
        db $FF,$7F,$3F,$1F,$0F,$07,$03,$01

;;; private routine __glyphs_measure
; Gives in A the width of the line at HL in the font at DE, up to 255.
;   changes     AF BC HL
;   cycles      about 190 for each character
;   bytes       47
__glyphs_measure:
        ld c,0
.next:  ld a,(hl)
        cp ' '
        jr c,.done
        inc hl
        push hl
        ld h,d
        ld l,e
        sub (hl)
        inc hl
        cp (hl)
        jr nc,.none
        ld l,a
        ld h,0
        inc hl
        inc hl
        add hl,hl
        add hl,de
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ld a,(hl)
        inc a
        jr z,.none
        jp p,.add
        inc hl
.add:   ld a,(hl)
        add a,c
        ld c,a
        jr nc,.none
        ld c,255
.none:  pop hl
        jr .next
.done:  ld a,c
        ret

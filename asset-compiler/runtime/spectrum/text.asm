; What every font's routines share: lines, colour, numbers and scores.
; SPDX-License-Identifier: MIT-0
;
; Each font has a routine that prints the text at HL from x in E and y in D, up to the first
; character that it has no glyph for. That leaves HL at the character and E past the last glyph,
; keeps D, and sets the carry if the text ran off the right edge.

;;; private constant __text_colours
; 1 if the program names text_colour.
;   value       0

;;; variable text_colour
; The attribute that printing gives to the cells under the text. At first it is 255, which leaves
; them as they are.
;   holds       byte
;   bytes       1
text_colour:
        db 255

;;; variable text_digits
; The least number of digits that a number is printed with, up to 5. Zeros make up the rest. At
; first it is 1.
;   holds       byte
;   bytes       1
text_digits:
        db 1

;;; private routine __text_print
; Prints the text at HL from E and D, with the font's routine at BC. A is the font's height.
;   changes     AF BC DE HL AF' BC' DE'
;   cycles      by the length of the text
;   bytes       56
__text_print:
        ld (.font+1),bc
        ld (.height+1),a
        ld a,e
        ld (.left+1),a
.line:  ld a,d
.height:
        add a,0
        jr c,__text_off_screen
        cp 193
        jr nc,__text_off_screen
        if __text_colours
        ld (__text_paint.start+1),hl
        push de
        endif
.font:  call 0
        if __text_colours
        pop bc
        jr c,__text_off_screen
        call __text_paint
        else
        jr c,__text_off_screen
        endif
        ld a,(hl)
        or a
        ret z
        cp 10
        jr z,.left
        cp 13
        jr z,.left
        call __text_no_glyph
        jr .pass
.left:  ld e,0
        ld a,(.height+1)
        add a,d
        ld d,a
.pass:  inc hl
        ld a,(hl)
        or a
        jr nz,.line
        ret

;;; private routine __text_off_screen
; Where printing ends if the text does not fit.
;   fails       the text runs off the screen
;   fails       print it further left or higher up, or break it into lines
;   cycles      10
__text_off_screen:
        ret

;;; private routine __text_no_glyph
; Called for a character that the font lacks, which is left out.
;   fails       the text has a character that its font lacks
;   fails       HL points to it; end each text with a 0
;   cycles      10
__text_no_glyph:
        ret

;;; private routine __text_paint
; Colours the cells of a line of text, which starts at x in C and ends before E, unless it has no
; characters.
;   changes     AF BC
;   cycles      about 25 for each cell
;   bytes       82
__text_paint:
        ld a,(text_colour)
        inc a
        ret z
        push de
.start: ld de,0
        or a
        sbc hl,de
        add hl,de
        pop de
        ret z
        push hl
        push de
        ld a,c
        and $F8
        ld b,a
        ld a,e
        dec a
        sub b
        ld e,a                  ; the last pixel, from the first cell's left
        ld a,d
        and $F8
        ld l,a
        ld h,$58/4
        add hl,hl
        add hl,hl
        ld a,(__screen)
        or h
        ld h,a
        ld a,b
        rrca
        rrca
        rrca
        or l
        ld l,a
        ld a,(text_colour)
        ld c,a
        ld a,d
        and 7
        ld d,a
        ld a,(__text_print.height+1)
        add a,d
        dec a                   ; the last line, from the first cell's top
.row:   push af
        push hl
        ld a,e
.cell:  ld (hl),c
        inc l
        sub 8
        jr nc,.cell
        pop hl
        ld a,l
        add a,32
        ld l,a
        jr nc,.below
        inc h
.below: pop af
        sub 8
        jr nc,.row
        pop de
        pop hl
        ret

;;; private routine __text_address
; Points HL at the byte of the chosen screen that holds x in E and y in D.
;   changes     AF HL
;   cycles      129
;   bytes       31
__text_address:
        ld a,d
        or a
        rra
        scf
        rra
        or a
        rra
        xor d
        and $F8
        xor d
        ld hl,__screen
        or (hl)
        ld h,a
        ld a,d
        rlca
        rlca
        rlca
        rlca
        rlca
        xor e
        and 7
        xor e
        rrca
        rrca
        rrca
        ld l,a
        ret

;;; private routine __text_cells_end
; Ends a line of whole cells. The screen pointer is in DE, the text's in BC, and the line's start is
; on the stack.
;   changes     AF BC DE HL
;   cycles      about 90
;   bytes       20
__text_cells_end:
        ld h,b
        ld l,c
        ld a,e
        pop de
        ld b,d
        sla b
        sla b
        sub b
        cp 33
        ccf
        ret c
        add a,a
        add a,a
        add a,a
        ld e,a
        or a
        ret

;;; private routine __text_measure_cells
; Gives in A the width of the line at HL in a font of whole cells, up to 255.
;   changes     AF C HL
;   cycles      about 50 for each character
;   bytes       15
__text_measure_cells:
        ld c,0
.next:  ld a,(hl)
        cp ' '
        ld a,c
        ret c
        inc hl
        add a,8
        ld c,a
        jr nc,.next
        sbc a,a
        ret

;;; private routine __text_from_char
; Makes a text of the character in A, and points HL at it.
;   changes     HL
;   cycles      27
;   bytes       7
__text_from_char:
        ld hl,.text
        ld (hl),a
        ret
.text:  db 0,0

;;; private routine __text_from_number
; Makes a text of the number in HL, and points HL at it.
;   changes     AF BC HL
;   cycles      by the number
;   bytes       23
__text_from_number:
        call __text_decimal
        ld hl,__text_decimal.digits
        ld a,(text_digits)
        ld c,a
        ld b,4
.zero:  ld a,b
        cp c
        ret c
        ld a,(hl)
        cp '0'
        ret nz
        inc hl
        djnz .zero
        ret

;;; private routine __text_decimal
; Writes the five digits of HL at the end of this routine.
;   changes     AF BC HL
;   cycles      by the number
;   bytes       50
__text_decimal:
        push de
        ld de,.digits
        ld bc,-10000
        call .digit
        ld bc,-1000
        call .digit
        ld bc,-100
        call .digit
        ld c,-10
        call .digit
        ld a,l
        add a,'0'
        ld (de),a
        pop de
        ret
.digit: ld a,'0'-1
.count: inc a
        add hl,bc
        jr c,.count
        sbc hl,bc
        ld (de),a
        inc de
        ret
.digits:
        db "00000",0

;;; routine score_add
; Adds to a score, which is a text of one or more digits such as "000000" and can be printed as it
; is. A score that would overflow becomes all nines.
;   in          buffer score = HL
;   in          word points = DE
;   changes     AF BC DE HL
;   writes      score
;   cycles      1812 to add 150 to six digits
;   bytes       62
score_add:
        ex de,hl
        call __text_decimal
        ex de,hl
        ld bc,0                 ; the score's digits that are left, and the carry
.end:   inc b
        inc hl
        ld a,(hl)
        or a
        jr nz,.end
        ld de,__text_decimal.digits+5
.digit: call .point
        add a,c
        dec hl
        add a,(hl)
        ld c,0
        cp '9'+1
        jr c,.store
        sub 10
        inc c
.store: ld (hl),a
        djnz .digit
        ld b,4
.over:  call .point
        or c
        ld c,a
        djnz .over
        ret z
.nines: ld (hl),'9'
        inc hl
        ld a,(hl)
        or a
        jr nz,.nines
        ret

; Gives the next digit of the points from the right, and 0 when there are no more.
.point: ld a,e
        sub __text_decimal.digits & 255
        ret z
        dec de
        ld a,(de)
        sub '0'
        ret

;;; routine score_beats
; Tells whether one score is higher than another of the same length.
;   in          source score = HL
;   in          source other = DE
;   out         byte is_higher = A, 1 if it is, and otherwise 0 with Z set
;   changes     AF DE HL
;   reads       score, other
;   cycles      304 for six digits that are all the same
;   bytes       12
score_beats:
        ld a,(de)
        or a
        ret z
        cp (hl)
        inc hl
        inc de
        jr z,score_beats
        sbc a,a
        and 1
        ret

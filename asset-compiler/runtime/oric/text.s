; What every font's routines share, the text rows, numbers and scores.
; SPDX-License-Identifier: MIT-0
;
; Each font has a routine that prints the text at __table from X and Y, up to the first character
; that it has no glyph for. That leaves __table at the character and X past the last glyph, and sets
; the carry if the text ran off the right edge.

;;; variable text_pointer
; The text to print. Only the program writes it.
;   holds       source
;   bytes       2
text_pointer
        .word 0

;;; variable text_number
; The number to print, or the points to add to a score. Only the program writes it.
;   holds       word
;   bytes       2
text_number
        .word 0

;;; variable text_digits
; The least number of digits that a number is printed with, up to 5. Zeros make up the rest. At
; first it is 1.
;   holds       byte
;   bytes       1
text_digits
        .byt 1

;;; private routine __text_print
; Prints the text at __table from X and Y, with the font's routine at __vector. A is the font's
; height.
;   changes     A X Y
;   cycles      by the length of the text
;   bytes       84
__text_print
.(
        sta height+1
        stx left+1
        lda __vector
        sta font+1
        lda __vector+1
        sta font+2
line    sty top+1
        tya
        clc
height  adc #0
        bcs off
        cmp #201
        bcs off
font    jsr $ffff
        bcs off
        ldy #0
        lda (__table),y
        beq top
        cmp #10
        beq left
        cmp #13
        beq left
        jsr __text_no_glyph
        jmp pass
left    ldx #0
        lda top+1
        clc
        adc height+1
        sta top+1
pass    inc __table
        bne more
        inc __table+1
more    lda (__table),y
top     ldy #0
        cmp #0
        bne line
        rts
off     jmp __text_off_screen
.)

;;; private routine __text_off_screen
; Where printing ends if the text does not fit.
;   fails       the text runs off the screen
;   fails       print it further left or higher up, or break it into lines
;   cycles      6
;   bytes       2
__text_off_screen
        rts

;;; private routine __text_no_glyph
; Called for a character that the font lacks, which is left out.
;   fails       the text has a character that its font lacks
;   fails       A holds it; end each text with a 0
;   cycles      6
__text_no_glyph
        rts

;;; private routine __text_locate
; Points __screen at the start of line Y. It puts the column of X in __last, and the pixels left
; over in __first.
;   changes     A X
;   cycles      about 190
;   bytes       57
__text_locate
.(
        stx __last
        lda #0
        sta __screen+1
        ldx #8
divide  asl __last
        rol
        cmp #6
        bcc less
        sbc #6
        inc __last
less    dex
        bne divide
        sta __first
        sty __temp
        tya
        asl
        rol __screen+1
        asl
        rol __screen+1
        adc __temp
        bcc five
        inc __screen+1
five    asl
        rol __screen+1
        asl
        rol __screen+1
        asl
        rol __screen+1
        sta __screen
        lda __screen+1
        ora #$a0
        sta __screen+1
        rts
.)

;;; private routine __text_locate_cell
; As __text_locate, but __screen points at the column, and no pixels are left over.
;   changes     A X
;   cycles      about 220
;   bytes       17
__text_locate_cell
.(
        jsr __text_locate
        stx __first
        lda __screen
        clc
        adc __last
        sta __screen
        bcc done
        inc __screen+1
done    rts
.)

;;; private routine __text_position
; Puts in X the x of the column in __last and the pixels in __first, and clears the carry.
;   changes     A X
;   cycles      about 25
;   bytes       11
__text_position
        lda __last
        asl
        adc __last
        asl
        adc __first
        tax
        clc
        rts

;;; private routine __text_colour
; As NAME_print_colour, for __count lines.
;   changes     A X
;   cycles      about 25 for each line
;   bytes       47
__text_colour
.(
        and #$17                ; never a video mode
        sta __frame
        cpx #240
        bcs off
        tya
        adc __count
        bcs off
        cmp #201
        bcs off
        jsr __text_locate_cell
line    lda __frame
        sta (__screen,x)
        lda __screen
        clc
        adc #40
        sta __screen
        bcc same
        inc __screen+1
same    dec __count
        bne line
        inc __last
        jmp __text_position
off     jmp __text_off_screen
.)

;;; private routine __text_measure_cells
; Gives in A the width of the line at A and X in a font of whole columns, up to 255.
;   changes     A X Y
;   cycles      about 20 for each character
;   bytes       24
__text_measure_cells
.(
        sta __table
        stx __table+1
        ldy #0
        ldx #0
next    lda (__table),y
        cmp #32
        txa
        bcc done
        iny
        adc #5                  ; and the carry
        tax
        bcc next
        lda #255
done    rts
.)

;;; private routine __text_from_pointer
; Points __table at the program's text.
;   changes     A
;   cycles      20
;   bytes       11
__text_from_pointer
        lda text_pointer
        sta __table
        lda text_pointer+1
        sta __table+1
        rts

;;; private routine __text_from_char
; Makes a text of the character in A, and points __table at it.
;   changes     A
;   cycles      20
;   bytes       14
__text_from_char
.(
        sta text
        lda #<text
        sta __table
        lda #>text
        sta __table+1
        rts
text    .byt 0,0
.)

;;; private routine __text_from_number
; Makes a text of text_number, and points __table at it.
;   changes     A
;   cycles      by the number
;   bytes       44
__text_from_number
.(
        stx __first
        sty __last
        jsr __text_decimal
        ldx #0
        ldy #4
zero    cpy text_digits
        bcc found
        lda __text_digits,x
        cmp #"0"
        bne found
        inx
        dey
        bne zero
found   txa
        clc
        adc #<__text_digits
        sta __table
        lda #>__text_digits
        adc #0
        sta __table+1
        ldx __first
        ldy __last
        rts
.)

;;; private routine __text_decimal
; Writes the five digits of text_number at __text_digits.
;   changes     A X Y
;   cycles      by the number
;   bytes       67
__text_decimal
.(
        lda text_number
        sta __other
        lda text_number+1
        sta __other+1
        ldx #0
digit   lda #"0"
        sta __text_digits,x
count   lda __other
        sec
        sbc low,x
        tay
        lda __other+1
        sbc high,x
        bcc next
        sta __other+1
        sty __other
        inc __text_digits,x
        bne count
next    inx
        cpx #4
        bne digit
        lda __other
        ora #"0"
        sta __text_digits+4
        rts
low     .byt <10000,<1000,100,10
high    .byt >10000,>1000,0,0
.)
__text_digits
        .byt "00000",0

;;; routine text_row_print_char
; Puts a character or an attribute on one of the three text rows under the picture. The last place
; of the last row is not the program's, as it selects HIRES.
;   in          char character = A
;   in          byte column = X, from 0 to 39
;   in          byte row = Y, from 0 to 2
;   out         X is the next column, and Y is kept
;   changes     A X
;   writes      screen
;   cycles      40
;   bytes       34
text_row_print_char
.(
        sta __temp
        cpx #40
        bcs off
        cpy #3
        bcs off
        txa
        adc starts,y
        cmp #$df
        bcs off
        sta store+1
        lda __temp
store   sta $bf68
        inx
        rts
off     jmp __text_off_screen
starts  .byt $68,$90,$b8
.)

;;; routine text_row_print
; Prints a text that ends in 0 on one of the text rows. Codes under 32 are attributes.
;   in          source text = text_pointer
;   in          byte column = X, from 0 to 39
;   in          byte row = Y, from 0 to 2
;   out         X is the next column, and Y is kept
;   changes     A X
;   reads       text
;   writes      screen
;   cycles      708 for ten characters
;   bytes       27
text_row_print
        jsr __text_from_pointer
__text_row_print
.(
        sty __frame
next    ldy #0
        lda (__table),y
        beq done
        ldy __frame
        jsr text_row_print_char
        inc __table
        bne next
        inc __table+1
        bne next
done    ldy __frame
        rts
.)

;;; routine text_row_print_number
; Prints a number from 0 to 65,535 in decimal on one of the text rows.
;   in          word number = text_number
;   in          byte column = X, from 0 to 39
;   in          byte row = Y, from 0 to 2
;   out         X is the next column, and Y is kept
;   changes     A X
;   reads       text_digits
;   writes      screen
;   cycles      716 for 150
;   bytes       6
text_row_print_number
        jsr __text_from_number
        jmp __text_row_print

;;; routine score_add
; Adds to a score, which is a text of one or more digits such as "000000" and can be printed as it
; is. A score that would overflow becomes all nines.
;   in          buffer score = AX
;   in          word points = text_number
;   changes     A X Y
;   writes      score
;   cycles      717 to add 150 to six digits
;   bytes       75
score_add
.(
        sta __table
        stx __table+1
        jsr __text_decimal
        ldy #0
        sty __count             ; the carry
end     iny
        lda (__table),y
        bne end
        dey
        ldx #4
digit   lda #0
        cpx #5
        bcs sum
        lda __text_digits,x
        and #15
        dex
sum     lsr __count
        adc (__table),y
        cmp #"9"+1
        bcc store
        sbc #10
        inc __count
store   sta (__table),y
        dey
        bpl digit
        lda __count
        inx
        beq judge
over    ora __text_digits-1,x
        dex
        bne over
judge   and #15
        beq done
nines   iny
        lda (__table),y
        beq done
        lda #"9"
        sta (__table),y
        bne nines
done    rts
.)

;;; routine score_beats
; Tells whether one score is higher than another of the same length.
;   in          source score = AX
;   in          source other = text_pointer
;   out         byte is_higher = A, 1 if it is, and otherwise 0 with Z set
;   changes     A Y
;   reads       score, other
;   cycles      152 for six digits that are all the same
;   bytes       24
score_beats
.(
        sta __other
        stx __other+1
        jsr __text_from_pointer
        ldy #255
next    iny
        lda (__table),y
        beq done
        cmp (__other),y
        beq next
        lda #0
        rol
        eor #1
done    rts
.)

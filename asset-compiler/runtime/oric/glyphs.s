; Printing at any pixel, for proportional fonts and for all that are not 6x8.
; SPDX-License-Identifier: MIT-0
;
; A font is its first code, how many it has, its height, $FF if it is transparent and otherwise 0,
; and then a word for each code, which points to the glyph.
; A glyph is its advance, then a strip of one byte a line for each 6 pixels of that. One that the
; font lacks is $FF alone.
; One that reaches back starts with $80 plus how far, and has a strip for those pixels after its
; advance.

;;; private constant __glyphs_kern
; 1 if a font that prints through these routines has a glyph that reaches back.
;   value       0

;;; private routine __glyphs_find
; Points __other at the glyph for the code in A, in the font at __vector. It gives the glyph's first
; byte, and Y = 0.
;   changes     A Y
;   cycles      about 70
;   bytes       42
__glyphs_find
.(
        ldy #0
        sec
        sbc (__vector),y
        iny
        cmp (__vector),y
        dey
        bcs none
        adc #2
        asl
        tay
        lda __vector+1
        pha
        adc #0
        sta __vector+1
        lda (__vector),y
        sta __other
        iny
        lda (__vector),y
        sta __other+1
        pla
        sta __vector+1
        ldy #0
        lda (__other),y
        rts
none    lda #$ff
        rts
.)

;;; private routine __glyphs_print
; Prints a line in the font at __vector, as a font's routine does. The pen is at pixel __first of
; column __last.
;   changes     A X Y
;   cycles      about 1,000 for each character of 8 lines
;   bytes       236
__glyphs_print
.(
        jsr __text_locate
        ldy #2
        lda (__vector),y
        sta height+1
next    ldy #0
        lda (__table),y
        jsr __glyphs_find
        cmp #$ff
        bne found
        jmp __text_position
found   sta __count
        tya
        jsr skip
#if __glyphs_kern
        lda __count
        bpl plain
        jsr kern
        bcs done
#endif
plain   ldy #3
        lda (__vector),y
        sta overlay+1
wide    lda __count
        cmp #7
        bcc narrow
        sbc #6
        sta __count
        lda #6
        jsr strip
        bcc wide
done    rts
narrow  jsr strip
        bcs done
        inc __table
        bne next
        inc __table+1
        bne next

#if __glyphs_kern
; Lays the strip of a glyph that reaches back over what is there, unless that is off the screen.
kern    and #$7f
        sta __temp
        lda (__other),y
        sta __count
        tya
        jsr skip
        lda __first
        sec
        sbc __temp
        bcs back
        ldx __last
        beq pass
        dec __last
        adc #6
back    sta __first
        lda #$ff
        sta overlay+1
        lda __temp
#endif

; Draws the strip at __other, which is A pixels wide, and passes it. The carry is set if it is off
; the screen.
strip   clc
        adc __first
        sta __frame
        tay
        lda #merge-leftwards
        sec
        sbc __first
        sta leftwards-1
        ldx __first
        lda edges,x
        eor edges,y
        jsr column
        bcs done
        lda __frame
        cmp #6
        bcc moved
        inc __last
        sbc #6
        sta __frame
        beq moved
        tay
        ldx __first
        dex
        stx leftwards-1
        lda #$3f
        eor edges,y
        jsr column
        bcs done
moved   lda __frame
        sta __first
pass    ldx height+1
        dex
        txa
skip    sec                     ; __other goes on by one more than A
        adc __other
        sta __other
        bcc skipped
        inc __other+1
skipped clc
        rts

; Puts the strip, shifted, in the bits of A in the pen's column.
column  eor #$ff
overlay ora #0
        sta keep+1
        ldy __last
        cpy #40
        bcs off
        lda __other
        sta line+1
        lda __other+1
        sta line+2
        lda __screen+1
        pha
        ldx #0
line    lda $ffff,x
        bpl merge
leftwards
        asl
        asl
        asl
        asl
        asl
        and #$3f
        bpl merge
        lsr
        lsr
        lsr
        lsr
        lsr
merge   ora #$40
        sta __temp
        lda (__screen),y
keep    and #0
        ora __temp
        sta (__screen),y
        tya
        clc
        adc #40
        tay
        bcc same
        inc __screen+1
same    inx
height  cpx #0
        bne line
        pla
        sta __screen+1
        clc
off     rts

edges   .byt $3f,$1f,$0f,$07,$03,$01,0,0,0,0,0,0
.)

;;; private routine __glyphs_measure
; Gives in A the width of the line at __table in the font at __vector, up to 255.
;   changes     A X Y
;   cycles      about 120 for each character
;   bytes       44
__glyphs_measure
.(
        ldy #0
        sty __count
next    lda (__table),y
        cmp #32
        bcc done
        jsr __glyphs_find
        cmp #$80
        bcc add
        cmp #$ff
        beq pass
        iny
        lda (__other),y
        dey
add     adc __count
        bcc fits
        lda #255
fits    sta __count
pass    inc __table
        bne next
        inc __table+1
        bne next
done    lda __count
        rts
.)

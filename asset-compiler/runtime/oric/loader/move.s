; Moves bytes out of a file that unpacks itself. SPDX-License-Identifier MIT-0

;;; private routine move
; Copies bytes, which may overlap their new place. It starts with the page that may be short.
;   in          source block = AX, where that page is and goes (two words), Y for its first byte, the pages, the opcode that steps Y, Y after a page, and the step from page to page
;   changes     A X Y
;   cycles      about 19 for each byte
;   bytes       49

move__from      = __zero_page
move__to        = __zero_page + 2
move__first     = __zero_page + 4
move__pages     = __zero_page + 5
move__opcode    = __zero_page + 6
move__end       = __zero_page + 7
move__step      = __zero_page + 8
move__entry     = __zero_page + 9

move    sta move__entry
        stx move__entry+1
        ldy #8
move__field
        lda (move__entry),y
        sta move__from,y
        dey
        bpl move__field
        lda move__opcode
        sta move__next
        ldy move__first
move__byte
        lda (move__from),y
        sta (move__to),y
move__next
        iny                             ; or dey
        cpy move__end
        bne move__byte
        lda move__from+1
        clc
        adc move__step
        sta move__from+1
        lda move__to+1
        clc
        adc move__step
        sta move__to+1
        dec move__pages
        bne move__byte
        rts

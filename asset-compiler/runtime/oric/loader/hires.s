; Shows a blank HIRES screen, for a picture to load into. SPDX-License-Identifier MIT-0

;;; private routine hires
; The font moves to $9800, where HIRES has it.
;   changes     A X Y
;   writes      ROM variables
;   destroys    HIRES fonts, screen
;   cycles      98723
;   bytes       70
;   flags       page

hires__at = __zero_page

hires   ldy #0
hires__font
        lda $b500,y
        sta $9900,y
        lda $b600,y
        sta $9a00,y
        lda $b700,y
        sta $9b00,y
        iny
        bne hires__font

        sty hires__at
        ldx #$a0
        lda #$40
hires__page
        stx hires__at+1
hires__byte
        sta (hires__at),y
        iny
        bne hires__byte
        inx
        cpx #$bf
        bne hires__page
hires__last
        sta $bf00,y
        iny
        cpy #$68
        bne hires__last
        lda #$20
hires__text
        sta $bf00,y
        iny
        cpy #$df
        bne hires__text
        lda #$1e                        ; HIRES at 50 Hz, from the last cell that is scanned
        sta $bfdf

        lda #1
        sta $021f                       ; the ROM's note of the mode
        rts

; Unpacks ZX0 data. SPDX-License-Identifier MIT-0
;
; In        A and X = the low and high byte of the packed data's address
;           the word at unpack_to = where it unpacks to
; Changes   A, X, Y and 10 bytes of page zero; 4 bytes of stack
; Cycles    about 18 a byte, plus 80 a run of literals and 170 a copy
; Size      222 bytes for version 2 of the format, 225 for version 1
;
; unpack__bits holds the flag bits with a 1 behind them, so it is zero just when they run out. The
; format spends them in pairs, which means that only a number's "done" bit can find it empty.

unpack__source  = __zero_page
unpack__target  = __zero_page + 2
unpack__from    = __zero_page + 4
unpack__offset  = __zero_page + 6       ; minus the offset
unpack__bits    = __zero_page + 8
unpack__pages   = __zero_page + 9       ; a number's high byte, which is 0 between numbers

unpack_to
        .word 0

unpack  sta unpack__source
        stx unpack__source+1
        lda unpack_to
        sta unpack__target
        lda unpack_to+1
        sta unpack__target+1
        ldy #$ff
        sty unpack__offset
        sty unpack__offset+1
        iny                             ; Y is 0 wherever a block starts
        sty unpack__pages
        lda #$80
        sta unpack__bits

unpack__literals
        lda #1
        jsr unpack__number
        ldx unpack__source
        stx unpack__from
        ldx unpack__source+1
        stx unpack__from+1
        jsr unpack__move
        clc
        adc unpack__from
        sta unpack__source
        tya
        adc unpack__from+1
        sta unpack__source+1
        asl unpack__bits
        bcs unpack__new_offset

        lda #1                          ; a copy from the last offset
        jsr unpack__number

unpack__copy
        tax
        clc
        lda unpack__target
        adc unpack__offset
        sta unpack__from
        lda unpack__target+1
        adc unpack__offset+1
        sta unpack__from+1
        txa
        jsr unpack__move
        asl unpack__bits
        bcc unpack__literals

unpack__new_offset
#if unpack__version = 1
        lda #1
        jsr unpack__number
        eor #$ff
#else
        lda #$fe                        ; version 2 inverts the digits, so invert the leading 1 too
        jsr unpack__number
#endif
        tax
        inx                             ; minus the offset's high part
        beq unpack__return              ; 256 ends the stream
        sty unpack__pages
        txa
        ror                             ; the carry is the "done" bit
        sta unpack__offset+1
        lda (unpack__source),y
        ror                             ; out drops the length's first "done" bit
        sta unpack__offset
        inc unpack__source
        bne unpack__length
        inc unpack__source+1
unpack__length
        lda #2
        bcs unpack__copy
        lda #1
        jsr unpack__digit
        adc #0                          ; adds the "done" bit
        bcc unpack__copy
        inc unpack__pages
        bcs unpack__copy

; Shifts digits into A and unpack__pages until a "done" bit is set.
unpack__digit
        asl unpack__bits
        rol
        rol unpack__pages
unpack__number
        asl unpack__bits
        bcc unpack__digit
        bne unpack__return
        tax
        lda (unpack__source),y
        rol                             ; the carry is the 1 that fell out
        sta unpack__bits
        txa
        inc unpack__source
        bne unpack__refilled
        inc unpack__source+1
unpack__refilled
        bcc unpack__digit
unpack__return
        rts

; Copies unpack__pages pages and A bytes from unpack__from, which moves on by the pages. Keeps A.
unpack__move
        tax
        lda unpack__pages
        bne unpack__page
unpack__byte
        lda (unpack__from),y
        sta (unpack__target),y
        iny
        dex
        bne unpack__byte
        tya
        clc
        adc unpack__target
        sta unpack__target
        bcc unpack__moved
        inc unpack__target+1
unpack__moved
        tya
        ldy #0
        rts
unpack__page
        lda (unpack__from),y
        sta (unpack__target),y
        iny
        bne unpack__page
        inc unpack__from+1
        inc unpack__target+1
        dec unpack__pages
        bne unpack__page
        txa
        bne unpack__byte
        rts

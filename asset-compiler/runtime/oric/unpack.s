; Unpacks ZX0 data. SPDX-License-Identifier MIT-0
;
; unpack__bits holds the flag bits with a 1 behind them, so it is zero just when they run out. The
; format spends them in pairs, which means that only a number's "done" bit can find it empty.

;;; private constant unpack__version
; The version of ZX0 that it reads. Version 1 takes a few more bytes.
;   value       2

;;; routine unpack
; Unpacks ZX0 data. Code and pictures take about 60 cycles a byte. It uses 2 bytes of stack.
;   in          source from = AX, the packed bytes
;   in          buffer to = unpack_to, where they unpack to
;   changes     A X Y
;   reads       from
;   writes      to
;   cycles      17641 for 1,024 zeros
;   bytes       232
unpack__source  = __zero_page
unpack__target  = __zero_page + 2
unpack__from    = __zero_page + 4
unpack__offset  = __zero_page + 6       ; minus the offset
unpack__bits    = __zero_page + 8
unpack__pages   = __zero_page + 9       ; a number's high byte, which is 0 between numbers

;;; variable unpack_to
; Where unpack puts its bytes.
;   holds       buffer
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
        bne unpack__literals

; Whole pages of literals, with the rest of the count in X.
unpack__literal_page
        lda (unpack__source),y
        sta (unpack__target),y
        iny
        bne unpack__literal_page
        inc unpack__source+1
        inc unpack__target+1
        dec unpack__pages
        bne unpack__literal_page
        txa
        bne unpack__literal_byte
        beq unpack__after_literals

unpack__literals
        lda #1
        jsr unpack__number
        tax
        lda unpack__pages
        bne unpack__literal_page
unpack__literal_byte
        lda (unpack__source),y
        sta (unpack__target),y
        iny
        dex
        bne unpack__literal_byte
        tya
        clc
        adc unpack__source
        sta unpack__source
        bcc unpack__read
        inc unpack__source+1
unpack__read
        tya
        clc
        adc unpack__target
        sta unpack__target
        bcc unpack__after_literals
        inc unpack__target+1
unpack__after_literals
        ldy #0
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
        lda unpack__pages
        bne unpack__copy_page
unpack__copy_byte
        lda (unpack__from),y
        sta (unpack__target),y
        iny
        dex
        bne unpack__copy_byte
        tya
        clc
        adc unpack__target
        sta unpack__target
        bcc unpack__after_copy
        inc unpack__target+1
unpack__after_copy
        ldy #0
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

; Whole pages of a copy, with the rest of the count in X.
unpack__copy_page
        lda (unpack__from),y
        sta (unpack__target),y
        iny
        bne unpack__copy_page
        inc unpack__from+1
        inc unpack__target+1
        dec unpack__pages
        bne unpack__copy_page
        txa
        bne unpack__copy_byte
        beq unpack__after_copy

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

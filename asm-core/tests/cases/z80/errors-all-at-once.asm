        org $8000
start:  ld a,256                ;= 3E 00 ;! 256 does not fit in a byte
        ld b,(5)                ;! brackets round a whole operand mean memory
        ld (de),b               ;! it takes `ld (bc)|(de),a`
        call strat              ;= CD 00 00 ;! did you mean `start`?
        call strat              ;= CD 00 00
        jr $+200                ;= 18 00 ;! 198 bytes ahead, and a branch reaches 127: 71 too far
        ld a,(ix+128)           ;= DD 7E 00 ;! reaches -128 to 127
        add ix,iy               ;! does not take `ix,iy`
        bit 8,a                 ;= CB 47 ;! there is no bit 8
        rst 9                   ;= C7 ;! cannot call 9
        im 3                    ;= ED 46 ;! no interrupt mode 3
        jp (ix+1)               ;= DD E9 ;! must be 0
        djzn start              ;! did you mean `djnz`?
        djzn start
broken  equ 1 +                 ;! expected a value
        db broken, 300/broken   ;= 00 00
        db 1/0                  ;= 00 ;! division by zero
        db "open                ;! never closed
        db 12x                  ;! `12x` is not a number
        nop nop                 ;! does not take
start:                          ;! first defined here
        moved equ 3             ;! move it to the start of the line
        db moved                ;= 00
        jr 7b                   ;! no label `7` before
        jr 8f                   ;= 18 00 ;! no label `8` after
        endif                   ;! has no `if`
        assert start < 100, "too high" ;! assertion failed: too high
        dw 65536                ;= 00 00 ;! does not fit in 16 bits
        ds -1                   ;! cannot be below zero
        align 3                 ;! power of two

        include "stock-sjasmplus.asm", sjasmplus ; brackets-ok range-ok ;= 06 05 2C
        include "stock-pasmo.asm", pasmo ;= 3E FD F4 00 05
        db 1<<2+1       ;= 08
        dw (later*300)/100 ;= 84 03
        clear_both      ; twoops-ok ;= 97 90
        sub a,b         ;= 90
        db stock, indented ;= 00 03
        db later        ;= 2C ;! does not fit
        include "nop.s", xa ;! `sjasmplus` or `pasmo`
later   equ 300

        db 300          ;= 2C ;? silences this
        db 300          ; range-ok ;= 2C
        db 300          ; brackets-ok ;= 2C ;? does not fit
        db later : nop  // range-ok ;= 2C 00
        opt -Wno-range
        db 301          ;= 2D
        opt -Wrange
        db 302          ;= 2E ;? does not fit
later   equ 300

        device zxspectrum128
        mmu 3 n, 3, $FFFF
        db 1, 2                 ;= 01 02
here:   db $$here               ;= 04
        dw here                 ;= 01 C0

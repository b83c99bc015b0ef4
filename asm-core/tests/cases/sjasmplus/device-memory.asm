        device zxspectrum128
        dw {23606}      ;= 00 3C
        db {b $5800}, {b $FF59} ;= 38 3C
        page 1
        db {b $FF59}    ;= 00
        device zxspectrum48, -1
        db {b $5800}    ;= 00

        nop             ;= 00
        lua             ;! never closed
        nop

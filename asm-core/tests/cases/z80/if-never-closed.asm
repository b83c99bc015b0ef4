        jp later                ;= C3 00 00
        if 0                    ;! never closed
later:  nop

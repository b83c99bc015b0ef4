        jp later
        if 0                    ;! never closed
later:  nop

        macro open              ;! never closed
        nop

        macro two a1, a2
        db a1, a2
        endm
        two 1                   ;! takes 2 arguments, and is given 1
        two 1,2,3               ;! is given 3

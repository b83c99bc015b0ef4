one     equ two + 1             ;! defined in terms of itself
two     equ one
        db one, two             ;= 00 00

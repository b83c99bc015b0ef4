; Only sjasmplus takes an operand in brackets as a value, or cuts one short.
stock   ld b,(5)
        db later
        macro clear_both
        sub a,b
        endm

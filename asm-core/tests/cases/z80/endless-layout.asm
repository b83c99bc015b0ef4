        if after = 0            ;! has not settled
        nop
        endif
after:

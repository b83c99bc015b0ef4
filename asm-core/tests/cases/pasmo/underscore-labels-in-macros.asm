; As with --alocal, each expansion has its own, and those outside are as they were.
skip    macro
        jr _out
        nop
_out:
        endm
first:  jr _out         ;= 18 08 ;? --alocal
        skip            ;= 18 01 00
        skip            ;= 18 01 00
        jr _out         ;= 18 00
_out:   ret             ;= C9

; Windows forgives backslashes and the wrong case.
        include "sub folder\INNER.asm" ;= 07 62 63
        incbin four.txt,-1      ;= 64

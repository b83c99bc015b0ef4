  indented ld a,-1+2
        dw (later*300)/100
        include "stock-pasmo-inner.asm"

#include "nop.s
        rts             ;= EA 60

        db &x101                ;= 05
        db "\X41\xg"            ;= 41 00 67
        ld a,(ix-1 or 2)        ;= DD 7E FD
        ld a,(iy-high 512)      ;= FD 7E FE
10
20nop                           ;= 00
__LINE__ equ 3
        db __LINE__             ;= 03

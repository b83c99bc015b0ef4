High    equ 5
low     equ 6
Ly      equ 7
        db High + 1, low+1, HIGH $1234, low(low) ;= 06 07 12 06
        ld a,Ly                 ;= 3E 07
        ld a,LY                 ;= FD 7D
        ifdef High              ;? only a define counts
        nop
        endif

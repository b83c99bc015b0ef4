        exxx:ret                ;= C9 ;? did you mean `exx`?
DEBUG   equ 1
        ifdef DEBUG
        nop                     ;= 00
        endif

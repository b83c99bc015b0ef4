; What the layout depends on may come later.
        org base
        ds gap                  ;= 00 00
        if wanted
        db 1                    ;= 01
        else
        db 2
        endif
        dup rounds, index
        db index                ;= 00 01
        edup
        align step              ;= 00 00 00
last:   dw last                 ;= 08 90
base    equ $9000
gap     equ rounds
rounds  equ 2
wanted  equ last > base
step    equ 8

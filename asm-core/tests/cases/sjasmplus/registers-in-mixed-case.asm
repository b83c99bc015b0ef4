De      equ $1234
Sp      equ $5678
        ld hl,De                ;= 21 34 12
        ld hl,(Sp)              ;= 2A 78 56
        ld hl,DE                ;= 62 6B
        opt --syntax=i
        ld hl,De                ;= 62 6B

        org $8000
        sub a,b                 ;= 97 90 ;? two instructions
nop                             ;? is a label and not an instruction
        ld b,(5)                ;= 06 05 ;? takes the value itself
        ld a,$123               ;= 3E 23 ;? does not fit in a byte
        db "\x41"               ;= 5C 78 34 31 ;? starts no escape
        org $8000               ;? overwrites 3 bytes
        db 1                    ;= 01
        opt --syntax=ab
        sub a,b,,c              ;= 90 91

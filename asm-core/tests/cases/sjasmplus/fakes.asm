        ld de,hl                ;= 54 5D
        ld ix,hl                ;= E5 DD E1
        ld bc,(hl)              ;= 4E 23 46 2B
        ld (iy+1),de            ;= FD 73 01 FD 72 02
        ldi a,(de)              ;= 1A 13
        ldd (hl),7              ;= 36 07 2B
        ldi hl,(ix+2)           ;= DD 6E 02 DD 23 DD 66 02 DD 23
        srl bc                  ;= CB 38 CB 19
        sla hl                  ;= 29
        sub hl,de               ;= B7 ED 52
        add de,hl               ;= EB 19 EB
        opt push --reversepop
        pop af,bc               ;= C1 F1
        opt pop
        pop af,bc               ;= F1 C1

        org 0
wait    macro count?
        ld b,count?
.loop   djnz .loop
ENDM
        wait 1                  ;= 06 01 10 FE
        wait 2                  ;= 06 02 10 FE
        macro named name, list
tile_name: db list
name _ Size equ $-tile_name
        endm
        named grass, <1,2>      ;= 01 02
        db tile_grass, grassSize ;= 08 02
        macro nop
        @ nop
        @nop
        endm
        nop                     ;= 00 00
        macro down n?
        if n? > 0
        db n?
step = n? - 1
        down step
        endif
        endm
        down 2                  ;= 02 01
        define ROW_2 9
        macro row n?
        db ROW_n?
        endm
        row 2                   ;= 09

        org 0
twice   macro value
        local again
again:  db value
        dw again
        endm
        twice 1                 ;= 01 00 00
        twice 2                 ;= 02 03 00
        macro list, item
        rept 9
        if nul item
        exitm
        endif
        db item
        .shift
        endm
        endm
        list 4, 5, "ab"         ;= 04 05 61 62
        irp register, b, c
        inc register            ;= 04 0C
        endm
        rept 3, count, 10, 5
        db count                ;= 0A 0F 14
        endm
named   macro name
tile_ ## name equ 7
        if 0
        nop
        endm
        named grass
        db tile_grass           ;= 07

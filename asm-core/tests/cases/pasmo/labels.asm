base    org $8000
        dw base                 ;= 00 80
        proc
        local loop
loop:   jr loop                 ;= 18 FE
        endp
    loop jr loop                ;= 18 FE
xl      equ 1
jq      equ 2
step    defl 3
step    defl step + 1
a$b     equ 5
        ld a,xl                 ;= 3E 01
        db jq, step, ab         ;= 02 04 05
        db defined step, defined never, 1 ? 6 : never, 0 && never ;= FF 00 06 00
        db 2 gt 1 and 8, -1     ;= 08 FF
        ld a,(ix-1+2)           ;= DD 7E FD
        ld a,(iy+255)           ;= FD 7E FF
        ex af,af' ;= 08
        cp';'                   ;= FE 3B

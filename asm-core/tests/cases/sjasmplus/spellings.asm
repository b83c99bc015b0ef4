        out #fe,a               ;= D3 FE
        in a,254                ;= DB FE
        ex hl,(sp)              ;= E3
        exa : inf : jp hl       ;= 08 ED 70 E9
        ld hx,ly_value          ;= DD 26 02
        ld high bc,low(de)      ;= 43
        ld a,b,c,[hl]           ;= 78 4E
        .3 inc a                ;= 3C 3C 3C
        .(1+1) .db 5            ;= 05 05
        ld /* here */ a,1 // and here ;= 3E 01
/* nested /* comments */
   end here */ nop              ;= 00
        db 1,\
           2                    ;= 01 02
  >inner: dw ABS                ;= 03 00
ly_value = 2
ABS     equ 3
i       equ 4
        ld b,i                  ;= 06 04

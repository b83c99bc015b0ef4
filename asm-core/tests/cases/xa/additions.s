*=$600
lax     nop                     ;= EA
back    jne back                ;= D0 FE
        jcs far                 ;= 90 03 4C 00 07
        .byt cycles(lax, back), cycles_taken(back, back+2) ;= 02 03
        .assertpage back
        .undocumented
        dcp ($10),y             ;= D3 10
        nop #1                  ;= 80 01
far = $700

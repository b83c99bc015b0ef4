*=$600
start   lda #256                ;= A9 00 ;! does not fit in a byte
        lda ($10)               ;! `lda (zp),y`
        lda (start),y           ;= B1 00 ;! needs an address in page zero
        ldx $10,x               ;! does not take
        phx                     ;! 65C02
        lax $10                 ;! `.undocumented`
        lad #1                  ;! did you mean `lda`?
        stta start              ;! did you mean `sta`?
        .bite 1                 ;! did you mean `.byte`?
        bne *-200               ;= D0 00 ;! 202 bytes back
        jsr strat : lda #1      ;= 20 00 00 A9 01 ;! did you mean `start`?
        .asserteq start, 1, "moved" ;! moved: it is 1536, not 1
#defien X                       ;! did you mean `define`?
.(
hidden  nop                     ;= EA
start   nop                     ;= EA ;! defined twice
.)
        jmp hidden              ;= 4C 00 00 ;! in another scope
.)                              ;! has no `.(`
        .data
        .byt 1                  ;! would be lost

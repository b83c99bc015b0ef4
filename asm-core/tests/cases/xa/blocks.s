*=$600
first
.(
loop    bne loop                ;= D0 FE
        jmp later               ;= 4C 09 06
        .(
&outer  nop                     ;= EA
+global jmp done                ;= 4C 09 06
        .)
done
.)
later
.(
loop    bne loop                ;= D0 FE
.)
        jmp global              ;= 4C 06 06
one     nop                     ;= EA
@again  bne @again              ;= D0 FE
two:three
@again  bne @again              ;= D0 FE
-count = 1
-count += 2
        .byt count              ;= 03

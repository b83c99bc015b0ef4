        .zero
first   .dsb 2
second  .byt 1                  ;? would be lost
        .bss
*=$9001
        .align 4
buffer  .dsb 10
        .text
        lda second              ;= A5 06
        .align 4, $FF           ;= FF FF
        sta buffer              ;= 8D 04 90
        .bin 1,0,"four.txt"     ;= 62 63 64
*=$400
moved   jmp moved               ;= 4C 00 04

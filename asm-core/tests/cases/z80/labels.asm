        org $8000
first:  jr .next                ;= 18 00
.next   dw first.next, second.next ;= 02 80 06 80
second
.next:  djnz .next              ;= 10 FE
  indented: nop                 ;= 00
1       jr 1f                   ;= 18 02
        jr 1b                   ;= 18 FC
1:      ld hl,1_b               ;= 21 0D 80
        ld a,1b                 ;= 3E 01
speed+1 ld a,0                  ;= 3E 00
table+*: ld ix,0                ;= DD 21 00 00
        dw speed, table, indented ;= 13 80 16 80 08 80

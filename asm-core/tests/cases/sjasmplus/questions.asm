        device zxspectrum128
        org $C000, 3
        call wanted             ;= CD 03 C0
        ifused wanted
wanted: ret                     ;= C9
        endif
        ifused unwanted
unwanted: ret
        endif
text:   db "ab"                 ;= 61 62
.more   db later                ;= 09
next:   db sizeof(text), sizeof(text.more), exist later, exist never ;= 03 01 FF 00
        db $$, $$text, {b text.more} ;= 03 03 09
        disp $6000
        dw $, $$$               ;= 00 60 0E C0
        ent
later   equ 9

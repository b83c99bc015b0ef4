        db "£5", '©↑'           ;= 60 35 7F 5E
        dc "▀█£"                ;= 83 8F E0
        db "£"C, "£"Z           ;= E0 60 00
        ld a,'£'                ;= 3E 60
        cp "©"-1                ;= FE 7E
        dp "£1"                 ;= 02 60 31
        macro say text
        db text
        endm
        say "£"                 ;= 60
        display "café: £5"      ;> café: £5
        nop                     ; é in a comment ;= 00

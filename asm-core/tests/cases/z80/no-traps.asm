        sub a,b                 ;= 90
        and ~$80                ;= E6 7F
        ld b,+(5)               ;= 06 05
        ld a,(1+2)*3            ;= 3E 09
        macro set_width width
        db width, ball_width
        endm
        set_width 1             ;= 01 10
        macro pair x1, y1
        db x1, y1
        endm
y1 = 9
        pair y1, 2              ;= 09 02
ball_width equ 16

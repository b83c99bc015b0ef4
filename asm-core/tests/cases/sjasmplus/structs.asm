        struct colour
red     byte 4
green   byte 5
        ends
        struct dot, 1
x       word
ink     colour 6
name    text 3, {"a"}
        ends
        org $100
one     dot $1234               ;= 00 34 12 06 05 61 61 61
        dot { , {7} }           ;= 00 00 00 07 05 61 61 61
        dot {
            1
            {2, 3}, {"xy"}
        }                       ;= 00 01 00 02 03 78 79 61
two     dot = $4000
        db dot, dot.ink.green, sizeof(one) ;= 08 04 08
        dw one.name, two.x      ;= 05 01 01 40

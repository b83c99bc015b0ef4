        macro fill value, count=2, last=<8,9>
        ds count, value
        db last
        endm
        fill 1                  ;= 01 01 08 09
        fill 2,1                ;= 02 08 09
        fill 3,,4               ;= 03 03 04

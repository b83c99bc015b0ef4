        rett                    ;? taken as a label
        nop                     ;= 00

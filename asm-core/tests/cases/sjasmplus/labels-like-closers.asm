choose  jr z,.else              ;= 28 02
        jr .endif               ;= 18 01
.else   inc a                   ;= 3C
.endif
        if 1
        ret                     ;= C9
endif

        lda #1/* and */0        ;= A9 0A
        .byt "a	b"              ;= 61 20 62
        lda #^$123456           ;= A9 12
        .list : inx             ;= E8
#define 3D_VIEW
#ifndef 3D_VIEW
        nop
#elseif 1
        iny                     ;= C8
#endif_of_view
#ifndef GUARD                   ;? never closed
        rts                     ;= 60

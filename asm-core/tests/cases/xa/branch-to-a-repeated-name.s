; The branch is out of reach only of the wrong `pose`, so it is no second error.
pose    .dsb 400                ;= 00*400
.(
        bpl pose                ;= 10 00
pose    rts                     ;= 60 ;! defined twice
.)

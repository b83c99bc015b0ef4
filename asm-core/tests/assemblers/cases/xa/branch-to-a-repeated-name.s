; The branch is out of reach only of the wrong `pose`, so it is no second error.
pose    .dsb 400
.(
        bpl pose
pose    rts                     ;! defined twice
.)

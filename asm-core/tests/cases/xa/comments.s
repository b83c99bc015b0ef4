; The OSDK's xa loses the line after a comment like this one: /* closed */
        lda #1                  ;= A9 01
        lda /* over
        two lines */ #2         ;= A9 02
        .asc "a//b;"            // ;= 61 2F 2F 62 3B
10      rts                     ;= 60

        lld a,1                 ;! did you mean
        ld hl,de                ;! does not take
        dw 70000                ;! does not fit in 16 bits
        .error stop here        ;! stop here
        proc                    ;! never closed

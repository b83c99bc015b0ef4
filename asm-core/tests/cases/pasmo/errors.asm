        lld a,1                 ;! did you mean
        ld hl,de                ;! does not take
        .error stop here        ;! stop here
        proc                    ;! never closed

#ifdef MISSING                  ;! never closed
        rts

        macro again
        again                   ;! macros are nested more than 1000 deep
        again
        endm
        again

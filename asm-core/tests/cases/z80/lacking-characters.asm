        db "café"               ;! 'é' is not ASCII
        ld a,'€'                ;! '€' is not ASCII
        dz "it’s"               ;! '’' is not ASCII
        dg ████....             ;! not ASCII

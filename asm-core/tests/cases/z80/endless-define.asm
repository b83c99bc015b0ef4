        define more more+1
        db more                 ;! never ends

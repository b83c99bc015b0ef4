  nop                           ;! no-break space

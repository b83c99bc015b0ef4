first:  nop                     ;= 00
.loop:  nop                     ;= 00
second: jr .loop                ;= 18 00 ;! `first.loop` is defined here

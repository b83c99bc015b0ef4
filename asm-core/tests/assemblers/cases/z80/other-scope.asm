first:  nop
.loop:  nop
second: jr .loop                ;! `first.loop` is defined here

first:  nop                     ;= 00 ;? as with --alocal
_loop:  jr _done                ;= 18 00
_done:
second:
_loop:  jr _loop                ;= 18 FE

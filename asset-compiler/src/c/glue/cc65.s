; For ca65: takes the arguments of C to the registers of the routines that assets.h declares.

        .import popa, popax

        .zeropage
_tapesmith_x:
        .res 1
_tapesmith_y:
        .res 1

        .rodata
        .word {fingerprint}     ; tells `tapesmith build` which addresses these are

        .code
; Takes y from A, and x and the frame from the stack. Returns the frame in A.
pop_place:
        sta _tapesmith_y
        jsr popa
        sta _tapesmith_x
        jmp popa

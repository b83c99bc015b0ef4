        org $8000
        db cycles(loop, done)   ;= 19
loop:   ld a,(hl)               ;= 7E
        inc hl                  ;= 23
        nop                     ;= 00
        djnz loop               ;= 10 FB
done:   db cycles_taken(loop, done) ;= 1E
        assert cycles(loop, $-1) = 25
; Pad a path to 16 cycles.
path:   xor a                   ;= AF
        ds (16 - cycles(path, $)) / 4 ;= 00 00 00

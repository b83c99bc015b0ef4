; Unpacks ZX0 data. SPDX-License-Identifier: MIT-0
;
; In:       HL = the packed bytes, DE = where they unpack to
; Out:      HL and DE = just past the last byte of each
; Changes:  AF, BC, and two of its own bytes; 4 bytes of stack
; Cycles:   21 a byte, plus about 75 a run of literals and 200 a copy
; Size:     90 bytes for version 2 of the format, 92 for version 1
;
; A holds the flag bits with a 1 behind them, so it is zero just when they run out. The format
; spends them in pairs, which means that only a number's "done" bit can find A empty.

unpack:
        ld bc,-1
        ld (unpack__offset+1),bc
        inc bc
        ld a,$80

unpack__literals:
        inc c                           ; BC was 0; every number starts as 1
        add a,a
        call z,unpack__refill
        call nc,unpack__digits
        ldir
        add a,a
        jr c,unpack__new_offset

        inc c                           ; a copy from the last offset
        add a,a
        call z,unpack__refill
        call nc,unpack__digits

unpack__copy:
        push hl
unpack__offset:
        ld hl,0                         ; minus the offset
        add hl,de
        ldir
        pop hl
        add a,a
        jr nc,unpack__literals

unpack__new_offset:
        if unpack__version = 1
        inc c
        else
        ld c,~1 & $ff                   ; version 2 inverts the digits, so invert the leading 1 too
        endif
        add a,a
        call z,unpack__refill
        call nc,unpack__digits
        if unpack__version = 1
        ld b,a
        xor a
        sub c
        ld c,a
        ld a,b
        else
        inc c
        endif
        ret z                           ; 256 ends the stream
        ld b,c                          ; minus the offset's high part
        ld c,(hl)
        inc hl
        scf
        rr b
        rr c                            ; out drops the length's first "done" bit
        ld (unpack__offset+1),bc
        ld bc,1
        call nc,unpack__digits
        inc bc
        jp unpack__copy

; Shifts digits into BC until a "done" bit is set.
unpack__digits:
        add a,a
        rl c
        rl b
        add a,a
        jr nc,unpack__digits
        ret nz
        ld a,(hl)
        inc hl
        rla
        jr nc,unpack__digits
        ret

unpack__refill:
        ld a,(hl)
        inc hl
        rla                             ; the carry is the 1 that fell out of A
        ret

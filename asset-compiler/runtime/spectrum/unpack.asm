; Unpacks ZX0 data. SPDX-License-Identifier: MIT-0
;
; A holds the flag bits with a 1 behind them, so it is zero just when they run out. The format
; spends them in pairs, which means that only a number's "done" bit can find A empty.

;;; private constant unpack__version
; The version of ZX0 that it reads. Version 1 takes a few more bytes.
;   value       2

;;; routine unpack
; Unpacks ZX0 data. Code and pictures take about 75 cycles a byte. It uses 2 bytes of stack.
;   in          source from = HL, the packed bytes
;   in          buffer to = DE, where they unpack to
;   out         HL and DE point just past the last byte of each
;   changes     AF BC DE HL
;   reads       from
;   writes      to
;   cycles      22397 for 1,024 zeros
;   bytes       124
unpack:
        ld bc,-1
        ld (unpack__offset+1),bc
        inc bc
        ld a,$80

; Each number is read in line: it starts as 1 and takes a digit until a "done" bit is set. If that
; bit was only A's own marker, the next flag byte is fetched, and the marker goes in behind it.
unpack__literals:
        inc c                           ; BC was 0
        add a,a
        jr c,unpack__count_last
unpack__count_digit:
        add a,a
        rl c
        rl b
        add a,a
        jr nc,unpack__count_digit
unpack__count_last:
        jp nz,unpack__count_done
        ld a,(hl)
        inc hl
        rla
        jr nc,unpack__count_digit
unpack__count_done:
        ldir
        add a,a
        jr c,unpack__new_offset

        inc c                           ; a copy from the last offset
        add a,a
        jr c,unpack__length_last
unpack__length_digit:
        add a,a
        rl c
        rl b
        add a,a
        jr nc,unpack__length_digit
unpack__length_last:
        jp nz,unpack__copy
        ld a,(hl)
        inc hl
        rla
        jr nc,unpack__length_digit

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
        ld c,$fe                        ; version 2 inverts the digits, so invert the leading 1 too
        endif
        add a,a
        jr c,unpack__high_last
unpack__high_digit:
        add a,a
        rl c
        add a,a
        jr nc,unpack__high_digit
unpack__high_last:
        jp nz,unpack__high_done
        ld a,(hl)
        inc hl
        rla
        jr nc,unpack__high_digit
unpack__high_done:
        if unpack__version = 1
        ld b,a
        xor a
        sub c
        ld c,a
        ld a,b
        scf
        else
        inc c
        endif
        ret z                           ; 256 ends the stream
        ld b,c                          ; minus the offset's high part
        ld c,(hl)
        inc hl
        rr b                            ; the carry is still the "done" bit
        rr c                            ; out drops the length's first "done" bit
        ld (unpack__offset+1),bc
        ld bc,2
        jr c,unpack__copy
        dec c                           ; this length is stored less one
unpack__new_digit:
        add a,a
        rl c
        rl b
        add a,a
        jr nc,unpack__new_digit
        jp nz,unpack__new_done
        ld a,(hl)
        inc hl
        rla
        jr nc,unpack__new_digit
unpack__new_done:
        inc bc
        jp unpack__copy

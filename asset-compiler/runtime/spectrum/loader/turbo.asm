; Loads a turbo block. SPDX-License-Identifier: MIT-0

;;; private routine load
; Returns only if the block was good. It must run in uncontended memory, and uses 8 bytes of stack.
;   in          buffer address = IX
;   in          word length = DE
;   in          byte sum = A, the start of the sum
;   in          word sums = HL, the start of the sum of sums
;   changes     AF BC DE HL IX DE' HL'
;   writes      address
;   interrupts  off
;   cycles      as long as the tape plays
;   bytes       118

; A block is shaped like the ROM's: a tone, two short pulses, a flag, the bytes and a check byte.
; An XOR misses any two errors in the same bit, so every byte also goes into a sum and a sum of
; sums. The caller starts both so that the right block brings them to zero.
;
; B counts turns of the edge loop, which take 43 T, or 48 while the ULA draws the picture. About
; 238 T of each wave are spent outside the loop.

turn    equ 45
one     equ 2 + (3 * zero_pulse - 238) / turn   ; midway between a 0's wave and a 1's
tone    equ 2 + (2 * pilot_pulse - 238) / turn

load:   push hl
        exx
        pop hl
        ld e,a
        ld d,0
        exx
        ld c,$09                        ; bit 6 is the level heard; the rest is MIC and a blue border

listen: ld h,128                        ; waves of the tone that must be heard in a row
tone_wave:
        ld b,0
        call wave
        ld a,b
        sub tone - tone / 5
        cp 2 * (tone / 5) + 1
        jr nc,listen
        dec h
        jr nz,tone_wave

sync:   ld b,0
        call edge
        jr z,listen
        ld a,b
        cp tone / 3
        jr nc,sync
        call edge

        call byte_in                    ; the flag
next:   call byte_in
        jr z,silent
        ld (ix+0),l
        inc ix
        dec de
        ld a,d
        or e
        jr nz,next
        call byte_in                    ; the check byte
silent: exx
        ld a,e
        or h
        or l
        exx
        or d                            ; DE is not zero if the signal stopped early
        or e
        ret z
        jp tape_error

; Reads a byte into L and adds it to the sums. Z if the signal stopped.
byte_in:
        ld l,1                          ; when this 1 falls out, the byte is whole
        ld b,3                          ; the turns lost between two bytes
bit_in: call wave
        ret z
        ld a,one
        cp b
        rl l
        ld b,0
        jr nc,bit_in
        ld a,l
        exx
        add a,e
        ld e,a
        add hl,de
        exx
        inc b
        ret

; Waits for two edges, or one, counting in B. Z if B ran out first.
wave:   call edge
        ret z
edge:   inc b
        ret z
        in a,($fe)
        xor c
        and $40
        jr z,edge
        ld a,c
        xor $44                         ; the other level, and the other of blue and cyan
        ld c,a
        out ($fe),a
        ret

; Random numbers. A seed gives the same ones on the Spectrum and the Oric.
; SPDX-License-Identifier: MIT-0

;;; routine random_byte
; Gives the next number of a 32-bit xorshift generator, which repeats after 4,294,967,295 of them.
;   out         byte number = A
;   changes     AF BC
;   cycles      155
;   bytes       33
random_byte:
        push hl
.older: ld bc,$3C5A             ; the last four numbers, from the oldest in C
.newer: ld hl,$A7E1
        ld a,c
        add a,a
        xor c
        ld c,a
        rra                     ; XOR has cleared the carry
        xor c
        ld c,a
        ld a,h
        add a,a
        add a,a
        add a,a
        xor h
        xor c
        ld c,b
        ld b,l
        ld l,h
        ld h,a
        ld (.older+1),bc
        ld (.newer+1),hl
        pop hl
        ret

;;; routine random_below
; Gives a number from 0 to one less than a limit, each as likely as the next.
;   in          byte limit = A, where 0 is 256
;   out         byte number = A
;   changes     AF BC DE
;   cycles      about 300 on average
;   bytes       19
random_below:
        dec a
        ld e,a
        xor a
.widen: cp e
        jr nc,.wide
        rla
        jr .widen
.wide:  ld d,a
.again: call random_byte
        and d
        cp e
        ret z
        jr nc,.again
        ret

;;; routine random_seed
; Starts the numbers that belong to a seed. Without a call, every run has the same ones.
;   in          word seed = HL
;   changes     AF BC E HL
;   cycles      3062
;   bytes       18
random_seed:
        ld (random_byte.older+1),hl
        ld hl,$A7E1
        ld (random_byte.newer+1),hl
        ld e,16                 ; so that neighbouring seeds have parted
.stir:  call random_byte
        dec e
        jr nz,.stir
        ret

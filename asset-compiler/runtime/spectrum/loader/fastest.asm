; Loads a block with two bits in each wave. SPDX-License-Identifier: MIT-0

;;; private routine load
; Returns only if the block was good. It must run in uncontended memory, and uses 12 bytes of stack.
;   in          buffer address = HL
;   in          word length = BC
;   in          byte sum = A, the start of the sum
;   in          word sums = IX, the start of the sum of sums
;   changes     AF BC DE HL IX
;   writes      address
;   interrupts  off
;   cycles      as long as the tape plays
;   bytes       160

; Waves of 8, 6, 4 and 3 samples at 44,100 Hz are the bits 00, 01, 10 and 11. A block is a tone of
; 00 and then pages of 256 bytes, with any odd bytes first. Each page starts with 00 01.
;
; D counts turns, each of which reads the port once. Whichever way it jumps, a turn takes 31 T. The
; ULA can only stretch that to 32, so the count hardly depends on where the beam is. 68 T of each
; wave are spent outside the turns.

turns_of_4 equ 7                        ; the fewest turns in a wave of 4 samples
turns_of_6 equ 11
turns_of_8 equ 16

load:   push af
        push ix
        push hl
        push bc

; The tone is even only between edges of the right direction, so each is tried in turn.
flip:   push hl
        ld hl,first_jump
        ld de,7
        ld bc,$04c0                     ; the port is under C while the tape is low
turn_round:
        ld a,(hl)
        xor 8                           ; jr c, or jr nc
        ld (hl),a
        add hl,de
        djnz turn_round
        pop hl
        ld b,40
wake:   in a,($fe)                      ; emulators start the tape for a loop that counts in B
        djnz wake
        ld ixh,32                       ; bytes of the tone that must be heard in a row
tone:   ld (hl),c
        ld e,1
        ld ixl,e
        push hl
        call bytes
        pop hl
        ld a,(hl)
        or a
        jr nz,flip
        dec ixh
        jr nz,tone

        pop ix
        push ix
        dec ix
        inc ixl                         ; the first page's bytes, with the further pages in IXH
        inc ixh
pages:  ld e,0                          ; the 1 that starts a page will mark its first byte's end
        call bytes
        dec ixh
        jr nz,pages

        pop bc
        pop hl
        pop ix
        pop af
        ld d,0
sum:    add a,(hl)
        ld e,a
        add ix,de
        cpi
        jp pe,sum
        or ixl
        or ixh
        ret z
        jp tape_error

; Reads IXL bytes to HL, or fewer if the signal stops. A byte is whole when a 1 falls out of E.
bytes:  ld d,turns_of_8                 ; the first wave has begun, so it is taken for 00
        jr first
wave:   ld d,0
first:  in a,($fe)
        cp c
        inc d
first_jump:
        jr c,second
        ret m
        in a,($fe)
        cp c
        inc d
        jr nc,first
        ret m
second: in a,($fe)
        cp c
        inc d
        jr nc,whole
        ret m
        in a,($fe)
        cp c
        inc d
        jr c,second
        ret m
whole:  ld a,d
        cp turns_of_6
        sbc a,a
        rl e
        and turns_of_8 - turns_of_4
        add a,d
        cp turns_of_8
        rl e
        jr nc,wave
        ld (hl),e
        inc hl
        ld a,e
        and 4
        or 9                            ; MIC, and a blue or a cyan border
        out ($fe),a
        ld de,$0201                     ; storing a byte has taken two turns
        dec ixl
        jp nz,first
        ret

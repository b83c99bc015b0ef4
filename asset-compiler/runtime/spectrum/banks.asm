; One tape for machines with banks and without.
; SPDX-License-Identifier: MIT-0

;;; private constant __banks_optional
; 1 if the program is for the 48K, and has more to load where there are banks.
;   value       0

;;; private constant __has_banks
; 1 if the program is for a machine with banks.
;   value       0

;;; variable has_banks
; 1 if the machine can page, and so has loaded all that is `banked`. It is 0 on a 48K, and on a 128K in 48 BASIC.
;   holds       byte
;   bytes       1
;   flags       visible
has_banks:
        db __has_banks

;;; private routine __banks_start
; Runs before a 48K's program. It sets has_banks, and if there are banks it loads the blocks that __bank_blocks
; lists after the entry. A row is a value for the paging port, a flag, an address and a length, and a 0 ends them.
;   changes     AF BC DE HL IX AF'
;   writes      has_banks
;   interrupts  holds
;   cycles      as long as the tape plays
;   bytes       91
;   flags       visible
__banks_start:
        ld a,i
        jp pe,.known
        ld a,i                  ; an interrupt makes the first reading say that they are off
.known: di
        push af
        ld hl,$C000
        ld bc,$7FFD
        ld a,$10
        out (c),a
        ld e,(hl)
        inc a
        out (c),a
        ld (hl),e
        inc (hl)
        dec a
        out (c),a
        ld a,(hl)
        ld (hl),e
        cp e                    ; without banks, the byte that was counted up is this one
        jr nz,.start
        ld a,1
        ld (has_banks),a
        ld hl,__bank_blocks+2
.row:   ld a,(hl)
        or a
        jr z,.loaded
        ld bc,$7FFD
        out (c),a
        push hl
        inc hl
        ld a,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld h,b
        ld l,c
        call __tape_block
        pop hl
        jr nc,.row
        ld de,6
        add hl,de
        jr .row
.loaded:
        ld bc,$7FFD
        ld a,$10
        out (c),a
.start: ld bc,(__bank_blocks)   ; as USR leaves it
        pop af
        push bc
        ret po
        ei
        ret

;;; private routine __tape_block
; Reads the next block of the tape through the ROM, and sets carry if it had this flag and was good. It enters
; LD-BYTES past the point where that arranges to enable interrupts. The border is left in BASIC's colour.
;   in          byte flag = A, not 0
;   in          buffer address = HL
;   in          word length = DE
;   changes     AF BC DE HL IX AF'
;   writes      address
;   interrupts  off
;   cycles      as long as the tape plays
;   bytes       22
;   flags       visible
__tape_block:
        push hl
        pop ix
        or a                    ; not zero: the flag has yet to come
        scf                     ; load, not verify
        ex af,af'
        call $0562
        push af
        ld a,($5C48)
        rra
        rra
        rra
        and 7
        out ($FE),a
        pop af
        ret

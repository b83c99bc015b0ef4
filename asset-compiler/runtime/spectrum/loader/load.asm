; Loads a block without a header, at the ROM's speed. SPDX-License-Identifier: MIT-0

;;; private routine load
; Returns only if the block was good, and passes over any with another flag. It uses 8 bytes of stack.
;   in          buffer address = IX
;   in          word length = DE
;   changes     AF BC DE HL IX AF'
;   writes      address
;   interrupts  off
;   cycles      as long as the tape plays
;   bytes       18

; This enters LD-BYTES past the point where it arranges to enable interrupts. The ROM's interrupt
; handler would write to the system variables, and the block may just have replaced them.

load:   ld a,$ff                        ; the flag byte to expect
        or a                            ; not zero: it has yet to come
        scf                             ; load, not verify
        ex af,af'
        push de
        call $0562
        pop hl
        ret c
        sbc hl,de
        jr z,load                       ; no byte was stored, so the block is still to come
        jp tape_error

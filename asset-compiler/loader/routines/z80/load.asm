; Loads a block without a header, at the ROM's speed. SPDX-License-Identifier: MIT-0
;
; In:       IX = address, DE = length; interrupts off
; Out:      returns only if the block was good
; Changes:  AF, AF', BC, DE, HL, IX; 6 bytes of stack
; Cycles:   as long as the tape plays
; Size:     12 bytes
;
; This enters LD-BYTES past the point where it arranges to enable interrupts. The ROM's interrupt
; handler would write to the system variables, and the block may just have replaced them.

load:   ld a,$ff                        ; the flag byte to expect
        or a                            ; not zero: it has yet to come
        scf                             ; load, not verify
        ex af,af'
        call $0562
        ret c
        jp tape_error

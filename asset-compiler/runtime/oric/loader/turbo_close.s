; Gives back what turbo_open took. SPDX-License-Identifier MIT-0

;;; private routine turbo_close
; Stops the motor, and leaves the VIA and the interrupt as the ROM has them.
;   changes     A X
;   interrupts  off
;   cycles      too few to matter
;   bytes       35

turbo_close__handler = __zero_page + 10

turbo_close
        lda $0300
        and #$bf
        sta $0300
        lda $030c
        ora #$10                        ; rising edges
        sta $030c
        ldx $fffe
        lda turbo_close__handler
        sta $0201,x
        lda turbo_close__handler+1
        sta $0202,x
        lda #$c0                        ; T1 interrupts again
        sta $030e
        rts

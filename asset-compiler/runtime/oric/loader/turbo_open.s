; Takes the VIA and the interrupt for a turbo tape. SPDX-License-Identifier MIT-0
;
; The CPU's vector leads to a jump in page 2, whose place depends on the ROM.

;;; private routine turbo_open
; Starts the motor, and sends interrupts to load__edge.
;   changes     A X
;   interrupts  off
;   cycles      too few to matter
;   bytes       37

turbo__handler  = __zero_page + 10

turbo_open
        lda #$7f
        sta $030e
        lda $0300
        ora #$40
        sta $0300
        ldx $fffe
        lda $0201,x
        sta turbo__handler
        lda $0202,x
        sta turbo__handler+1
        lda #<load__edge
        sta $0201,x
        lda #>load__edge
        sta $0202,x
        rts

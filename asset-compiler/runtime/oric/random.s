; Random numbers. A seed gives the same ones on the Spectrum and the Oric.
; SPDX-License-Identifier: MIT-0

;;; routine random_byte
; Gives the next number of a 32-bit xorshift generator, which repeats after 4,294,967,295 of them.
;   out         byte number = A
;   changes     A
;   cycles      68
;   bytes       48
random_byte
        lda __random_last
        asl
        eor __random_last
        sta __temp
        lsr
        eor __temp
        sta __temp
        lda __random_last+1
        sta __random_last
        lda __random_last+2
        sta __random_last+1
        lda __random_last+3
        sta __random_last+2
        asl
        asl
        asl
        eor __random_last+2
        eor __temp
        sta __random_last+3
        rts
__random_last
        .byt $5a,$3c,$e1,$a7    ; the last four numbers, from the oldest

;;; routine random_below
; Gives a number from 0 to one less than a limit, each as likely as the next.
;   in          byte limit = A, where 0 is 256
;   out         byte number = A
;   changes     A
;   cycles      about 150 on average
;   bytes       28
random_below
.(
        sta __last
        dec __last
        lda #0
widen   cmp __last
        bcs wide
        sec
        rol
        bne widen
wide    sta __count
again   jsr random_byte
        and __count
        cmp __last
        beq done
        bcs again
done    rts
.)

;;; routine random_seed
; Starts the numbers that belong to a seed. Without a call, every run has the same ones.
;   in          word seed = AX
;   changes     A X
;   cycles      1291
;   bytes       25
random_seed
.(
        sta __random_last
        stx __random_last+1
        lda #$e1
        sta __random_last+2
        lda #$a7
        sta __random_last+3
        ldx #16                 ; so that neighbouring seeds have parted
stir    jsr random_byte
        dex
        bne stir
        rts
.)

; Columns of six pixels, and the floors in them.
; SPDX-License-Identifier: MIT-0

;;; table screen_columns
; For each x from 0 to 239, its column, which is x / 6. The sprite routines use the same 240 bytes.

;;; private routine __floor_below
; As NAME_floor_below. __table points to 40 floors, then the 40 under those, and so on for __count
; bytes.
;   changes     A X Y
;   cycles      by the width
;   bytes       70
__floor_below
.(
        sty __frame
        ldy #200
        sty __temp
        cpx #240
        bcs done
        ldy __columns,x
        sty __first
        stx __last
        sbc #0                  ; less one, as the carry is clear
        clc
        adc __last
        bcs edge
        cmp #240
        bcc inside
edge    lda #239
inside  tax
        lda __columns,x
        tax
column  txa
floor   tay
        lda (__table),y
        cmp __frame
        bcs under
        tya
        adc #40
        bcs next
        cmp __count
        bcc floor
        bcs next
under   cmp __temp
        bcs next
        sta __temp
next    dex
        bmi done
        cpx __first
        bcs column
done    lda __temp
        rts
.)

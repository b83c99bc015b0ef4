; The sprite list's copying of boxes, which list.s describes.
; SPDX-License-Identifier: MIT-0

;;; private constant __list_widest
; The most columns that a listed sprite's box has. Each such sprite raises it.
;   value       1

;;; private constant __list_tallest
; The same for its lines.
;   value       1

;;; private variable __list_kept
; What the background had where sprites are drawn into it. It has room for the largest box for every slot, side by
; side as on the screen. If that would take 200 lines or more, it takes 200, and each box is at its own place.
;   holds       byte[]
;   space       40*(((sprite_list_length+40/__list_widest-1)/(40/__list_widest)*__list_tallest) <? 200)

;;; private routine __list_box
; Fetches a slot's box.
;   in          byte slot = Y
;   changes     A
;   cycles      34
;   bytes       21
__list_box
        lda __list_left,y
        sta __table
        lda __list_right,y
        sta __table+1
        lda __list_top,y
        sta __first
        lda __list_bottom,y
        sta __last
        rts

;;; private routine __list_show
; Copies a job's box from the background to the screen, except for the place of the slot that it names.
;   in          byte job = X
;   changes     A X Y
;   reads       background
;   writes      screen
;   cycles      about 80 if that place is the whole box
;   bytes       140
__list_show
.(
        lda __job_left,x
        sta __table
        lda __job_right,x
        sta __table+1
        lda __job_top,x
        sta __first
        lda __job_bottom,x
        sta __last
        ldy __job_except,x
        cpy #255
        beq all
        sty __frame

        lda __first
        cmp __list_top,y
        bcs below
        lda __list_top,y
        cmp __last
        bcs all
        ldx __last
        stx __count
        sta __last
        jsr __list_restore
        lda __last
        sta __first
        lda __count
        sta __last
        ldy __frame

below   lda __list_bottom,y
        cmp __last
        bcs left
        cmp __first
        beq all
        bcc all
        ldx __first
        stx __count
        sta __first
        jsr __list_restore
        lda __first
        sta __last
        lda __count
        sta __first
        ldy __frame

left    lda __table
        cmp __list_left,y
        bcs right
        lda __list_left,y
        cmp __table+1
        bcs all
        ldx __table+1
        stx __count
        sta __table+1
        jsr __list_restore
        lda __count
        sta __table+1
        ldy __frame

right   lda __list_right,y
        cmp __table+1
        bcs done
        cmp __table
        bcc all
        sta __table
all     jmp __list_restore
done    rts
.)

;;; private routine __list_restore
; Copies a box from the background to the screen. A tall one goes through the ladder that erases sprites.
; It keeps the box, __count and __frame.
;   changes     A X Y
;   reads       background
;   writes      screen
;   cycles      929 for 3 bytes by 24 lines
;   cycles      200 for 3 by 2
;   bytes       161
;   flags       page
__list_restore
.(
        lda __last
        sec
        sbc __first
        cmp #5
        bcs tall
        tax
        lda __first
lines   lsr                     ; X lines, from line A
        tay
        lda __table
        bcc even
        adc #39
even    adc __pair_low,y
        sta __screen
        sta __other
        lda __pair_high,y
        adc #0
        sta __screen+1
        adc #>(background+$6000)
        sta __other+1
        lda __table+1
        clc
        sbc __table             ; one less than the width
        sta __temp
line    ldy __temp
copy    lda (__other),y
        sta (__screen),y
        dey
        bpl copy
        dex
        beq done
        lda __screen
        clc
        adc #40
        sta __screen
        sta __other
        bcc line
        inc __screen+1
        inc __other+1
        bcs line
done    rts

tall    lsr
        php                     ; an odd line may be left over
        sta __temp
        ldx __first
        inx
        txa
        lsr
        tay
        lda __table
        bcc odd
        adc #39
odd     tax
        lda __rung_low,y
        sta __vector
        lda __rung_high,y
        sta __vector+1
        tya
        adc __temp
        tay
        lda __rung_low,y
        sta __other
        lda __rung_high,y
        sta __other+1
        ldy #0
        lda #$60                ; RTS
        sta (__other),y
        lda __table+1
        sbc __table
        tay
column  jsr __ladder
        txa
        adc #39                 ; 40, with the carry
        tax
        jsr __ladder
        txa
        sbc #38                 ; 39, without it
        tax
        dey
        bpl column
        iny
        lda #$bd                ; LDA again
        sta (__other),y
        plp
        bcc done
        ldx __last
        dex
        txa
        ldx #1
        jmp lines
.)

;;; private routine __list_keep
; Copies the box of each slot in __list_order from the background to __list_kept, or back.
;   in          carry set to copy them back
;   changes     A X Y
;   writes      background, __list_kept
;   cycles      about 1400 for each box of 3 bytes by 24 lines
;   bytes       175
__list_keep
.(
lines = (sprite_list_length+40/__list_widest-1)/(40/__list_widest)*__list_tallest
        ldx #0                  ; the offsets from __screen of the background's pointer and the other
        ldy #2
        bcs back
        ldx #2
        ldy #0
back    stx ours+1
        sty theirs+1
#if lines < 200
        lda #<__list_kept
        sta __vector
        lda #>__list_kept
        sta __vector+1
        lda #40/__list_widest
        sta room+1
#endif
        ldx __list_composed
slot    stx at+1
        ldy __list_order-1,x
        jsr __list_box
        lda __first
        ldx __table
        jsr __clip_address
#if lines >= 200
        pha
        clc
        adc #<__list_kept
        sta __vector
        txa
        adc #>(__list_kept+$6000)
        sta __vector+1
        pla
#endif
ours    ldy #0
        sta __screen,y
        txa
        clc
        adc #>(background+$6000)
        sta __screen+1,y
theirs  ldx #0
        lda __vector
        sta __screen,x
        lda __vector+1
        sta __screen+1,x
        jsr __list_copy

#if lines < 200
        lda #__list_widest
        ldy #0
room    ldx #0
        dex
        bne beside
        ldx #40/__list_widest
        lda #<(40*__list_tallest-(40/__list_widest-1)*__list_widest)
        ldy #>(40*__list_tallest-(40/__list_widest-1)*__list_widest)
beside  stx room+1
        clc
        adc __vector
        sta __vector
        tya
        adc __vector+1
        sta __vector+1
#endif
at      ldx #0
        dex
        bne slot
        rts
.)

;;; private routine __list_copy
; Copies as much as a box holds from (__other) to (__screen), in strips of up to 32 lines. It keeps __vector.
;   changes     A X Y
;   writes      background, __list_kept
;   cycles      about 1250 for 3 bytes by 24 lines
__list_copy
.(
        lda __table+1
        sec
        sbc __table
        sta __table
        lda __last
        sbc __first
strips  sta __last
#if __list_tallest > 32
        cmp #32
        bcc last
        lda #32
last
#endif
        tay
        ldx __strip_ends,y
        stx __first
        lda #$60                ; RTS
        sta __strip,x
        lda __screen+1
        sta __count
        lda __other+1
        sta __temp
        ldx __table
column  jsr __strip
        inc __screen
        bne to
        inc __count
to      inc __other
        bne from
        inc __temp
from    lda __count
        sta __screen+1
        lda __temp
        sta __other+1
        dex
        bne column
        ldx __first
        lda #$a0                ; LDY again
        sta __strip,x

#if __list_tallest > 32
        ldx #2
down    lda __screen,x          ; back to the first column, and on by 32 lines, which are 5 pages
        sec
        sbc __table
        sta __screen,x
        lda __screen+1,x
        adc #4
        sta __screen+1,x
        dex
        dex
        bpl down
        lda __last
        sec
        sbc #32
        beq done
        bcs strips
#endif
done    rts
.)

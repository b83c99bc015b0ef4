; Whether two sprites touch, by the boxes round their frames or to the pixel.
; SPDX-License-Identifier: MIT-0
;
; The routines take slots, in the sprite list or anywhere else. The word before a slot's sprite
; points to its outlines.
;
; The outlines are the sprite's step, then 1 if it has a split line and so lies on odd lines, then a
; word for each frame, which is 0 if the frame is empty.
; A frame is its box's left, top, width less one and height less one. If the program tests masks,
; the pixels in the box follow, in columns of 8.

;;; private constant __collide_across
; No two sprites touch if their x differ by more than this. Each sprite that can collide raises it.
;   value       24

;;; private constant __collide_down
; The same for y.
;   value       16

;;; variable collide_with
; The second slot for the routines that test for a collision, or the first of a run. Only the
; program writes it.
;   holds       source
;   bytes       2
collide_with
        .word 0

;;; routine collide_boxes
; Tells whether the boxes round two slots' frames overlap. An empty slot touches nothing, and no
; slot touches itself.
;   in          source one = AX, a slot
;   in          source other = collide_with, a slot
;   out         byte is_hit = A, 1 if they do, and otherwise 0 with Z set
;   changes     A X Y
;   reads       one, other
;   cycles      104 if they are on different lines
;   cycles      826 if they overlap
;   bytes       13
collide_boxes
        ldy #1

;;; routine collide_boxes_any
; Finds the first of a run of slots whose box overlaps that of one slot, which may be among them.
;   in          source one = AX, a slot
;   in          source others = collide_with, the first slot of the run
;   in          byte count = Y
;   out         byte number = A, its place in the run from 1, or else 0 with Z set
;   changes     A X Y
;   reads       one, others
;   cycles      550 for 15 slots on other lines
collide_boxes_any
        sta __table
        stx __table+1
        lda #<__collide_overlap
        ldx #>__collide_overlap
        jmp __collide_scan

;;; routine collide_masks
; As collide_boxes, to the pixel.
;   in          source one = AX, a slot
;   in          source other = collide_with, a slot
;   out         byte is_hit = A, 1 if they touch, and otherwise 0 with Z set
;   changes     A X Y
;   reads       one, other, __collide_columns
;   cycles      104 if they are on different lines
;   cycles      1338 for two of 16x16 that overlap by half each way and do not touch
;   bytes       13
collide_masks
        ldy #1

;;; routine collide_masks_any
; As collide_boxes_any, to the pixel.
;   in          source one = AX, a slot
;   in          source others = collide_with, the first slot of the run
;   in          byte count = Y
;   out         byte number = A, its place in the run from 1, or else 0 with Z set
;   changes     A X Y
;   reads       one, others, __collide_columns
;   cycles      550 for 15 slots on other lines
collide_masks_any
        sta __table
        stx __table+1
        lda #<__collide_pixels
        ldx #>__collide_pixels
        jmp __collide_scan

;;; private routine __collide_scan
; Tries the slot at __table against Y slots from collide_with, with the test at A and X.
;   changes     A X Y
;   cycles      about 32 for each slot on other lines
;   bytes       110
__collide_scan
.(
        sta test+1
        stx test+2
        tya
        beq done
        sta count+1
        lda collide_with
        sta __other
        lda collide_with+1
        sta __other+1
        ldy #2
        lda (__table),y
        sec
        sbc #<__collide_down
        sta __temp
        sta saved+1
        ldx #0
slot    inx
#if __collide_down < 128
        lda (__other),y         ; the low bytes alone part most pairs
        sec
        sbc __temp
        cmp #2*__collide_down+1
        bcc near
#else
        bne near
#endif
next    lda __other
        adc #7                  ; and the carry
        sta __other
        bcc count
        inc __other+1
count   cpx #0
        bne slot
        lda #0
done    rts

near
#if __collide_across < 128
        ldy #4
        lda (__other),y
        sec
        sbc (__table),y
        clc
        adc #__collide_across
        cmp #2*__collide_across+1
        bcs far
#endif
        lda __other
        cmp __table
        bne two
        lda __other+1
        cmp __table+1
        beq far
two     stx number+1
test    jsr $ffff
number  ldx #0
        bcs hit
saved   lda #0
        sta __temp
far     ldy #2
        sec
        bcs next
hit     txa
        rts
.)

;;; private variable __collide_boxes
; The two boxes. Each of the first three tables has their x and then their y.
;   holds       byte[]
;   bytes       16
__collide_boxes
__collide_low           .dsb 4
__collide_high          .dsb 4
__collide_size          .dsb 4  ; less one
__collide_frame_low     .dsb 2
__collide_frame_high    .dsb 2

;;; private routine __collide_overlap
; Sets the carry if the boxes of the slots at __table and __other overlap.
;   changes     A X Y
;   cycles      about 700
;   bytes       81
__collide_overlap
        lda __table
        ldy __table+1
        ldx #0
        jsr __collide_place
        bcc __collide_apart
        lda __other
        ldy __other+1
        inx
        jsr __collide_place
        bcc __collide_apart
        ldx #2
        jsr __collide_along
        bcc __collide_apart
        ldx #0

;;; private routine __collide_along
; Sets the carry if the boxes overlap across, with X = 0, or down, with X = 2. X then indexes the
; one that starts first and Y the other, __temp is the distance between their starts, and A the
; length that they share, less one.
;   changes     A X Y
;   cycles      about 80
__collide_along
.(
        txa
        tay
        iny
        jsr distance
        beq ordered
        inx
        dey
        jsr distance
        bne __collide_apart
ordered lda __collide_size,x
        sec
        sbc __temp
        bcc __collide_apart
        cmp __collide_size,y
        bcc shorter
        lda __collide_size,y
shorter sec
        rts

distance
        lda __collide_low,y
        sec
        sbc __collide_low,x
        sta __temp
        lda __collide_high,y
        sbc __collide_high,x
        rts
.)
__collide_apart
        clc
        rts

;;; private routine __collide_place
; Works out box X from the slot at A and Y, where the sprite is drawn. The carry is clear if there
; is no box.
;   changes     A Y
;   cycles      about 280
;   bytes       225
__collide_place
.(
        sta __screen
        sty __screen+1
        ldy #1
        lda (__screen),y
        bne filled
        clc
        rts
filled  sta __vector+1
        dec __vector+1          ; to reach the word before it
        dey
        lda (__screen),y
        sta __vector
        ldy #6
        lda (__screen),y
        sta __frame
        dey
        lda (__screen),y
        sta __collide_high,x
        dey
        lda (__screen),y
        sta __collide_low,x
        dey
        lda (__screen),y
        sta __collide_high+2,x
        dey
        lda (__screen),y
        sta __temp
        ldy #254
        lda (__vector),y
        sta __screen
        iny
        lda (__vector),y
        sta __screen+1
        ldy #1
        lda (__screen),y
        ora __temp
        sta __collide_low+2,x
        dey
        lda (__screen),y
        cmp #1
        beq frame

        sta __count             ; x is rounded down to the step, which divides 6
        lda __collide_low,x
        jsr sixes
        ldy __collide_high,x
        beq reduce
        sta __temp
        tya
        jsr sixes
        asl                     ; 256 leaves 4, and -65536 leaves 2
        asl
        adc __temp
        ldy __collide_high,x
        bpl reduce
        adc #2
reduce  sec
again   sbc __count
        bcs again
        adc __count
        eor #$ff
        sec
        adc __collide_low,x
        sta __collide_low,x
        bcs frame
        dec __collide_high,x

frame   lda __frame
        asl
        bcc paged
        inc __screen+1
        clc
paged   adc #2
        bcc find
        inc __screen+1
find    tay
        lda (__screen),y
        sta __vector
        sta __collide_frame_low,x
        iny
        lda (__screen),y
        clc
        beq done
        sta __vector+1
        sta __collide_frame_high,x
        ldy #0
        lda (__vector),y
        adc __collide_low,x
        sta __collide_low,x
        bcc top
        inc __collide_high,x
        clc
top     iny
        lda (__vector),y
        adc __collide_low+2,x
        sta __collide_low+2,x
        bcc sizes
        inc __collide_high+2,x
sizes   iny
        lda (__vector),y
        sta __collide_size,x
        iny
        lda (__vector),y
        sta __collide_size+2,x
        sec
done    rts

sixes   ldy #5                  ; A modulo 6
halve   cmp multiples,y
        bcc less
        sbc multiples,y
less    dey
        bpl halve
        rts
multiples
        .byt 6,12,24,48,96,192
.)

;;; private routine __collide_pixels
; Sets the carry if the slots at __table and __other have a pixel in common.
;   changes     A X Y
;   cycles      by the size of the overlap
;   bytes       198
__collide_pixels
.(
        jsr __collide_overlap
        bcs near
        rts
near    ldx #2
        jsr __collide_along
        sta __count
        inc __count
        lda __temp              ; the rows of the upper one that lie above the lower
        clc
        adc __collide_frame_low-2,x
        sta __collide_frame_low-2,x
        bcc level
        inc __collide_frame_high-2,x
level   ldx #0
        jsr __collide_along
        sta __last              ; the pixels across that are still to be tried, less one
        lda __collide_frame_low,x
        adc #2                  ; and the carry, since the rows count from 1
        sta __screen
        lda __collide_frame_high,x
        adc #0
        sta __screen+1
        lda __collide_frame_low,y
        adc #3
        sta __vector
        lda __collide_frame_high,y
        adc #0
        sta __vector+1
        lda __collide_size+2,y
        sta __frame
across  lda __temp
        cmp #8
        bcc pair
        sbc #8
        sta __temp
        jsr next_left
        jmp across

; A column of the right one meets the end of one column of the left, and then the start of the next.
pair    lda #__collide_unshifted-__collide_blank
        sec
        sbc __temp
        jsr __collide_columns
        bcs done
        lda __temp
        eor #7                  ; with the clear carry, this takes off 8 less the shift
        sta __first
        lda __last
        sbc __first
        bcc done
        sta __last
        jsr next_left
        lda __temp
        beq whole
        clc
        adc #__collide_rightwards-__collide_blank-1
        jsr __collide_columns
        bcs done
whole   lda __vector
        sec
        adc __frame
        sta __vector
        bcc same
        inc __vector+1
same    lda __last
        sec
        sbc __temp
        sta __last
        bcs pair
done    rts

next_left
        lda __screen
        sec
        adc __collide_size+2,x
        sta __screen
        bcc done
        inc __screen+1
        rts
.)

;;; private routine __collide_columns
; Sets the carry if __count rows of the column at __screen, once shifted, meet those at __vector. A
; says where to enter the shifts. Programs get their sprites' pixels if they name a routine that
; reads this.
;   changes     A Y
;   cycles      about 27 for each row
__collide_columns
        sta __collide_blank-1
        ldy __count
__collide_row
        lda (__screen),y
        bne __collide_unshifted
__collide_blank
        dey
        bne __collide_row
        clc
        rts
        asl
        asl
        asl
        asl
        asl
        asl
        asl
__collide_unshifted
        and (__vector),y
        beq __collide_blank
        sec
        rts
__collide_rightwards
        lsr
        lsr
        lsr
        lsr
        lsr
        lsr
        lsr
        and (__vector),y
        beq __collide_blank
        sec
        rts

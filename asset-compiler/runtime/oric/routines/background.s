; The background, which is the copy of the screen that erasing restores from, and scenes.
; The copy starts a page, as the screen does, so their addresses differ in the high byte alone.
; SPDX-License-Identifier: MIT-0

;;; background_capture
; Copies the screen to the background, in four strips of eight pages. Changes A, X, Y.
background_capture
.(
        lda #8
        sta count
        ldy #0
copy    lda $a000,y
        sta background,y
        lda $a000+2048,y
        sta background+2048,y
        lda $a000+4096,y
        sta background+4096,y
        lda $a000+8000-2048,y
        sta background+8000-2048,y
        iny
        bne copy
        lda #1
        dec count
        bne move
        lda #256-7              ; back to the first page, for the next call
move    sta pages+1
        ldx #21
operand lda copy+2,x
        clc
pages   adc #1
        sta copy+2,x
        dex
        dex
        dex
        bpl operand
        lda count
        bne copy
        rts
.)

;;; background_capture_box
; Copies the bytes that a box touches from the screen to the background. The box is clipped.
; In, sprite_x and sprite_y = its top left pixel, X = its width (0-240), Y = its height.
; Changes A, X, Y.
background_capture_box
.(
        jsr __box_measure
        bcs done
        lda #0
        jsr __clip_box
        bcs done
        lda __clip_line
        ldx __clip_column
        jsr __clip_address
        sta screen
        sta other
        stx screen+1
        txa
        clc
        adc #>(background+$6000)
        sta other+1
        ldx __clip_lines
line    ldy __clip_columns
        dey
copy    lda (screen),y
        sta (other),y
        dey
        bpl copy
        lda screen
        clc
        adc #40
        sta screen
        sta other
        bcc next
        inc screen+1
        inc other+1
next    dex
        bne line
done    rts
.)

;;; background_restore_box
; As background_capture_box, from the background to the screen.
background_restore_box
.(
        jsr __box_measure
        bcs done
        jmp __box_restore
done    rts
.)

;;; __box_measure
; Describes a box of X by Y pixels in __clip. Out, carry set if it is off the screen.
__box_measure
.(
        sty __clip_height
        cpx #241
        bcc narrow
        ldx #240
narrow  dex
        cpx #$ff
        beq done
        stx temp
        jsr __clip_locate
        bcs done
        ldy #0
        sty __clip_left
        sty __clip_top
        sty __clip_split
        txa                     ; its last pixel, which may be a screen's width further on
        adc temp
        bcs beyond
        cmp #240
        bcc within
beyond  sbc #240
        ldy #40
within  sty temp
        tay
        lda __columns,y
        sec
        adc temp
        sec
        sbc __columns,x
        sta __clip_width
        clc
done    rts
.)

;;; __box_restore
; Restores the visible part of the box in __clip, with the ladder that erases sprites.
__box_restore
.(
        lda #0
        jsr __clip_box
        bcs done
        jsr half
        inc __clip_line
        dec __clip_lines
        beq done

half    ldy __clip_line         ; this line, and every other one below it
        iny
        tya
        lsr
        sta temp
        tay
        lda __clip_column
        bcc odd
        adc #39
odd     tax
        adc __clip_columns
        sta last
        lda __rung_low,y
        sta vector
        lda __rung_high,y
        sta vector+1
        lda __clip_lines
        lsr
        adc temp
        tay
        lda __rung_low,y
        sta other
        lda __rung_high,y
        sta other+1
        ldy #0
        lda #$60                ; RTS
        sta (other),y
column  jsr __ladder
        inx
        cpx last
        bne column
        lda #$bd                ; LDA again
        sta (other),y
done    rts
.)

;;; __scene_show
; Copies a scene to the screen and the background. The scene may lie at the background's end.
; In, (table) = its lines. The even ones from X up to but not including Y are left out, being blank.
__scene_show
.(
        stx first
        sty last
        ldx #0
        stx screen
        stx other
        lda #$a0
        sta screen+1
        lda #>background
        sta other+1
line    ldy #39
        txa
        lsr
        bcs copy
        cpx first
        bcc copy
        cpx last
        bcs copy
        lda #$40
blank   sta (screen),y
        sta (other),y
        dey
        bpl blank
        bmi next

copy    lda (table),y
        sta (screen),y
        sta (other),y
        dey
        bpl copy
        lda table
        clc
        adc #40
        sta table
        bcc next
        inc table+1
next    lda screen
        clc
        adc #40
        sta screen
        sta other
        bcc same
        inc screen+1
        inc other+1
same    inx
        cpx #200
        bne line
        rts
.)

;;; sentinels_scan
; Finds the bytes $1C-$1F on the screen and blanks them, there and in the background. The line of
; the first in each column goes to sentinels_ceiling, and of the second to sentinels_floor.
; Where there is none they hold 0 and 200. Changes A, X, Y.
sentinels_scan
.(
        ldy #39
        ldx #0
clear   txa
        sta sentinels_ceiling,y
        lda #201                ; a floor of 201 means that there is no ceiling yet either
        sta sentinels_floor,y
        dey
        bpl clear
        stx screen
        lda #$a0
        sta screen+1
line    ldy #39
byte    lda (screen),y
        cmp #$20
        bcc control
next    dey
        bpl byte
        lda screen
        clc
        adc #40
        sta screen
        bcc same
        inc screen+1
same    inx
        cpx #200
        bne line

        ldy #39
        txa
finish  cmp sentinels_floor,y
        bcs floored
        sta sentinels_floor,y
floored dey
        bpl finish
        rts

control cmp #$1c
        bcc next
        lda screen
        sta other
        lda screen+1
        clc
        adc #>(background+$6000)
        sta other+1
        lda #$40
        sta (screen),y
        sta (other),y
        lda sentinels_floor,y
        cmp #200
        bcc next
        beq second
        txa
        sta sentinels_ceiling,y
        lda #200
        bne floor
second  txa
floor   sta sentinels_floor,y
        jmp next
.)

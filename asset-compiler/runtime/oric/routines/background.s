; The background, which is the copy of the screen that erasing restores from, and scenes.
; The copy starts a page, as the screen does, so their addresses differ in the high byte alone.
; SPDX-License-Identifier: MIT-0

;;; background_capture
; Copies the screen to the background, in four strips of eight pages. Changes A, X, Y.
; 65 bytes, about 88,000 cycles.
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
; 66 bytes, about 16 cycles a byte, 25 a line and 400 more.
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
; 9 bytes, about 9 cycles a byte, 50 a column and 600 more.
background_restore_box
.(
        jsr __box_measure
        bcs done
        jmp __box_restore
done    rts
.)

;;; __box_measure
; Describes a box of X by Y pixels in __clip. Out, carry set if it is off the screen.
; 63 bytes.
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
; Restores the visible part of the box in __clip.
; 11 bytes.
__box_restore
.(
        lda #0
        jsr __clip_box
        bcs done
        jmp __restore
done    rts
.)

;;; __restore_rest
; Restores what a sprite's old box covered and its new one does not.
; In, screen and screen+1 = the old box's first column and the one after its last, table and table+1
; = the new box's, first = the old box's first line, count = the new one's, frame = their height.
; 112 bytes.
__restore_rest
.(
        lda table               ; to the left of the new box
        cmp screen+1
        bcc left
        lda screen+1
left    ldx screen
        cmp screen
        bcc no_left
        sta screen
        jsr tall
no_left lda table+1             ; to its right
        cmp screen
        bcs right
        lda screen
right   tax
        lda screen+1
        cpx screen+1
        bcs between
        stx screen+1
        jsr tall

between lda count               ; above or below it
        sec
        sbc first
        beq done
        bcs above
        lda count
        adc frame
        cmp first
        bcs below
        lda first
below   tay
        eor #$ff
        sec
        adc first
        clc
        adc frame
        jmp short
above   ldy first
        cmp frame
        bcc short
        lda frame
short   sty first
        sta frame
        ldx screen
        lda screen+1

tall    stx __clip_column       ; the columns from X up to A
        sec
        sbc __clip_column
        beq done
        sta __clip_columns
        lda first
        sta __clip_line
        lda frame
        sta __clip_lines
        jmp __restore
done    rts
.)

;;; __restore
; Restores __clip_lines by __clip_columns, from __clip_line and __clip_column, with the ladder that
; erases sprites. Keeps screen, table, first, count and frame.
; 79 bytes.
__restore
.(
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
; 84 bytes, about 9 frames.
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
; 109 bytes, about 120,000 cycles.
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

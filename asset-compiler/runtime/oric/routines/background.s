; The background, which is the copy of the screen that erasing restores from, and scenes.
; The copy starts a page, as the screen does, so their addresses differ in the high byte alone.
; SPDX-License-Identifier: MIT-0

;;; background_capture
; Copies the screen to the background. Changes A, X, Y.
background_capture
.(
        ldx #31
        ldy #63
page    txa
        clc
        adc #$a0
        sta from+2
        txa
        adc #>background
        sta to+2
from    lda $a000,y
to      sta background,y
        dey
        cpy #$ff
        bne from
        dex
        bpl page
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
        jsr __box_address
        bcs done
        stx other+1
        sta screen+1
        jmp __box_copy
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
; Restores the visible part of the box in __clip.
__box_restore
.(
        jsr __box_address
        bcs done
        stx screen+1
        sta other+1
        jmp __box_copy
done    rts
.)

;;; __box_address
; Clips the box in __clip. Out, carry set if none of it shows. Otherwise both pointers have the low
; byte of its first address, X = the high byte on the screen and A = that in the background.
__box_address
.(
        lda #0
        jsr __clip_box
        bcs done
        lda __clip_line
        ldx __clip_column
        jsr __clip_address
        sta screen
        sta other
        txa
        clc
        adc #>(background+$6000)
        clc
done    rts
.)

;;; __box_copy
; Copies the clipped box from (other) to (screen).
__box_copy
.(
        ldx __clip_lines
        clc
line    ldy __clip_columns
        dey
copy    lda (other),y
        sta (screen),y
        dey
        bpl copy
        lda screen
        adc #40
        sta screen
        sta other
        bcc next
        inc screen+1
        inc other+1
        clc
next    dex
        bne line
        rts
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
column  lda #0
        sta sentinels_ceiling,y
        sta count
        sta screen
        tax
        lda #200
        sta sentinels_floor,y
        lda #$a0
        sta screen+1
line    lda (screen),y
        and #$fc
        cmp #$1c
        beq found
next    lda screen
        clc
        adc #40
        sta screen
        bcc same
        inc screen+1
same    inx
        cpx #200
        bne line
        dey
        bpl column
        rts

found   lda screen
        sta other
        lda screen+1
        clc
        adc #>(background+$6000)
        sta other+1
        lda #$40
        sta (screen),y
        sta (other),y
        inc count
        lda count
        cmp #2
        txa
        bcs lower
        sta sentinels_ceiling,y
        bcc next
lower   lda count
        cmp #2
        bne next
        txa
        sta sentinels_floor,y
        bcs next
.)

; The background, which is the copy of the screen that erasing restores from, and scenes.
; The copy starts a page, as the screen does, so their addresses differ in the high byte alone.
; SPDX-License-Identifier: MIT-0

;;; variable background
; The copy of the HIRES screen that erasing restores from. It has a spare line at the end, for a
; split-line sprite whose y was rounded down the screen.
;   holds       byte[]
;   space       8040
;   flags       aligned reserved

;;; routine background_capture
; Copies the screen to the background.
;   changes     A X Y
;   reads       screen
;   writes      background
;   needs       hires_enter
;   cycles      86068
;   bytes       65
;   flags       reserved usual
background_capture
.(
; It works in four strips of eight pages.
        lda #8
        sta __count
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
        dec __count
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
        lda __count
        bne copy
        rts
.)

;;; routine background_capture_box
; Copies the bytes that a rectangle touches from the screen to the background. It is cut at the screen's edges.
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   in          byte width = X, from 0 to 240
;   in          byte height = Y
;   changes     A X Y
;   reads       screen
;   writes      background
;   needs       hires_enter
;   cycles      1828 for 12x24 pixels
;   cycles      11658 for 60x60
;   bytes       66
;   flags       page reserved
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
        sta __screen
        sta __other
        stx __screen+1
        txa
        clc
        adc #>(background+$6000)
        sta __other+1
        ldx __clip_lines
line    ldy __clip_columns
        dey
copy    lda (__screen),y
        sta (__other),y
        dey
        bpl copy
        lda __screen
        clc
        adc #40
        sta __screen
        sta __other
        bcc next
        inc __screen+1
        inc __other+1
next    dex
        bne line
done    rts
.)

;;; routine background_restore_box
; Copies the bytes that a rectangle touches from the background to the screen. It is cut at the screen's edges.
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   in          byte width = X, from 0 to 240
;   in          byte height = Y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   cycles      1086 for 12x24 pixels
;   cycles      6534 for 60x60
;   bytes       9
;   flags       reserved
background_restore_box
.(
        jsr __box_measure
        bcs done
        jmp __box_restore
done    rts
.)

;;; private routine __box_measure
; Describes a rectangle in __clip.
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   in          byte width = X, from 0 to 240
;   in          byte height = Y
;   out         carry set if it is off the screen
;   changes     A X Y
;   cycles      115
;   bytes       63
__box_measure
.(
        sty __clip_height
        cpx #241
        bcc narrow
        ldx #240
narrow  dex
        cpx #$ff
        beq done
        stx __temp
        jsr __clip_locate
        bcs done
        ldy #0
        sty __clip_left
        sty __clip_top
        sty __clip_split
        txa                     ; its last pixel, which may be a screen's width further on
        adc __temp
        bcs beyond
        cmp #240
        bcc within
beyond  sbc #240
        ldy #40
within  sty __temp
        tay
        lda __columns,y
        sec
        adc __temp
        sec
        sbc __columns,x
        sta __clip_width
        clc
done    rts
.)

;;; private routine __box_restore
; Restores the visible part of the box in __clip.
;   changes     A X Y
;   reads       background
;   writes      screen
;   cycles      960 for 12x24 pixels
;   bytes       11
__box_restore
.(
        lda #0
        jsr __clip_box
        bcs done
        jmp __restore
done    rts
.)

;;; private routine __restore_rest
; Restores what a sprite's old box covered and its new one does not.
;   in          the old box's first column and the one after its last, in the two bytes of __screen
;   in          the same for the new box, in __table
;   in          byte old_line = __first
;   in          byte new_line = __count
;   in          byte height = __frame
;   changes     A X Y
;   reads       background
;   writes      screen
;   cycles      573 for 12x24 pixels that move one column
;   bytes       112
__restore_rest
.(
        lda __table             ; to the left of the new box
        cmp __screen+1
        bcc left
        lda __screen+1
left    ldx __screen
        cmp __screen
        bcc no_left
        sta __screen
        jsr tall
no_left lda __table+1           ; to its right
        cmp __screen
        bcs right
        lda __screen
right   tax
        lda __screen+1
        cpx __screen+1
        bcs between
        stx __screen+1
        jsr tall

between lda __count             ; above or below it
        sec
        sbc __first
        beq done
        bcs above
        lda __count
        adc __frame
        cmp __first
        bcs below
        lda __first
below   tay
        eor #$ff
        sec
        adc __first
        clc
        adc __frame
        jmp short
above   ldy __first
        cmp __frame
        bcc short
        lda __frame
short   sty __first
        sta __frame
        ldx __screen
        lda __screen+1

tall    stx __clip_column       ; the columns from X up to A
        sec
        sbc __clip_column
        beq done
        sta __clip_columns
        lda __first
        sta __clip_line
        lda __frame
        sta __clip_lines
        jmp __restore
done    rts
.)

;;; private routine __restore
; Restores __clip_lines by __clip_columns, from __clip_line and __clip_column, with the ladder that erases sprites.
; It keeps __screen, __table, __first, __count and __frame.
;   changes     A X Y
;   reads       background
;   writes      screen
;   cycles      747 for 12x24 pixels
;   bytes       79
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
        sta __temp
        tay
        lda __clip_column
        bcc odd
        adc #39
odd     tax
        adc __clip_columns
        sta __last
        lda __rung_low,y
        sta __vector
        lda __rung_high,y
        sta __vector+1
        lda __clip_lines
        lsr
        adc __temp
        tay
        lda __rung_low,y
        sta __other
        lda __rung_high,y
        sta __other+1
        ldy #0
        lda #$60                ; RTS
        sta (__other),y
column  jsr __ladder
        inx
        cpx __last
        bne column
        lda #$bd                ; LDA again
        sta (__other),y
done    rts
.)

;;; private routine __scene_show
; Copies a scene to the screen and the background. The scene may lie at the background's end.
;   in          source lines = __table
;   in          byte first = X, of the range whose even lines are left out, being blank
;   in          byte end = Y, the line after that range
;   changes     A X Y
;   writes      screen, background
;   cycles      165508 if all the even lines are blank
;   bytes       84
__scene_show
.(
        stx __first
        sty __last
        ldx #0
        stx __screen
        stx __other
        lda #$a0
        sta __screen+1
        lda #>background
        sta __other+1
line    ldy #39
        txa
        lsr
        bcs copy
        cpx __first
        bcc copy
        cpx __last
        bcs copy
        lda #$40
blank   sta (__screen),y
        sta (__other),y
        dey
        bpl blank
        bmi next

copy    lda (__table),y
        sta (__screen),y
        sta (__other),y
        dey
        bpl copy
        lda __table
        clc
        adc #40
        sta __table
        bcc next
        inc __table+1
next    lda __screen
        clc
        adc #40
        sta __screen
        sta __other
        bcc same
        inc __screen+1
        inc __other+1
same    inx
        cpx #200
        bne line
        rts
.)

;;; variable sentinels_ceiling
; For each of the 40 columns, the line of its first sentinel at the last sentinels_scan, or 0.
;   holds       byte[]
;   space       40

;;; variable sentinels_floor
; For each of the 40 columns, the line of its second sentinel at the last sentinels_scan, or 200.
;   holds       byte[]
;   space       40

;;; routine sentinels_scan
; Finds the bytes $1C-$1F on the screen and blanks them, there and in the background.
;   changes     A X Y
;   writes      screen, background, sentinels_ceiling, sentinels_floor
;   needs       hires_enter
;   cycles      118247 if there are none
;   bytes       109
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
        stx __screen
        lda #$a0
        sta __screen+1
line    ldy #39
byte    lda (__screen),y
        cmp #$20
        bcc control
next    dey
        bpl byte
        lda __screen
        clc
        adc #40
        sta __screen
        bcc same
        inc __screen+1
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
        lda __screen
        sta __other
        lda __screen+1
        clc
        adc #>(background+$6000)
        sta __other+1
        lda #$40
        sta (__screen),y
        sta (__other),y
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

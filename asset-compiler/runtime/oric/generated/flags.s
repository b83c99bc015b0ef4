; The pattern of each map's routines for flags. NAME stands for the map's name, and the build fills in the braces.
; SPDX-License-Identifier: MIT-0
;
; The view is the room, or the window of a map that scrolls. A header without code is made from a later pattern, and
; one with an axis or a direction in its name is made once for each.
;
; A box's x and y are kept in the two bytes of __vector. Its first column is in __first, with the count of further ones
; in __last, and its rows are in the two bytes of __other.

;;; routine NAME_flags_at
; Gives the flags of the cell that is shown at a pixel, or 0 outside the room or the window.
;   in          byte x = X
;   in          byte y = Y
;   out         byte flags = A, with Z set if it is 0
;   changes     A X Y
;   cycles      about 190
NAME_flags_at
.(
        jsr NAME__locate
        lda #0
        bcs done
        jsr NAME__address
        lda (__screen),y
done    rts
.)

;;; routine NAME_set_flags
; Changes the flags of the cell that is shown at a pixel, and leaves the picture alone.
;   in          byte flags = A
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   cycles      about 200
NAME_set_flags
.(
#if {flag_limit} < 256
        cmp #{flag_limit}
        bcc known
        jmp __room_unknown
#endif
known   sta __count
        jsr NAME__locate
        bcs done
        jsr NAME__address
        lda __count
        sta (__screen),y
done    rts
.)

;;; routine NAME_flags_under
; Gives the masks of all the cells that a box touches, joined with OR. What is outside the room or the window has none.
;   in          byte x = X
;   in          byte y = Y
;   in          byte width = flags_box_width
;   in          byte height = flags_box_height
;   out         byte masks = A, with Z set if it is 0
;   changes     A X Y
;   cycles      about 500 for a box on 2x2 cells
NAME_flags_under
.(
        stx __vector
        sty __vector+1
        {follow}
        jsr NAME__span_x
        bcs join
        jsr NAME__span_y
join    jmp NAME__masks_of
.)

;;; routine NAME_move_right
; Moves a box to the right until it would enter a cell that has a flag in the mask, or leave the room or the window.
;   in          byte mask = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte width = flags_box_width
;   in          byte height = flags_box_height
;   in          byte distance = move_distance
;   out         byte x = A, with the box's corner in X and Y, and the carry set if it was stopped
;   changes     A X Y
;   writes      move_met, move_edge
;   cycles      about 180 if the box enters no cell
;   cycles      about 470 if it enters two

;;; routine NAME_move_left
; As NAME_move_right, to the left.
;   in          byte mask = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte width = flags_box_width
;   in          byte height = flags_box_height
;   in          byte distance = move_distance
;   out         byte x = A, with the box's corner in X and Y, and the carry set if it was stopped
;   changes     A X Y
;   writes      move_met, move_edge
;   cycles      as NAME_move_right

;;; routine NAME_move_down
; As NAME_move_right, downwards.
;   in          byte mask = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte width = flags_box_width
;   in          byte height = flags_box_height
;   in          byte distance = move_distance
;   out         byte y = A, with the box's corner in X and Y, and the carry set if it was stopped
;   changes     A X Y
;   writes      move_met, move_edge
;   cycles      about 150 if the box enters no cell
;   cycles      about 510 if it enters two

;;; routine NAME_move_up
; As NAME_move_right, upwards.
;   in          byte mask = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte width = flags_box_width
;   in          byte height = flags_box_height
;   in          byte distance = move_distance
;   out         byte y = A, with the box's corner in X and Y, and the carry set if it was stopped
;   changes     A X Y
;   writes      move_met, move_edge
;   cycles      as NAME_move_down

;;; private routine NAME_move_{direction}
; Moves the box at X and Y, testing only the cells that its leading side enters against the mask in A.
;   cycles      by the cells that it enters
NAME_move_{direction}
.(
        sta __frame
        stx __vector
        sty __vector+1
        {follow}
        lda #0
        sta move_met
        sta move_edge
        sta {further}
#if {is_forward}
        ldx {size}
        dex
        txa
        clc
        adc {position}
        bcs outside
#else
        lda {position}
#endif
        sec
        sbc #{start}
        cmp #{length}
        bcc inside
outside lda #0
        tax
        beq room
inside  tax                     ; the leading side, from the view's edge
#if {is_forward}
        eor #$ff
        adc #{length}
#endif
room    cmp move_distance
        bcc short
        lda move_distance
        bcs fits
short   ldy #{direction_bit}
        sty move_edge
fits    sta __table
        txa
        jsr NAME__split_{axis}
        stx {first}
#if {is_forward}
        eor #$ff
        clc
        adc #{tile}
#endif
next    cmp __table             ; A = how far it can go before it enters another cell
        bcc enter
free    lda __table
move
#if {is_forward}
        clc
#else
        eor #$ff
        sec
#endif
        adc {position}
        sta {position}
        lda move_met
        ora move_edge
        cmp #1
        ldx __vector
        ldy __vector+1
        lda {position}
        rts

enter   sta __table+1
        {advance} {first}
        jsr NAME__span_{other_axis}
        jsr NAME__masks_of
        and __frame
        bne met
        lda __table+1
        clc
        adc #{tile}
        bcc next
        bcs free
met     sta move_met
        lda #0
        sta move_edge
        lda __table+1
        jmp move
.)

;;; private routine NAME__locate
; Turns the pixel at X and Y into a column of the view, in __first, and a row, in __other. The carry is set if it is outside.
;   cycles      about 110
NAME__locate
.(
        sty __other
        {follow}
        txa
        sec
        sbc #{left}
        cmp #{width}
        bcs done
        {column}
        sta __first
        lda __other
        sec
        sbc #{top}
        cmp #{height}
        bcs done
        {row}
        sta __other
        clc
done    rts
.)

;;; private routine NAME__span_{axis}
; Finds the box's first cell and the count of further ones. The carry is set if none is in the view.
;   cycles      about 80, and its divisions
NAME__span_{axis}
.(
        ldx {size}
        dex
        txa
        clc
        adc {position}
        bcs beyond
        cmp #{start}+{length}
        bcc last
beyond  lda {position}
        cmp #{start}+{length}
        bcs none
        lda #{start}+{length}-1
last    sec
        sbc #{start}
        bcc none
        {cell}
        sta {further}
        lda {position}
        sec
        sbc #{start}
        bcs first
        lda #0
first   {cell}
        sta {first}
        eor #$ff
        sec
        adc {further}
        sta {further}
        clc
        rts
none    sec
        rts
.)

;;; private routine NAME__split_{axis}
; Divides A by a tile's size. X is the cell, and A the pixel within it.
;   cycles      about 55
NAME__split_{axis}
.(
        {division}
#if {scrolls}
        clc
        adc NAME__phase
        cmp #{tile}
        bcc done
        sbc #{tile}
        inx
#endif
done    rts
.)

;;; private routine NAME__address
; Points __screen at the flags of the first cell, and clears Y.
;   cycles      about 40
NAME__address
        jsr NAME__index
        adc {corner_low}
        sta __screen
        txa
        adc {corner_high}
        sta __screen+1
        ldy #0
        rts

;;; private routine NAME__index
; Counts the cells before the first, in A and X, and clears the carry.
;   cycles      about 24
NAME__index
.(
        ldy {first_line}
        ldx high,y
        lda low,y
        clc
        adc {first_cell}
        bcc done
        inx
        clc
done    rts
low     .byt {line_starts_low}
high    .byt {line_starts_high}
.)

;;; private routine NAME__masks_of
; Joins the masks of the box's cells. It gives 0 if the carry is set.
;   cycles      about 70, with 25 a line and 22 a cell
NAME__masks_of
.(
        lda #0
        bcs done
        sta __count
        jsr NAME__address
        lda {further_lines}
        sta __temp
line    ldy {further_cells}
cell    lda (__screen),y
#if {has_masks}
        tax
        lda NAME__masks,x
#endif
        ora __count
        sta __count
        dey
        cpy #$ff
        bne cell
        ldx __temp
        beq found
        dec __temp
        lda __screen
        clc
        adc #<{stride}
        sta __screen
        lda __screen+1
        adc #>{stride}
        sta __screen+1
        jmp line
found   tax
done    rts
.)

;;; private routine NAME__follow
; Finds the view's first cell and the camera's place within it, by steps from where they were. It keeps X.
;   cycles      about 35, and 90 for each cell that the camera has passed
NAME__follow
.(
again   lda NAME_camera
        sec
        sbc start
        sta NAME__phase
        tay
        lda NAME_camera+1
        sbc start+1
        bcc back
        bne on
        cpy #{scrolled_tile}
        bcs on
        rts
back    ldy #4
        bne step
on      ldy #0
step    lda start
        clc
        adc steps,y
        sta start
        lda start+1
        adc steps+1,y
        sta start+1
        lda NAME__corner
        clc
        adc steps+2,y
        sta NAME__corner
        lda NAME__corner+1
        adc steps+3,y
        sta NAME__corner+1
        jmp again
steps   .word {scrolled_tile},{stride},65536-{scrolled_tile},65536-{stride}
start   .word 0                 ; the first cell's pixel in the map
.)
NAME__corner
        .word {grid}
NAME__phase
        .byt 0

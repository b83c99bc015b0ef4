; What the routines of all maps share. Each map's own are made from the patterns in generated/.
; SPDX-License-Identifier: MIT-0

;;; variable move_met
; The flags that stopped the last move of a box, as far as they were in its mask; or 0.
;   holds       byte
;   bytes       3
move_met
        .byt 0

;;; variable move_edge
; The direction of the last move of a box, if the edge of the room or the window stopped it; or 0.
;   holds       byte
move_edge
        .byt 0

;;; variable move_distance
; How far a map's routines are to move a box. Only the program writes it.
;   holds       byte
move_distance
        .byt 0

;;; variable flags_box_width
; The width of the box that a map's routines test or move, 1 or more. Only the program writes it.
;   holds       byte
;   bytes       2
flags_box_width
        .byt 1

;;; variable flags_box_height
; The height that goes with flags_box_width.
;   holds       byte
flags_box_height
        .byt 1

;;; variable set_tile_flags
; The flags that a changed tile is to have. Only the program writes it.
;   holds       byte
;   bytes       1
set_tile_flags
        .byt 0

;;; private routine __room_find
; Replaces the address of a table of words, in __table, with a room's word of it.
;   in          byte room = A
;   changes     A X Y
;   cycles      about 32
;   bytes       17
__room_find
.(
        asl
        tay
        bcc low
        inc __table+1
low     lda (__table),y
        tax
        iny
        lda (__table),y
        stx __table
        sta __table+1
        rts
.)

;;; private routine __room_unpack
; Unpacks one room's cells. A byte of 0 ends them, and 1 to 127 counts bytes that follow as they are. %1DDLLLLL repeats
; L+1 cells from 1 cell back, 2 back, a row back, or as far back as minus the next byte says.
;   in          byte room = A
;   in          source rooms = __table, the address of each room's bytes
;   in          buffer to = __screen
;   in          byte row = X, minus the cells in a row
;   changes     A X Y
;   writes      to
;   cycles      about 19 a cell, and 80 for each run of cells
;   bytes       105
__room_unpack
.(
        stx backs+2
        jsr __room_find
next    jsr read
        tax
        beq done
        bmi repeat
        lda __table
        sta __other
        lda __table+1
        sta __other+1
        txa
        jsr skip
        jmp copy

repeat  asl
        asl
        rol
        rol
        and #3
        tay
        lda backs,y
        bne back
        jsr read
back    clc
        adc __screen
        sta __other
        lda __screen+1
        adc #$ff
        sta __other+1
        txa
        and #31
        tax
        inx
copy    ldy #0
cell    lda (__other),y
        sta (__screen),y
        iny
        dex
        bne cell
        tya
        clc
        adc __screen
        sta __screen
        bcc next
        inc __screen+1
        bcs next

read    ldy #0
        lda (__table),y
        inc __table
        beq page
        rts
skip    clc
        adc __table
        sta __table
        bcc done
page    inc __table+1
done    rts
backs   .byt $ff,$fe,0,0
.)

;;; private routine __room_missing
; Where a call goes, and does nothing, when it is given the number of no room.
;   fails       the map has no room with this number
;   fails       rooms count from 0; test for `NAME_no_room` after `NAME_neighbour`
;   cycles      6
;   bytes       1
__room_missing
        rts

;;; private routine __room_unknown
; Where a call goes, and does nothing, when it is given the number of no tile or of no flag.
;   fails       the map has no tile or no flag with this number
;   fails       use one of its constants `NAME_tile_` or `NAME_flag_`
;   cycles      6
;   bytes       1
__room_unknown
        rts

;;; private routine __room_full
; Where a change goes, and lasts only until its room is drawn again, when there is no space to keep it.
;   fails       more cells are changed than `kept_tiles` has room for
;   fails       raise `kept_tiles` in the map's table, or set `NAME_kept_count` to 0 for a new game
;   cycles      6
;   bytes       1
__room_full
        rts

;;; private routine __room_skip
; Stands in for a step whose result the program has no use for.
;   cycles      6
;   bytes       1
__room_skip
        rts

; The pattern of the routines of each map that has rooms. NAME stands for the map's name, and the build fills in the
; braces.
; SPDX-License-Identifier: MIT-0

;;; variable NAME_room
; The room that NAME_draw drew last.
;   holds       byte

;;; table NAME_neighbours
; Four bytes for each room, which are the rooms to its right, to its left, below it and above it, or NAME_no_room.

;;; routine NAME_draw
; Draws a room at the window's corner, and into the background if that is linked.
;   in          byte room = A
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      about 82,000 for 16x10 tiles of 12x16 pixels, with flags
;   cycles      about 117,000 with the background
;   flags       usual
NAME_draw
.(
        cmp #{room_count}
        bcc known
        jmp __room_missing
known   sta NAME_room
        ldx #<NAME__rooms
        stx __table
        ldx #>NAME__rooms
        stx __table+1
        ldx #<{cells}
        stx __screen
        ldx #>{cells}
        stx __screen+1
        ldx #256-{columns}
        jsr __room_unpack
        jsr NAME__load_flags
        jsr NAME__load_changes
        jmp NAME_redraw
.)

;;; routine NAME_redraw
; Draws the room again, with the tiles that have been changed since NAME_draw.
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      about 72,000 for 16x10 tiles of 12x16 pixels
;   cycles      about 107,000 with the background
NAME_redraw
.(
        ldx #<{cells}
        stx __table
        ldx #>{cells}
        stx __table+1
        ldx #<{screen_corner}
        stx __screen
        ldx #>{screen_corner}
        stx __screen+1
        lda #{rows}
        sta __last
row
#if {tile_count} > 256
        lda __table
        clc
        adc #<{cell_count}
        sta __vector
        lda __table+1
        adc #>{cell_count}
        sta __vector+1
#endif
        ldy #0
tile    sty __count
        lda (__table),y
        tax
#if {tile_count} > 256
        lda (__vector),y
#endif
        jsr NAME__put
        lda __screen
        clc
        adc #{span}
        sta __screen
        bcc next
        inc __screen+1
next    ldy __count
        iny
        cpy #{columns}
        bne tile

        tya
        clc
        adc __table
        sta __table
        bcc down
        inc __table+1
        clc
down    lda __screen
        adc #<(40*{tile_height}-{span}*{columns})
        sta __screen
        lda __screen+1
        adc #>(40*{tile_height}-{span}*{columns})
        sta __screen+1
        dec __last
        bne row
        rts
.)

;;; routine NAME_neighbour
; Gives the room beside the one that was drawn last.
;   in          byte direction = A, 1 for right, 2 for left, 4 for down or 8 for up, as in move_edge
;   out         byte room = A, or NAME_no_room with the carry set
;   changes     A X Y
;   cycles      about 65 for the right, and 7 more for each further direction
NAME_neighbour
.(
        ldy #$ff
        and #15
        beq none
find    iny
        lsr
        bcc find
        lda #0
        sta __table+1
        lda NAME_room
        asl
        rol __table+1
        asl
        rol __table+1
        adc #<NAME_neighbours
        sta __table
        lda __table+1
        adc #>NAME_neighbours
        sta __table+1
        lda (__table),y
        tay
none    tya
        cmp #255
        rts
.)

;;; routine NAME_tile_at
; Gives the number of the tile at a pixel, to compare with a NAME_tile_ constant or to give to NAME_set_tile.
;   in          byte x = X
;   in          byte y = Y
;   out         byte tile = A, with the carry set and 255 outside the room
;   changes     A X Y
;   cycles      about 190
NAME_tile_at
.(
        jsr NAME__cell
        lda #255
        bcs done
        lda (__table),y
done    rts
.)

;;; routine NAME_set_tile
; Changes the tile at a pixel on the screen, in the background if that is linked, and in the flags. The change lasts
; until the next NAME_draw.
;   in          byte tile = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte flags = set_tile_flags
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      about 1,000 for 12x16 pixels
;   cycles      about 1,200 with the background
NAME_set_tile
.(
#if {tile_count} < 256
        cmp #{tile_count}
        bcc known
        jmp __room_unknown
#endif
known   sta __frame
        stx __vector
        sty __vector+1
        lda set_tile_flags
        jsr NAME__change_flags
        ldx __vector
        ldy __vector+1
        jsr NAME__cell
        bcs done
        lda __frame
        sta (__table),y
#if {tile_count} > 256
        lda __table+1
        adc #>{cell_count}
        sta __table+1
        tya
        ldy #<{cell_count}
        sta (__table),y
#endif
        lda #0
        ldx #{span}
across  clc
        adc __first
        dex
        bne across
        adc #<{screen_corner}
        ldx #>{screen_corner}
        bcc left
        inx
left    stx __screen+1
        ldy __other
        beq put
down    clc
        adc #<(40*{tile_height})
        tax
        lda __screen+1
        adc #>(40*{tile_height})
        sta __screen+1
        txa
        dey
        bne down
put     sta __screen
        ldx __frame
        tya
        jmp NAME__put
done    rts
.)

;;; private routine NAME__cell
; Points __table at the cell that is shown at X and Y, and clears Y. The carry is set if there is none.
;   cycles      about 150
NAME__cell
.(
        jsr {locate}
        bcs done
        jsr {index}
        adc #<{cells}
        sta __table
        txa
        adc #>{cells}
        sta __table+1
        ldy #0
done    rts
.)

;;; private routine NAME__unpack_flags
; Unpacks the room's flags.
;   cycles      as __room_unpack
NAME__unpack_flags
        ldx #<NAME__room_flags
        stx __table
        ldx #>NAME__room_flags
        stx __table+1
        ldx #<{grid}
        stx __screen
        ldx #>{grid}
        stx __screen+1
        lda NAME_room
        ldx #256-{columns}
        jmp __room_unpack

;;; private routine NAME__look_up_flags
; Gives each cell the flags of its tile.
;   cycles      about 26 a cell
NAME__look_up_flags
.(
        ldx #<{cells}
        stx __table
        ldx #>{cells}
        stx __table+1
        ldx #<{grid}
        stx __screen
        ldx #>{grid}
        stx __screen+1
        lda #>({cell_count}+255)
        sta __count
        ldy #0
cell    lda (__table),y
        tax
        lda NAME__tile_flags,x
        sta (__screen),y
        iny
        beq page
        cpy #<{cell_count}
        bne cell
        ldx __count
        dex
        bne cell
        rts
page    inc __table+1
        inc __screen+1
        dec __count
        bne cell
        rts
.)

;;; private routine NAME__put_on_{where}
; Draws tile X at (__screen). If there are over 256 tiles, A is the number's high byte.
;   changes     A Y
;   cycles      about 12 a byte, and 6 more for the background
NAME__put_on_{where}
.(
#if {tile_count} > 256
        tay
#endif
#if {has_background}
        lda __screen
        sta __other
        lda __screen+1
        clc
        adc #>(background+$6000)
        sta __other+1
#endif
        {stores}
.)

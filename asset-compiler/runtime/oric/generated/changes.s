; The pattern of the routines that make a room's changes last. NAME stands for the map's name, and the build fills in
; the braces.
; SPDX-License-Identifier: MIT-0
;
; NAME__changes is five tables, with each change's room, the low and high byte of its cell, its tile and its flags.

;;; variable NAME_kept_count
; How many cells NAME_keep_tile has changed. Set it to 0 for a new game.
;   holds       byte

;;; routine NAME_keep_tile
; As NAME_set_tile, and the cell has this tile and these flags whenever its room is drawn again.
;   in          byte tile = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte flags = set_tile_flags
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      as NAME_set_tile, with 250 more and 20 for each cell that is kept
NAME_keep_tile
.(
#if {tile_count} < 256
        cmp #{tile_count}
        bcc known
        jmp __room_unknown
#endif
known   sta __frame
        stx __vector
        sty __vector+1
        jsr {locate}
        bcs set
        jsr {index}
        sta __temp
        ldy NAME_kept_count
        beq add
look    dey
        lda NAME_room
        cmp NAME__changes,y
        bne other
        lda __temp
        cmp NAME__changes+{most_kept},y
        bne other
        txa
        cmp NAME__changes+2*{most_kept},y
        beq store
other   tya
        bne look
add     ldy NAME_kept_count
        cpy #{most_kept}
        bcs full
        inc NAME_kept_count
store   lda NAME_room
        sta NAME__changes,y
        lda __temp
        sta NAME__changes+{most_kept},y
        txa
        sta NAME__changes+2*{most_kept},y
        lda __frame
        sta NAME__changes+3*{most_kept},y
        lda set_tile_flags
        sta NAME__changes+4*{most_kept},y
set     lda __frame
        ldx __vector
        ldy __vector+1
        jmp NAME_set_tile
full    jsr __room_full
        jmp set
.)

;;; private routine NAME__apply_changes
; Puts the room's kept changes in its cells and flags.
;   changes     A X Y
;   cycles      about 18 for each cell that is kept, and 60 more if it is in this room
NAME__apply_changes
.(
        ldx NAME_kept_count
        beq done
look    dex
        lda NAME_room
        cmp NAME__changes,x
        bne other
        ldy NAME__changes+{most_kept},x
#if {has_flags}
        lda #<{grid}
        sta __table
        lda #>{grid}
        jsr page
        lda NAME__changes+4*{most_kept},x
        sta (__table),y
#endif
        lda #<{cells}
        sta __table
        lda #>{cells}
        jsr page
        lda NAME__changes+3*{most_kept},x
        sta (__table),y
#if {tile_count} > 256
        lda #<({cells}+{cell_count})
        sta __table
        lda #>({cells}+{cell_count})
        jsr page
        lda #0
        sta (__table),y
#endif
other   txa
        bne look
done    rts
page    clc
        adc NAME__changes+2*{most_kept},x
        sta __table+1
        rts
.)

; What the routines of all maps share. Each map's own are made from the patterns in generated/.
; SPDX-License-Identifier: MIT-0

;;; variable move_met
; The flags that stopped the last move of a box, as far as they were in its mask; or 0.
;   holds       byte
;   bytes       2
;   flags       visible
move_met:
        db 0

;;; variable move_edge
; The direction of the last move of a box, if the edge of the room or the window stopped it; or 0.
;   holds       byte
move_edge:
        db 0

;;; private routine __room_unpack
; Unpacks one room's cells. A byte of 0 ends them, and 1 to 127 counts bytes that follow as they are. %1DDLLLLL repeats
; L+1 cells from 1 cell back, 2 back, a row back, or as far back as minus the next byte says.
;   in          byte room = A
;   in          source rooms = HL, the address of each room's bytes
;   in          buffer to = DE
;   in          byte row = C, minus the cells in a row
;   changes     AF BC DE HL
;   writes      to
;   cycles      about 21 a cell, and 90 for each run of cells
;   bytes       59
__room_unpack:
        ld b,a
        ld a,c
        ld (.row+1),a
        ld c,b
        ld b,0
        add hl,bc
        add hl,bc
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jr .next
.plain: ret z
        ldir
.next:  ld a,(hl)
        inc hl
        ld c,a
        add a,a
        jr nc,.plain
        add a,a
        ld a,-1
        jr c,.row
        jp p,.copy
        dec a
.copy:  push hl
        ld l,a
        ld h,-1
        add hl,de
        ld a,c
        and 31
        inc a
        ld c,a
        ldir
        pop hl
        jp .next
.row:   ld a,0
        jp p,.copy
        ld a,(hl)
        inc hl
        jr .copy

;;; private routine __room_address
; Finds a cell of the selected screen.
;   in          byte line = D, a multiple of 8
;   in          byte column = E
;   out         word address = DE, of its top line
;   out         byte page = A, the high byte of its attribute's address
;   changes     AF C DE
;   cycles      115
;   bytes       28
__room_address:
        ld a,d
        add a,a
        add a,a
        and $E0
        or e
        ld e,a
        ld a,d
        rlca
        rlca
        and 3
        ld c,a
        add a,a
        add a,a
        add a,a
        ld d,a
        ld a,(__screen)
        add a,$40
        add a,d
        ld d,a
        or $18
        or c
        ret

;;; private routine __room_missing
; Where a call goes, and does nothing, when it is given the number of no room.
;   fails       the map has no room with this number
;   fails       rooms count from 0; test for `NAME_no_room` after `NAME_neighbour`
;   cycles      10
;   bytes       1
__room_missing:
        ret

;;; private routine __room_unknown
; Where a call goes, and does nothing, when it is given the number of no tile or of no flag.
;   fails       the map has no tile or no flag with this number
;   fails       use one of its constants `NAME_tile_` or `NAME_flag_`
;   cycles      10
;   bytes       1
__room_unknown:
        ret

;;; private routine __room_full
; Where a change goes, and lasts only until its room is drawn again, when there is no space to keep it.
;   fails       more cells are changed than `kept_tiles` has room for
;   fails       raise `kept_tiles` in the map's table, or set `NAME_kept_count` to 0 for a new game
;   cycles      10
;   bytes       1
__room_full:
        ret

;;; private routine __room_skip
; Stands in for a step whose result the program has no use for.
;   cycles      10
;   bytes       1
__room_skip:
        ret

; The pattern of the routines that make a room's changes last. NAME stands for the map's name, and the build fills in
; the braces.
; SPDX-License-Identifier: MIT-0
;
; Each change takes five bytes of NAME__changes: its room, its cell as a word, its tile and its flags.

;;; variable NAME_kept_count
; How many cells NAME_keep_tile has changed. Set it to 0 for a new game.
;   holds       byte

;;; routine NAME_keep_tile
; As NAME_set_tile, and the cell has this tile and these flags whenever its room is drawn again.
;   in          byte tile = A
;   in          byte x = E
;   in          byte y = D
;   in          byte flags = C
;   changes     AF BC DE HL BC'
;   writes      screen, background, foreground, foreground_masks
;   cycles      as NAME_set_tile, with 500 more and 100 for each cell that is kept
NAME_keep_tile:
        if {tile_count} < 256
        cp {tile_count}
        jp nc,__room_unknown
        endif
        ld b,a
        push de
        call {locate}
        jr nc,.inside
        pop de
        ret
.inside:
        push bc
        {index}
        ex de,hl
        ld a,(NAME_room)
        ld c,a
        ld a,(NAME_kept_count)
        ld b,a
        inc b
        ld hl,NAME__changes
        jr .count
.look:  push hl
        ld a,(hl)
        cp c
        jr nz,.compared
        inc hl
        ld a,(hl)
        cp e
        jr nz,.compared
        inc hl
        ld a,(hl)
        cp d
.compared:
        pop hl
        jr z,.store
        dup 5
        inc hl
        edup
.count: djnz .look
        ld a,(NAME_kept_count)
        cp {most_kept}
        jr nc,.full
        inc a
        ld (NAME_kept_count),a
.store: ld (hl),c
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        pop bc
        ld (hl),b
        inc hl
        ld (hl),c
.set:   pop de
        ld a,b
        jp NAME_set_tile
.full:  call __room_full
        pop bc
        jr .set

;;; private routine NAME__apply_changes
; Puts the room's kept changes in its cells and flags.
;   changes     AF BC DE HL
;   cycles      about 80 for each cell that is kept, and 120 more if it is in this room
NAME__apply_changes:
        ld a,(NAME_kept_count)
        or a
        ret z
        ld b,a
        ld hl,NAME__changes
.look:  ld a,(NAME_room)
        cp (hl)
        jr nz,.next
        push hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        if {has_flags}
        inc hl
        ld a,(hl)
        ld hl,{grid}
        add hl,de
        ld (hl),a
        endif
        ld hl,{cells}
        add hl,de
        ld (hl),c
        if {tile_count} > 256
        ld de,{cell_count}
        add hl,de
        ld (hl),0
        endif
        pop hl
.next:  ld de,5
        add hl,de
        djnz .look
        ret

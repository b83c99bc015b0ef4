; The pattern of each map's routines for flags. NAME stands for the map's name, and the build fills in the braces.
; SPDX-License-Identifier: MIT-0
;
; The view is the room, or the window of a map that scrolls. A header without code is made from a later pattern, and
; one with an axis or a direction in its name is made once for each.

;;; routine NAME_flags_at
; Gives the flags of the cell that is shown at a pixel, or 0 outside the room or the window.
;   in          byte x = E
;   in          byte y = D
;   out         byte flags = A, with Z set if it is 0
;   changes     AF HL
;   cycles      about 235
NAME_flags_at:
        push de
        call NAME__locate
        ld a,0
        jr c,.done
        {index}
        ld de,{corner}
        add hl,de
        ld a,(hl)
.done:  pop de
        or a
        ret

;;; routine NAME_set_flags
; Changes the flags of the cell that is shown at a pixel, and leaves the picture alone.
;   in          byte flags = A
;   in          byte x = E
;   in          byte y = D
;   changes     AF C DE HL
;   cycles      about 220
NAME_set_flags:
        if {flag_limit} < 256
        cp {flag_limit}
        jp nc,__room_unknown
        endif
        ld c,a
        call NAME__locate
        ret c
        {index}
        ld de,{corner}
        add hl,de
        ld (hl),c
        ret

;;; routine NAME_flags_under
; Gives the masks of all the cells that a box touches, joined with OR. What is outside the room or the window has none.
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, 1 or more
;   in          byte height = B, 1 or more
;   out         byte masks = A, with Z set if it is 0
;   changes     AF HL
;   cycles      about 780 for a box on 2x2 cells
NAME_flags_under:
        {follow}
        push bc
        push de
        call NAME__span_x
        call nc,NAME__span_y
        call NAME__masks_of
        pop de
        pop bc
        or a
        ret

;;; routine NAME_move_right
; Moves a box to the right until it would enter a cell that has a flag in the mask, or leave the room or the window.
;   in          byte mask = A
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, 1 or more
;   in          byte height = B, 1 or more
;   in          byte distance = L
;   out         byte x = A, which is in E too, with the carry set if the box was stopped
;   changes     AF E HL
;   writes      move_met, move_edge
;   cycles      about 195 if the box enters no cell
;   cycles      about 875 if it enters two

;;; routine NAME_move_left
; As NAME_move_right, to the left.
;   in          byte mask = A
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, 1 or more
;   in          byte height = B, 1 or more
;   in          byte distance = L
;   out         byte x = A, which is in E too, with the carry set if the box was stopped
;   changes     AF E HL
;   writes      move_met, move_edge
;   cycles      as NAME_move_right

;;; routine NAME_move_down
; As NAME_move_right, downwards.
;   in          byte mask = A
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, 1 or more
;   in          byte height = B, 1 or more
;   in          byte distance = L
;   out         byte y = A, which is in D too, with the carry set if the box was stopped
;   changes     AF D HL
;   writes      move_met, move_edge
;   cycles      about 210 if the box enters no cell
;   cycles      about 765 if it enters two

;;; routine NAME_move_up
; As NAME_move_right, upwards.
;   in          byte mask = A
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, 1 or more
;   in          byte height = B, 1 or more
;   in          byte distance = L
;   out         byte y = A, which is in D too, with the carry set if the box was stopped
;   changes     AF D HL
;   writes      move_met, move_edge
;   cycles      as NAME_move_down

;;; private routine NAME_move_{direction}
; Moves the box in DE and BC by up to L pixels, testing only the cells that its leading side enters against the mask in A.
;   cycles      by the cells that it enters
NAME_move_{direction}:
        ld (.mask+1),a
        {follow}
        ld a,{position}
        if {is_forward}
        dec {size}
        add a,{size}
        inc {size}
        jr c,.outside
        endif
        sub {start}
        if {length} < 256
        cp {length}
        jr nc,.outside
        endif
        ld h,a                  ; the leading side, from the view's edge
        if {is_forward}
        ld a,{length}-1
        sub h
        endif
.room:  cp l
        jr nc,.fits
        ld l,a
.fits:  sbc a,a
        and {direction_bit}
        ld (move_edge),a
        ld a,h
        {remainder}
        if {is_forward}
        cpl
        add a,{tile}
        endif
.next:  cp l                    ; A = how far it can go before it enters another cell
        jr c,.enter
.free:  xor a
        ld (move_met),a
        ld a,{position}
        {advance}l
        ld {position},a
        ld a,(move_edge)
        add a,255
        ld a,{position}
        ret
.outside:
        xor a
        ld h,a
        jr .room

.enter: ld h,a
        push hl
        push de
        push bc
        if {is_forward}
        add a,{size}
        else
        cpl
        endif
        add a,{position}
        sub {start}
        {cell}
        ld {position},a
        ld {size},1
        call NAME__span_{other_axis}
        call NAME__masks_of
        pop bc
        pop de
        pop hl
.mask:  and 0
        jr nz,.met
        ld a,h
        add a,{tile}
        jr nc,.next
        jr .free
.met:   ld (move_met),a
        xor a
        ld (move_edge),a
        ld a,{position}
        {advance}h
        ld {position},a
        scf
        ret

;;; private routine NAME__locate
; Turns the pixel in DE into a row and a column of the view. The carry is set if it is outside.
;   changes     AF DE H
;   cycles      about 120
NAME__locate:
        {follow}
        ld a,e
        sub {left}
        if {width} < 256
        cp {width}
        ccf
        ret c
        endif
        {column}
        ld e,a
        ld a,d
        sub {top}
        cp {height}
        ccf
        ret c
        {row}
        ld d,a
        or a
        ret

;;; private routine NAME__span_{axis}
; Turns a box's position and size into its first cell and a count of cells. The carry is set if none is in the view.
;   cycles      about 160
NAME__span_{axis}:
        ld a,{size}
        dec a
        add a,{position}
        jr nc,.byte
        sbc a,a
.byte:  if {start}+{length} < 256
        cp {start}+{length}
        jr c,.last
        ld a,{position}
        add a,256-{start}-{length}
        ret c
        ld a,{start}+{length}-1
        endif
.last:  if {start}
        sub {start}
        ret c
        endif
        {cell}
        ld {size},a
        ld a,{position}
        if {start}
        sub {start}
        jr nc,.first
        xor a
        endif
.first: {cell}
        ld {position},a
        ld a,{size}
        sub {position}
        inc a
        ld {size},a
        ret

;;; private routine NAME__split_{axis}
; Divides A by a tile's size that is no power of two. H is the cell, and A the pixel within it.
;   changes     AF H
;   cycles      about 23 a cell
NAME__split_{axis}:
        if {scrolls}
        ld h,a
        ld a,(NAME__phase)
        add a,h
        ld h,-1
        jr nc,.next
        inc h
        sub {tile}
        else
        ld h,-1
        endif
.next:  inc h
        sub {tile}
        jr nc,.next
        add a,{tile}
        ret

;;; private routine NAME__masks_of
; Joins the masks of B rows of C cells, from row D and column E. It gives 0 if the carry is set.
;   changes     AF BC DE HL
;   cycles      about 100, with 70 a line and 44 a cell
NAME__masks_of:
        ld a,0
        ret c
        {index}
        ld de,{corner}
        add hl,de
        if {has_masks}
        ld d,NAME__masks>>8
        endif
        xor a
.line:  push bc
        push hl
.cell:  if {has_masks}
        ld e,(hl)
        ex de,hl
        or (hl)
        ex de,hl
        else
        or (hl)
        endif
        inc hl
        dec {cell_count}
        jr nz,.cell
        pop hl
        ld bc,{stride}
        add hl,bc
        pop bc
        dec {line_count}
        jr nz,.line
        ret

;;; private routine NAME__follow
; Finds the view's first cell and the camera's place within it, by steps from where they were. It keeps all registers.
;   cycles      about 170, and 150 for each cell that the camera has passed
NAME__follow:
        push af
        push de
        push hl
.again: ld hl,(NAME_camera)
.start: ld de,0                 ; the first cell's pixel in the map
        or a
        sbc hl,de
        jr c,.back
        ld a,l
        ld (NAME__phase),a
        cp {scrolled_tile}
        sbc a,a
        inc a
        or h
        jr nz,.on
        pop hl
        pop de
        pop af
        ret
.back:  ld hl,-{scrolled_tile}
        add hl,de
        ld de,-{stride}
        jr .step
.on:    ld hl,{scrolled_tile}
        add hl,de
        ld de,{stride}
.step:  ld (.start+1),hl
        ld hl,(NAME__corner)
        add hl,de
        ld (NAME__corner),hl
        jr .again
NAME__corner:
        dw {grid}
NAME__phase:
        db 0

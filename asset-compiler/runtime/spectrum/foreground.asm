; Scenery that stands in front of sprites. After a sprite is drawn, the marked pixels of its cells are copied back
; from the background. The sprite list does that at once, while the beam is elsewhere.
; SPDX-License-Identifier: MIT-0

;;; variable foreground
; A byte for each cell, in the order of the attributes: 0 if nothing is in front there, as at first, 255 if the whole cell
; is, or else the number of its mask, from 1.
;   holds       byte[768]
;   bytes       768
;   flags       aligned
foreground:
        ds 768

;;; variable foreground_masks
; The address of mask 1, which the others follow. A mask is 8 bytes from the top down, with a bit set for each pixel that is in front.
;   holds       source
;   bytes       2
foreground_masks:
        dw 0

;;; routine foreground_clear
; Puts nothing in front of sprites.
;   changes     F BC DE HL
;   writes      foreground
;   cycles      16149
;   bytes       13
;   flags       cold
foreground_clear:
        ld hl,foreground
        ld de,foreground+1
        ld bc,767
        ld (hl),l
        ldir
        ret

;;; private routine __foreground_set
; Fills the foreground from runs, each a count and a cell's byte. A count of 0 ends them.
;   in          source runs = HL
;   in          source masks = DE
;   changes     AF B DE HL
;   writes      foreground, foreground_masks
;   cycles      about 26 for each cell, and 50 for each run
;   bytes       20
;   flags       cold
__foreground_set:
        ld (foreground_masks),de
        ld de,foreground
.run:   ld a,(hl)
        or a
        ret z
        ld b,a
        inc hl
        ld a,(hl)
        inc hl
.cell:  ld (de),a
        inc de
        djnz .cell
        jr .run

;;; routine foreground_cover
; Puts the foreground back over the cells that a rectangle touches, after a sprite has been drawn there.
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL DE'
;   reads       foreground, foreground_masks, background
;   writes      screen
;   needs       background_capture
;   cycles      667 for 16x16 pixels with nothing in front
;   cycles      3013 if its 6 cells are wholly in front
;   cycles      5365 if they have masks
;   bytes       229
foreground_cover:
        ld a,2
        ld (.time+1),a
        ld a,192
        sub d
        ret c
        cp b
        jr nc,.lines
        ld b,a
.lines: ld a,b
        or a
        ret z
        call __box
        ld a,32
        sub e
        cp c
        jr nc,.columns
        ld c,a
.columns:
        call __cells
        ld a,h
        add a,(foreground>>8)-$58
        ld h,a
.row:   ld d,c
        ld e,l
.cell:  ld a,(hl)
        or a
        call nz,.cover
        inc l
        dec d
        jp nz,.cell
        ld a,e
        add a,32
        ld l,a
        adc a,h
        sub l
        ld h,a
        djnz .row
        ret

; Covers the cell at HL, whose byte is in A. It keeps BC, DE and HL.
.cover: push de
        push hl
        push bc
        ld c,a
        ld e,l
        ld a,h
        sub foreground>>8
        if background_size > 6144
        ld b,a
        add a,(background>>8)+$18
        ld d,a
        ld a,(__screen)
        add a,b
        add a,$58
        ld h,a
        ld a,(de)
        ld (hl),a
        ld a,b
        endif
        add a,a
        add a,a
        add a,a
        ld b,a
        add a,background>>8
        ld d,a
        ld a,(__screen)
        add a,b
        add a,$40
        ld h,a
        ld a,c
        inc a
        jr nz,.masked
        dup 8
        ld a,(de)
        ld (hl),a
        inc d
        inc h
        edup
        ld a,1
        jr .time

.masked:
        sub 2
        exx
        push hl
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,(foreground_masks)
        add hl,de
        exx
        dup 8
        ld a,(de)
        xor (hl)
        exx
        and (hl)
        inc hl
        exx
        xor (hl)
        ld (hl),a
        inc d
        inc h
        edup
        exx
        pop hl
        exx
        ld a,3
.time:  add a,0                 ; the lines that have passed, or fewer, for the sprite list
        jr c,.counted
        ld (.time+1),a
.counted:
        pop bc
        pop hl
        pop de
        ret

;;; private routine __list_cover_cut
; As __list_cover, for a sprite that may cross an edge.
;   in          signed x = HL
;   in          signed y = DE
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL DE' IX
;   writes      screen
;   cycles      about 450 more than __list_cover
;   bytes       36
__list_cover_cut:
        call __clip
        ret c
        dup 3
        sla e
        sla c
        edup

;;; private routine __list_cover
; Does foreground_cover for the sprite list, and adds the time to its clock.
;   in          a rectangle, as for foreground_cover
;   changes     AF BC DE HL DE' IX
;   writes      screen
;   cycles      about 70 more than foreground_cover
__list_cover:
        call foreground_cover
        ld a,(foreground_cover.time+1)
        srl a
        ld b,a
        add a,ixh
        ld ixh,a
        ld a,b
        cp 20
        ret c
        jp __list_long

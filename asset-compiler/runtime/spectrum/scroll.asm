; The sprite list over a map that scrolls.
; SPDX-License-Identifier: MIT-0
;
; The sweep goes down the window behind the beam, in bands of 16 lines. For each band it blanks the old sprites that
; start there, and the scroller then writes all of the band's ink. A sprite is drawn once its last band is done.
; scroll_clock.asm says when, and scroll_guard.asm lets the interrupt come at any moment.
;
; Before a sprite's description are its width and its height, each less one, and for how many x it is small. A small
; sprite is at most 16x16, and a box of 3 bytes by 16 lines at its place is wholly in the window.
;
; A note of what was drawn ends with a link to the next note of the same band: the low byte of the address of that note's
; own link, or 0. Before it, a small sprite has y and x. Any other has its box's lines, its columns, its first column, its
; top line and 255.

;;; private constant __list_scrolls
; 1 if the program has both the sprite list and a map that scrolls.
;   value       0

;;; private constant __list_only_scrolls
; 1 if that program has no use for the background.
;   value       0

;;; private constant __scroll_band_cycles
; What the clock gains for the sweep's own work around each band. It may be less than that work takes, but never more.
;   value       400

;;; private variable __scroll_is_on
; 1 while sprite_list_update scrolls a map.
;   holds       byte
;   bytes       1
;   flags       visible
__scroll_is_on:
        db 0

;;; routine scroll_stop
; Makes the sprite list erase from the background again, as it did before a map's NAME_scroll_start.
;   changes     AF
;   cycles      about 27
;   bytes       5
scroll_stop:
        xor a
        ld (__scroll_is_on),a
        ret

;;; private routine __scroll_unstarted
; Stands in for erasing from the background, in a program that has none.
;   fails       the sprite list has nothing to erase its sprites with
;   fails       call the map's `_scroll_start` before `sprite_list_update`
;   cycles      those of a return
;   bytes       1
__scroll_unstarted:
        ret

;;; private routine __scroll_outside
; Is reached by a sprite that could not be erased.
;   fails       a sprite in the list is not wholly in the window that scrolls, and `list_clips` is false
;   fails       keep it in the window, or remove `list_clips` from [runtime]
;   cycles      those of a return
;   bytes       1
__scroll_outside:
        ret

;;; private routine __scroll_begin
; Hands the sprite list to a map.
;   in          handler prepare = HL, which gives a table of the bands' routines in DE, and of their pairs of lines in HL
;   in          byte covers = A, 1 if the bands write every byte
;   in          byte pairs = C, of lines: the least that preparing takes
;   changes     AF BC DE HL
;   cycles      about 140
;   bytes       470
;   flags       visible

; Ends the note at HL, of a box whose top line is D, and puts it first in its band's list.
        macro __scroll_link
        inc l
        ld a,d
        sub __window_top
        and $F0
        rrca
        rrca
        add a,__scroll_bands&255
        ld c,a
        ld b,__scroll_bands>>8
        ld a,(bc)
        ld (hl),a
        ld a,l
        ld (bc),a
        inc l
        ld (__scroll_update.write+1),hl
        endm

__scroll_begin:
        ld (__scroll_open.prepare+1),hl
        neg
        and $C9                 ; ret, or nop
        ld (__scroll_unnote),a
        ld a,c
        ld (__scroll_account.between+2),a
        ld a,1
        ld (__scroll_is_on),a
        ld (__scroll_pace.fresh+1),a
        if __list_covers
        jp foreground_clear
        else
        ret
        endif

; Takes the place of sprite_list_erase.
__scroll_erase:
        push ix
        exx
        push hl
        exx
        call __scroll_open
        ld a,1
        ld (__scroll_crossed),a ; no waiting
        ld (__scroll_pace.fresh+1),a
        if __list_animates
        xor a
        ld (__scroll_update.animates+1),a
        endif
        jr __scroll_update.finish

; Takes the place of sprite_list_update.
__scroll_update:
        push ix
        exx
        push hl
        exx
        call __scroll_open
        call sprite_list_update.order
        if __list_layers
        call __list_by_layer
        endif
        if __list_animates
        ld a,1
        ld (.animates+1),a
        endif
        call __scroll_pace
        exx
        ld hl,__list_order
        exx
        jr .next

.finish:
        ld a,(.top+1)
        inc a
        ld a,254
        call nz,__scroll_bands_to
        call __scroll_account
        call __scroll_guard_off
        if __list_pages
        call __paging_close
        endif
        if __list_animates
.animates:
        ld a,0
        or a
        call nz,animation_update
        endif
        exx
        pop hl
        exx
        pop ix
        ret

.next:  exx
        ld a,(hl)
        inc l
        exx
        or a
        jr z,.finish
        ld l,a
        ld h,sprite_list>>8
        ld d,(hl)
        res 1,l
        ld c,(hl)
        inc l
        ld b,(hl)
        inc b
        dec b
        jr z,.next
        inc l
        inc l
        if __list_clips
        ld a,(hl)
        endif
        inc l
        ld e,(hl)
        inc l
        if __list_clips
        or (hl)
        jr nz,.signed
        endif
        inc l
        ld a,(hl)
        ex af,af'
        ld h,b
        ld l,c
        dec hl
        ld a,e
        sub __window_left
        cp (hl)
        jr nc,.large
        ld a,d
        sub __window_top
        cp (__window_bottom-__window_top-15) >? 0
        jr nc,.large
        push hl
        add a,__window_top+15
.top:   cp 0                    ; the top line of the next band, or 255
        call nc,__scroll_bands_to
.write: ld hl,0
        ld (hl),d
        inc l
        ld (hl),e
        __scroll_link
.draw:  pop hl
        ld bc,5+10*__list_clips
        add hl,bc
        ex af,af'
        call __list_call
.drawn: ld a,(__scroll_came)
        or a
        jp z,.next
        call __scroll_overtaken
        jr .next

.large: push de
        ld l,e
        ld h,0
        ld e,d
        ld d,h
        call __scroll_box
        pop de
        jr c,.next
        dec bc
        push bc
        jr .draw

        if __list_clips
.signed:
        inc l
        ld a,(hl)
        ex af,af'
        dec l
        ld a,(hl)
        dec l
        dec l
        ld h,(hl)
        ld l,e
        ld e,d
        ld d,h
        ld h,a
        push hl
        push de
        call __scroll_box
        pop de
        pop hl
        jp c,.next
        dup 4
        inc bc
        edup
        ld (.cut+1),bc
        ex af,af'
.cut:   call 0
        jr .drawn
        endif

; Lets the map follow its camera, and makes ready for the first band.
__scroll_open:
        if __list_pages
        call __paging_open
        endif
        call __scroll_guard_on
.prepare:
        call 0
        ld (__scroll_bands_to.gains+1),hl
        ld (__scroll_bands_to.routines+1),de
        ld hl,__scroll_bands
        ld (__scroll_bands_to.record+1),hl
        ld a,__window_top
        ld (__scroll_update.top+1),a
.old:   ld hl,__scroll_notes_a  ; the two sets of notes change places
.new:   ld de,__scroll_notes_b
        ld (.new+1),hl
        ld (.old+1),de
        ld (__scroll_update.write+1),hl
        ld a,d
        ld (__scroll_unnote.page+1),a
        ret

; Makes ready for the sprite whose description is at BC, at HL = x and DE = y: draws the bands that it needs, and
; notes its box. The carry is set if none of it shows. Keeps BC.
__scroll_box:
        push bc
        dec bc
        dec bc
        ld a,(bc)
        inc a
        push af
        dec bc
        ld a,(bc)
        pop bc
        if !__list_clips
        push af
        add a,l
        call c,__scroll_outside
        cp __window_right-1
        jr z,.right
        call nc,__scroll_outside
.right: ld a,l
        cp __window_left
        call c,__scroll_outside
        pop af
        endif
        inc a
        ld c,a
        push bc
        call __clip
        pop hl
        if !__list_clips
        call c,__scroll_outside
        endif
        jr c,.done
        ld a,d
        add a,b
        dec a
        push hl
        push bc
        ld hl,__scroll_update.top+1
        cp (hl)
        call nc,__scroll_bands_to
        pop bc
        pop hl
        ld a,b
        cp h
        if __list_clips
        jr nz,.cut
        ld a,c
        add a,a
        add a,a
        add a,a
        cp l
        jr nc,.note
.cut:   ld hl,__scroll_doubt    ; a sprite that is cut tells the clock little of its time
        ld a,b
        srl a
        add a,(hl)
        jr c,.note
        ld (hl),a
        else
        call nz,__scroll_outside
        endif
.note:  ld hl,(__scroll_update.write+1)
        ld (hl),b
        inc l
        ld (hl),c
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld (hl),255
        __scroll_link
        or a
.done:  pop bc
        ret

; Does the bands that start on line A or above, of which there must be one. Keeps DE, HL' and AF'.
__scroll_bands_to:
        inc a
        ld (.limit+1),a
        push de
        exx
        push hl
        exx
.record:
        ld hl,0
        ld e,(hl)
        ld (hl),0
        inc l
        ld c,(hl)
        inc l
        inc e
        dec e
        jr z,.bare
        ld c,(hl)
.bare:  inc l
        ld a,(hl)
        inc l
        ld (.record+1),hl
        call __scroll_meet
        ld a,e
        or a
        call nz,__scroll_unnote
.gains: ld hl,0
        ld a,(hl)
        inc hl
        ld (.gains+1),hl
        add a,ixh
        ld ixh,a
.routines:
        ld hl,0
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld (.routines+1),hl
        ex de,hl
        push ix
        call __list_call
        pop ix
        ld a,(__scroll_came)
        or a
        call nz,__scroll_overtaken
        ld a,(__scroll_update.top+1)
        add a,16
        cp __window_bottom
        jr c,.more
        ld a,255
.more:  ld (__scroll_update.top+1),a
.limit: cp 0
        jr c,.record
        exx
        pop hl
        exx
        pop de
        ret

;;; private routine __scroll_unnote
; Blanks the boxes of a band's old notes.
;   in          byte link = A
;   changes     AF BC DE HL IX
;   writes      screen
;   cycles      about 800 for each small sprite
;   bytes       1049
__scroll_unnote:
        nop                     ; or ret, for a scroller that writes every byte
.page:  ld h,0
        ld l,a
        ld c,(hl)
        dec l
        ld a,(hl)
        dec l
        cp 255
        jr z,.large
        ld l,(hl)
        ld h,__rows>>8
        rrca
        rrca
        rrca
        and 31
        or (hl)
        ld e,a
        inc h
        ld d,(hl)
        ld a,l
        and 7
        add a,a
        add a,__scroll_blanks&255
        ld l,a
        ld h,__scroll_blanks>>8
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        xor a
        jp (hl)
.small: ld de,128*770/__line_cycles
        add ix,de
.next:  or c
        ret z
        jp .page

.large: push bc
        ld d,(hl)
        dec l
        ld e,(hl)
        dec l
        ld c,(hl)
        dec l
        ld b,(hl)
        push de
        ld a,c
        add a,4                 ; 8 lines take over 84 T a column, and as much as four columns more
        ld l,a
        add a,a
        add a,l
        ld l,a
        ld h,0
        dup 4
        add hl,hl
        edup
        ex de,hl
        ld a,b
        jr .count
.eight: add ix,de
.count: sub 8
        jr nc,.eight
        pop de
        call __scroll_blank
        pop bc
        xor a
        jr .next

; Each fills 3 bytes by 16 lines at DE with the 0 in A. There is one for each line of a cell that the box may start on,
; and they are all of one size.
__scroll_blank_first:
        dup 8,first
        dup 16,line
        ld (de),a
        dup 2
        if line&1
        dec e
        else
        inc e
        endif
        ld (de),a
        edup
        if line = 15
        jp __scroll_unnote.small
        else
        inc d
        endif
        if ((first+line)&7) = 7
        ld a,e
        add a,32
        ld e,a
        jr c,$+6
        ld a,d
        sub 8
        ld d,a
        xor a
        endif
        edup
        edup
__scroll_blank_end:

;;; private table __scroll_blanks
; The addresses of those routines.
;   bytes       16
;   flags       page
__scroll_blanks:
        dup 8,first
        dw __scroll_blank_first+first*(__scroll_blank_end-__scroll_blank_first)/8
        edup

;;; private variable __scroll_bands
; For each band: the link to its old notes; the pair of lines that the beam must have passed, and the same if it has
; notes; and the most that the clock may show, after the interrupt, for the sweep to be safely ahead of the beam.
; That allows for a quarter of the time to be contention, or otherwise unknown to the clock.
;   holds       byte[]
;   bytes       48
;   flags       page visible
__scroll_bands:
        dup (__window_bottom-__window_top+15)/16,band
        db 0
        db (__first_line+((__window_top+16*band+15) <? (__window_bottom-1)))/2
        db (__first_line+((__window_top+16*band+14+(__list_tallest >? 16)) <? (__window_bottom-1)))/2
        db (__first_line-__early_lines+__window_top+16*band-24)*3/8
        edup

;;; private variable __scroll_notes_a
; The notes of what was drawn. The two sets take turns.
;   holds       byte[]
;   space       6*sprite_list_length
;   flags       page visible

;;; private variable __scroll_notes_b
; The other set.
;   holds       byte[]
;   space       6*sprite_list_length
;   flags       page visible

;;; private routine __scroll_blank
; Fills a box with zeros.
;   in          a box
;   changes     AF BC DE HL
;   writes      screen
;   cycles      about 11 a byte, and 40 a line
;   bytes       114
__scroll_blank:
        ld a,.line-.jump-2+64   ; the jump back enters the chain as far along as the box is narrow
        sub c
        sub c
        ld (.jump+1),a
        call __address
        ld e,l
        ld d,0
        jr .cell
.line:  dup 32
        ld (hl),d
        inc l
        edup
        ld l,e
        inc h
.count: dec c
.jump:  jr nz,.line
        inc b
        dec b
        ret z
        ld a,e
        add a,32
        ld e,a
        ld l,a
        jr c,.cell
        ld a,h
        sub 8
        ld h,a
.cell:  ld a,h
        or $F8
        neg                     ; the lines that are left of this row of cells
        cp b
        jr c,.lines
        ld a,b
.lines: ld c,a
        ld a,b
        sub c
        ld b,a
        inc c
        jr .count

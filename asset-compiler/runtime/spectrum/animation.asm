; Animation by name: each slot of the sprite list can play a run of frames.
; SPDX-License-Identifier: MIT-0
;
; An animation:   0 the address of its steps, 2 what is added to each frame, which is not 0 if it is
;                 mirrored.
; Its steps:      the sprite, then a count of ticks and a frame for each step. A count of 0 ends
;                 them, and the byte after that is 1 if they start again.
; A slot's state: 0 the ticks left or 0 if nothing runs, 1 the steps, 3 what is added, 4 the step on
;                 show.

;;; routine animation_start
; Starts an animation from its first frame, and puts its sprite in the slot.
;   in          source animation = HL, such as hero_walk_animation
;   in          byte slot = A, from 0
;   changes     AF BC DE HL
;   writes      sprite_list
;   cycles      844
;   bytes       8
animation_start:
        ld e,a
        call animation_stop
        ld a,e
        jp animation_play

;;; routine animation_play
; As animation_start, unless the slot has that animation already, so it can be called in every
; frame. A change to its mirror image keeps the pace.
;   in          source animation = HL, such as hero_walk_animation
;   in          byte slot = A, from 0
;   changes     AF BC DE HL
;   writes      sprite_list
;   cycles      581 if it starts
;   cycles      538 if it carries on
;   bytes       57
animation_play:
        call __animation_find
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        ld (ix+3),a
        ld a,e
        cp (ix+1)
        jr nz,.start
        ld a,d
        cp (ix+2)
        call z,__animation_is_kept
        jr z,.show
.start: ld (ix+1),e
        ld (ix+2),d
        ex de,hl
        ld a,(hl)
        ld (bc),a
        inc hl
        inc c
        ld a,(hl)
        ld (bc),a
        inc hl
        dec c
        ld a,(hl)
        ld (ix+0),a
        ld (ix+4),l
        ld (ix+5),h
.show:  call __animation_show
        pop ix
        ret

;;; routine animation_stop
; Leaves a slot on the frame that it shows. Giving it another sprite, or none, stops its animation
; too.
;   in          byte slot = A, from 0
;   changes     AF BC
;   cycles      228
;   bytes       13
animation_stop:
        call __animation_find
        xor a
        ld (ix+0),a
        ld (ix+2),a
        pop ix
        ret

;;; routine animation_is_running
; Tells whether a slot's animation has more to show. One that does not loop ends when its last frame
; has had its time.
;   in          byte slot = A, from 0
;   out         byte is_running = A, which is 0, with Z set, if it has ended or was stopped
;   changes     AF BC HL
;   cycles      339
;   bytes       17
animation_is_running:
        call __animation_find
        call __animation_is_kept
        ld a,0
        jr nz,.told
        ld a,(ix+0)
.told:  or a
        pop ix
        ret

;;; routine animation_update
; Moves every animation on by sprite_list_pace ticks. The sprite list does this after it has drawn,
; unless the program names this routine and so takes the job over.
;   changes     AF BC DE HL
;   reads       sprite_list_pace
;   writes      sprite_list
;   cycles      721 for 16 slots with no animation
;   cycles      1436 if one of them changes its frame
;   bytes       109
animation_update:
        ld a,(sprite_list_pace)
        ld c,a
        ld b,sprite_list_length
        ld hl,__animation_states
        ld de,6
.slot:  ld a,(hl)
        or a
        jr nz,.running
.next:  add hl,de
        djnz .slot
        ret
.running:
        sub c
        ld (hl),a
        jr z,.due
        jr nc,.next
.due:   push hl
        push bc
        neg
        ld e,a                  ; the ticks by which it is late
        ld a,sprite_list_length
        sub b
        call .change
        pop bc
        pop hl
        ld e,6
        jr .next

.change:
        call __animation_find
        call __animation_is_kept
        jr z,.kept
        ld (ix+0),d
        ld (ix+2),d
        pop ix
        ret
.kept:  ld l,(ix+4)
        ld h,(ix+5)
.step:  inc hl
        inc hl
        ld a,(hl)
        or a
        jr nz,.timed
        inc hl
        or (hl)
        jr z,.show
        ld l,(ix+1)
        ld h,(ix+2)
        jr .step
.timed: ld (ix+4),l
        ld (ix+5),h
        sub e
        jr z,.missed
        jr nc,.show
.missed:
        neg
        ld e,a
        jr .step
.show:  ld (ix+0),a
        call __animation_show
        pop ix
        ret

;;; private routine __animation_find
; Pushes IX under its own return address, and points IX at the state of the slot in A, and BC at the
; slot. If there is no such slot, it returns from its caller.
;   changes     AF BC IX
;   cycles      about 170
;   bytes       32
__animation_find:
        cp sprite_list_length
        jr nc,.none
        ex (sp),ix
        push ix
        ld b,a
        add a,a
        add a,b
        add a,a
        ld c,a
        ld a,b
        ld b,0
        ld ix,__animation_states
        add ix,bc
        add a,a
        add a,a
        add a,a
        ld c,a
        ld b,sprite_list>>8
        ret
.none:  pop bc

;;; private routine __animation_no_slot
; Where a call goes, and does nothing, if its slot is past the list's end.
;   fails       an animation routine was called for a slot that the sprite list does not have
;   fails       count the slots from 0, or raise `list_length` under `[runtime]`
;   changes     AF
;   cycles      14
__animation_no_slot:
        xor a
        ret

;;; private routine __animation_is_kept
; Sets Z if the slot at BC still holds the sprite of the state at IX.
;   changes     AF HL
;   cycles      about 100
;   bytes       15
__animation_is_kept:
        ld l,(ix+1)
        ld h,(ix+2)
        ld a,(bc)
        cp (hl)
        ret nz
        inc hl
        inc bc
        ld a,(bc)
        dec bc
        cp (hl)
        ret

;;; private routine __animation_show
; Gives the slot at BC the frame of the state at IX.
;   changes     AF C HL
;   cycles      about 100
;   bytes       17
__animation_show:
        ld a,c
        add a,slot_frame
        ld c,a
        ld l,(ix+4)
        ld h,(ix+5)
        inc hl
        ld a,(hl)
        add a,(ix+3)
        ld (bc),a
        ret

;;; private variable __animation_states
; The state of each slot.
;   holds       byte[]
;   bytes       96
__animation_states:
        ds sprite_list_length*6

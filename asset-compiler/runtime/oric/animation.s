; Animation by name. Each slot of the sprite list can play a run of frames.
; SPDX-License-Identifier: MIT-0
;
; An animation is the address of its steps, then what is added to each frame, which is not 0 if it
; is mirrored.
; Its steps are the sprite, then a count of ticks and a frame for each step. A count of 0 ends them,
; and the byte after that is 1 if they start again.

;;; routine animation_start
; Starts an animation from its first frame, and puts its sprite in the slot.
;   in          source animation = AX, such as hero_walk_animation
;   in          byte slot = Y, from 0
;   changes     A X Y
;   writes      sprite_list
;   cycles      278
;   bytes       9
animation_start
        pha
        tya
        jsr animation_stop
        pla
        jmp animation_play

;;; routine animation_play
; As animation_start, unless the slot has that animation already, so it can be called in every
; frame. A change to its mirror image keeps the pace.
;   in          source animation = AX, such as hero_walk_animation
;   in          byte slot = Y, from 0
;   changes     A X Y
;   writes      sprite_list
;   cycles      235 if it starts
;   cycles      173 if it carries on
;   bytes       87
animation_play
.(
        sta __other
        stx __other+1
        tya
        tax
        cpx #sprite_list_length
        bcc known
        jmp __animation_no_slot
known   ldy #2
        lda (__other),y
        sta __animation_added,x
        dey
        lda (__other),y
        cmp __animation_steps_high,x
        bne start
        dey
        lda (__other),y
        cmp __animation_steps_low,x
        bne start
        jsr __animation_is_kept
        beq show

start   ldy #1
        lda (__other),y
        sta __animation_steps_high,x
        dey
        lda (__other),y
        sta __animation_steps_low,x
        jsr __animation_is_kept
        ldy #0
        lda (__table),y
        sta (__vector),y
        iny
        lda (__table),y
        sta (__vector),y
        iny
        lda (__table),y
        sta __animation_ticks,x
        lda __table
        sta __animation_step_low,x
        lda __table+1
        sta __animation_step_high,x
show    jmp __animation_show
.)

;;; routine animation_stop
; Leaves a slot on the frame that it shows. Giving it another sprite, or none, stops its animation
; too.
;   in          byte slot = A, from 0
;   changes     A Y
;   cycles      25
;   bytes       17
animation_stop
.(
        tay
        cpy #sprite_list_length
        bcc known
        jmp __animation_no_slot
known   lda #0
        sta __animation_ticks,y
        sta __animation_steps_high,y
        rts
.)

;;; routine animation_is_running
; Tells whether a slot's animation has more to show. One that does not loop ends when its last frame
; has had its time.
;   in          byte slot = A, from 0
;   out         byte is_running = A, which is 0, with Z set, if it has ended or was stopped
;   changes     A X Y
;   cycles      91
;   bytes       20
animation_is_running
.(
        tax
        cpx #sprite_list_length
        bcc known
        jmp __animation_no_slot
known   jsr __animation_is_kept
        bne gone
        lda __animation_ticks,x
        rts
gone    lda #0
        rts
.)

;;; routine animation_update
; Moves every animation on by sprite_list_pace ticks. The sprite list does this after it has drawn,
; unless the program names this routine and so takes the job over.
;   changes     A X Y
;   reads       sprite_list_pace
;   writes      sprite_list
;   cycles      183 for 16 slots with no animation
;   cycles      394 if one of them changes its frame
;   bytes       112
animation_update
.(
        ldx #sprite_list_length-1
slot    lda __animation_ticks,x
        bne running
next    dex
        bpl slot
        rts
running sec
        sbc sprite_list_pace
        sta __animation_ticks,x
        beq due
        bcs next
due     sta __count             ; minus the ticks by which it is late
        jsr __animation_is_kept
        beq kept
        txa
        jsr animation_stop
        jmp next

kept    lda __animation_step_low,x
        sta __other
        lda __animation_step_high,x
        sta __other+1
step    lda __other
        clc
        adc #2
        sta __other
        bcc read
        inc __other+1
read    ldy #2
        lda (__other),y
        bne timed
        iny
        lda (__other),y
        beq show
        lda __table
        sta __other
        lda __table+1
        sta __other+1
        bne read
timed   tay
        lda __other
        sta __animation_step_low,x
        lda __other+1
        sta __animation_step_high,x
        tya
        ldy __count
        beq show
        clc
        adc __count
        sta __count
        beq step
        bcc step
show    sta __animation_ticks,x
        jsr __animation_show
        jmp next
.)

;;; private routine __animation_no_slot
; Where a call goes, and does nothing, if its slot is past the list's end.
;   fails       an animation routine was called for a slot that the sprite list does not have
;   fails       count the slots from 0, or raise `list_length` under `[runtime]`
;   changes     A
;   cycles      8
;   bytes       3
__animation_no_slot
        lda #0
        rts

;;; private routine __animation_is_kept
; Points __vector at slot X and __table at its steps, and sets Z if the slot still holds their
; sprite.
;   changes     A Y
;   cycles      about 70
;   bytes       38
__animation_is_kept
.(
        txa
        asl
        asl
        asl
        adc #<sprite_list
        sta __vector
        lda #>sprite_list
        adc #0
        sta __vector+1
        lda __animation_steps_low,x
        sta __table
        lda __animation_steps_high,x
        sta __table+1
        ldy #0
        lda (__table),y
        cmp (__vector),y
        bne done
        iny
        lda (__table),y
        cmp (__vector),y
done    rts
.)

;;; private routine __animation_show
; Gives slot X, which is at __vector, the frame of its step.
;   changes     A Y
;   cycles      about 40
;   bytes       23
__animation_show
        lda __animation_step_low,x
        sta __other
        lda __animation_step_high,x
        sta __other+1
        ldy #3
        lda (__other),y
        clc
        adc __animation_added,x
        ldy #slot_frame
        sta (__vector),y
        rts

;;; private variable __animation_states
; The state of each slot.
;   holds       byte[]
;   bytes       96
__animation_states
__animation_ticks       .dsb sprite_list_length ; those left, or 0 if nothing runs
__animation_steps_low   .dsb sprite_list_length
__animation_steps_high  .dsb sprite_list_length
__animation_added       .dsb sprite_list_length
__animation_step_low    .dsb sprite_list_length ; two bytes before the step on show
__animation_step_high   .dsb sprite_list_length

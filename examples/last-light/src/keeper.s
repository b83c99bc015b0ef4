; The keeper runs and jumps between the ceiling and the floor that are painted into each scene.

SPEED = 3                       ; his `step` in the manifest
LEFTMOST = 6                    ; column 0 holds his ink
RIGHTMOST = 240-keeper_width
LEFT_FOOT = 4                   ; pixels from his x
RIGHT_FOOT = 13

LEAP = 9                        ; lines a move, at take-off
HOP = 4                         ; what is left of that when the key is let go
FASTEST_FALL = 8
GRACE = 3                       ; moves after an edge in which a jump still works
DROWNED_Y = 163
SAFE_MOVES = 50

STAGE_Y = 145                   ; where he stands in the title and the ending

; Puts him on the floor at the left.
keeper_place
        lda #LEFTMOST
        sta actor_x+KEEPER
        jsr find_room
        lda lowest_y
        sta actor_y+KEEPER
        lda #0
        sta facing
        sta fall
        rts

keeper_update
        lda safe
        beq @move
        dec safe
@move   jsr run
        jsr jump
        jsr drop
        lda actor_y+KEEPER
        cmp #DROWNED_Y
        bcc @pose
        jsr keeper_place
        jsr lose_life
@pose   lda footing
        cmp #GRACE
        bne pose_jumping
        lda controls
        and #LEFT+RIGHT
        bne pose_walking
        lda #keeper_stand_first
        jmp pose

pose_jumping
        lda #keeper_jump_first
        jmp pose
pose_walking
        lda clock
        lsr
        and #keeper_walk_length-1
        clc
        adc #keeper_walk_first
pose    clc
        adc facing
        sta actor_frame+KEEPER
        lda #AS_KEEPER
        ldx safe
        beq @look
        lda #AS_GHOST           ; see-through while nothing can hurt him
@look   sta actor_look+KEEPER
        rts

run
.(
        lda controls
        lsr
        bcs right
        lsr
        bcc done
        lda #keeper_mirror_offset
        sta facing
        lda actor_x+KEEPER
        cmp #LEFTMOST
        beq done
        sbc #SPEED
        jmp try
right   lda #0
        sta facing
        lda actor_x+KEEPER
        cmp #RIGHTMOST
        bcs done
        adc #SPEED

try     pha                     ; a wall is a column whose floor is above his feet
        jsr find_room
        pla
        ldy lowest_y
        cpy actor_y+KEEPER
        bcc done
        ldy actor_y+KEEPER
        cpy highest_y
        bcc done
        sta actor_x+KEEPER
done    rts
.)

jump
.(
        lda footing
        beq done
        dec footing
        lda pressed
        and #JUMP
        beq done
        lda #0
        sta footing
        lda #256-LEAP
        sta fall
        ldx #sound_jump-sounds
        jmp sound_play
done    rts
.)

drop
.(
        ldx fall
        bpl gravity
        lda controls            ; a short press makes a low jump
        and #JUMP
        bne gravity
        cpx #256-HOP
        bcs gravity
        ldx #256-HOP
gravity cpx #FASTEST_FALL
        beq falling
        inx
falling stx fall

        lda actor_x+KEEPER
        jsr find_room
        lda actor_y+KEEPER
        clc
        adc fall
        cmp highest_y
        bcc bump
        cmp lowest_y
        bcc done
        lda #GRACE
        sta footing
        lda lowest_y
        jmp stop
bump    lda highest_y
stop    ldx #0
        stx fall
done    sta actor_y+KEEPER
        rts
.)

; Sets highest_y and lowest_y to the room that he has at x = A, from the columns of both feet.
find_room
        pha
        clc
        adc #LEFT_FOOT
        jsr column_of
        lda (ceiling),y
        sta highest_y
        lda (floor),y
        sta lowest_y
        pla
        clc
        adc #RIGHT_FOOT
        jsr column_of
        lda (ceiling),y
        cmp highest_y
        bcc @floor
        sta highest_y
@floor  lda (floor),y
        cmp lowest_y
        bcc @stand
        lda lowest_y
@stand  sec
        sbc #keeper_height-1    ; his last line is the sentinel's
        sta lowest_y
        rts

; Y = A / 6.
column_of
        ldy #$ff
        sec
@next   iny
        sbc #6
        bcs @next
        rts

keeper_hurt
        lda safe
        beq lose_life
        rts

lose_life
        dec lives
        lda #SAFE_MOVES
        sta safe
        jsr shadow_rest
        ldx #sound_hurt-sounds
        jsr sound_play
        jmp panel_update

; On the title he walks to and fro by himself.
keeper_pace
        lda #SPEED
        ldx facing
        beq @step
        lda #256-SPEED
@step   clc
        adc actor_x+KEEPER
        sta actor_x+KEEPER
        cmp #LEFTMOST
        beq @turn
        cmp #RIGHTMOST
        bne @pose
@turn   lda facing
        eor #keeper_mirror_offset
        sta facing
@pose   jmp pose_walking

; In the ending he hops for joy. Both heights are on the ending's sprite lines.
keeper_cheer
        lda clock
        and #8
        beq @down
        lda #STAGE_Y-4
        sta actor_y+KEEPER
        jmp pose_jumping
@down   lda #STAGE_Y
        sta actor_y+KEEPER
        lda #keeper_stand_first
        jmp pose

; Creatures go to and fro along a path. They hurt the keeper, unless he lands on them.
; Each has two frames that face right, and then their mirror images.

FACING_LEFT = beetle_mirror_offset
REACH = 11                      ; pixels across at which one touches the keeper
ABOVE = 6                       ; how far its top may be above his, and still touch
LOW = 16                        ; this far below his top, it is under his feet
ELBOW_ROOM = 48

; A path is the height above the base for 32 moves, and is then run backwards.
LEVEL = path_level-paths
SWOOP = path_swoop-paths
SPRING = path_spring-paths

paths
path_level      .dsb 32, 0
path_swoop      .byt 0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 13, 15
                .byt 16, 18, 19, 21, 22, 23, 25, 26, 27, 28, 29, 30, 30, 31, 31, 31
path_spring     .byt 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0, 0
                .byt 7, 14, 21, 27, 33, 38, 43, 47, 51, 54, 57, 59, 61, 62, 63, 63

creatures_update
        ldx #CREATURE_COUNT-1
@next   lda actor_look+CREATURES,x
        beq @skip
        stx actor
        jsr creature_travel
        jsr creature_meet
        ldx actor
@skip   dex
        bpl @next
        rts

; Brings back those that were stamped on, unless that would be on top of the keeper.
creatures_return
        ldx #CREATURES
@next   lda #ELBOW_ROOM
        jsr near_across
        bcc @skip
        lda creature_look-CREATURES,x
        sta actor_look,x
@skip   inx
        cpx #CREATURES+CREATURE_COUNT
        bne @next
        rts

creature_travel
.(
        lda actor_x+CREATURES,x
        clc
        adc creature_speed,x
        sta actor_x+CREATURES,x
        cmp creature_left,x
        beq turn
        cmp creature_right,x
        bne rise
turn    lda #0
        sec
        sbc creature_speed,x
        sta creature_speed,x

rise    lda clock
        clc
        adc creature_left,x     ; any number of its own keeps it out of step with the others
        and #63
        cmp #32
        bcc along
        eor #63
along   clc
        adc creature_path,x
        tay
        lda creature_base,x
        sec
        sbc paths,y
        sta actor_y+CREATURES,x

        lda clock
        lsr
        lsr
        and #1
        ldy creature_speed,x
        bpl face
        ora #FACING_LEFT
face    sta actor_frame+CREATURES,x
        rts
.)

creature_meet
.(
        txa
        clc
        adc #CREATURES
        tax
        lda #REACH
        jsr near_across
        bcs done
        lda actor_y,x
        adc #ABOVE
        sec
        sbc actor_y+KEEPER
        cmp #ABOVE+keeper_height-2
        bcs done

        cmp #ABOVE+LOW
        bcc hurt
        lda fall
        beq hurt
        bmi hurt
        lda actor_look,x
        cmp #AS_WRAITH          ; there is nothing of it to land on
        beq hurt

        lda #NOTHING
        sta actor_look,x
        lda #256-LEAP
        sta fall
        ldx #sound_stamp-sounds
        jsr sound_play
        lda #CREATURE_POINTS
        jmp score_add
hurt    jmp keeper_hurt
done    rts
.)

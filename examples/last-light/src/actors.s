; Brings the screen up to date with the actor tables. The rest of the game only writes to those.

; A look is a row of the table below.
NOTHING = 0
AS_KEEPER = look_keeper-looks
AS_GHOST = look_ghost-looks
AS_SHADOW = look_shadow-looks
AS_SPARK = look_spark-looks
AS_BEETLE = look_beetle-looks
AS_CRAB = look_crab-looks
AS_BAT = look_bat-looks
AS_GULL = look_gull-looks
AS_FISH = look_fish-looks
AS_WRAITH = look_wraith-looks

looks           .word 0                 ; so that no row is NOTHING
look_keeper     .word keeper_draw_moved, keeper_erase
look_ghost      .word keeper_draw_ghost_moved, keeper_erase
look_shadow     .word keeper_draw_shadow_moved, keeper_erase
look_spark      .word spark_draw_moved, spark_erase
look_beetle     .word beetle_draw_moved, beetle_erase
look_crab       .word crab_draw_moved, crab_erase
look_bat        .word bat_draw_moved, bat_erase
look_gull       .word gull_draw_moved, gull_erase
look_fish       .word fish_draw_moved, fish_erase
look_wraith     .word wraith_draw_ghost_moved, wraith_erase

; The Oric cannot tell where its beam is, so an erased sprite might be seen to be missing.
; Only an actor that has gone is erased. The rest are moved, which paints the new picture over the old.
actors_draw
        ldx #0
@next   stx actor
        jsr actor_draw
        ldx actor
        inx
        cpx #ACTOR_COUNT
        bne @next
        rts

actor_draw
.(
        ldy actor_look,x
        beq gone
        lda looks,y
        sta routine
        lda looks+1,y
        sta routine+1
        lda shown_look,x
        sty shown_look,x
        bne move
        jsr remember            ; a newcomer moves from where it is
move    lda shown_x,x
        sta sprite_x
        lda shown_y,x
        sta sprite_y
        jsr remember
call    lda actor_frame,x
        ldy shown_y,x
        pha
        lda shown_x,x
        tax
        pla
        jmp (routine)

gone    ldy shown_look,x
        beq done
        lda looks+2,y
        sta routine
        lda looks+3,y
        sta routine+1
        lda #NOTHING
        sta shown_look,x
        jmp call

remember
        lda actor_x,x
        sta shown_x,x
        lda actor_y,x
        sta shown_y,x
done    rts
.)

; For a new scene, which covers whatever was shown.
actors_forget
        lda #NOTHING
        ldx #ACTOR_COUNT-1
@next   sta actor_look,x
        sta shown_look,x
        dex
        bpl @next
        rts

; Is actor X less than A pixels to either side of the keeper? Carry is clear if so. Keeps X.
near_across
        sta temp
        lda actor_x,x
        sec
        sbc actor_x+KEEPER
        bcs @apart
        eor #$ff
        adc #1
@apart  cmp temp
        rts

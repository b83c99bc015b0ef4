; Last Light: the title, the game's loop and the two ways that it ends.
; Names that no file here defines, such as keeper_draw or wood_show, are added by the build.

; The bits of `controls`.
RIGHT = 1
LEFT = 2
JUMP = 8+16                     ; up or fire

FIRST_LIVES = 3

start   jsr hires_enter
        jsr panel_start
        jsr sound_start
        lda #0
        sta best
        sta best+1

title   jsr actors_forget
        jsr title_show
        jsr panel_title
        lda #LEFTMOST
        sta actor_x+KEEPER
        lda #STAGE_Y
        sta actor_y+KEEPER
        lda #0
        sta facing
        sta safe
title_loop
        jsr next_move
        jsr keeper_pace
        jsr actors_draw
        lda pressed
        and #JUMP
        beq title_loop

        lda #FIRST_LIVES
        sta lives
        lda #0
        sta score
        sta score+1
        sta level
enter   jsr level_enter

; All the thinking comes first, and then the screen is changed in one go.
game_loop
        jsr next_move
        jsr keeper_update
        jsr creatures_update
        jsr shadow_update
        jsr spark_update
        jsr actors_draw
        lda lives
        beq lost
        lda sparks_left
        bne game_loop
        lda actor_x+KEEPER
        cmp exit_x
        bcc game_loop
        inc level
        lda level
        cmp #LEVEL_COUNT
        bne enter

won     jsr actors_forget
        jsr ending_show
        ldx lives
@bonus  lda #LIFE_POINTS
        jsr score_add
        dex
        bne @bonus
        lda #STAGE_Y
        sta actor_y+KEEPER
        lda #144
        sta actor_x+KEEPER
        lda #keeper_mirror_offset
        sta facing
        lda #0
        sta safe
        ldx #sound_won-sounds
        ldy #text_won-texts
        jsr finish
won_loop
        jsr next_move
        jsr keeper_cheer
        jsr actors_draw
        jsr may_leave
        beq won_loop
        jmp title

lost    ldx #sound_lost-sounds
        ldy #text_lost-texts
        jsr finish
lost_loop
        jsr next_move
        jsr may_leave
        beq lost_loop
        jmp title

; Ends a game with the sound X and the text Y.
finish  jsr sound_play
        jsr panel_say
        jsr score_keep_best
        jmp panel_update

; Z is clear if the player asks to go on. The tune must end first, or a late jump would skip the ending.
may_leave
        lda sound_at
        bne @no
        lda pressed
        and #JUMP
        rts
@no     lda #0
        rts

; Waits for the next of the game's 25 moves a second, and reads the keys and the stick.
next_move
        lda #2
        jsr frame_pace
        inc clock
        jsr sound_update
        lda controls
        eor #$ff
        sta pressed
        jsr keys_read
        sta controls
        jsr joystick_read
        ora controls
        sta controls
        and pressed
        sta pressed
        rts

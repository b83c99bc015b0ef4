; What is where in each level. The ground is not here: it is painted in the scenes.

LEVEL_COUNT = 4
ABBEY = 1
SPARK_COUNT = 5

levels  .word level_wood, level_abbey, level_cave, level_shore

; A level has its scene, its name, the x at which it is left, three creatures as look, left,
; right, base, path and speed, and its sparks as x and y. A beat is a whole number of steps long.

level_wood
        .word wood_show, wood_floor, wood_ceiling
        .byt text_wood-texts, RIGHTMOST
        .byt AS_BEETLE,  54,  78, 147, LEVEL, 1
        .byt AS_BEETLE, 132, 190, 159, LEVEL, 1
        .byt AS_BAT,    128, 176, 111, SWOOP, 2
        .byt 114,99,  222,149,  66,101,  192,111,  12,125

level_abbey
        .word abbey_show, abbey_floor, abbey_ceiling
        .byt text_abbey-texts, RIGHTMOST
        .byt AS_WRAITH, 150, 220, 157, SWOOP, 1
        .byt AS_BEETLE,  96, 126, 139, LEVEL, 1
        .byt NOTHING,     0,   0,   0, LEVEL, 0
        .byt 114,107,  222,115,  12,115,  162,95,  72,95

level_cave
        .word cave_show, cave_floor, cave_ceiling
        .byt text_cave-texts, RIGHTMOST
        .byt AS_FISH,    51,  51, 181, SPRING, 0
        .byt AS_FISH,   141, 141, 181, SPRING, 0
        .byt AS_BAT,     76, 140, 111, SWOOP, 2
        .byt 120,123,  24,109,  180,135,  54,99,  228,113

level_shore
        .word shore_show, shore_floor, shore_ceiling
        .byt text_shore-texts, 204
        .byt AS_CRAB,    66,  90, 157, LEVEL, 1
        .byt AS_FISH,   111, 111, 181, SPRING, 0
        .byt AS_GULL,   104, 176, 119, SWOOP, 2
        .byt 138,135,  18,113,  186,97,  48,107,  114,97

level_enter
.(
        jsr actors_forget
        jsr shadow_rest
        lda level
        asl
        tax
        lda levels,x
        sta level_at
        lda levels+1,x
        sta level_at+1

        jsr level_byte
        sta routine
        jsr level_byte
        sta routine+1
        jsr show
        jsr level_byte
        sta floor
        jsr level_byte
        sta floor+1
        jsr level_byte
        sta ceiling
        jsr level_byte
        sta ceiling+1
        jsr level_byte
        tay
        jsr panel_say
        jsr level_byte
        sta exit_x

        ldx #0
creature
        jsr level_byte
        sta creature_look,x
        sta actor_look+CREATURES,x
        jsr level_byte
        sta creature_left,x
        sta actor_x+CREATURES,x
        jsr level_byte
        sta creature_right,x
        jsr level_byte
        sta creature_base,x
        jsr level_byte
        sta creature_path,x
        jsr level_byte
        sta creature_speed,x
        inx
        cpx #CREATURE_COUNT
        bne creature

        lda #SPARK_COUNT
        sta sparks_left
        jsr spark_place
        lda #0                  ; so that a level always starts the same way
        sta clock
        sta safe
        jsr keeper_place
        jmp panel_game

show    jmp (routine)
.)

; A = the next byte of the level's table. Keeps X.
level_byte
        ldy #0
        lda (level_at),y
        inc level_at
        bne @done
        inc level_at+1
@done   rts

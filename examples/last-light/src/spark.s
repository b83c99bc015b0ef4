; A level's sparks come one at a time, far apart, so that it has to be crossed again and again.

SPARK_REACH = 15                ; generous, so that a spark is taken before he can cover it

; Shows the level's next spark.
spark_place
        jsr level_byte
        sta actor_x+SPARK
        jsr level_byte
        sta actor_y+SPARK
        lda #AS_SPARK
        sta actor_look+SPARK
        rts

spark_update
.(
        ldx #SPARK
        lda actor_look,x
        beq done
        lda clock
        lsr
        lsr
        and #1
        sta actor_frame,x

        lda #SPARK_REACH
        jsr near_across
        bcs done
        lda actor_y,x
        adc #spark_height
        sec
        sbc actor_y+KEEPER
        cmp #spark_height+keeper_height
        bcs done

        dec sparks_left
        lda #SPARK_POINTS
        jsr score_add
        lda sparks_left
        beq last
        jsr spark_place
        jsr creatures_return
        jsr shadow_wake
        ldx #sound_spark-sounds
        jmp sound_play

last    lda #NOTHING
        sta actor_look+SPARK
        ldy #text_onward-texts
        jsr panel_say
        ldx #sound_onward-sounds
        jmp sound_play
done    rts
.)

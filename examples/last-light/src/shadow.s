; In the abbey, taking a spark wakes the keeper's shadow. It goes wherever he went, a little later.
; It is his own sprite drawn as a mask alone, so it needs no art.

LAG = 32                        ; moves; a power of two, as the trail is a ring
SHADOW_REACH = 7                ; pixels across
SHADOW_OVERLAP = 18             ; lines up or down

trail_x         .dsb LAG
trail_y         .dsb LAG
trail_frame     .dsb LAG

shadow_wake
        lda level
        cmp #ABBEY
        bne @done
        lda actor_look+SHADOW
        ora shadow_wait
        bne @done
        lda #LAG
        sta shadow_wait
        ldy #text_shadow-texts
        jmp panel_say
@done   rts

shadow_rest
        lda #0
        sta shadow_wait
        sta actor_look+SHADOW
        rts

shadow_update
.(
        lda clock               ; the oldest place in the ring gives way to the newest
        and #LAG-1
        tay
        lda trail_x,y
        sta actor_x+SHADOW
        lda trail_y,y
        sta actor_y+SHADOW
        lda trail_frame,y
        sta actor_frame+SHADOW
        lda actor_x+KEEPER
        sta trail_x,y
        lda actor_y+KEEPER
        sta trail_y,y
        lda actor_frame+KEEPER
        sta trail_frame,y

        lda shadow_wait
        beq chase
        dec shadow_wait
        bne done
        lda #AS_SHADOW
        sta actor_look+SHADOW

chase   ldx #SHADOW
        lda actor_look,x
        beq done
        lda #SHADOW_REACH
        jsr near_across
        bcs done
        lda actor_y,x
        adc #SHADOW_OVERLAP
        sec
        sbc actor_y+KEEPER
        cmp #2*SHADOW_OVERLAP
        bcs done
        jmp keeper_hurt
done    rts
.)

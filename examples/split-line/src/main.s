; A wizard walks through a ruined temple with his shadow behind him, and a bat flies by.
; The arrow keys or a joystick move him, and up or fire jumps. Until one is touched he walks alone.

RIGHT = 1
LEFT = 2
JUMP = 8+16

SPEED = 3                       ; the wizard's step in the manifest
LEFTMOST = 6                    ; column 0 holds his ink
RIGHTMOST = 225
LAG = 9                         ; how many moves the shadow is behind
TRAIL = LAG+2
BAT_Y = 87

        .zero
        *= $50
controls        .dsb 1
touched         .dsb 1          ; not 0 once the player has taken over
facing          .dsb 1          ; 0, or wizard_mirror_offset for left
fall            .dsb 1          ; lines a move, negative going up
beat            .dsb 1
bat_frame       .dsb 1
bat_x           .dsb 2
; The wizard's last places, the newest first. The shadow is at number LAG.
trail_x         .dsb TRAIL
trail_y         .dsb TRAIL
trail_frame     .dsb TRAIL
variables_end

        .text
        *= $0600
start   jsr hires_enter
        jsr temple_show
        lda #0
        ldx #variables_end-controls-1
zero    sta controls,x
        dex
        bpl zero
        ldx #TRAIL-1
place   lda #12
        sta trail_x,x
        lda #151
        sta trail_y,x
        dex
        bpl place
        jsr place_bat
        jsr bat_draw_clipped

; A move takes two ticks. The bat flies higher than the wizard jumps, so it can take its turn alone.
loop    jsr frame_wait
        jsr place_bat
        jsr bat_erase_clipped
        jsr fly
        jsr place_bat
        jsr bat_draw_clipped
        jsr read_controls
        inc beat
        jsr follow
        jsr walk
        jsr drop
rest    jsr frame_wait
        jsr redraw
        jmp loop

place_bat
        lda bat_x
        sta sprite_x
        lda bat_x+1
        sta sprite_x+1
        lda #BAT_Y
        sta sprite_y
        lda bat_frame
        rts

; Moves the wizard and his shadow on the screen, unless both have stayed still. The _moved routines
; leave no moment between an erase and a draw, so he does not flicker wherever the beam is.
redraw
.(
        ldx #2*TRAIL            ; the frames, then y, then x
still   lda trail_x,x
        cmp trail_x+1,x
        bne moved
        lda trail_x+LAG,x
        cmp trail_x+LAG+1,x
        bne moved
        txa
        sbc #TRAIL
        tax
        bcs still
        rts

moved   ldy #LAG
        jsr recall
        jsr shape_draw_shadow_moved
        ldy #0
        jsr recall
        jsr wizard_draw_moved
        ldy #LAG                ; again, in case his box has cut into it
        jsr recall
        jmp shape_draw_shadow

; Puts place number Y of the trail in A, X and Y, and the one before it at sprite_x and sprite_y.
recall  lda trail_x+1,y
        sta sprite_x
        lda trail_y+1,y
        sta sprite_y
        lda trail_frame,y
        pha
        ldx trail_x,y
        lda trail_y,y
        tay
        pla
        rts
.)

read_controls
.(
        jsr keys_read
        sta controls
        jsr joystick_read
        ora controls
        sta controls
        ora touched
        sta touched
        bne done
        ldx trail_x             ; alone, he goes on until he meets an edge
        lda facing
        bne leftward
        cpx #RIGHTMOST
        bcs left
right   lda #RIGHT
        bne chosen
leftward
        cpx #LEFTMOST
        beq right
left    lda #LEFT
chosen  sta controls
done    rts
.)

follow
.(
        ldx #TRAIL-1
older   lda trail_x-1,x
        sta trail_x,x
        lda trail_y-1,x
        sta trail_y,x
        lda trail_frame-1,x
        sta trail_frame,x
        dex
        bne older
        rts
.)

walk
.(
        ldx trail_x
        lda controls
        lsr
        bcs right
        lsr
        bcs left
stand   lda #wizard_stand_first
        jmp face

left    lda #wizard_mirror_offset
        sta facing
        cpx #LEFTMOST
        beq stand
        txa
        sbc #SPEED
        jmp moved
right   lda #0
        sta facing
        cpx #RIGHTMOST
        bcs stand
        txa
        adc #SPEED
moved   sta trail_x
        lda beat
        lsr
        lsr
        and #1
        clc
        adc #wizard_walk_first
face    clc
        adc facing
        sta trail_frame
        rts
.)

; Lets him fall or jump, between the ceiling and the floor of the column under his middle.
; The sentinels are on even lines and he moves two lines at a time, so his y stays odd.
drop
.(
        lda trail_x
        ldx #0
        sec
divide  inx
        sbc #6
        bcs divide

        lda fall
        clc
        adc #2
        sta fall
        clc
        adc trail_y
        cmp temple_ceiling,x
        bcs below
        lda #0
        sta fall
        lda temple_ceiling,x
        ora #1
below   sta trail_y

        lda temple_floor,x
        sec
        sbc #wizard_height-1
        cmp trail_y
        bcs done
        sta trail_y
        lda controls
        and #JUMP
        beq landed
        lda #256-12
landed  sta fall
done    rts
.)

; The bat leaves on the right and returns from the left.
fly
.(
        ldx bat_frame
        lda beat
        lsr
        bcs flapped
        dex
        bpl flapped
        ldx #bat_frame_count-1
flapped stx bat_frame

        lda bat_x
        clc
        adc #2
        sta bat_x
        bcc done
        inc bat_x+1
        beq done
        lda #256-40
        sta bat_x
        lda #$ff
        sta bat_x+1
done    rts
.)

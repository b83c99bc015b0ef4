; A wizard walks through a ruined temple with his shadow behind him, and a bat flies by.
; The arrow keys or a joystick move him, and up or fire jumps. Until one is touched he walks alone.

RIGHT = 1
LEFT = 2
JUMP = 8+16

SPEED = 3                       ; the wizard's step in the manifest
LEFTMOST = 6                    ; column 0 holds his ink
RIGHTMOST = 225
LAG = 5                         ; how many moves the shadow is behind
BAT_Y = 107

        .zero
        *= $50
controls        .dsb 1
touched         .dsb 1          ; not 0 once the player has taken over
facing          .dsb 1          ; 0, or wizard_mirror_offset for left
fall            .dsb 1          ; lines a move, negative going up
beat            .dsb 1
bat_frame       .dsb 1
; The wizard's last places, the newest first. The shadow is at the oldest.
trail_x         .dsb LAG+1
trail_y         .dsb LAG+1
trail_frame     .dsb LAG+1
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
        ldx #LAG
place   lda #12
        sta trail_x,x
        lda #151
        sta trail_y,x
        dex
        bpl place
        lda #BAT_Y
        sta sprite_y

loop    jsr draw
        jsr frame_wait
        jsr read_controls
        jsr frame_wait
        jsr erase
        inc beat
        jsr follow
        jsr walk
        jsr drop
        jsr fly
        jmp loop

; Erase all, then draw all, from the back to the front.
erase   lda bat_frame
        jsr bat_erase_clipped
        lda trail_frame+LAG
        ldx trail_x+LAG
        ldy trail_y+LAG
        jsr shape_erase
        lda trail_frame
        ldx trail_x
        ldy trail_y
        jmp wizard_erase

draw    lda trail_frame+LAG
        ldx trail_x+LAG
        ldy trail_y+LAG
        jsr shape_draw_shadow
        lda trail_frame
        ldx trail_x
        ldy trail_y
        jsr wizard_draw
        lda bat_frame
        jmp bat_draw_clipped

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
        ldx #LAG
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

; The bat's place is sprite_x, which starts at 0. It leaves on the right and returns from the left.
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

        lda sprite_x
        clc
        adc #2
        sta sprite_x
        bcc done
        inc sprite_x+1
        beq done
        lda #256-40
        sta sprite_x
        lda #$ff
        sta sprite_x+1
done    rts
.)

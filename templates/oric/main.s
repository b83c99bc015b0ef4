; The build adds hero_draw_moved, frame_wait and each other name of its own that is used here.

HERO_Y  = 89
line    = $00                   ; a pointer in page zero

        *= $0600

start   jsr hires_enter

        lda #<$a028             ; odd lines belong to the background: make them blue dots
        sta line
        lda #>$a028
        sta line+1
        ldx #100
dots    ldy #39
        lda #%01001001
@byte   sta (line),y
        dey
        bne @byte
        lda #4                  ; blue ink, for the rest of the line
        sta (line),y
        clc
        lda line
        adc #80
        sta line
        bcc @next
        inc line+1
@next   dex
        bne dots
        jsr background_capture  ; erasing restores from this copy

loop    jsr frame_wait
        lda hero_x              ; where it was
        sta sprite_x
        ldy #HERO_Y
        sty sprite_y
        clc
        adc speed
        sta hero_x
        jsr hero_place
        jsr hero_draw_moved     ; erases and draws in one go, so nothing flickers

        lda hero_x
        cmp #12
        beq turn
        cmp #240-hero_width
        bne loop
turn    sec
        lda #0
        sbc speed
        sta speed
        jmp loop

; Out: A = frame, X = x, Y = y, as each drawing routine takes them.
hero_place
        ldx hero_x
        ldy #HERO_Y
        txa                     ; the other frame every 16 pixels
        lsr
        lsr
        lsr
        lsr
        and #1
        rts

hero_x  .byt 24
speed   .byt 2

; The score, and the three rows of text under the picture.

; In tens, and in decimal.
SPARK_POINTS = $05
CREATURE_POINTS = $10
LIFE_POINTS = $50

CHARACTERS = $9800+32*8         ; the shape of a space, in HIRES
STATUS_ROW = $bf68
SAYING_ROW = $bf68+80
ROW_LENGTH = 39                 ; the last row's last byte selects HIRES

; Ink attributes. The font has a heart for #, a spark for * and the place for one at +.
RED = 1
GREEN = 2
YELLOW = 3
MAGENTA = 5
CYAN = 6
WHITE = 7

texts
text_title      .byt YELLOW, "ARROWS RUN, SPACE JUMPS AND STARTS", 0
text_wood       .byt GREEN, "THE BIRCH WOOD", 0
text_abbey      .byt CYAN, "THE OLD ABBEY", 0
text_cave       .byt MAGENTA, "THE SEA CAVE", 0
text_shore      .byt CYAN, "THE CAUSEWAY", 0
text_shadow     .byt RED, "YOUR SHADOW WAKES. RUN!", 0
text_onward     .byt YELLOW, "ONWARD >>", 0
text_won        .byt YELLOW, "THE LAMP IS LIT. THE SHIP IS SAFE!", 0
text_lost       .byt RED, "THE NIGHT STAYS DARK. GAME OVER", 0
        .assert *-texts <= 256, "a text is chosen by one byte"

; The status row, and the columns of what changes in it.
title_status    .byt CYAN, "FIND SPARKS FOR THE LAMP", GREEN, "  BEST", WHITE, "00000 "
game_status     .byt RED, " ###           ", YELLOW, "*****          ", WHITE, "00000 "
HEARTS_COLUMN = 2
SPARKS_COLUMN = 17
SCORE_COLUMN = 33

; Our own font, so that the panel looks the same on both ROMs.
panel_start
        ldx #0
@copy   lda font,x
        sta CHARACTERS,x
        lda font+256,x
        sta CHARACTERS+256,x
        inx
        bne @copy
        rts

panel_title
        ldx #ROW_LENGTH-1
@copy   lda title_status,x
        sta STATUS_ROW,x
        dex
        bpl @copy
        ldy #text_title-texts
        jsr panel_say
        lda best+1
        ldx best
        jmp print_score

panel_game
        ldx #ROW_LENGTH-1
@copy   lda game_status,x
        sta STATUS_ROW,x
        dex
        bpl @copy

panel_update
.(
        ldx #FIRST_LIVES-1
heart   lda #"#"
        cpx lives
        bcc alive
        lda #" "
alive   sta STATUS_ROW+HEARTS_COLUMN,x
        dex
        bpl heart

        ldx #0
        ldy #SPARK_COUNT-1
spark   lda #"+"
        cpy sparks_left
        bcc missing
        lda #"*"
missing sta STATUS_ROW+SPARKS_COLUMN,x
        inx
        dey
        bpl spark
        lda score+1
        ldx score
.)

; Prints the digits of A and then of X.
print_score
        ldy #SCORE_COLUMN
        jsr @pair
        txa
@pair   pha
        lsr
        lsr
        lsr
        lsr
        jsr @digit
        pla
        and #$0f
@digit  ora #"0"
        sta STATUS_ROW,y
        iny
        rts

; Shows the text Y in the middle of the last row.
panel_say
.(
        ldx #ROW_LENGTH-1
        lda #" "
clear   sta SAYING_ROW,x
        dex
        bpl clear
        sty temp
        ldx #ROW_LENGTH+1
measure dex
        iny
        lda texts,y
        bne measure
        txa
        lsr
        tax
        ldy temp
copy    lda texts,y
        beq done
        sta SAYING_ROW,x
        inx
        iny
        bne copy
done    rts
.)

; Adds A to the score, and shows it. Keeps X.
score_add
        sed
        clc
        adc score
        sta score
        lda score+1
        adc #0
        sta score+1
        cld
        txa
        pha
        jsr panel_update
        pla
        tax
        rts

score_keep_best
        lda best
        cmp score
        lda best+1
        sbc score+1
        bcs @done
        lda score
        sta best
        lda score+1
        sta best+1
@done   rts

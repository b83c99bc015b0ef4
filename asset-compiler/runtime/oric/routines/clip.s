; Drawing a sprite that is partly off the screen. These routines serve every sprite and both
; blitters. They read the tables of the table blitter, a column at a time.
; SPDX-License-Identifier: MIT-0

;;; sprite_x
; Where the clipped routines and the box routines work, as signed words. Only the program writes them.
sprite_x
        .word 0
sprite_y
        .word 0

;;; __clip
; A box, as its caller describes it.
__clip
__clip_origin           .byt 0  ; the column of sprite_x, signed
__clip_left             .byt 0  ; the box's first column, from there
__clip_width            .byt 0
__clip_top              .byt 0  ; its first line, from sprite_y
__clip_height           .byt 0
__clip_split            .byt 0  ; 1 for a split-line sprite, else 0
; A sprite's tables. There is one of masks for each column, then one of pixels for each, then one
; of inks and one of places for each change of colour in a row.
__clip_tables           .word 0
__clip_stride           .word 0
__clip_to_pixels        .word 0 ; from a column's masks to its pixels
__clip_changes          .byt 0
; The part that shows.
__clip_line             .byt 0
__clip_lines            .byt 0
__clip_hidden_lines     .byt 0
__clip_column           .byt 0
__clip_columns          .byt 0
__clip_hidden_columns   .byt 0
__clip_at               .word 0 ; the top of the column being drawn

;;; __clip_locate
; Sets __clip_origin. Out, X = sprite_x modulo 240, or carry set if it is outside -240 to 239.
; 40 bytes.
__clip_locate
.(
        lda sprite_x
        ldy sprite_x+1
        beq right
        iny
        bne off
        sec
        sbc #16
        bcc off
        tax
        lda __columns,x
        sbc #40
        sta __clip_origin       ; being negative, it has cleared the carry
        rts
right   cmp #240
        bcs off
        tax
        lda __columns,x
        sta __clip_origin
        rts
off     sec
        rts
.)

;;; __clip_box
; Works out the part of the box that shows. In, A = the first column that may be used.
; Out, carry set if none does.
; 128 bytes.
__clip_box
.(
        sta frame
        ldx sprite_y+1
        lda sprite_y
        ora __clip_split
        clc
        adc __clip_top
        bcc down
        inx
down    ldy #200
        sty temp
        ldy __clip_height
        jsr span
        beq off
        sta __clip_lines
        stx __clip_line
        sty __clip_hidden_lines

        lda #40
        sec
        sbc frame
        sta temp
        ldy __clip_width
        ldx #0
        lda __clip_origin
        sbc frame
        clc
        adc __clip_left
        bpl across
        dex
across  jsr span
        beq off
        sta __clip_columns
        sty __clip_hidden_columns
        txa
        clc
        adc frame
        sta __clip_column
        rts
off     sec
        rts

; Cuts Y places, from the signed word in A (low) and X, to those from 0 up to temp.
; Out, A = how many are left, with Z set if none, X = the first, Y = how many came before it.
span    sty count
        ldy #0
        inx
        beq before
        dex
        beq inside
none    lda #0
        rts
before  tay
        clc
        adc count
        bcc none
        sta count
        tya
        eor #$ff
        tay
        iny
        txa
inside  tax
        eor #$ff
        sec
        adc temp
        bcc none
        cmp count
        bcc cut
        lda count
cut     cmp #0
        rts
.)

;;; __clip_address
; In, A = a line and X = a column. Out, their address in A (low) and X.
; 17 bytes.
__clip_address
.(
        lsr
        tay
        txa
        bcc even
        adc #39
even    ldx __pair_high,y
        adc __pair_low,y
        bcc done
        inx
done    rts
.)

;;; __clip_rows
; Starts a pass. In, A = 1 for a split-line sprite's even lines, else 0, and X = the first column.
; Out, the rows that show, from first up to last, and __clip_at. Z is set if there are none.
; 56 bytes.
__clip_rows
.(
        sta temp
        eor __clip_hidden_lines
        and __clip_split
        clc
        adc __clip_line
        sta frame               ; the first line of the right kind
        lda __clip_hidden_lines
        adc __clip_split
        sec
        sbc temp
        sta first
        clc
        adc __clip_lines
        ldy __clip_split
        beq whole
        lsr first
        lsr
whole   sta last
        cmp first
        beq done
        lda frame
        jsr __clip_address
        sta __clip_at
        stx __clip_at+1
        txa
done    rts
.)

;;; __clip_table
; __clip_table points (table) at the sprite's table number X. __clip_skip moves on by X tables.
; Both keep Y.
; 32 bytes.
__clip_table
.(
        lda __clip_tables
        sta table
        lda __clip_tables+1
        sta table+1
.)
__clip_skip
.(
        txa
        beq done
next    lda table
        clc
        adc __clip_stride
        sta table
        lda table+1
        adc __clip_stride+1
        sta table+1
        dex
        bne next
done    rts
.)

;;; __clip_walk
; Calls (vector) for each column that shows, with X = its first row, Y = its address's low byte,
; and (screen) = that address's page.
; In, A = as for __clip_rows, X = the number of the table for the sprite's first column.
; 63 bytes.
__clip_walk
.(
        stx count
        ldx __clip_column
        jsr __clip_rows
        beq done
        lda count
        clc
        adc __clip_hidden_columns
        tax
        jsr __clip_table
        lda __clip_columns
        sta count
        stx screen
column  lda __clip_at+1
        sta screen+1
        ldy __clip_at
        ldx first
        jsr call
        dec count
        beq done
        ldx #1
        jsr __clip_skip
        inc __clip_at
        bne column
        inc __clip_at+1
        bne column
done    rts
call    jmp (vector)
.)

;;; __clip_masks
; Cuts the sprite's shape out of the background lines.
; 65 bytes.
__clip_masks
.(
        lda #<column
        sta vector
        lda #>column
        sta vector+1
        lda #40
        ldx __clip_split
        beq pitch
        asl
pitch   sta down+1
        lda #0
        tax
        jmp __clip_walk

column  lda table
        sta mask+1
        lda table+1
        sta mask+2
mask    lda $ffff,x
        beq next
        and (screen),y
        bmi next
        cmp #$40
        bcc next
        sta (screen),y
next    tya
        clc
down    adc #80
        tay
        bcc same
        inc screen+1
same    inx
        cpx last
        bne mask
        rts
.)

;;; __clip_pixels
; Puts a split-line sprite's pixels on the even lines, except under foreground.
; 68 bytes.
__clip_pixels
.(
        lda #<column
        sta vector
        lda #>column
        sta vector+1
        lda #256-40
        sta other
        lda #1
        ldx __clip_width
        jmp __clip_walk

column  lda table
        sta pixels+1
        lda table+1
        sta pixels+2
        lda screen+1            ; (other) is the line above (screen)
        sta other+1
        dec other+1
        lda frame
        beq pixels              ; line 0 has none above it
row     lda (other),y
        bmi next
pixels  lda $ffff,x
        beq next
        sta (screen),y
next    tya
        clc
        adc #80
        tay
        bcc same
        inc screen+1
        inc other+1
same    inx
        cpx last
        bne row
        rts
.)

;;; __clip_pairs
; Does the work of __clip_masks and __clip_pixels in one pass, unless an edge parts a pair of lines.
; 99 bytes.
__clip_pairs
.(
        lda __clip_hidden_lines
        ora __clip_lines
        lsr
        bcc whole
        jsr __clip_masks
        jmp __clip_pixels
whole   lda #<column
        sta vector
        lda #>column
        sta vector+1
        lda #40
        sta other
        lda #0
        tax
        jmp __clip_walk

column  lda table
        sta mask+1
        clc
        adc __clip_to_pixels
        sta pixels+1
        lda table+1
        sta mask+2
        adc __clip_to_pixels+1
        sta pixels+2
        lda screen+1            ; (other) is the line below (screen)
        sta other+1
mask    lda $ffff,x
        beq next
        and (screen),y
        bmi next
        cmp #$40
        bcc pixels
        sta (screen),y
pixels  lda $ffff,x
        beq next
        sta (other),y
next    tya
        clc
        adc #80
        tay
        bcc same
        inc screen+1
        inc other+1
same    inx
        cpx last
        bne mask
        rts
.)

;;; __clip_inks
; Puts a split-line sprite's ink attributes on the even lines. One that is off the left edge goes
; in column 0.
; 128 bytes.
__clip_inks
.(
        lda #1
        ldx #0
        jsr __clip_rows
        beq done
        lda __clip_changes
        beq done
        sta count
        lda __clip_width
        asl
        tax
        jsr __clip_table
        lda __clip_origin
        clc
        adc #79
        sta origin+1
change  lda table
        sta inks+1
        lda table+1
        sta inks+2
        ldx #1
        jsr __clip_skip
        lda table
        sta places+1
        lda table+1
        sta places+2
        lda __clip_at
        sta screen
        lda __clip_at+1
        sta screen+1
        ldx first
inks    lda $ffff,x
        beq next
        sta temp
places  lda $ffff,x             ; 80 for each row of its group, and 80 more, plus its column
        sec
        sbc #79
reduce  sbc #80
        bcs reduce
origin  adc #0
        bpl right
        lda #0
right   cmp #40
        bcs next
        tay
        lda temp
        sta (screen),y
next    lda screen
        clc
        adc #80
        sta screen
        bcc same
        inc screen+1
same    inx
        cpx last
        bne inks
        ldx #1
        jsr __clip_skip
        dec count
        bne change
done    rts
.)

;;; __clip_plain_pixels
; Adds a plain sprite's pixels to every line.
; 50 bytes.
__clip_plain_pixels
.(
        lda #<column
        sta vector
        lda #>column
        sta vector+1
        lda #0
        ldx __clip_width
        jmp __clip_walk

column  lda table
        sta pixels+1
        lda table+1
        sta pixels+2
pixels  lda $ffff,x
        beq next
        ora (screen),y
        sta (screen),y
next    tya
        clc
        adc #40
        tay
        bcc same
        inc screen+1
same    inx
        cpx last
        bne pixels
        rts
.)

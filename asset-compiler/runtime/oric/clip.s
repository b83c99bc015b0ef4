; Drawing a sprite that is partly outside the window. These routines serve every sprite and both
; blitters. They read the tables of the table blitter, a column at a time.
; SPDX-License-Identifier: MIT-0

;;; variable sprite_x
; The x of the clipped routines and the box routines. Its low byte is the old x of the _moved routines. Only the program writes it.
;   holds       signed
;   bytes       4
sprite_x
        .word 0

;;; variable sprite_y
; The y that goes with sprite_x.
;   holds       signed
sprite_y
        .word 0

;;; private variable __clip
; A box, as its caller describes it.
;   holds       byte[]
;   bytes       21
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

;;; private routine __clip_locate
; Sets __clip_origin.
;   in          signed x = sprite_x
;   out         byte place = X, x modulo 240
;   out         carry set if x is outside -240 to 239
;   changes     A X Y
;   cycles      39 for a negative x
;   bytes       40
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

;;; private routine __clip_box
; Works out the part of the box that shows.
;   in          byte first = A, the first column that may be used
;   out         carry set if none of it does
;   changes     A X Y
;   cycles      219 across the left edge
;   bytes       128
__clip_box
.(
        sta __frame
        ldx sprite_y+1
        lda sprite_y
        ora __clip_split
        clc
        adc __clip_top
        bcc down
        inx
down    ldy #200
        sty __temp
        ldy __clip_height
        jsr span
        beq off
        sta __clip_lines
        stx __clip_line
        sty __clip_hidden_lines

        lda #40
        sec
        sbc __frame
        sta __temp
        ldy __clip_width
        ldx #0
        lda __clip_origin
        sbc __frame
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
        adc __frame
        sta __clip_column
        rts
off     sec
        rts

; Cuts Y places, from the signed word in A (low) and X, to those from 0 up to temp.
; Out, A = how many are left, with Z set if none, X = the first, Y = how many came before it.
span    sty __count
        ldy #0
        inx
        beq before
        dex
        beq inside
none    lda #0
        rts
before  tay
        clc
        adc __count
        bcc none
        sta __count
        tya
        eor #$ff
        tay
        iny
        txa
inside  tax
        eor #$ff
        sec
        adc __temp
        bcc none
        cmp __count
        bcc cut
        lda __count
cut     cmp #0
        rts
.)

;;; private routine __clip_window
; As __clip_box, and cuts that part again, to a window that is smaller than the screen.
;   in          byte first = A, the first of the window's columns that may be used
;   out         carry set if none of the box shows
;   changes     A X Y
;   cycles      about 110 more than __clip_box
;   bytes       88
__clip_window
.(
        jsr __clip_box
        bcs done
        lda __frame
        adc __window
        ldy __window+1
        ldx #__clip_column-__clip_line
        jsr cut
        bcs done
        lda __window+2
        ldy __window+3
        ldx #0

cut     sty __temp              ; to the lines from A up to Y, or the columns that are X bytes further on
        sec
        sbc __clip_line,x
        bcc end
        cmp __clip_lines,x
        bcs done
        sta __count
        adc __clip_line,x
        sta __clip_line,x
        lda __count
        adc __clip_hidden_lines,x
        sta __clip_hidden_lines,x
        lda __clip_lines,x
        sec
        sbc __count
        sta __clip_lines,x
end     lda __clip_line,x
        cmp __temp
        bcs done
        eor #$ff
        sec
        adc __temp
        cmp __clip_lines,x
        bcs fits
        sta __clip_lines,x
fits    clc
done    rts
.)

;;; private variable __window
; The window's first column and the one after its last, then the same for its lines.
;   holds       byte[4]
;   bytes       4
__window
        .byt __window_left/6,__window_right/6,__window_top,__window_bottom

;;; private routine __clip_address
; Finds a byte of the screen.
;   in          byte line = A
;   in          byte column = X
;   out         word address = AX
;   changes     A X Y
;   cycles      28
;   bytes       17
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

;;; private routine __clip_rows
; Starts a pass.
;   in          byte even = A, 1 for a split-line sprite's even lines and otherwise 0
;   in          byte column = X, the first
;   out         the rows that show from __first up to __last, and __clip_at, with Z set if there are none
;   changes     A X Y
;   cycles      115
;   bytes       56
__clip_rows
.(
        sta __temp
        eor __clip_hidden_lines
        and __clip_split
        clc
        adc __clip_line
        sta __frame             ; the first line of the right kind
        lda __clip_hidden_lines
        adc __clip_split
        sec
        sbc __temp
        sta __first
        clc
        adc __clip_lines
        ldy __clip_split
        beq whole
        lsr __first
        lsr
whole   sta __last
        cmp __first
        beq done
        lda __frame
        jsr __clip_address
        sta __clip_at
#if __list_cuts
        txa
        clc
        adc __list_pages
        tax
#endif
        stx __clip_at+1
        txa
done    rts
.)

;;; private routine __clip_table
; Points (__table) at one of the sprite's tables.
;   in          byte number = X
;   changes     A X
;   cycles      131 for the fifth
;   bytes       32
__clip_table
.(
        lda __clip_tables
        sta __table
        lda __clip_tables+1
        sta __table+1
.)

;;; private routine __clip_skip
; Moves (__table) on by some tables.
;   in          byte count = X
;   changes     A X
;   cycles      117 for four
__clip_skip
.(
        txa
        beq done
next    lda __table
        clc
        adc __clip_stride
        sta __table
        lda __table+1
        adc __clip_stride+1
        sta __table+1
        dex
        bne next
done    rts
.)

;;; private routine __clip_walk
; Calls (__vector) for each column that shows, with its first row in X, its address's low byte in Y, and that
; address's page in (__screen).
;   in          byte even = A, as for __clip_rows
;   in          byte number = X, of the table for the sprite's first column
;   changes     A X Y
;   writes      screen
;   cycles      279 for 12x24 pixels, across the left edge
;   bytes       63
__clip_walk
.(
        stx __count
        ldx __clip_column
        jsr __clip_rows
        beq done
        lda __count
        clc
        adc __clip_hidden_columns
        tax
        jsr __clip_table
        lda __clip_columns
        sta __count
        stx __screen
column  lda __clip_at+1
        sta __screen+1
        ldy __clip_at
        ldx __first
        jsr call
        dec __count
        beq done
        ldx #1
        jsr __clip_skip
        inc __clip_at
        bne column
        inc __clip_at+1
        bne column
done    rts
call    jmp (__vector)
.)

;;; private routine __clip_masks
; Cuts the sprite's shape out of the background lines.
;   changes     A X Y
;   writes      screen
;   cycles      843 for 12x24 pixels, across the left edge
;   bytes       65
__clip_masks
.(
        lda #<column
        sta __vector
        lda #>column
        sta __vector+1
        lda #40
        ldx __clip_split
        beq pitch
        asl
pitch   sta down+1
        lda #0
        tax
        jmp __clip_walk

column  lda __table
        sta mask+1
        lda __table+1
        sta mask+2
mask    lda $ffff,x
        beq next
        and (__screen),y
        bmi next
        cmp #$40
        bcc next
        sta (__screen),y
next    tya
        clc
down    adc #80
        tay
        bcc same
        inc __screen+1
same    inx
        cpx __last
        bne mask
        rts
.)

;;; private routine __clip_pixels
; Puts a split-line sprite's pixels on the even lines, except under foreground.
;   changes     A X Y
;   writes      screen
;   cycles      904 for 12x24 pixels, across the left edge
;   bytes       68
__clip_pixels
.(
        lda #<column
        sta __vector
        lda #>column
        sta __vector+1
        lda #256-40
        sta __other
        lda #1
        ldx __clip_width
        jmp __clip_walk

column  lda __table
        sta pixels+1
        lda __table+1
        sta pixels+2
        lda __screen+1          ; (__other) is the line above (__screen)
        sta __other+1
        dec __other+1
        lda __frame
#if __window_top
        cmp #__window_top
#endif
        beq pixels              ; the window's first line has none above it
row     lda (__other),y
        bmi next
pixels  lda $ffff,x
        beq next
        sta (__screen),y
next    tya
        clc
        adc #80
        tay
        bcc same
        inc __screen+1
        inc __other+1
same    inx
        cpx __last
        bne row
        rts
.)

;;; private routine __clip_pairs
; Does the work of __clip_masks and __clip_pixels in one pass, unless an edge separates a pair of lines.
;   changes     A X Y
;   writes      screen
;   cycles      1046 for 12x24 pixels, across the left edge
;   bytes       99
__clip_pairs
.(
        lda __clip_hidden_lines
        ora __clip_lines
        lsr
        bcc whole
        jsr __clip_masks
        jmp __clip_pixels
whole   lda #<column
        sta __vector
        lda #>column
        sta __vector+1
        lda #40
        sta __other
        lda #0
        tax
        jmp __clip_walk

column  lda __table
        sta mask+1
        clc
        adc __clip_to_pixels
        sta pixels+1
        lda __table+1
        sta mask+2
        adc __clip_to_pixels+1
        sta pixels+2
        lda __screen+1          ; (__other) is the line below (__screen)
        sta __other+1
mask    lda $ffff,x
        beq next
        and (__screen),y
        bmi next
        cmp #$40
        bcc pixels
        sta (__screen),y
pixels  lda $ffff,x
        beq next
        sta (__other),y
next    tya
        clc
        adc #80
        tay
        bcc same
        inc __screen+1
        inc __other+1
same    inx
        cpx __last
        bne mask
        rts
.)

;;; private routine __clip_inks
; Puts a split-line sprite's ink attributes on the even lines. One that is off the left edge goes in the window's first column.
;   changes     A X Y
;   writes      screen
;   cycles      1247 for 12x24 pixels, across the left edge
;   bytes       128
__clip_inks
.(
        lda #1
        ldx #__window_left/6
        jsr __clip_rows
        beq done
        lda __clip_changes
        beq done
        sta __count
        lda __clip_width
        asl
        tax
        jsr __clip_table
        lda __clip_origin
        clc
        adc #79-__window_left/6
        sta origin+1
change  lda __table
        sta inks+1
        lda __table+1
        sta inks+2
        ldx #1
        jsr __clip_skip
        lda __table
        sta places+1
        lda __table+1
        sta places+2
        lda __clip_at
        sta __screen
        lda __clip_at+1
        sta __screen+1
        ldx __first
inks    lda $ffff,x
        beq next
        sta __temp
places  lda $ffff,x             ; 80 for each row of its group, and 80 more, plus its column
        sec
        sbc #79
reduce  sbc #80
        bcs reduce
origin  adc #0
        bpl right
        lda #0
right   cmp #(__window_right-__window_left)/6
        bcs next
        tay
        lda __temp
        sta (__screen),y
next    lda __screen
        clc
        adc #80
        sta __screen
        bcc same
        inc __screen+1
same    inx
        cpx __last
        bne inks
        ldx #1
        jsr __clip_skip
        dec __count
        bne change
done    rts
.)

;;; private routine __clip_plain_pixels
; Adds a plain sprite's pixels to every line.
;   changes     A X Y
;   writes      screen
;   cycles      2223 for 12x24 pixels, across the left edge
;   bytes       50
__clip_plain_pixels
.(
        lda #<column
        sta __vector
        lda #>column
        sta __vector+1
        lda #0
        ldx __clip_width
        jmp __clip_walk

column  lda __table
        sta pixels+1
        lda __table+1
        sta pixels+2
pixels  lda $ffff,x
        beq next
        ora (__screen),y
        sta (__screen),y
next    tya
        clc
        adc #40
        tay
        bcc same
        inc __screen+1
same    inx
        cpx __last
        bne pixels
        rts
.)

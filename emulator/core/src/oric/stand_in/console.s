; Printing, the cursor, and reading a line.

; Prints X, or obeys it if it is a control code. Keeps A, X and Y.
print_x php
        sei                     ; the interrupt must not blink a cursor that is moving
        pha
        txa
        pha
        tya
        pha
        lda #0
        jsr show_cursor
        txa
        jsr print_code
        lda #1
        jsr show_cursor
        pla
        tay
        pla
        tax
        pla
        plp
        rts

; Shows the cursor if A is 1 and it is turned on, and otherwise hides it. Keeps X.
show_cursor
        ldy cursor_column
        and terminal_flags
        lsr
        php
        lda (cursor_line),y
        asl
        plp
        ror
        sta (cursor_line),y
        rts

print_code
        cmp #19                 ; with the screen off, only the code that turns it on counts
        beq control
        lda terminal_flags
        and #flag_screen
        beq printed
        txa
        cmp #$20
        bcc control
        lda terminal_flags
        and #flag_escape
        beq not_escaped
        jsr toggle
        txa
        sec
        sbc #$40
        bmi no_attribute
        and #$1F                ; ESC makes an attribute of the next letter
        bpl put_and_advance
no_attribute
        lda #$20
        bne put_and_advance
not_escaped
        txa
        cmp #$7F
        beq delete
        and #$7F
put_and_advance
        jsr put
        jmp cursor_right
delete  jsr cursor_left
        lda #$20
put     ldy cursor_column
        sta (cursor_line),y
        bit terminal_flags
        bvc printed
        tax                     ; double height needs the same on the next row
        tya
        clc
        adc #40
        tay
        txa
        sta (cursor_line),y
printed rts

control ldy #controls_end-controls-4
find_control
        cmp controls,y
        beq obey
        dey
        dey
        dey
        dey
        bpl find_control
        rts
obey    lda controls+3,y
        pha
        lda controls+2,y
        pha
        lda controls+1,y
        rts
; Each code, what its routine gets in A, and that routine less 1.
controls
        .byt 4,flag_double
        .word toggle-1
        .byt 6,flag_no_click
        .word toggle-1
        .byt 7,0
        .word ping-1
        .byt 8,0
        .word cursor_left-1
        .byt 9,0
        .word cursor_right-1
        .byt 10,0
        .word cursor_down-1
        .byt 11,0
        .word cursor_up-1
        .byt 12,0
        .word clear_window-1
        .byt 13,0
        .word cursor_return-1
        .byt 14,0
        .word clear_row-1
        .byt 16,flag_printer
        .word toggle-1
        .byt 17,flag_cursor
        .word toggle-1
        .byt 19,flag_screen
        .word toggle-1
        .byt 20,$80
        .word toggle_caps-1
        .byt 26,flag_escape
        .word toggle-1
        .byt 27,flag_escape
        .word toggle-1
        .byt 29,flag_all_columns
        .word toggle-1
        .byt 30,0
        .word cursor_home-1
controls_end

toggle  eor terminal_flags
        sta terminal_flags
        rts
toggle_caps
        eor caps_lock
        sta caps_lock
        rts

; ---------------------------------------------------------------- moving the cursor

; Gives the first column that takes text in A.
left_margin
        lda terminal_flags
        and #flag_all_columns
        eor #flag_all_columns
        beq margin_found
        lda #2
margin_found
        rts

cursor_left
        jsr left_margin
        dec cursor_column
        bmi wrap_back
        cmp cursor_column
        bcc moved
        beq moved
wrap_back
        lda #39
        sta cursor_column
cursor_up
        lda cursor_row
        cmp #2
        bcc moved
        dec cursor_row
        lda cursor_line
        sbc #40
        sta cursor_line
        bcs moved
        dec cursor_line+1
moved   rts

cursor_right
        inc cursor_column
        lda cursor_column
        cmp #40
        bcc moved
        jsr cursor_return
cursor_down
        lda cursor_row
        cmp row_count
        bcs scroll
next_line
        inc cursor_row
        lda cursor_line
        clc
        adc #40
        sta cursor_line
        bcc moved
        inc cursor_line+1
        rts

cursor_home
        jsr top_line
cursor_return
        jsr left_margin
        sta cursor_column
        rts

top_line
        lda first_line
        sta cursor_line
        lda first_line+1
        sta cursor_line+1
        lda #1
        sta cursor_row
        rts

scroll  jsr top_line
scroll_row
        lda cursor_row
        cmp row_count
        bcs clear_row
        lda cursor_line
        sta destination
        lda cursor_line+1
        sta destination+1
        jsr next_line
        ldy #39
scroll_byte
        lda (cursor_line),y
        sta (destination),y
        dey
        bpl scroll_byte
        bmi scroll_row

clear_row
        lda #$20
        ldy #39
clear_byte
        sta (cursor_line),y
        dey
        bne clear_byte
        lda paper
        sta (cursor_line),y
        iny
        lda ink
        sta (cursor_line),y
        rts

clear_window
        jsr top_line
clear_next
        jsr clear_row
        lda cursor_row
        cmp row_count
        bcs cursor_home
        jsr next_line
        jmp clear_next

; Puts the address of the TEXT screen's row A in row_address. Keeps X.
find_row
        tay
        lda #<status_line
        sta row_address
        lda #>status_line
        sta row_address+1
        tya
        beq row_found
add_row jsr row_below
        dey
        bne add_row
row_found
        rts

row_below
        lda row_address
        clc
        adc #40
        sta row_address
        bcc row_found
        inc row_address+1
        rts

; ---------------------------------------------------------------- BASIC's commands

; PAPER and INK fill a column with their attribute, of the picture if the screen is HIRES.
set_paper
        lda #$10
        ldy #0
        beq set_colour
set_ink lda #0
        ldy #1
set_colour
        ldx parameters+1
        bne no_such_colour
        ldx parameters
        cpx #8
        bcs no_such_colour
        ora parameters
        pha
        ldx is_hires
        bne colour_picture
        sta paper,y
        lda first_line
        sta row_address
        lda first_line+1
        ldx row_count
        bne colour_rows
colour_picture
        lda #<bitmap
        sta row_address
        lda #>bitmap
        ldx #200
colour_rows
        sta row_address+1
colour_row
        pla
        pha
        sta (row_address),y
        jsr row_below
        dex
        bne colour_row
        pla
        rts
no_such_colour
        inc bad_parameter
        rts

; LORES makes each row black, and starts it with the attribute of a character set.
lores_0 lda #8
        bne lores
lores_1 lda #9
lores   pha
        lda #$10
        ldx #>(status_line+40)
        ldy #<(status_line+40)
        sty row_address
        jsr fill_to_end
        lda #>(status_line+40)
        ldx #27
        ldy #0
        beq colour_rows

clear_screen
        lda #12
        bne print_a
new_line
        lda #13
        jsr print_a
        lda #10
; Prints A through the jump in page 2, which a program may have taken. Keeps A, X and Y.
print_a pha
        txa
        pha
        tsx
        lda $0102,x
        tax
        jsr print_jump
        pla
        tax
        pla
        rts

; Prints the text at A (low) and Y (high), up to a zero.
print_string
        sta row_address
        sty row_address+1
        ldy #0
string_byte
        lda (row_address),y
        beq string_done
        jsr print_a
        iny
        bne string_byte
string_done
        rts

; Copies such a text to the status line from column X, and gives the column after it in X.
print_status
        sta source
        sty source+1
        ldy #0
status_letter
        lda (source),y
        beq string_done
        sta status_line,x
        inx
        iny
        bne status_letter
        rts

; Waits for a key, and gives it in A. Keeps X and Y.
await_key
        jsr key_jump
        bpl await_key
        rts

; Reads up to 78 characters into typed_line, with a zero after them. DEL takes one back.
read_line
        ldx #0
line_key
        jsr await_key
        cmp #13
        beq line_read
        cmp #$7F
        beq take_back
        cmp #$20
        bcc echo
        cpx #78
        bcs line_key
        sta typed_line,x
        inx
echo    jsr print_a
        jmp line_key
take_back
        cpx #0
        beq line_key
        dex
        bpl echo
line_read
        lda #0
        sta typed_line,x
        ldx #<(typed_line-1)
        ldy #>(typed_line-1)
        jmp new_line

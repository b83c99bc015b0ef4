; Reading tapes.

tape_on sei
        lda #$7F
        sta via_enabled
        lda #$FF
        sta via_b_direction
        lda #$F4                ; as both ROMs leave it, which fast loaders count on
        sta via_t2
        lda #$10                ; the tape's rising edges set a flag
        sta via_control
        lda #$40                ; motor on
        sta via_b
        rts

; Both ROMs write on the status line, which is line 176 of a HIRES picture. ROM 1.1 spares it in HIRES.
tape_off_11
        jsr status_11
        jmp normal_via
tape_off_10
        jsr status_10
        jmp normal_via
status_11
        ldx #34
        lda is_hires
        beq clear_status
        rts
status_10
        ldx #28
clear_status
        lda #$10
status_byte
        sta status_line,x
        dex
        bpl status_byte
        rts

; What a loader shows as it waits and as it loads. Like clearing, they spare a HIRES picture.
say_searching
        lda #<searching
        ldy #>searching
        bne say
say_loading
        lda #<loading
        ldy #>loading
say     ldx is_hires
        bne said
        inx
        jmp print_status
said    rts
searching
        .byt 7,"Searching",0
loading .byt 7,"Loading  ",0

read_header_11
        jsr await_header
header_byte_11
        jsr $E6C9
        sta header_11-1,x
        dex
        bne header_byte_11
name_byte_11
        jsr $E6C9
        sta found_11,x
        beq named_11
        cpx #16
        bcs name_byte_11
        inx
        bne name_byte_11
named_11
        jsr status_11
        ldx #0
        lda wanted_11
        beq header_read
compare_11
        lda wanted_11,x
        cmp found_11,x
        bne read_header_11
        inx
        tay
        bne compare_11
header_read
        rts

read_data_11
        lda header_11+1
        sta tape_pointer
        lda header_11+2
        sta tape_pointer+1
data_byte_11
        ldy #0
        jsr $E6C9
        sta (tape_pointer),y
        lda header_11+3
        ldx header_11+4
        jsr next_address
        bcc data_byte_11
        rts

read_file_10
        jsr status_10
        jsr await_header
header_byte_10
        jsr $E630
        sta header_10-1,x
        dex
        bne header_byte_10
name_byte_10
        jsr $E630
        sta found_10,x
        inx
        tay
        bne name_byte_10
        ldx #0
        lda wanted_10
        beq read_data_10
compare_10
        lda wanted_10,x
        cmp found_10,x
        bne read_file_10
        inx
        tay
        bne compare_10
read_data_10
        jsr status_10
        lda header_10+1
        sta tape_pointer
        lda header_10+2
        sta tape_pointer+1
data_byte_10
        ldy #0
        jsr $E630
        sta (tape_pointer),y
        lda header_10+3
        ldx header_10+4
        jsr next_address
        bcc data_byte_10
        rts

; Sets carry if the pointer is at the address in A and X. If not, moves it on.
next_address
        cmp tape_pointer
        bne not_last
        cpx tape_pointer+1
        beq address_done
not_last
        clc
        inc tape_pointer
        bne address_done
        inc tape_pointer+1
address_done
        rts

; Waits for a file's start mark. Gives X = 9, the length of its header.
await_header
        jsr $E735
await_mark
        jsr $E6C9
        cmp #$24
        bne await_mark
        ldx #9
        rts

; The rest runs only when a tape is played from its pulses.
find_sync
        jsr read_bit
        ror tape_byte
        lda tape_byte
        cmp #$16
        bne find_sync
        jsr read_bit            ; its parity
        ldx #3
confirm_sync
        jsr read_byte
        cmp #$16
        bne find_sync
        dex
        bne confirm_sync
        rts

; Gives a byte in A and in tape_byte, with carry clear. Keeps X and Y.
read_byte
        jsr read_bit            ; a stop bit, which the caller may have been too late to time
await_start
        jsr read_bit
        bcs await_start
        lda #$80
        sta tape_byte
next_bit
        jsr read_bit
        ror tape_byte
        bcc next_bit
        jsr read_bit            ; parity
        clc
        lda tape_byte
        rts

; Times one wave. Carry is set for a short one, which is a 1.
read_bit
        lda via_b
await_edge
        lda via_flags
        and #$10
        beq await_edge
        lda via_t2+1
        pha
        lda #$FF
        sta via_t2+1
        pla
        cmp #$FE
        rts

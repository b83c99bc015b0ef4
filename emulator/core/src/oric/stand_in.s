; A stand-in for the Oric's ROM, written for Tapesmith. It has no BASIC.
;
; It leaves the machine as CLOAD does, and has the few routines that machine code commonly calls, at the
; addresses of both ROM 1.0 and ROM 1.1. The emulator stops a program that runs any other byte of it.

via_b           = $0300
via_b_direction = $0302
via_a_direction = $0303
via_t1          = $0304
via_t1_latch    = $0306
via_t2          = $0308
via_auxiliary   = $030B
via_control     = $030C
via_flags       = $030D
via_enabled     = $030E
via_a           = $030F

source          = $0C
destination     = $0E
cursor_line     = $12
tape_byte       = $2F
tape_pointer    = $33
key_held        = $0208         ; $80 + 8 * column + row, or no_key
key_modifier    = $0209
key_before      = $020A
key_repeat      = $020E
key_column      = $0210
is_hires        = $021F
cursor_column   = $0269
terminal_flags  = $026A         ; bit 0 shows the cursor
cursor_phase    = $0271
timers          = $0272         ; three words that count down at 100 Hz, for keys, cursor and WAIT
key_typed       = $02DF
status_line     = $BB80
no_key          = $38

; The header of the last file, and the name that was asked for and found.
header_10       = $5E
wanted_10       = $35
found_10        = $49
header_11       = $02A8
wanted_11       = $027F
found_11        = $0293

; ---------------------------------------------------------------- start-up

; The real ROMs keep their keywords and messages here, so no program calls these addresses.
        *= $C000
        .dsb 6
reset   sei
        cld
        ldx #$FF
        txs
        inx
        txa
clear_variables
        sta $00,x
        sta $0200,x
        inx
        bne clear_variables
        ldx #8
copy_jumps
        lda jumps_10,x
        sta $0228,x
        lda jumps_11,x
        sta $0244,x
        dex
        bpl copy_jumps
        lda #no_key
        sta key_held
        sta key_modifier
        lda #3
        sta timers
        sta timers+2
        jsr normal_via
        lda #7                  ; silence, with the keyboard's port as an output
        ldx #$7F
        jsr write_sound
        lda #$B5
        jsr make_fonts
        jsr text_screen
        cli
await_command
        jsr get_key
        bpl await_command

; CLOAD, as ROM 1.1 does it.
        php
        jsr tape_on
        jsr read_header_11
        jsr read_data_11
        jsr tape_off_11
        plp
        lda header_11+5
        beq ready
        pha                     ; leaves the stack pointer at $FC, as a typed CLOAD does
        jsr autorun
ready   jmp ready
autorun lda header_11+6
        bpl run_basic
        jmp (header_11+1)
run_basic
        rts                     ; the emulator traps this

jumps_10
        jmp interrupt_10
        jmp ready
        .byt 1,0
        rti
jumps_11
        jmp interrupt_11
        jmp ready
        rti
        .byt 0,0

normal_via
        lda #$FF
        sta via_a_direction
        lda #$F7
        sta via_b_direction
        lda #$B7
        sta via_b
        lda #$DD
        sta via_control
        lda #$7F
        sta via_enabled
        lda #$40
        sta via_auxiliary
        lda #$C0
        sta via_enabled
        lda #<10000
        sta via_t1_latch
        lda #>10000
        sta via_t1+1
        rts

; ---------------------------------------------------------------- the screen

; Makes both character sets. A = the page of the standard set's space.
make_fonts
        sta destination+1
        lda #<font
        sta source
        lda #>font
        sta source+1
        ldy #0
        sty destination
        ldx #3
copy_font
        lda (source),y
        sta (destination),y
        iny
        bne copy_font
        inc source+1
        inc destination+1
        dex
        bne copy_font
        inc destination+1
        stx source              ; the alternate set is 64 mosaics of 2 by 3 blocks
next_mosaic
        lda source
        sta source+1
mosaic_row
        lda source+1
        and #3
        tax
        lda mosaic_bits,x
        sta (destination),y
        iny
        bne same_page
        inc destination+1
same_page
        tya
        and #7
        beq mosaic_done
        cmp #3
        beq next_blocks
        cmp #5
        bne mosaic_row
next_blocks
        lsr source+1
        lsr source+1
        bpl mosaic_row
mosaic_done
        inc source
        bit source
        bvc next_mosaic
        rts
mosaic_bits
        .byt $00,$38,$07,$3F

; Fills from page X, offset Y, to the end of the text screen with A.
fill_to_end
        stx destination+1
        ldx #0
        stx destination
fill_byte
        sta (destination),y
        iny
        bne fill_same_page
        inc destination+1
fill_same_page
        cpy #$E0
        bne fill_byte
        ldx destination+1
        cpx #$BF
        bne fill_byte
        rts

text    php
        sei
        lda #$1A
        sta $BFDF
        ldx #17                 ; a frame, for the ULA to see it
wait_frame
        dey
        bne wait_frame
        dex
        bne wait_frame
        lda #$B5
        jsr make_fonts
        jsr text_screen
        plp
        rts

; Black on white, with the cursor on the second row.
text_screen
        lda #$20
        ldx #>status_line
        ldy #<status_line
        jsr fill_to_end
        lda #<(status_line+40)
        sta destination
        sta cursor_line
        lda #>(status_line+40)
        sta destination+1
        sta cursor_line+1
        ldx #27
colour_row
        ldy #0
        sty is_hires
        lda #$17
        sta (destination),y
        tya
        iny
        sta (destination),y
        lda destination
        clc
        adc #40
        sta destination
        bcc row_done
        inc destination+1
row_done
        dex
        bne colour_row
        lda #2
        sta cursor_column
        lda #3
        sta terminal_flags
        rts

hires   php
        sei
        lda #$99
        jsr make_fonts
        lda #$40
        ldx #$A0
        ldy #0
        jsr fill_to_end
        lda #$20
        ldx #$BF
        ldy #$68
        sty cursor_line
        stx cursor_line+1
        jsr fill_to_end
        lda #$1E
        sta $BFDF
        lda #1
        sta is_hires
        plp
        rts

; ---------------------------------------------------------------- the interrupt

interrupt_10
        jsr service
        jmp $0230
interrupt_11
        jsr service
        jmp $024A

service pha
        lda via_flags
        and #$40
        beq serviced
        sta via_flags
        txa
        pha
        tya
        pha
        ldx #4
count_down
        lda timers,x
        bne low_byte
        dec timers+1,x
low_byte
        dec timers,x
        dex
        dex
        bpl count_down
        lda timers
        bne keys_done
        lda #3
        sta timers
        jsr scan_keys
keys_done
        lda timers+2
        bne cursor_done
        lda #25
        sta timers+2
        lda cursor_phase
        eor #1
        sta cursor_phase
        lda terminal_flags
        lsr
        bcc cursor_done
        ldy cursor_column
        lda (cursor_line),y
        asl
        pha
        lda cursor_phase
        lsr
        pla
        ror
        sta (cursor_line),y
cursor_done
        pla
        tay
        pla
        tax
serviced
        pla
        rts

; Writes X to the sound chip's register A.
write_sound
        php
        sei
        sta via_a
        cmp #7
        bne select_register
        txa
        ora #$40
        tax
select_register
        lda #$FF
        sta via_control
        lda #$DD
        sta via_control
        stx via_a
        lda #$FD
        sta via_control
        lda #$DD
        sta via_control
        plp
        rts

scan_keys
        lda #no_key
        sta key_held
        sta key_modifier
        lda #$7F
        sta key_column
        ldy #$BF
next_column
        lda #14
        ldx key_column
        jsr write_sound
next_row
        tya
        ora #$B8
        sta via_b
        lda via_b
        and #$08
        beq not_down
        tya
        and #$38
        cmp #$20                ; column 4 has the shift keys
        bne plain_key
        sty key_modifier
        beq not_down
plain_key
        sty key_held
not_down
        dey
        tya
        and #7
        cmp #7
        bne next_row
        ror key_column
        bcs next_column

        ldy key_held
        cpy key_before
        sty key_before
        beq same_key
        lda #32
        bne type_key
same_key
        dec key_repeat
        bne scanned
        lda #4
type_key
        sta key_repeat
        tya
        bpl scanned
        lda key_codes-$80,y
        ora #$80
        sta key_typed
scanned rts

key_codes                       ; a column at a time
        .byt "7JMK UY8"
        .byt "NT69,IHL"
        .byt "5RB",59,".OG0"
        .byt "VF4-",11,"PE",47
        .byt 0,0,0,0,0,0,0,0
        .byt "1",27,"Z",0,8,127,"A",13
        .byt "XQ2",92,10,"]S",0
        .byt "3DC",39,9,"[W="

; Gives the key typed in A with N set, or else N clear.
get_key lda key_typed
        bpl no_key_typed
        php
        and #$7F
        sta key_typed
        plp
no_key_typed
        rts

; ---------------------------------------------------------------- tape

tape_on sei
        lda #$7F
        sta via_enabled
        lda #$FF
        sta via_b_direction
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

; ---------------------------------------------------------------- the real ROMs' entry points

        .dsb $E4A8-*
        jmp read_file_10
        .dsb $E4AC-*
        jmp read_header_11
        .dsb $E4E0-*
        jmp read_data_11
        .dsb $E630-*
        jmp read_byte
        .dsb $E696-*
        jmp find_sync
; Two entry points a byte apart. ROM 1.1's at $E6C9 reads as BIT and NOP, and goes on to the second JMP.
        .dsb $E6C9-*
        .byt $2C
        jmp $EA00
        jmp read_byte
        .dsb $E735-*
        jmp find_sync
        .dsb $E76A-*
        jmp tape_on
        .dsb $E804-*
        jmp tape_off_10
        .dsb $E905-*
        jmp get_key
        .dsb $E93D-*
        jmp tape_off_11
        .dsb $E9A9-*
        jmp text
        .dsb $E9BB-*
        jmp hires
        .dsb $EA00-*
        jmp tape_on
        .dsb $EB78-*
        jmp get_key
        .dsb $EC03-*
        jmp interrupt_10
        .dsb $EC21-*
        jmp text
        .dsb $EC33-*
        jmp hires
        .dsb $EE22-*
        jmp interrupt_11
        .dsb $F42D-*
        jmp reset
        .dsb $F535-*
        jmp write_sound
        .dsb $F590-*
        jmp write_sound
        .dsb $F88F-*
        jmp reset

        .dsb $FC78-*
#include "font.s"

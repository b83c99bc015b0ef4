; Start-up, the screen's modes, the interrupt and the keyboard.

; ---------------------------------------------------------------- start-up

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
        jsr make_jumps
        dec caps_lock
        lda #40
        sta line_width
        lda #$17                ; black on white
        sta paper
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
returned
        nop                     ; the emulator traps this, in case BASIC would go on
ready   jmp ready
autorun lda header_11+6
        bpl run_basic
        jmp (header_11+1)
run_basic
        rts                     ; the emulator traps this

; The jumps that the real ROMs leave in RAM. Those to routines that the stand-in lacks are here
; too, so that a call through one is stopped and named.
make_jumps
        lda #$40                ; RTI, where each ROM's handler ends
        sta $0230
        sta $024A
        lda #1
        sta $022E
        ldx #jumps_end-jumps-4
make_jump
        lda jumps,x
        sta destination
        lda jumps+1,x
        sta destination+1
        ldy #0
        lda #$4C
        sta (destination),y
        iny
        lda jumps+2,x
        sta (destination),y
        iny
        lda jumps+3,x
        sta (destination),y
        dex
        dex
        dex
        dex
        bpl make_jump
        rts
jumps   .word $001A,$CCB0
        .word $0021,$D336
        .word $00C3,$D336
        .word $00E2,$ECB9
        .word $00E8,$ECB9
        .word $0228,$EC03
        .word $022B,$F430
        .word $0238,$F77C
        .word $023B,$EB78
        .word $023E,$F5C1
        .word $0241,$F865
        .word $0244,$EE22
        .word $0247,$F8B2
        .word $02F4,$D336
        .word $02FB,$D336
jumps_end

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

text    lda is_hires
        beq mode_set
        php
        sei
        lda #$1A
        jsr show_mode
        lda #$B5
        jsr make_fonts
        jsr text_screen
        plp
mode_set
        rts

; Has the ULA take the mode in A, before anything can print over it.
show_mode
        sta $BFDF
        ldx #17                 ; a frame
wait_frame
        dey
        bne wait_frame
        dex
        bne wait_frame
        rts

text_screen
        lda #$20
        ldx #>status_line
        ldy #<status_line
        jsr fill_to_end
        lda #0
        sta is_hires
        lda #27
        ldx #>(status_line+40)
        ldy #<(status_line+40)
; Gives the cursor A rows from page X, offset Y, and clears them.
open_window
        sta row_count
        stx first_line+1
        sty first_line
        lda terminal_flags
        ora #flag_cursor+flag_screen
        sta terminal_flags
        jmp clear_window

hires   php
        sei
        lda #$99
        jsr make_fonts
        lda #$40
        ldx #>bitmap
        ldy #<bitmap
        jsr fill_to_end
        lda #1
        sta is_hires
        lda #$1E
        jsr show_mode
        lda #3
        ldx #$BF
        ldy #$68
        jsr open_window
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
        lda cursor_phase
        jsr show_cursor
cursor_done
        pla
        tay
        pla
        tax
serviced
        pla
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
        beq scanned
        ldx key_modifier
        cmp #"A"
        bcc not_letter
        cmp #"Z"+1
        bcc letter
not_letter
        cpx #left_shift
        beq shifted
        cpx #right_shift
        bne controlled
shifted lda shifted_codes-$80,y
        bne typed
letter  bit caps_lock
        bmi controlled
        cpx #left_shift
        beq typed
        cpx #right_shift
        beq typed
        ora #$20
controlled
        cpx #control_key
        bne typed
        cmp #$40
        bcc typed
        and #$1F
typed   ora #$80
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
shifted_codes
        .byt "&JMK UY*"
        .byt "NT",94,"(<IHL"
        .byt "%RB",58,">OG)"
        .byt "VF$_",11,"PE?"
        .byt 0,0,0,0,0,0,0,0
        .byt "!",27,"Z",0,8,127,"A",13
        .byt "XQ@|",10,"}S",0
        .byt "#DC",34,9,"{W+"

; Gives the key typed in A with N set, or else N clear. Keeps X and Y.
get_key lda key_typed
        bpl no_key_typed
        php
        and #$7F
        pha
        lda #0
        sta key_typed
        pla
        plp
no_key_typed
        rts

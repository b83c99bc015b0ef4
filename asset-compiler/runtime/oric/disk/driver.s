; The driver that stays at the top of a disk program's memory, for a Microdisc or a Jasmin.
; SPDX-License-Identifier: MIT-0
;
; The two have the same registers in the same order, so X holds the distance between them. It polls the
; status register, and uses nothing in page zero. A byte comes every 32 cycles, and each is served within 22.
;
; The build gives it disk_tracks and disk_sectors, the program's disk_entry, and the request disk_script
; for the code that loads the program.

disk_status     = $0310
disk_track      = $0311
disk_sector     = $0312
disk_data       = $0313
disk_control    = $0314

        jmp disk_start
        jmp disk_transfer
        jmp disk_load
        jmp disk_entry

; Moves the bytes of one sector, with the head in place. Z is set if all went well. Its loops come first, so
; that none crosses a page. Each also runs to its end if the controller gives up.
disk_move
.(
        lda disk_at
        sta store+1
        sta fetch+1
        lda disk_at+1
        sta store+2
        sta fetch+2
        ldy disk_left
        lda disk_left+1
        beq short
        ldy #0
short   dey
        sty stored+1
        sty fetched+1
        txa
        clc
        adc #<disk_status
        sta poll+1
        adc #disk_data-disk_status
        sta give+1

        lda disk_mode
        and #$a0
        jsr disk_command
        lda disk_status,x
        lsr
        bcc refused
        lda disk_mode
        cmp #__disk_check
        beq pass
        bcs fetch

read    lda disk_status,x
        and #3
        cmp #1
        beq read
        lda disk_data,x
store   sta $ffff,y
stored  cpy #0
        iny
        bcc read
        beq disk_finish
pass    lda disk_status,x
        and #3
        cmp #1
        beq pass
        lda disk_data,x
        iny
        bne pass
        beq disk_finish

fetch   ldx $ffff,y
poll    lda disk_status
        and #3
        cmp #1
        beq poll
give    stx disk_data
fetched cpy #0
        iny
        bcc fetch
        bne poll                ; the last byte fills the rest of the sector
        beq disk_finish

refused lda #1
        rts
.)

; Waits for a command to end. Z is set if all went well.
disk_finish
        ldx disk_ports
        lda disk_status,x
        lsr
        bcs disk_finish
        ldy disk_data,x         ; a byte left waiting would hold a Jasmin's interrupt on
        and #$2e                ; protected, not found, a bad CRC or a lost byte
        rts

; Gives the command in A, and waits until the status means something. Y is then 0.
disk_command
.(
        sta disk_status,x
        ldy #12
pause   dey
        bne pause
        rts
.)

; Does what Y says with the request at AX, with interrupts off, and sets carry if all went well. A request is
; an address, a length, a track (plus 128 on side 1) and a sector.
disk_transfer
.(
        sta take+1
        stx take+2
        sty disk_mode
        ldx #5
take    lda $ffff,x
        sta disk_at,x
        dex
        bpl take

next    lda #5
        sta disk_tries
again   ldx disk_ports
        lda disk_sides
        bit disk_place
        bpl side
        lda disk_sides+1
side    sta disk_control,x
        lda disk_place
        and #$7f
        cmp disk_track,x
        beq there
        sta disk_data,x
        lda #$14                ; seek, and let the head settle
        jsr disk_command
        jsr disk_finish
there   lda disk_place+1
        sta disk_sector,x
        jsr disk_move
        beq good
        lda #$04                ; back to track 0, in case the head has slipped
        jsr disk_command
        jsr disk_finish
        dec disk_tries
        bne again
        clc
        rts

good    ldx disk_place
        ldy disk_place+1
        cpy #disk_sectors
        bne step
        ldy #0
        inx
        cpx #disk_tracks
        bne step
        ldx #128
step    iny
        stx disk_place
        sty disk_place+1
        inc disk_at+1
        lda disk_left+1
        beq done
        dec disk_left+1
        lda disk_left
        ora disk_left+1
        beq done
        jmp next
done    sec
        rts
.)

; Reads the request at AX, or else stops with a message on the last row, which both modes show.
disk_load
.(
        ldy #__disk_read
        jsr disk_transfer
        bcs done
        ldx #11
show    lda message,x
        sta $bfb8,x
        dex
        bpl show
stop    jmp stop
done    rts
message .byt 17,7,"DISK ERROR"
.)

; Sets the interrupt up as ROM 1.1 has it, with a handler that does nothing, and loads the program.
disk_start
.(
        stx disk_ports
        txa
        beq hook
        ldx #0
        stx disk_sides
        inx
        stx disk_sides+1
hook    ldx #2
copy    lda jump,x
        sta $0244,x
        dex
        bpl copy
        lda #0
        sta $021f               ; the ROM's note that the screen is TEXT
        lda #$c0
        sta $030e
        lda #<disk_script
        ldx #>disk_script
        jsr disk_load
        jmp (disk_script)
jump    jmp disk_tick
.)

disk_tick
        bit $0304
disk_return
        rti

disk_ports      .byt 0
disk_sides      .byt $84,$94    ; what chooses each side on a Microdisc
disk_mode       .byt 0
disk_tries      .byt 0
disk_at         .word 0
disk_left       .word 0
disk_place      .byt 0,0

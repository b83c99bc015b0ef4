; Loads the files that follow it on an Oric tape, with ROM 1.0 or 1.1. SPDX-License-Identifier MIT-0
;
; It asks the ROM only for single bytes. The ROM's own loading prints on the status line, which is
; line 176 of a HIRES picture, and ROM 1.0 drops to the prompt after a file that does not start itself.

;;; private routine load
; Loads the next file, and returns only if its bytes brought the sums to zero. It also changes what the ROM's tape
; routines do.
;   in          source file = AX, three words (its address, minus its length, and the start of its sums)
;   changes     A X Y
;   interrupts  off
;   cycles      as long as the tape plays
;   bytes       166

load__to        = __zero_page
load__left      = __zero_page + 2
load__sum       = __zero_page + 4
load__entry     = __zero_page + 6
load__status    = $bb80

load    sta load__entry
        stx load__entry+1
        ldy #5
load__word
        lda (load__entry),y
        sta load__to,y
        dey
        bpl load__word
        bit $fffc                       ; the reset vector starts with $2D in ROM 1.0 and $8F in 1.1
        bmi load__open
        ldx #11
load__patch
        lda load__rom_10,x
        sta rom_open,x
        dex
        bpl load__patch
load__open
        jsr rom_open                    ; the motor runs only while a file is being read
        jsr rom_sync
load__mark
        jsr rom_byte
        cmp #$24
        bne load__mark
        ldx #10                         ; the header, and the zero that ends an empty name
load__header
        jsr rom_byte
        dex
        bne load__header
        ldy #0
load__data
        jsr rom_byte
        sta (load__to),y
        clc
        adc load__sum
        sta load__sum
        adc load__sum+1
        sta load__sum+1
        iny
        bne load__count
        inc load__to+1
load__count
        inc load__left
        bne load__data
        inc load__left+1
        bne load__data
        ora load__sum
        beq tape_close

        jsr tape_close
        ldx #18
load__letter
        lda load__text,x
        sta $bfb8,x                     ; the bottom line is text in both modes
        dex
        bpl load__letter
load__stop
        bmi load__stop
load__text
        .byte $11,"Tape loading error"

; Stops the motor and gives the VIA back, undoing the ROM's clearing of the status line.
tape_close
        ldx #39
load__save
        lda load__status,x
        pha
        dex
        bpl load__save
        jsr rom_close
        sei
        ldx #256-40
load__restore
        pla
        sta load__status+40-256,x
        inx
        bne load__restore
        rts

rom_open
        jmp $e76a
rom_sync
        jmp $e735
rom_byte
        jmp $e6c9
rom_close
        jmp $e93d
load__rom_10
        jmp $e6ca
        jmp $e696
        jmp $e630
        jmp $e804

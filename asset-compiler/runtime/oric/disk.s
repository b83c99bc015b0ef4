; Parts and a saved game on a disk, through the driver that it booted with.
; SPDX-License-Identifier: MIT-0
;
; Tracks 1 and 2 can each hold a saved game. Sector 1 is a note of its turn, which goes 1, 2, 3, 1, and of its
; size. A save goes to the track that does not have the last good one, and that track's turn is 0 until
; all of it is written.

;;; private constant __has_disk
; 1 if the program is on a disk.
;   value       1

;;; private constant __disk_driver
; Where the driver starts. Its second jump does what Y says with the request at AX, and sets carry if all went well.
;   value       65024

;;; private constant __disk_read
; Tells the driver to read.
;   value       128

;;; private constant __disk_check
; Tells it to read, and keep nothing.
;   value       129

;;; private constant __disk_write
; Tells it to write.
;   value       160

;;; private routine __part_from_disk
; Fetches a part from the disk. The record has its first track and sector.
;   changes     A X Y
;   interrupts  off
;   cycles      as long as the disk takes
;   bytes       38
__part_from_disk
.(
        ldx #3
copy    lda __part_record+4,x
        sta request,x
        dex
        bpl copy
        lda __part_record+11
        sta request+4
        lda __part_record+12
        sta request+5
        lda #<request
        ldx #>request
        ldy #__disk_read
        jmp __disk_driver+3
request .dsb 6,0
.)

;;; variable save_size
; How many bytes save_read and save_write move, from 1 to 4096.
;   holds       word
;   bytes       2
save_size
        .word 0

;;; routine save_read
; Reads the last saved game that is whole. If there is none of this size, or the program is on a tape, it fails
; and leaves the memory as it was.
;   in          buffer game = AX, where it goes
;   in          word size = save_size
;   out         byte failed = A, 0 with Z set if it was read, and otherwise 1
;   changes     A X Y
;   writes      game
;   interrupts  holds
;   cycles      as long as the disk takes
;   bytes       43
save_read
.(
#if __has_disk
        php
        sei
        jsr __save_open
        bcs failed
        jsr __save_find
        beq failed
        lda __save_note+1
        cmp save_size
        bne failed
        lda __save_note+2
        cmp save_size+1
        bne failed
        ldy #__disk_read
        jsr __save_move_game
        bcc failed
        plp
        lda #0
        rts
failed  plp
#endif
        lda #1
        rts
.)

;;; routine save_write
; Saves a game on the disk, and reads it back to check it. If that is cut short, the earlier one can still be
; read. It fails if the program is on a tape.
;   in          source game = AX, its bytes
;   in          word size = save_size
;   out         byte failed = A, 0 with Z set if it was saved, and otherwise 1
;   changes     A X Y
;   reads       game
;   interrupts  holds
;   cycles      as long as the disk takes
;   bytes       96
save_write
.(
#if __has_disk
        php
        sei
        jsr __save_open
        bcs failed
        jsr __save_find
        tax
        lda __save_turns,x
        sta turn
        lda __save_track
        eor #3
        sta __save_track
        sta track
        lda save_size
        sta __save_note+1
        lda save_size+1
        sta __save_note+2

        lda #0
        jsr note
        bcc failed
        ldy #__disk_write
        jsr __save_move_game
        bcc failed
        lda turn
        jsr note
        bcc failed

        jsr __save_find
        cmp turn
        bne failed
        lda __save_track
        cmp track
        bne failed
        plp
        lda #0
        rts

note    sta __save_note
        ldy #__disk_write
        jmp __save_move_note
turn    .byt 0
track   .byt 0
failed  plp
#endif
        lda #1
        rts
.)

;;; private routine __save_find
; Chooses the track with the last saved game that is whole, and reads its note.
;   out         A is its turn, or 0 with Z set if there is none
;   changes     A X Y
;   interrupts  off
;   cycles      as long as the disk takes
;   bytes       132
__save_find
.(
        lda #1
        jsr check
        pha
        lda #2
        jsr check
        tay
        pla
        tax
        beq second
        tya
        cmp __save_turns,x
        beq second
        lda #1                  ; the first is later, or the second is not whole

check   sta __save_track
        ldy #__disk_read
        jsr __save_move_note
        bcc none
        ldx __save_note
        dex
        cpx #3
        bcs none
        ldy #__disk_check
        jsr __save_move_game
        bcc none
        lda __save_note
        rts
none    ldy #0
second  tya
        rts
.)

; Notes that the game is at AX. Carry is set if its size is wrong.
__save_open
.(
        sta __save_game_request
        stx __save_game_request+1
        lda save_size
        cmp #1
        lda save_size+1
        sbc #0
        cmp #16
        bcc done
        jmp __save_refused
done    rts
.)

; These two do what Y says, on the track that was chosen.
__save_move_note
        lda #<__save_note_request
        ldx #>__save_note_request
        jmp __disk_driver+3

__save_move_game
        lda __save_note+1
        sta __save_game_request+2
        lda __save_note+2
        sta __save_game_request+3
        lda __save_track
        sta __save_game_request+4
        lda #<__save_game_request
        ldx #>__save_game_request
        jmp __disk_driver+3

__save_note_request
        .word __save_note,3
__save_track
        .byt 0,1
__save_game_request
        .word 0,0
        .byt 0,2
__save_note
        .byt 0,0,0
__save_turns                    ; the turn that follows each
        .byt 1,2,3,1

;;; private routine __save_refused
; Does nothing for a size that a track cannot hold.
;   changes     A
;   fails       the program gave a saved game a size that is not from 1 to 4096
;   fails       put its size in the word save_size first
;   cycles      next to none
;   bytes       2
__save_refused
        sec
        rts

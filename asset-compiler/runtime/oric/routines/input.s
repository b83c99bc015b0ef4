; The keyboard and the IJK joystick interface, without the ROM. Both give directions as
; bit 0 right, 1 left, 2 down, 3 up, 4 fire, with 1 for pressed.
; SPDX-License-Identifier: MIT-0

;;; keys_read
; Fills keys_down, a byte for each row of the keyboard and a bit for each column, 1 for pressed.
; Out, A = the arrow keys and the space bar as directions, with Z set if there are none.
; Changes X, Y. Holds interrupts off while it has the sound chip, which drives the columns.
; 127 bytes, 320 cycles if no key is down.
keys_read
.(
        php
        sei
        lda #14
        sta $030f
        lda #$ff
        sta $030c
        lda #$dd
        sta $030c
        lda $0300
        ora #7
        tay                     ; port B, with the row in its low bits
        ldx #7
all     lda #0                  ; ask for all the columns at once, as most rows are idle
        jsr columns
row     sty $0300
        dey
        lda #0
        sta keys_down,x
        lda $0300
        and #8
        bne pressed
        dex
        bpl row
        bmi done

pressed lda #$7f
        sta temp
column  lda temp
        jsr columns
        lda $0300
        and #8
        cmp #8
        rol keys_down,x
        sec
        ror temp
        bcs column
        dex
        bpl all

done    plp
        lda keys_down+4         ; bit 7 right, 6 down, 5 left, 3 up, 0 space
        lsr
        tax
        and #4
        bcc arrows
        ora #8
arrows  asl
        sta temp
        txa
        lsr
        lsr
        lsr
        lsr
        tax
        lda turned,x
        ora temp
        rts

columns sta $030f
        lda #$fd
        sta $030c
        lda #$dd
        sta $030c
        rts

turned  .byt 0, 2, 4, 6, 1, 3, 5, 7
.)

;;; keys_down
; What keys_read last saw.
keys_down
        .byt 0, 0, 0, 0, 0, 0, 0, 0

;;; joystick_read
; Out, A = the first stick's directions, with Z set if there are none, and X = the second's.
; Both are 0 where there is no interface. Changes Y.
; 79 bytes, 150 cycles.
joystick_read
.(
        php
        sei
        lda $0300               ; the printer strobe, held low, turns the interface on
        pha
        and #$ef
        sta $0300
        lda #$c0
        sta $0303
        lda #$bf
        jsr stick
        tax
        lda #$7f
        jsr stick
        tay
        pla
        sta $0300
        lda #$ff
        sta $0303
        plp
        tya
        rts

stick   sta $030f
        lda $030f               ; low for bit 0 right, 1 left, 2 fire, 3 down, 4 up, 5 present
        eor #$1f
        and #$3f
        cmp #$20
        bcs absent
        lsr
        lsr
        tay
        lda $030f
        eor #3
        and #3
        ora turned,y
        rts
absent  lda #0
        rts

turned  .byt 0, 16, 4, 20, 8, 24, 12, 28
.)

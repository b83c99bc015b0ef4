; The keyboard and the IJK joystick interface, without the ROM.
; SPDX-License-Identifier: MIT-0

;;; routine keys_read
; Fills keys_down, and gives the arrow keys and the space bar as directions. It uses the sound chip, which drives the columns.
;   out         byte directions = A, a bit for each that is pressed (0 right, 1 left, 2 down, 3 up, 4 fire), with Z set if none is
;   changes     A X Y
;   writes      keys_down
;   interrupts  holds
;   cycles      320 if no key is down
;   bytes       127
;   flags       reserved sound-port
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
        sta __temp
column  lda __temp
        jsr columns
        lda $0300
        and #8
        cmp #8
        rol keys_down,x
        sec
        ror __temp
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
        sta __temp
        txa
        lsr
        lsr
        lsr
        lsr
        tax
        lda turned,x
        ora __temp
        rts

columns sta $030f
        lda #$fd
        sta $030c
        lda #$dd
        sta $030c
        rts

turned  .byt 0, 2, 4, 6, 1, 3, 5, 7
.)

;;; variable keys_down
; What keys_read last saw. It has a byte for each row of the keyboard and a bit for each column, set for a key that was down.
;   holds       byte[8]
;   bytes       8
keys_down
        .byt 0, 0, 0, 0, 0, 0, 0, 0

;;; routine joystick_read
; Reads the two sticks of an IJK interface. Both give 0 where there is none.
;   out         byte first = A, a bit for each that is pressed (0 right, 1 left, 2 down, 3 up, 4 fire), with Z set if none is
;   out         byte second = X, the same for the second stick
;   changes     A X Y
;   interrupts  holds
;   cycles      154
;   bytes       81
;   flags       reserved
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
        and #3
        beq absent              ; no stick points both ways, but MAME's empty port reads so
        eor #3
        ora turned,y
        rts
absent  lda #0
        rts

turned  .byt 0, 16, 4, 20, 8, 24, 12, 28
.)

; The screen mode and the frame timer. Nothing here calls the ROM, so both versions serve.
; SPDX-License-Identifier: MIT-0

;;; routine hires_enter
; Takes the interrupt from the ROM, whose handler would blink a cursor in the picture, and makes it 50 Hz.
; From TEXT it then moves the font to $9800, clears the screen and selects HIRES. A screen that is HIRES
; already, such as a loading picture, stays. It also works after a disk loader that has turned the ROM off.
;   changes     A X Y
;   writes      ROM variables, frame_ticks
;   destroys    $9800-$9BFF, $A000-$BFDF
;   interrupts  replaces
;   cycles      100740 from TEXT
;   bytes       172
;   flags       reserved usual
hires_enter
.(
        php
        sei
        jsr take
        lda #$3f                ; of the VIA's interrupts, timer 1 alone
        sta $030e
        lda #$c0
        sta $030e
        jsr __timer_start
        plp

        ldx $021f               ; the ROM's note that the screen is HIRES
        bne mode
        inc $021f
font    lda $b400,x
        sta $9800,x
        lda $b500,x
        sta $9900,x
        lda $b600,x
        sta $9a00,x
        lda $b700,x
        sta $9b00,x
        inx
        bne font

        stx __screen
        ldx #$bf
        ldy #$67
        lda #$40
page    stx __screen+1
clear   sta (__screen),y
        dey
        bne clear
        sta (__screen),y
        dey
        dex
        cpx #$a0
        bcs page

        ldx #119                ; the three text rows
        lda #$20
text    sta $bf67,x
        dex
        bne text
mode    lda #$1e
        sta $bfdf               ; the last byte that the ULA reads
        rts

take    ldx $ffff               ; each ROM's vector points at a JMP in page 2
        cpx #2
        beq find
        lda #<jump              ; a disk loader has put RAM there, and may have no room for a JMP
        sta $fffe
        lda #>jump
        sta $ffff
find    lda $fffe
        sta __vector
        lda $ffff
        sta __vector+1
        ldy #0
        cpx #2
        bne no_rom
        lda (__vector),y
        cmp #$4c
        beq hook
no_rom  sty $021f               ; nothing has kept the ROM's note of the mode, so ask the screen
        lda $bfdf
        and #$7c
        cmp #$1c
        bne hook
        inc $021f
hook    lda #$4c
        sta (__vector),y
        iny
        lda #<tick
        sta (__vector),y
        iny
        lda #>tick
        sta (__vector),y
        rts

jump    jmp tick                ; for a program to change, as it would the ROM's
tick    bit $0304
        inc frame_ticks
#if __sound_is_ticked
        jsr __sound_interrupt
#endif
        rti
.)

;;; private routine __timer_start
; Makes timer 1 repeat every 19968 cycles, which is one frame.
;   changes     A
;   cycles      30
;   bytes       21
__timer_start
.(
        lda $030b
        and #$3f
        ora #$40
        sta $030b
        lda #<19966
        sta $0304
        lda #>19966
        sta $0305
        rts
.)

;;; routine frame_wait
; Waits for the next 50 Hz tick. It watches timer 1 start again, so it works with interrupts on or off and
; with any handler. It sets the timer's period if nothing has yet.
;   changes     A
;   waits       frame
;   cycles      until the next tick
;   bytes       26
;   flags       reserved usual
frame_wait
.(
        lda $0307
        cmp #>19966
        beq start
        jsr __timer_start
start   lda $0305
wait    sta before+1
        lda $0305
before  cmp #0
        bcc wait
        beq wait
        rts
.)

;;; routine frame_pace
; Waits until so many ticks have come since it last returned. If they have, it returns at once.
; Where no handler counts them, it waits for that many.
;   in          byte ticks = A, such as 2 for a steady 25 Hz
;   changes     A X
;   reads       frame_ticks
;   cycles      35 if they have come
;   bytes       30
frame_pace
.(
        tax
        stx __count
        inx
check   lda frame_ticks
        sec
since   sbc #0
        cmp __count
        bcs done
        dex
        beq done
        jsr frame_wait
        jmp check
done    lda frame_ticks
        sta since+1
        rts
.)

;;; variable frame_ticks
; Counts the 50 Hz ticks, from hires_enter on.
;   holds       byte
;   bytes       1
;   flags       volatile
frame_ticks
        .byt 0

; The score, the air, and the counts of pearls and lives. Their labels are painted in each room.

PANEL_Y  equ 184
GAUGE_X  equ 96
FULL_AIR equ 80                 ; pixels of the gauge

panel_draw:
        ld de,PANEL_Y*256+240
        ld a,(lives)
        call digit_print
        call pearls_print
        jr score_draw

; In: A = tens of points, in BCD.
score_add:
        ld hl,score
        add a,(hl)
        daa
        ld (hl),a
        inc hl
        ld a,(hl)
        adc a,0
        daa
        ld (hl),a
score_draw:
        ld de,PANEL_Y*256+8
; In: D = y, E = x.
score_print:
        ld a,(score+1)
        call digits_print
        ld a,(score)
        call digits_print
        xor a
        jr digit_print

pearls_print:
        ld de,PANEL_Y*256+200
        ld a,(pearls_left)
        or a
        daa                     ; enough to make BCD of a number under 16
; In: A = two digits in BCD, D = y, E = x.
digits_print:
        push af
        rrca
        rrca
        rrca
        rrca
        call digit_print
        pop af
digit_print:
        and 15
        add a,'0'
        jp print_character

; The full gauge is part of the picture.
air_fill:
        ld a,FULL_AIR
        ld (air),a
        ld de,PANEL_Y*256+GAUGE_X
        ld bc,8*256+FULL_AIR
        jp background_restore_box

; A tank lasts 51 seconds. Out: Z when it is empty.
air_use:
        ld a,(clock)
        inc a
        and 31
        ret nz
        ld a,(air)
        cp 16
        ld hl,alarm
        call c,sound_start

; Takes a pixel off the gauge. Out: Z when it is empty.
air_drop:
        ld hl,air
        dec (hl)
        ld a,(hl)
        push af
        add a,GAUGE_X
        ld e,a
        ld d,PANEL_Y
        and 7                   ; how many pixels of this cell stay lit
        ld b,a
        inc b
        ld a,$FF
        jr .count
.shift: srl a
.count: djnz .shift
        cpl
        ld c,a
        call cell_find
        ld b,5
.line:  inc h
        ld (hl),c
        djnz .line
        pop af
        ret

game_over_print:
        ld hl,game_over_text
        ld d,48
.line:  ld e,80
        call print
        ld a,d
        add a,8
        ld d,a
        cp 72
        jr c,.line
        ret

game_over_text:
        dz "            "
        dz " GAME  OVER "
        dz "            "
score_text:
        dz "SCORE  "

score:  dw 0                    ; tens of points, in BCD
air:    db 0

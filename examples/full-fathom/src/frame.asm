; Time and the controls.
;
; The sprite list follows the beam down the screen, so it returns a little before or after the next
; interrupt, depending on where the sprites are. The interrupt therefore reads the controls and keeps
; the last two readings, and each turn of the game takes its own. No reading is missed or used twice,
; and a recorded game plays back the same however long the drawing takes.

; The bits of keys_read and joystick_read.
RIGHT   equ 0
LEFT    equ 1
DOWN    equ 2
UP      equ 3
FIRE    equ 4

; Runs at each interrupt.
controls_sample:
        call keys_read
        ld c,a
        call joystick_read
        or c
        ld c,a
        ld hl,ticks
        inc (hl)
        ld a,(hl)
        call reading_find
        ld (hl),c
        ret

; In: A = a frame's number. Out: HL = its reading.
reading_find:
        ld hl,readings
        rrca
        ret nc
        inc hl
        ret

; Puts the game's clock in step with the interrupt, after a pause.
frames_start:
        call frame_wait
        xor a
        ld (ticks),a
        ld (clock),a
        ret

; Ends a turn: draws it, and takes the controls for the next.
frame_show:
        call sprite_list_update
        ld hl,clock
        inc (hl)
        ld a,(hl)
        call reading_find
        ld a,(controls)
        ld (controls_before),a
        ld a,(hl)
        ld (controls),a
        jp sound_play

; Out: NZ if fire has just gone down.
fire_pressed:
        ld a,(controls_before)
        cpl
        ld hl,controls
        and (hl)
        and 1<<FIRE
        ret

; Out: A = 0 or 1, changing every eight frames, for whatever has two pictures.
beat:   ld a,(clock)
        rrca
        rrca
        rrca
        and 1
        ret

ticks:           db 0           ; counts interrupts
clock:           db 0           ; counts turns
readings:        db 0,0
controls:        db 0
controls_before: db 0

; The diver. His place and speed are in 256ths of a pixel, so that he glides.

THRUST  equ 30
WEIGHT  equ 5
MARGIN  equ 3                   ; creatures may come this far into his frame

diver_start:
        ld hl,0
        ld (speed_x),hl
        ld (speed_y),hl
        ld a,(room+Room.diver_x)
        ld h,a
        ld (place_x),hl
        ld a,(room+Room.diver_y)
        ld h,a
        ld (place_y),hl
        xor a
        ld (facing),a
        ret

diver_move:
        ld a,(controls)
        ld de,0
        bit RIGHT,a
        jr z,.not_right
        ld e,THRUST
        ld hl,facing
        ld (hl),0
.not_right:
        bit LEFT,a
        jr z,.across
        ld de,-THRUST
        ld hl,facing
        ld (hl),diver_mirror_offset
.across:
        ld hl,(speed_x)
        call accelerate
        ld (speed_x),hl
        ld de,(place_x)
        add hl,de
        ld e,h
        ld a,(diver_y)
        ld d,a
        call diver_blocked
        jr nz,.stop_x
        ld (place_x),hl
        jr .down
.stop_x:
        ld hl,0
        ld (speed_x),hl

.down:  ld a,(controls)
        ld de,WEIGHT
        bit DOWN,a
        jr z,.not_down
        ld e,THRUST
.not_down:
        bit UP,a
        jr z,.sink
        ld de,-THRUST
.sink:  ld hl,(speed_y)
        call accelerate
        ld (speed_y),hl
        ld de,(place_y)
        add hl,de
        ld d,h
        ld a,(diver_x)
        ld e,a
        call diver_blocked
        jr nz,.stop_y
        ld (place_y),hl
        jr diver_show
.stop_y:
        ld hl,0
        ld (speed_y),hl

diver_show:
        ld a,(diver_x)
        ld (diver_slot+slot_x),a
        ld e,a
        add a,MARGIN
        ld (diver_box+1),a
        ld a,(diver_y)
        ld (diver_slot+slot_y),a
        ld d,a
        add a,MARGIN
        ld (diver_box),a
        ld hl,diver_sprite
        ld (diver_slot+slot_sprite),hl

        inc d                   ; he walks if there is ground under him
        call diver_blocked
        ld c,diver_walk_first
        jr nz,.posed
        ld c,diver_swim_first
.posed: ld a,(controls)
        and (1<<FIRE)-1
        call nz,beat            ; his legs move only while he is steered
        add a,c
        ld hl,facing
        add a,(hl)
        ld (diver_slot+slot_frame),a
        ret

; The water takes a sixteenth of his speed each frame, which keeps it under two pixels.
; In: HL = a speed, DE = a push. Out: HL = the new speed.
accelerate:
        ld b,h
        ld c,l
        dup 4
        sra b
        rr c
        edup
        add hl,de
        ld a,b
        or c
        or e
        sbc hl,bc
        or a
        ret nz
        ld hl,0                 ; shifting rounds down, which would leave him drifting to the right
        ret

; In: D = y, E = x. Out: NZ if he would be off the screen or in a wall there. Keeps HL.
diver_blocked:
        ld a,256-diver_width
        cp e
        ret c
        ld a,ROOM_HEIGHT-diver_height
        cp d
        ret c
        push hl
        call ground_find
        ld b,3
        ld a,d
        and 7
        jr z,.row
        inc b                   ; between two rows of cells, he reaches into a fourth
.row:   dup 3
        test_wall
        jr nz,.done
        inc hl
        edup
        ld a,l
        add a,32-3
        ld l,a
        jr nc,.next
        inc h
.next:  djnz .row
        xor a
.done:  pop hl
        ret
        assert diver_width == 18 && diver_height == 24, "with a step of 2, he must always be 3 cells wide"

; He spins for a second, while all else stands still.
diver_faint:
        ld hl,dirge
        call sound_start
        ld b,60
.spin:  push bc
        ld a,b
        and 4
        jr z,.turned
        ld a,diver_mirror_offset
.turned:
        add a,diver_swim_last
        ld (diver_slot+slot_frame),a
        call frame_show
        pop bc
        djnz .spin
        ret

place_x:   db 0                 ; the fraction, then the whole pixels
diver_x:   db 0
place_y:   db 0
diver_y:   db 0
speed_x:   dw 0
speed_y:   dw 0
facing:    db 0                 ; what to add to a frame's number: 0 faces right
diver_box: db 0,0,diver_height-2*MARGIN,diver_width-2*MARGIN

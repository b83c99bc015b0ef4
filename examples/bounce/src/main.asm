; A ball bounces over a picture. O and P, or a joystick, turn it round.

RIGHT   equ 256-ball_width
FLOOR   equ 188-ball_height
GRAVITY equ 56                  ; speeds and heights are in 256ths of a pixel
LEAP    equ 31*GRAVITY

        org $8000
start:  xor a
        out ($FE),a
        ld hl,night
        ld de,$4000
        call unpack
        call background_capture

; The ball is erased and drawn while the beam is still in the top border.
frame:  ld de,(x)               ; E = x, D = y
        ld a,e
        rrca
        and ball_frame_count-1  ; it spins as it goes
        push af
        push de
        call ball_draw
        call steer
        call move
        call frame_wait
        pop de
        pop af
        call ball_erase
        jr frame

steer:  call keys_read
        ld c,a
        call joystick_read
        or c
        ld hl,across
        rra
        jr nc,.left
        ld (hl),1
.left:  rra
        ret nc
        ld (hl),-1
        ret

move:   ld hl,across
        ld a,(x)
        add a,(hl)
        cp RIGHT+1
        jr c,.moved
        xor a                   ; a wall
        sub (hl)
        ld (hl),a
        jr .fall
.moved: ld (x),a

.fall:  ld hl,(rising)
        ld de,-GRAVITY
        add hl,de
        ld (rising),hl
        ld de,(height)
        add hl,de
        ld (height),hl
        ld a,FLOOR
        sub h
        ld (y),a
        ld a,h
        or l
        ret nz
        ld hl,LEAP              ; the floor
        ld (rising),hl
        ret

x:      db 20
y:      db FLOOR
across: db 1
height: dw 0
rising: dw LEAP

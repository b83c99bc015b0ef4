; Masked 16x16 bees over a picture, at 50 frames a second on a 48K.

RIGHT   equ 256-bee_width
BOTTOM  equ 192-bee_height

        org $8000
start:  xor a
        out ($FE),a
        ld hl,comb
        ld de,$4000
        call unpack
        call background_capture
        ld hl,0                 ; the ROM's interrupt would cost a third of a bee
        call interrupts_start

; A list that does not clip reads one byte of y and of x, so each bee keeps its speeds in the other.
        ld hl,sprite_list
        ld de,flights
        ld a,sprite_list_length
.hatch: ld (hl),low bee_sprite
        inc l
        ld (hl),high bee_sprite
        inc l
        ex de,hl
        ld bc,4
        ldir
        ex de,hl
        inc l
        inc l
        dec a
        jr nz,.hatch

frame:  call fly
        call sprite_list_update
        jr frame

fly:    ld hl,beat
        inc (hl)
        ld c,$55                ; every other bee has its wings up, and they change every other frame
        bit 1,(hl)
        jr z,.wings
        rlc c
.wings: ld hl,sprite_list+slot_y
        ld de,slot_size+slot_y-slot_frame
        ld b,sprite_list_length
.bee:   ld a,(hl)               ; y
        inc l
        add a,(hl)
        cp BOTTOM+1
        call nc,.turn
        dec l
        ld (hl),a
        inc l
        inc l
        ld a,(hl)               ; x
        inc l
        add a,(hl)
        cp RIGHT+1
        call nc,.turn
        dec l
        ld (hl),a
        inc l
        ld a,(hl)               ; the frame: two if it flies left, and one for the wings
        inc l
        rlca
        rlc c
        rla
        and 3
        ld (hl),a
        add hl,de
        djnz .bee
        ret

; The speed at HL has taken A off the screen: takes the step back, and reverses the speed.
.turn:  sub (hl)
        push af
        xor a
        sub (hl)
        ld (hl),a
        pop af
        ret

beat:   db 0

; Each bee's y, speed down, x and speed across.
flights:
        dup sprite_list_length,n
        db n*67%BOTTOM, (1+n/2%2)*(1-n/4%2*2), n*101%RIGHT, (1+n%3%2)*(1-n%2*2)
        edup

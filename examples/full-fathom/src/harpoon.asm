; The harpoon. There is one, so a miss costs the time that it takes to hit a wall.

HARPOON_SPEED equ 4

harpoon_move:
        ld a,(harpoon_speed)
        or a
        jr nz,.fly
        ld a,(controls)
        bit FIRE,a
        ret z

        ld hl,twang
        call sound_start
        ld a,(diver_y)
        add a,13                ; the height of his hand
        ld (harpoon_box),a
        ld (harpoon_slot+slot_y),a
        ld a,(diver_x)
        add a,4
        ld (harpoon_box+1),a
        ld hl,harpoon_sprite
        ld (harpoon_slot+slot_sprite),hl
        ld a,(facing)
        or a
        ld b,HARPOON_SPEED
        jr z,.aimed
        ld a,harpoon_mirror_offset
        ld b,-HARPOON_SPEED
.aimed: ld (harpoon_slot+slot_frame),a
        ld a,b
        ld (harpoon_speed),a

.fly:   ld hl,harpoon_box+1
        add a,(hl)
        cp 256-harpoon_width+1  ; leaving by the left wraps round to here too
        jr nc,harpoon_stop
        ld (hl),a
        ld (harpoon_slot+slot_x),a
        add a,harpoon_width/2
        ld e,a
        ld a,(harpoon_box)
        add a,harpoon_height/2
        ld d,a
        call ground_find
        test_wall
        ret z

harpoon_stop:
        ld hl,0
        ld (harpoon_slot+slot_sprite),hl
        xor a
        ld (harpoon_speed),a
        ret

harpoon_speed: db 0             ; 0 while he holds it
harpoon_box:   db 0,0,harpoon_height,harpoon_width

; The creatures. Throughout, IX is one of them and IY is its slot in the sprite list.

        struct Creature
sprite  dw 0
move    dw 0                    ; one of the three routines below
height  db 0
width   db 0
mirror  db 0                    ; what to add to its frame when it faces left
points  db 0                    ; tens, in BCD; 0 if harpoons bounce off
x       db 0
y       db 0
least   db 0                    ; where it turns round
most    db 0
speed   db 0
away    db 0                    ; frames until it is back, once harpooned
        ends

MAX_CREATURES equ sprite_list_length-4
AWAY    equ 250
WARNING equ 48                  ; it twinkles for this long before it can bite again

; In: HL = a count, and that many creatures.
creatures_start:
        ld a,(hl)
        ld (creature_count),a
        inc hl
        ld de,creatures
        ld bc,MAX_CREATURES*Creature
        ldir
        ret

creatures_move:
        ld hl,creature_move
        jr for_each_creature

; Out: carry if one has caught the diver.
creatures_touch:
        ld hl,creature_touch

; Calls HL for each creature, until it returns carry.
for_each_creature:
        ld ix,creatures
        ld iy,creature_slots
        ld a,(creature_count)
        ld b,a
.next:  push bc
        push hl
        call jump_to_hl
        pop hl
        pop bc
        ret c
        ld de,Creature
        add ix,de
        ld e,slot_size
        add iy,de
        djnz .next
        ret

jump_to_hl:
        jp (hl)

creature_move:
        ld a,(ix+Creature.away)
        or a
        jr nz,.away
        ld l,(ix+Creature.move)
        ld h,(ix+Creature.move+1)
        call jump_to_hl
        call beat
        bit 7,(ix+Creature.speed)
        jr z,.faced
        add a,(ix+Creature.mirror)
.faced: ld l,(ix+Creature.sprite)
        ld h,(ix+Creature.sprite+1)
.show:  ld (iy+slot_sprite),l
        ld (iy+slot_sprite+1),h
        ld (iy+slot_frame),a
        ld a,(ix+Creature.x)
        ld (iy+slot_x),a
        ld a,(ix+Creature.y)
        ld (iy+slot_y),a
        or a
        ret

.away:  dec (ix+Creature.away)
        cp WARNING
        jr nc,.burst
        call beat
        ld hl,sparkle_sprite
        jr .show
.burst: ld b,a
        ld a,AWAY
        sub b
        call sparkle_pose
        jr .show

; The three ways to move.
patrol: ld a,(ix+Creature.x)
        add a,(ix+Creature.speed)
        ld (ix+Creature.x),a
        jr turn_at_ends

bob:    ld a,(ix+Creature.y)
        add a,(ix+Creature.speed)
        ld (ix+Creature.y),a
turn_at_ends:
        cp (ix+Creature.least)
        jr z,.turn
        cp (ix+Creature.most)
        ret nz
.turn:  xor a
        sub (ix+Creature.speed)
        ld (ix+Creature.speed),a
        ret

; Makes for the diver through anything, at a quarter of his speed.
hunt:   ld a,(clock)
        rrca
        jr c,.down
        ld a,(diver_x)
        sub (ix+Creature.x)
        ret z
        call .towards
        ld (ix+Creature.speed),a
        add a,(ix+Creature.x)
        ld (ix+Creature.x),a
        ret
.down:  ld a,(diver_y)
        sub (ix+Creature.y)
        ret z
        call .towards
        add a,(ix+Creature.y)
        ld (ix+Creature.y),a
        ret
.towards:                       ; -1 after a borrow, and otherwise 1
        sbc a,a
        or 1
        ret

; Out: carry if it has caught the diver.
creature_touch:
        ld a,(ix+Creature.away)
        or a
        ret nz
        ld d,(ix+Creature.y)    ; its box leaves out the outline and the tips of its fins
        ld e,(ix+Creature.x)
        ld b,(ix+Creature.height)
        ld c,(ix+Creature.width)
        dup 2
        inc d
        inc e
        edup
        ld hl,diver_box
        call boxes_meet
        ret c

        ld a,(harpoon_speed)
        or a
        ret z
        ld hl,harpoon_box
        call boxes_meet
        ret nc
        call harpoon_stop
        ld a,(ix+Creature.points)
        or a
        ret z
        ld (ix+Creature.away),AWAY
        call score_add
        ld hl,pop_sound
        call sound_start
        or a
        ret

creature_count: db 0
creatures:      ds MAX_CREATURES*Creature

; The pearls, and the treasure that appears when they are all taken.
;
; Pearls do not move, so they are stamped into the background and cost nothing to draw. To take one,
; its cell of the background is mended and a sparkle is drawn over it. The sprite list then clears
; the pearl from the screen as it erases the sparkle, out of the beam's sight.

PEARLS       equ 12             ; in each room
PEARL_COLOUR equ $47            ; as in the manifest
TAKEN        equ 224            ; a y that the diver cannot reach

        struct Pearl
y       db 0
x       db 0
under   ds 9                    ; the cell that it hides: eight lines and a colour
        ends

pearls_start:
        ld a,PEARLS
        ld (pearls_left),a
        ld b,a
        ld ix,(room+Room.pearls)
        ld hl,pearls
.next:  push bc
        ld d,(ix+0)
        ld e,(ix+1)
        inc ix
        inc ix
        ld (hl),d
        inc hl
        ld (hl),e
        inc hl
        call cell_save
        push hl
        xor a
        call pearl_stamp
        pop hl
        pop bc
        djnz .next
        ld a,255
        ld (sparkle_age),a
        ret

; Takes at most one a frame, so that each gets its sparkle.
pearls_collect:
        call sparkle_move
        ld a,(diver_y)
        sub pearl_height-1
        ld c,a
        ld hl,pearls
        ld de,Pearl
        ld b,PEARLS
.next:  ld a,(hl)
        sub c
        cp diver_height+pearl_height-1
        jr nc,.missed
        ld a,(diver_x)
        inc hl
        sub (hl)
        dec hl
        add a,diver_width-1
        cp diver_width+pearl_width-1
        jr c,.take
.missed:
        add hl,de
        djnz .next
        ret

.take:  ld d,(hl)
        ld (hl),TAKEN
        inc hl
        ld e,(hl)
        inc hl
        call cell_restore
        ld a,d
        sub (sparkle_height-pearl_height)/2
        ld (sparkle_slot+slot_y),a
        ld a,e
        sub (sparkle_width-pearl_width)/2
        ld (sparkle_slot+slot_x),a
        xor a
        ld (sparkle_age),a
        call sparkle_move
        ld hl,chime
        call sound_start
        ld hl,pearls_left
        dec (hl)
        call pearls_print
        ld a,$05
        jp score_add

sparkle_move:
        ld hl,sparkle_age
        ld a,(hl)
        cp 255
        jr z,.pose
        inc (hl)
.pose:  call sparkle_pose
        ld (sparkle_slot+slot_sprite),hl
        ld (sparkle_slot+slot_frame),a
        ret

; In: A = a sparkle's age. Out: A = its frame; HL = its sprite, or 0 once it is over.
sparkle_pose:
        srl a
        srl a
        ld hl,sparkle_sprite
        cp sparkle_frame_count
        ret c
        ld hl,0
        ret

; Out: carry if the diver has taken it.
treasure_move:
        ld a,(pearls_left)
        or a
        ret nz
        call beat               ; it bobs, to catch the eye
        ld de,(room+Room.treasure_x)
        add a,d
        ld (treasure_slot+slot_y),a
        ld a,e
        ld (treasure_slot+slot_x),a
        ld a,(room_number)
        ld (treasure_slot+slot_frame),a
        ld bc,treasure_height*256+treasure_width
        ld hl,diver_box
        call boxes_meet
        ld hl,treasure_sprite
        ld (treasure_slot+slot_sprite),hl
        ret nc
        ld a,(diver_y)          ; he holds it up
        sub treasure_height
        ld (treasure_slot+slot_y),a
        ld a,$50
        call score_add
        scf
        ret

; Lays out all four, for the ending.
treasures_show:
        xor a
        ld de,162*256+72
.next:  push af
        push de
        call treasure_draw
        pop de
        ld a,e
        add a,32
        ld e,a
        pop af
        inc a
        cp treasure_frame_count
        jr c,.next
        ret

pearls_left: db 0
sparkle_age: db 0
pearls:      ds PEARLS*Pearl

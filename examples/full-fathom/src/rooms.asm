; Entering a room, and finding its walls.

        struct Room
picture    dw 0
creatures  dw 0
pearls     dw 0
diver_x    db 0
diver_y    db 0
treasure_x db 0
treasure_y db 0
        ends

ROOM_HEIGHT equ 168             ; the panel has the rest
BRIGHT      equ $40

; In: A = the room's number, from 0.
room_enter:
        ld (room_number),a
        ld hl,rooms-Room
        ld bc,Room
.find:  add hl,bc
        sub 1
        jr nc,.find
        ld de,room
        ldir
        ld hl,(room+Room.picture)
        call picture_unpack
        call picture_reveal
        jp pearls_start

; The picture is its own map: a cell is a wall if it is BRIGHT.
; In: HL = a cell's colour. Out: NZ for a wall.
        macro test_wall
        ld a,(hl)
        cp PEARL_COLOUR         ; pearls are bright too, but are there to be swum into
        jr z,.known
        and BRIGHT
.known:
        endm

; In: D = y, E = x. Out: HL = that cell's colour in the background, where no sprite has left its own.
ground_find:
        call attribute_find
        jp to_background

; Whether two boxes meet. In: D = y, E = x, B = height, C = width; HL = the other's y, x, height
; and width. Out: carry if they do. Keeps BC and DE.
boxes_meet:
        ld a,(hl)
        sub d
        jr nc,.below
        neg
        inc hl
        inc hl
        cp (hl)
        dec hl
        jr .across
.below: inc hl
        cp b
.across:
        ret nc
        ld a,(hl)
        sub e
        jr nc,.right
        neg
        inc hl
        inc hl
        cp (hl)
        ret
.right: cp c
        ret

room_number: db 0
room:        ds Room

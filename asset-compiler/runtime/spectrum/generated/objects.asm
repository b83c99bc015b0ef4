; The pattern of each map's routines for objects. NAME stands for the map's name, and the build fills in the braces.
; SPDX-License-Identifier: MIT-0

;;; table NAME_objects
; For each room, the address of its objects. They take NAME_object_size bytes each, and a kind of 0 follows the last.
;   holds       source[]

;;; variable NAME_object
; A copy of the object that NAME_object_next gave last.
;   holds       byte[]

;;; routine NAME_objects_start
; Makes NAME_object_next start from the first object of a room. A map that scrolls is room 0.
;   in          byte room = A
;   changes     AF DE HL
;   cycles      about 110
NAME_objects_start:
        cp {room_count}
        jp nc,__room_missing
        ld e,a
        ld d,0
        ld hl,NAME_objects
        add hl,de
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld (NAME_object_next+1),de
        ret

;;; routine NAME_object_next
; Copies the next object to NAME_object. In a map that scrolls, an object is given once the camera has brought it as
; far as the window, and the copy has its position on the screen.
;   out         byte kind = A, or 0 with Z set if there is none
;   changes     AF BC DE HL
;   cycles      about 200 for an object of 6 bytes, and 21 for each further byte
NAME_object_next:
        ld hl,{first_objects}
        ld a,(hl)
        or a
        ret z
        if {scrolls}
        push hl
        ld de,{position_offset}
        add hl,de
        ld e,(hl)
        if {has_words}
        inc hl
        ld d,(hl)
        endif
        ex de,hl
        ld de,(NAME_camera)
        or a
        sbc hl,de
        ld b,h
        ld c,l
        ld de,-{window_end}
        add hl,de
        bit 7,h
        pop hl
        jr z,.unseen
        push bc
        endif
        ld de,NAME_object
        ld bc,{object_size}
        ldir
        ld (NAME_object_next+1),hl
        if {scrolls}
        pop bc
        ld hl,NAME_object+{position_offset}
        ld (hl),c
        if {has_words}
        inc hl
        ld (hl),b
        endif
        endif
        or a
        ret
        if {scrolls}
.unseen:
        xor a
        ret
        endif

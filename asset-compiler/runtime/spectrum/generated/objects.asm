; The pattern of each map's routines for objects. NAME stands for the map's name, and the build fills in the braces.
; SPDX-License-Identifier: MIT-0

;;; table NAME_objects
; For each room, the address of its objects. They take NAME_object_size bytes each, and a kind of 0 follows the last.
;   holds       source[]

;;; variable NAME_object
; A copy of the object that NAME_object_next gave last.
;   holds       byte[]

;;; routine NAME_objects_start
; Makes NAME_object_next start from the first object of a room. A map that scrolls is room 0, and starts from the camera.
;   in          byte room = A
;   changes     AF BC DE HL
;   cycles      about 110, and 250 for each object that a camera has passed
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
        if {scrolls}
        ex de,hl
.seek:  ld (NAME_object_next+1),hl
        ld (NAME_object_next.passed+1),hl
        ld a,(hl)
        or a
        ret z
        call NAME__object_place
        ld de,{object_size}
        ret nc
        add hl,de
        jr .seek
        else
        ld (NAME_object_next+1),de
        ret
        endif

;;; routine NAME_object_next
; Copies the next object to NAME_object. In a map that scrolls, an object is given once, when the camera brings it
; into the window from either side, and the copy has its position on the screen.
;   out         byte kind = A, or 0 with Z set if there is none
;   changes     AF BC DE HL
;   cycles      about 200 for an object of 6 bytes, 21 for each further byte, and 300 more if the map scrolls
NAME_object_next:
        ld hl,{first_objects}
        ld a,(hl)
        or a
        if {scrolls}
        jr z,.passed
        call NAME__object_place
        push hl
        ld hl,-{window_end}
        add hl,bc
        add hl,hl
        pop hl
        jr nc,.passed
        call .copy
        ld (NAME_object_next+1),hl
        ret

; The objects before this one were behind the camera at the start, and have not been given.
.passed:
        ld hl,{first_objects}
        ld de,{first_objects}+{object_size}
        xor a
        sbc hl,de
        jr c,.none
        ld de,{first_objects}
        add hl,de
        call NAME__object_place
        jr c,.none
        ld (.passed+1),hl
.copy:  ld a,(hl)
        push bc
        else
        ret z
        endif
        ld de,NAME_object
        ld bc,{object_size}
        ldir
        if {scrolls}
        pop bc
        if {has_words}
        ld (NAME_object+{position_offset}),bc
        else
        ld de,NAME_object+{position_offset}
        ex de,hl
        ld (hl),c
        ex de,hl
        endif
        or a
        ret
.none:  xor a
        else
        ld (NAME_object_next+1),hl
        or a
        endif
        ret

;;; private routine NAME__object_place
; Gives in BC the position on the screen of the object at HL. The carry is set if it is wholly before the window.
;   changes     F BC DE
;   cycles      about 190
NAME__object_place:
        push hl
        ld de,{position_offset}
        add hl,de
        ld c,(hl)
        ld b,d
        if {has_words}
        inc hl
        ld b,(hl)
        dec hl
        endif
        ld e,{size_offset}-{position_offset}
        add hl,de
        ld e,(hl)
        if {has_words}
        inc hl
        ld d,(hl)
        endif
        ld h,b
        ld l,c
        ld bc,(NAME_camera)
        or a
        sbc hl,bc
        ld b,h
        ld c,l
        add hl,de
        ld de,-{window_start}
        add hl,de
        add hl,hl
        pop hl
        ret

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
;   changes     A X Y
;   cycles      about 70, and 110 for each object that a camera has passed
NAME_objects_start
.(
        cmp #{room_count}
        bcc known
        jmp __room_missing
known   ldx #<NAME_objects
        stx __table
        ldx #>NAME_objects
        stx __table+1
        jsr __room_find
seek    stx NAME__next
        sta NAME__next+1
#if {scrolls}
        stx NAME__passed
        sta NAME__passed+1
        stx __table
        sta __table+1
        ldy #0
        lda (__table),y
        beq done
        jsr NAME__object_place
        bpl done
        lda __table
        clc
        adc #{object_size}
        tax
        lda __table+1
        adc #0
        jmp seek
#endif
done    rts
.)

;;; routine NAME_object_next
; Copies the next object to NAME_object. In a map that scrolls, an object is given once, when the camera brings it
; into the window from either side, and the copy has its position on the screen.
;   out         byte kind = A, or 0 with Z set if there is none
;   changes     A X Y
;   cycles      about 150 for an object of 6 bytes, 17 for each further byte, and 100 more if the map scrolls
NAME_object_next
.(
        lda NAME__next
        sta __table
        lda NAME__next+1
        sta __table+1
        ldy #0
        lda (__table),y
#if {scrolls}
        beq passed
        jsr NAME__object_place
        lda __other+1
        bmi seen
        bne passed
        lda __other
        cmp #{window_end}
        bcc seen
passed  lda NAME__passed        ; the objects before this one were behind the camera at the start
        sec
        sbc #{object_size}
        sta __table
        tax
        lda NAME__passed+1
        sbc #0
        sta __table+1
        cpx #<{first_objects}
        sbc #>{first_objects}
        bcc none
        jsr NAME__object_place
        bmi none
        lda __table
        sta NAME__passed
        lda __table+1
        sta NAME__passed+1
        bne give
none    lda #0
        rts
#else
        beq done
#endif
seen    lda __table
        clc
        adc #{object_size}
        sta NAME__next
        bcc give
        inc NAME__next+1
give    ldy #0
copy    lda (__table),y
        sta NAME_object,y
        iny
        cpy #{object_size}
        bne copy
#if {scrolls}
        lda __other
        sta NAME_object+{position_offset}
#if {has_words}
        lda __other+1
        sta NAME_object+{position_offset}+1
#endif
#endif
        lda NAME_object
done    rts
.)
NAME__next
        .word {first_objects}
#if {scrolls}
NAME__passed
        .word {first_objects}
#endif

;;; private routine NAME__object_place
; Gives in __other the position on the screen of the object at __table. N is set if it is wholly before the window.
;   changes     A X Y
;   cycles      about 65
NAME__object_place
        ldy #{position_offset}
        lda (__table),y
        sec
        sbc NAME_camera
        sta __other
#if {has_words}
        iny
        lda (__table),y
#else
        lda #0
#endif
        sbc NAME_camera+1
        sta __other+1
        ldy #{size_offset}
        lda (__table),y
        clc
        adc __other
        tax
#if {has_words}
        iny
        lda (__table),y
#else
        lda #0
#endif
        adc __other+1
        cpx #{window_start}
        sbc #0
        rts

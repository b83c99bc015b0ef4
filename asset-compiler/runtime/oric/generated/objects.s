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
;   changes     A X Y
;   cycles      about 70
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
        stx NAME__next
        sta NAME__next+1
        rts
.)

;;; routine NAME_object_next
; Copies the next object to NAME_object. In a map that scrolls, an object is given once the camera has brought it as
; far as the window, and the copy has its position on the screen.
;   out         byte kind = A, or 0 with Z set if there is none
;   changes     A X Y
;   cycles      about 150 for an object of 6 bytes, and 17 for each further byte
NAME_object_next
.(
        lda NAME__next
        sta __table
        lda NAME__next+1
        sta __table+1
        ldy #0
        lda (__table),y
        beq done
#if {scrolls}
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
        bmi seen
        bne unseen
        lda __other
        cmp #{window_end}
        bcc seen
unseen  lda #0
        rts
seen    ldy #0
#endif
copy    lda (__table),y
        sta NAME_object,y
        iny
        cpy #{object_size}
        bne copy
        tya
        clc
        adc __table
        sta NAME__next
        bcc same
        inc NAME__next+1
same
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

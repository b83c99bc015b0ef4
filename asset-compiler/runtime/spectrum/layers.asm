; The sprite list's layers.
; SPDX-License-Identifier: MIT-0
;
; The list still sweeps down the screen, erasing behind the beam. A sprite of layer 0 is drawn when its turn comes. Any
; other waits in a queue, which is sorted by layer, until the sweep has passed its last line and nothing that belongs
; behind it is still waiting there.
;
; An entry of the queue: the low address of the next or 0, the layer, the last line, the top line, 0 for a negative
; position or else 1, and the low address of the note of what to draw.

;;; private routine __list_queue
; Puts a sprite in the queue, unless its layer is 0. Its note is the next to be written.
;   in          source x = HL, in its slot
;   in          byte top = D
;   in          byte last = E
;   in          carry set for a negative position
;   out         Z if it is to be drawn now
;   changes     AF IX
;   cycles      65 for layer 0
;   bytes       67
__list_queue:
        push hl
        inc l
        inc l
        inc l
        ld a,(hl)
        inc a
        dec a
        jr nz,.queue
        pop hl
        ret
.queue: push bc
        push de
        ld b,a
.free:  ld hl,__list_entries
        ld c,l
        inc l
        ld (hl),b
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        sbc a,a
        inc a
        ld (hl),a
        inc l
        ld a,(sprite_list_update.write+1)
        ld (hl),a
        inc l
        ld (.free+1),hl
        ld l,__list_waiting&255
.walk:  ld e,l                  ; to the last entry whose layer is no greater
        ld a,(hl)
        or a
        jr z,.link
        ld l,a
        inc l
        ld a,b
        cp (hl)
        dec l
        jr nc,.walk
        ld a,l
.link:  ld l,c
        ld (hl),a
        ld l,e
        ld (hl),c
        ld de,128*600/__line_cycles     ; less than queuing and flushing take
        add ix,de
        pop de
        pop bc
        pop hl
        or 1
        ret

;;; private routine __list_flush_all
; Draws all that are still waiting.
;   changes     AF D AF' BC' DE' IX
;   writes      screen
;   cycles      82 if none is
;   bytes       118
__list_flush_all:
        push hl
        ld hl,__list_entries
        ld (__list_queue.free+1),hl
        pop hl
        ld d,255
        ld a,(__list_waiting)
        or a
        ret z

;;; private routine __list_flush
; Draws the waiting sprites that nothing from a line down can be behind.
;   in          byte line = D
;   in          byte first = A, the queue's first entry
;   changes     AF AF' BC' DE' IX
;   writes      screen
;   cycles      by the sprites
__list_flush:
        push bc
        push de
        push hl
        ld hl,__list_waiting
.entry: ld e,l
        ld l,a
        inc l
        inc l
        ld a,(hl)
        inc l
        cp d
        jr c,.ready
        ld a,(hl)               ; it stays, and so must those in front that reach down to it
        cp d
        jr nc,.stays
        ld d,a
.stays: dec l
        dec l
        dec l
.next:  ld a,(hl)
        or a
        jr nz,.entry
        pop hl
        pop de
        pop bc
        ret

.ready: inc l
        ld b,(hl)
        inc l
        ld c,(hl)
        ld a,l
        sub 5
        ld l,a
        ld a,(hl)
        ld l,e
        ld (hl),a
        push de
        push hl
        ld hl,(sprite_list_update.write+1)
        ld l,c
        call .note
        ld hl,(sprite_list_update.tick+1)
        ld a,(sprite_list_update.seen+1)
        cp (hl)
        ld a,(hl)
        call nz,sprite_list_update.overtaken
        pop hl
        pop de
        jr .next

; Draws what the note at HL says. B is 1 unless its position is negative.
.note:  ld d,(hl)
        inc l
        ld e,(hl)
        inc l
        ld a,(hl)
        inc l
        ld c,(hl)
        inc l
        if __list_clips
        djnz .negative
        endif
        ld b,(hl)
        ld hl,4+10*__list_clips
        add hl,bc
        jp (hl)

        if __list_clips
.negative:
        ld b,(hl)
        inc l
        dec bc
        dec bc
        dec bc
        ld (.draw+1),bc
        push hl
        call .signed
        pop hl
        ret
.signed:
        call __list_negative
.draw:  jp 0
        endif

;;; private routine __list_by_layer
; Sorts the slots' order by layer, for a sweep that need not go down the screen. Slots of one layer keep their order.
;   changes     AF BC DE HL
;   cycles      2346 for 16 slots of one layer
;   bytes       39
__list_by_layer:
        ld de,__list_order
        ld h,sprite_list>>8
.slot:  ld a,(de)
        or a
        ret z
        push de
        ld b,a
        or slot_layer
        ld l,a
        ld c,(hl)
.back:  dec e
        ld a,(de)
        or a
        jr z,.here
        or slot_layer
        ld l,a
        ld a,c
        cp (hl)
        jr nc,.here
        ld a,(de)
        inc e
        ld (de),a
        dec e
        jr .back
.here:  inc e
        ld a,b
        ld (de),a
        pop de
        inc e
        jr .slot

;;; private variable __list_waiting
; The low address of the queue's first entry, or 0. The entries follow it.
;   holds       byte[]
;   bytes       97
;   flags       page
__list_waiting:
        db 0
__list_entries:
        ds 6*sprite_list_length

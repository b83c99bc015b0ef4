; The sprite list: one call a frame moves every sprite, out of the beam's sight.
; SPDX-License-Identifier: MIT-0
;
; It sweeps down the screen behind the beam. Before it draws a sprite it erases each old one that starts
; above that sprite's last line, so no erase ever bites a new sprite. Each line is then whole again
; before the beam's next pass, which is almost a frame away.
;
; Nothing tells a program where the beam is, so IX is a clock that never runs fast: IXH counts pairs of
; lines since the interrupt, and each sprite adds the least time that it can take. The sweep may run on
; past the next interrupt; the clock restarts there, and carries over to the next call.
;
; A sprite's description is its last line, three bytes of jump to its erasing, and its drawing; both
; add to IX. A slot is that address, y, x, the frame and, in a list that clips, y cut to the screen.
; A note of what was drawn is the top line, the position, the frame and the description.

; ---- sprite_list_update
; Waits until the beam has passed, then erases what the last call drew and draws what the slots hold.
; Changes AF, BC, DE, HL, AF', BC' and DE', and enables interrupts.
; About 700 T a sprite (1,050 if the list clips) beside its drawing and erasing; 130 an empty slot.
sprite_list_update:
        push ix
        exx
        push hl
        ld hl,(__ticks)
        ld (.tick+1),hl
        ld (.wait_tick+1),hl
        ei
        ld ix,(.clock)
        ld a,(sprite_list_pace)
        ld c,a
.chased:
        add a,0                 ; the count of the interrupt that the last sweep followed
        sub (hl)
        jr z,.started
        ld b,a                  ; the interrupts still to come
        jp p,.halt
        ld b,1                  ; late: only the next one can set the clock right
.halt:  halt
        djnz .halt
        ld c,b
.started:
        dec c
        jr z,.timed
        ld ix,0                 ; the last sweep's clock counts from some earlier interrupt
.timed:
        ld a,(hl)
        ld (.chased+1),a
        ld (.seen+1),a
        ld hl,0
        ld (.clock),hl
        ld a,$D4                ; call nc
        ld (.behind),a

        if __list_clips
        ld hl,sprite_list+2
        ld b,sprite_list_length
.key:   ld c,(hl)
        inc l
        ld a,(hl)
        or a
        jr z,.near
        rla
        sbc a,a
        cpl
        ld c,a
.near:  ld a,c
        cp 192
        jr c,.keyed
        ld a,191
.keyed: set 2,l
        ld (hl),a
        inc l
        inc l
        inc l
        djnz .key
        endif

; Sorts the order by top line. It is seldom far from the last frame's.
        ld de,__list_order
        ld h,sprite_list>>8
        ld bc,sprite_list_length*256
        jr .sort

; Moves the slot in L, whose top line is A, back to its place in the order before DE.
.insert:
        push de
        push bc
        ld c,a
        ld b,l
.back:  dec e
        ld a,(de)
        or a
        jr z,.here
        ld l,a
        ld a,c
        cp (hl)
        jr nc,.here
        ld a,l
        inc e
        ld (de),a
        dec e
        jr .back
.here:  inc e
        ld a,b
        ld (de),a
        pop bc
        pop de
        jr .sorted

.sort:  ld a,(de)
        ld l,a
        ld a,(hl)
        cp c
        jr c,.insert
        ld c,a
.sorted:
        inc e
        djnz .sort
        ld bc,sprite_list_length*50*128/__line_cycles
        add ix,bc

        ld hl,(.spare)          ; the two sets of notes change places
        ld de,(.notes)
        ld (.spare),de
        ld (.notes),hl
        ld (.write+1),hl
        ld hl,__list_order
        exx

        if __save_under
        ld a,127                ; saved pixels go back all at once, so below the whole picture
        cp ixh
        call nc,.wait
        call __list_erase_all
        endif

.next:  exx
        ld a,(hl)
        inc l
        exx
        or a
        jp z,.finish
        ld l,a
        ld h,sprite_list>>8
        ld d,(hl)
        if __list_clips
        xor 7
        ld l,a
        else
        res 1,l
        endif
        ld c,(hl)
        inc l
        ld b,(hl)
        inc b
        dec b
        jr z,.next
        ld a,(bc)
        add a,d
        if __list_clips
        jr nc,.last
        ld a,191
.last:  cp 192
        jr c,.cut
        ld a,191
.cut:
        endif
        ld e,a
        add a,__list_tallest+63 ; the old sprites to be erased reach no lower than this
        rra
        cp ixh
.behind:
        call nc,.wait
        ld a,e
.old:   cp 255                  ; the top line of the first old sprite
        call nc,__list_erase_to

        inc l
        if __list_clips
        ld a,d
        ex de,hl
.write: ld hl,0
        ld (hl),a
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ex de,hl
        inc bc
        inc bc
        inc bc
        inc bc
        ld (.draw+1),bc
        push hl
        dup 5
        ldi
        edup
        ld (.write+1),de
        pop hl
        call __list_place
.draw:  call 0
        else
        inc l
        inc l
        ld e,(hl)
        inc l
        inc l
        ld a,(hl)
.write: ld hl,0
        ld (hl),d
        inc l
        ld (hl),e
        inc l
        ld (hl),a
        inc l
        ld (hl),c
        inc l
        ld (hl),b
        inc l
        ld (.write+1),hl
        ld hl,4
        add hl,bc
        call __list_call
        endif
.tick:  ld a,(0)
.seen:  cp 0
        jp z,.next
        call .overtaken
        jp .next

.finish:
        ld a,(.old+1)
        inc a
        jr z,.erased
        ld a,(.behind)
        cp $D4
        ld a,127
        call z,.wait
        call __list_erase_all
.erased:
        ld hl,(.write+1)
        ld (hl),255
        ld hl,(.notes)
        ld (__list_read+1),hl
        ld a,(hl)
        ld (.old+1),a
        ld a,(.behind)
        cp $D4
        jr z,.done
        ld (.clock),ix
.done:  exx
        pop hl
        exx
        pop ix
        ret

; Waits until IXH is past A or the picture's end, or the interrupt comes. Changes AF.
.wait:  push bc
        cp 128
        jr c,.pair
        ld a,127
.pair:  ld c,a
.poll:  ld a,c
        cp ixh
        jr c,.waited
        ld b,(__line_cycles*2-75+12)/13
        djnz $
        inc ixh
        ld a,(.seen+1)
        ld b,a
.wait_tick:
        ld a,(0)
        cp b
        jr z,.poll
        call .overtaken
.waited:
        pop bc
        ret

; The next interrupt has come, so the beam has left the picture. In: A = the new count.
.overtaken:
        ld (.seen+1),a
        ld ix,0
        ld a,$3A                ; ld a,(nn): no more waiting
        ld (.behind),a
        ret

.clock: dw 0
.notes: dw __list_notes_a
.spare: dw __list_notes_b

; Erases all that the list has drawn, at once. The slots stay as they are.
; Changes AF, BC, DE, HL, AF', BC' and DE'.
sprite_list_erase:
        push ix
        call __list_erase_all
        pop ix
        ret

; Empties every slot and forgets what was drawn, for a screen that has been drawn anew.
; Changes AF, B and HL.
sprite_list_reset:
        ld hl,sprite_list
        ld b,sprite_list_length
.slot:  ld (hl),0
        inc l
        ld (hl),0
        ld a,l
        add a,7
        ld l,a
        djnz .slot
        ld a,255
        ld (sprite_list_update.old+1),a
        if __save_under
        ld hl,__saved
        ld (__saved_top),hl
        ld hl,0
        ld (__saved_last),hl
        endif
        ret

; Erases the old sprites that start on line A or above. There is at least one. Keeps BC, DE and HL.
__list_erase_all:
        ld a,(sprite_list_update.old+1)
        inc a
        ret z
        ld a,253
__list_erase_to:
        inc a
        ld (__list_read.limit+1),a
        push bc
        push de
        push hl
__list_read:
        ld hl,0
.note:
        if __list_clips
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        inc bc
        ld (.erase+1),bc
        call __list_place
        push bc
.erase: call 0
        else
        ld d,(hl)
        inc l
        ld e,(hl)
        inc l
        ld a,(hl)
        inc l
        ld c,(hl)
        inc l
        ld b,(hl)
        inc l
        push hl
        ld h,b
        ld l,c
        inc hl
        call __list_call
        endif
        pop hl
        ld a,(hl)
.limit: cp 0
        jr c,.note
        ld (sprite_list_update.old+1),a
        ld (__list_read+1),hl
        pop hl
        pop de
        pop bc
        ret

        if __list_clips
; In: HL = y, x and the frame. Out: DE = y, HL = x, A = the frame, BC = the address after them.
__list_place:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        push hl
        ld h,b
        ld l,c
        pop bc
        ret
        else
__list_call:
        jp (hl)
        endif

; ---- __list_order page
; The slots from the top of the screen down, by the low address of their top line, between two zeros.
        db 0
__list_order:
        dup sprite_list_length,slot
        db slot*8+2+5*__list_clips
        edup
        db 0

; ---- sprite_list_pace buffer
; The interrupts from one sweep to the next: 2 for a game that runs at 25 frames a second.
sprite_list_pace:
        db 1

; ---- sprite_list aligned buffer
sprite_list:
        ds sprite_list_length*8

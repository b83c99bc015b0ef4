; The 50 Hz interrupt.
; SPDX-License-Identifier: MIT-0

; ---- frame_wait
; Enables interrupts and waits for the next. Changes nothing else. 3 bytes.
frame_wait:
        ei
        halt
        ret

; ---- frame_pace
; Waits until A interrupts have come since it last returned; if they have, it returns at once.
; Enables interrupts. Changes AF, BC and HL. 26 bytes.
frame_pace:
        ei
        ld hl,(__ticks)
        ld b,a
        ld c,(hl)
        ld a,c
.last:  sub 0
        sub b
        jr nc,.done
        neg
        ld b,a
        ld a,c
        call __sleep
.done:  ld a,(hl)
        ld (.last+1),a
        ret

; ---- __sleep
; Waits for B interrupts from the moment when the count at HL was A, so that one which has come since is
; not slept through. Interrupts are off for 26 T, less than the 32 that the ULA holds one for. Changes F and B.
__sleep:
        di
        cp (hl)
        jr nz,.came
        ei
.next:  halt
.came:  ei
        djnz .next
        ret

; ---- __ticks
; The address of a byte that each interrupt counts up: the ROM's FRAMES, until frame_tick is called.
__ticks:
        dw $5C78

; ---- frame_tick
; Tells the sprite list and frame_pace of an interrupt. A program's own handler calls it. Changes nothing. 89 T, 13 bytes.
frame_tick:
        push af
        push hl
        ld hl,.count
        inc (hl)
        ld (__ticks),hl
        pop hl
        pop af
        ret
.count: db 0

; ---- interrupts_start aligned
; The table is 257 bytes of one value, so that it works whatever is on the bus. That value, twice over,
; is an address in the second of these two pages. 512 bytes.
__vectors:
        assert ($>>8) >= $80 || ($>>8) < $40, "interrupts_start needs 512 free bytes at $8000 or above"
        ds 257,(__vectors>>8)+1

; Replaces the ROM's interrupt with one in mode 2, and enables it. IY is then the program's to use.
; In: HL = a routine to call each time, which may change any register, or 0 for none.
; Changes AF, HL and I. An interrupt takes 149 T, or 408 and the routine's time.
interrupts_start:
        di
        ld (.call+1),hl
        ld a,h
        or l
        ld hl,.bare
        jr z,.chosen
        ld hl,.full
.chosen:
        ld (257*((__vectors>>8)+1)+1),hl
        ld a,$C3                ; jp
        ld (257*((__vectors>>8)+1)),a
        ld a,__vectors>>8
        ld i,a
        im 2
        ei
        ret

.full:  push af
        push bc
        push de
        push hl
        push ix
        push iy
        ex af,af'
        exx
        push af
        push bc
        push de
        push hl
.call:  call 0
        pop hl
        pop de
        pop bc
        pop af
        exx
        ex af,af'
        pop iy
        pop ix
        pop hl
        pop de
        pop bc
        pop af
.bare:  call frame_tick
        ei
        ret
        ds __vectors+512-$

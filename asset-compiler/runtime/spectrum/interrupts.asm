; The 50 Hz interrupt.
; SPDX-License-Identifier: MIT-0

;;; routine frame_wait
; Enables interrupts and waits for the next.
;   interrupts  waits
;   waits       frame
;   cycles      18 apart from the wait
;   bytes       3
;   flags       reserved usual
frame_wait:
        ei
        halt
        ret

;;; routine frame_pace
; Waits until so many interrupts have come since it last returned. If they have, it returns at once.
;   in          byte ticks = A, such as 2 for a steady 25 Hz
;   changes     AF BC HL
;   interrupts  waits
;   cycles      164 apart from the wait
;   bytes       24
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

;;; private routine __sleep
; Waits for some interrupts from the moment when their count had a known value, so that one which has come since is
; not slept through. Interrupts are off for 26 T, less than the 32 that the ULA holds one for.
;   in          byte count = B
;   in          source ticks = HL
;   in          byte value = A, what the byte at HL was
;   changes     F B
;   interrupts  waits
;   cycles      48 for one, apart from the wait
;   bytes       10
__sleep:
        di
        cp (hl)
        jr nz,.came
        ei
.next:  halt
.came:  ei
        djnz .next
        ret

;;; private variable __ticks
; The address of a byte that each interrupt counts up: the ROM's FRAMES, until frame_tick is called.
;   holds       source
;   bytes       2
;   flags       visible
__ticks:
        dw $5C78

;;; routine frame_tick
; Tells the sprite list and frame_pace of an interrupt. A program's own handler calls it.
;   writes      __ticks
;   cycles      89
;   bytes       13
;   flags       visible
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

;;; private table __vectors
; The table is 257 bytes of one value, so that it works whatever is on the bus. That value, twice over,
; is an address in the second of these two pages. In contended memory it would fill the picture with snow.
;   bytes       512
;   flags       aligned uncontended visible
__vectors:
        ds 257,(__vectors>>8)+1

;;; routine interrupts_start
; Replaces the ROM's interrupt with one in mode 2, and enables it. IY is then the program's to use.
;   in          handler handler = HL, a routine for each interrupt to call, which may change any register; or 0
;   changes     AF HL I
;   interrupts  replaces
;   cycles      124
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

; An interrupt takes 149 T, or 408 and the time of the program's routine.
.full:
        if __sound_is_ticked
        call __sound_interrupt
        endif
        push af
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
        if __list_pages
        call __paging_pause     ; the program's routine sees the program's bank
        endif
.call:  call 0
        if __list_pages
        call __paging_resume
        endif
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
        if __sound_is_ticked
        jr .count
.bare:  call __sound_interrupt
        else
.bare:
        endif
.count: call frame_tick
        ei
        ret
        ds __vectors+512-$

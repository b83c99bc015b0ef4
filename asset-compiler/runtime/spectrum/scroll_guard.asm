; Lets an interrupt come while a scroller writes through SP.
; SPDX-License-Identifier: MIT-0
;
; For as long as the sprite list works, the interrupt goes to __scroll_guard first, and from there to the handler that
; the program had. If SP is in the screen, the two bytes that the interrupt has pushed lie where the picture is either
; blank or still to be drawn. The guard takes them off, writes zeros there, and runs the handler on the real stack.

;;; private variable __scroll_stack
; The real SP, while a scroller writes through it.
;   holds       word
;   bytes       2
;   flags       visible
__scroll_stack:
        dw 0

;;; private variable __scroll_spare
; A stack for the guard's flags, until it knows where SP was.
;   holds       word
;   space       2
;   flags       visible

;;; private routine __scroll_guard_on
; Puts the guard before the program's handler, and enables interrupts. The interrupt mode cannot be read, so I tells it:
; the ROMs leave 0 or $3F there, where no table for mode 2 can be.
;   changes     AF DE HL I
;   cycles      about 170
;   bytes       149
;   flags       visible
__scroll_guard_on:
.jump   equ 257*((__vectors>>8)+1)
        ld hl,(.jump+1)
        ld (__scroll_guard_off.handler+1),hl
        ld a,i
        ld (__scroll_guard_off.table+1),a
        ld e,$5E                ; im 2
        cp __vectors>>8
        jr z,.known
        or a
        jr z,.rom
        cp $3F
        jr z,.rom
        ld h,a
        ld l,255
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jr .known
.rom:   ld hl,$0038
        ld e,$56                ; im 1
.known: ld (__scroll_guard.handler+1),hl
        ld a,e
        ld (__scroll_guard_off+1),a
        ld hl,__scroll_guard
        ld (.jump+1),hl
        ld a,$C3                ; jp
        ld (.jump),a
        ld a,__vectors>>8
        ld i,a
        im 2
        ei
        ret

; Gives the interrupt back. It is safe for one to come between any two of these steps.
__scroll_guard_off:
        im 2
.table: ld a,0
        ld i,a
.handler:
        ld hl,0
        ld (257*((__vectors>>8)+1)+1),hl
        ret

__scroll_guard:
        ld (.hl+1),hl
        ld (.sp+1),sp
        ld sp,__scroll_spare+2
        push af
        ld a,1
        ld (__scroll_came),a
        ld hl,(.sp+1)
        ld a,h
        cp $59
        jr c,.screen
        pop af
        ld sp,hl
        ld hl,(.hl+1)
.handler:
        jp 0

.screen:
        ld a,(hl)
        ld (.back+1),a
        ld (hl),0
        inc hl
        ld a,(hl)
        ld (.back+2),a
        ld (hl),0
        inc hl
        pop af
        ld sp,(__scroll_stack)
        push hl
.hl:    ld hl,0
        call .handler
        di
        ex (sp),hl
        ld (.sp+1),hl
        pop hl
.sp:    ld sp,0
        ei
.back:  jp 0

__scroll_came:
        db 0                    ; 1 once an interrupt has come

; Erasing from what was saved under each sprite. Drawing adds a record to a stack, and any erase puts
; back the latest, so overlapping sprites come off in the right order whatever the order of the calls.
; A record is: the address of the one before, the routine that puts it back, a word for that routine,
; and the routine's bytes.
; SPDX-License-Identifier: MIT-0

; ---- __saved_top
__saved_top:    dw __saved      ; the first free byte
__saved_last:   dw 0            ; the latest record, if there is one

; ---- __saved_open
; Starts a record. In: BC = its routine, DE = its word. Out: HL = its bytes; the caller moves
; __saved_top past them. Changes AF. 146 T, 25 bytes.
__saved_open:
        ld hl,(__saved_top)
        ld a,(__saved_last)
        ld (hl),a
        ld a,(__saved_last+1)
        ld (__saved_last),hl
        inc hl
        ld (hl),a
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ret

; ---- __unsave
; Drops the latest record, and goes on to its routine with DE = its word and HL = its bytes.
; Changes AF, BC, DE and HL. 164 T, 27 bytes.
__unsave:
        ld hl,(__saved_last)
        ld a,h
        or a
        ret z
        ld (__saved_top),hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld (__saved_last),de
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push bc
        ret

; ---- __save_box
; Saves any box of pixels, for a sprite that is cut by the window. Changes AF and HL.
; About 320 T, and for each line 165 T and 21 a byte; putting it back takes less. 78 bytes.
__save_box:
        push de
        push bc
        ld bc,.restore
        call __saved_open
        pop bc
        push bc
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld a,(__screen)
        ld (hl),a
        inc hl
.save:  push bc
        push de
        push hl
        call __address
        ld a,(__screen)
        add a,h
        ld h,a
        pop de
        ld b,0
        ldir
        ex de,hl
        pop de
        pop bc
        inc d
        djnz .save
        ld (__saved_top),hl
        pop bc
        pop de
        ret

.restore:
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld (.screen+1),a
.line:  push bc
        push de
        push hl
        call __address
        ld a,h
.screen:
        add a,0
        ld d,a
        ld e,l
        pop hl
        ld b,0
        ldir
        pop de
        pop bc
        inc d
        djnz .line
        ret

; ---- __save_cells
; Saves the attributes of a box whose pixels were just saved; one erase puts back both.
; Changes AF and HL. 457 T, and for each row of cells 69 T and 21 a cell. 71 bytes.
__save_cells:
        push de
        push bc
        call __cells
        ld a,(__screen)
        add a,h
        ld d,a
        ld e,l
        push bc
        ld bc,.restore
        call __saved_open
        pop bc
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ex de,hl
        ld a,b
        ld b,0
.save:  push bc
        push hl
        ldir
        pop hl
        ld c,32
        add hl,bc
        pop bc
        dec a
        jp nz,.save
        ld (__saved_top),de
        pop bc
        pop de
        ret

.restore:
        ld c,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld b,0
.row:   push bc
        push de
        ldir
        ex (sp),hl
        ld c,32
        add hl,bc
        ex de,hl
        pop hl
        pop bc
        dec a
        jp nz,.row
        jp __unsave

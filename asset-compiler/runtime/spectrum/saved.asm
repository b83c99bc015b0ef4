; Erasing from what was saved under each sprite. Drawing adds a record to a stack, and any erase puts
; back the latest, so overlapping sprites come off in the right order whatever the order of the calls.
; A record is: the address of the one before, the routine that puts it back, a word for that routine,
; and the routine's bytes.
; SPDX-License-Identifier: MIT-0

;;; private constant __saved_record
; The most bytes that one drawing saves. Each sprite that is erased raises it.
;   value       1

;;; private constant __saved_screens
; 2 if sprites may be drawn on either screen. Each then has a stack of its own.
;   value       1

;;; private variable __saved
; The records.
;   holds       byte[]
;   space       __saved_screens*__saved_records*__saved_record

;;; private variable __saved_top
; Where the stack of records has got to.
;   holds       buffer
;   bytes       4
__saved_top:    dw __saved      ; the first free byte
__saved_last:   dw 0            ; the latest record, if there is one
        if __saved_screens > 1
__saved_start:  dw __saved
__saved_limit:  dw (65535-__saved-(__saved_records-1)*__saved_record)&65535

; The same for the screen that is not selected.
__saved_other:
.start  equ __saved+__saved_records*__saved_record
        dw .start,0,.start,(65535-.start-(__saved_records-1)*__saved_record)&65535

; Changes the two over.
__saved_swap:
        ld hl,__saved_top
        ld de,__saved_other
        ld b,__saved_other-__saved_top
.byte:  ld c,(hl)
        ld a,(de)
        ld (hl),a
        ld a,c
        ld (de),a
        inc hl
        inc de
        djnz .byte
        ret
        endif

;;; private routine __saved_open
; Starts a record. The caller moves __saved_top past its bytes.
;   in          handler routine = BC
;   in          word word = DE
;   out         buffer bytes = HL
;   changes     AF HL
;   writes      __saved
;   cycles      146
;   bytes       25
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

;;; private routine __unsave
; Drops the latest record, and goes on to its routine with its word in DE and its bytes at HL.
;   changes     AF BC DE HL
;   reads       __saved
;   writes      screen
;   cycles      3533 with putting back 2 bytes by 16 lines
;   bytes       27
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

;;; private routine __save_box
; Saves any box of pixels, for a sprite that is cut by the window. Putting it back takes less time.
;   in          a box
;   changes     AF HL
;   reads       screen
;   writes      __saved
;   cycles      3717 for 2 bytes by 16 lines
;   bytes       78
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

;;; private routine __save_cells
; Saves the attributes of a box whose pixels were just saved. One erase puts back both.
;   in          a box
;   changes     AF HL
;   reads       screen
;   writes      __saved
;   cycles      679 for 2x2 cells
;   bytes       71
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

;;; private routine __saved_full
; Where a drawing goes, and draws nothing, when there is no room for the largest record.
;   fails       more sprites are on the screen than `save_under` has room for
;   fails       erase some first, or raise `save_under` under `[runtime]`
;   cycles      10
;   bytes       1
__saved_full:
        ret

; The copy of the screen that erasing restores from, and the colours of the cells under sprites.
; SPDX-License-Identifier: MIT-0

; ---- background_capture cold
; Copies the screen to the background. Changes AF, BC, DE and HL. 21 T a byte; 17 bytes.
background_capture:
        ld a,(__screen)
        add a,$40
        ld h,a
        ld l,0
        ld de,background
        ld bc,background_size
        ldir
        ret

; ---- background_restore cold
; Copies the background to the screen. Changes AF, BC, DE and HL. 21 T a byte; 17 bytes.
background_restore:
        ld a,(__screen)
        add a,$40
        ld d,a
        ld e,0
        ld hl,background
        ld bc,background_size
        ldir
        ret

; ---- background_capture_box
; Copies a part of the screen to the background, or back. It is widened to whole bytes, and cut at
; the screen's edges. In: D = y, E = x, B = height, C = width, in pixels (a width of 0 is 256).
; Changes AF, BC, DE, HL and BC'. About 400 T, and for each line 80 T and 16 a byte. 43 bytes.
background_capture_box:
        ld a,(__screen)
        ld h,a
        ld l,(background>>8)-$40
        jr __copy_pixels
background_restore_box:
        ld a,(__screen)
        ld l,a
        ld h,(background>>8)-$40
__copy_pixels:
        ld a,192
        sub d
        ret c
        cp b
        jr nc,.lines
        ld b,a
.lines: ld a,b
        or a
        ret z
        call __box
        ld a,32
        sub e
        cp c
        jr nc,.columns
        ld c,a
.columns:
        if background_size > 6144
        push hl
        call __copy_cells
        pop hl
        endif
        jp __copy_box

; ---- __copy_box
; Copies a box between the screen and the background. __restore_box goes to the screen; __copy_box
; takes H = pages from the main screen to the source, and L = pages to the destination.
; Changes AF, BC, DE, HL and BC'. About 200 T, and for each line 80 T and 16 a byte. 139 bytes.
__restore_box:
        ld a,(__screen)
        ld l,a
        ld h,(background>>8)-$40
__copy_box:
        ld a,.line-.jump-2+64   ; the jump back enters the chain as far along as the box is narrow
        sub c
        sub c
        ld (.jump+1),a
        ld a,b
        exx
        ld b,a
        exx
        ld a,d
        or $F8
        exx
        ld c,a
        exx
        ld b,h
        ld c,l
        call __address
        ld e,l
        ld a,h
        add a,c
        ld d,a
        ld a,h
        add a,b
        ld h,a
        ld a,l
        jr .jump
.line:  dup 32
        ldi
        edup
        dec hl                  ; back into the page, if the line ended at the last byte of one
        dec de
        ld l,a
        ld e,a
        inc h
        inc d
        exx
        inc c
        jr z,.cell
        djnz .next
        exx
        ret
.next:  exx
.jump:  jr .line
.cell:  ld c,-8
        dec b
        exx
        ret z
        add a,32
        ld l,a
        ld e,a
        jr c,.jump
        ld bc,-$800
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        jr .jump

; ---- __cells
; In: a box. Out: HL = its first attribute on the main screen, B = its rows of cells.
; Changes AF. 108 T, 27 bytes.
__cells:
        ld a,d
        or $F8
        add a,b
        add a,15
        rrca
        rrca
        rrca
        and 31
        ld b,a
        ld a,d
        rlca
        rlca
        ld l,a
        and 3
        or $58
        ld h,a
        ld a,l
        and $E0
        or e
        ld l,a
        ret

; ---- __paint
; Colours the cells of a box. In: H = the bits to keep, L = the bits to set, A = pages from the main
; screen. Changes AF, AF' and HL. 218 T, and for each row of cells 52 T and 39 a cell. 37 bytes.
__paint:
        push bc
        push de
        push hl
        ex af,af'
        call __cells
        ex af,af'
        add a,h
        ld h,a
        pop de
        ld a,b
.row:   ex af,af'
        ld b,c
.cell:  ld a,(hl)
        and d
        or e
        ld (hl),a
        inc l
        djnz .cell
        ld a,l
        sub c
        add a,32
        ld l,a
        adc a,h
        sub l
        ld h,a
        ex af,af'
        dec a
        jp nz,.row
        pop de
        pop bc
        ret

; ---- __copy_cells
; As __restore_box and __copy_box, for the attributes of the box's cells.
; Changes AF, AF' and HL. 289 T, and for each row of cells 62 T and 21 a cell. 49 bytes.
__restore_cells:
        ld a,(__screen)
        ld l,a
        ld h,(background>>8)-$40
__copy_cells:
        push bc
        push de
        push hl
        call __cells
        pop de
        ld a,h
        add a,d
        ld d,a
        ld a,h
        add a,e
        ld h,d
        ld d,a
        ld e,l
        ld a,32
        sub c
        ld (.gap+1),a
        ld a,b
        ld b,0
.row:   ex af,af'
        ld a,c
        ldir
.gap:   ld c,0
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        ld c,a
        ex af,af'
        dec a
        jp nz,.row
        pop de
        pop bc
        ret

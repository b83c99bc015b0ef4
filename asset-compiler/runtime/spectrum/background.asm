; The copy of the screen that erasing restores from, and the colours of the cells under sprites.
; SPDX-License-Identifier: MIT-0

;;; variable background
; The copy of the screen that erasing restores from, in the screen's own layout.
;   holds       byte[]
;   space       background_size
;   flags       aligned reserved

;;; constant background_size
; The bytes of the background: 6144, or 6912 if it holds the attributes too.
;   value       6144

;;; routine background_capture
; Copies the screen to the background.
;   changes     AF BC DE HL
;   reads       screen
;   writes      background
;   cycles      129080 without attributes
;   bytes       17
;   flags       cold reserved usual
background_capture:
        ld a,(__screen)
        add a,$40
        ld h,a
        ld l,0
        ld de,background
        ld bc,background_size
        ldir
        ret

;;; routine background_restore
; Copies the background to the screen.
;   changes     AF BC DE HL
;   reads       background
;   writes      screen
;   needs       background_capture
;   cycles      129080 without attributes
;   bytes       17
;   flags       cold
background_restore:
        ld a,(__screen)
        add a,$40
        ld d,a
        ld e,0
        ld hl,background
        ld bc,background_size
        ldir
        ret

;;; routine background_capture_box
; Copies a rectangle of the screen to the background. It is widened to whole bytes, and cut at the screen's edges.
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL BC'
;   reads       screen
;   writes      background
;   cycles      2417 for 16x16 pixels
;   cycles      14813 for 64x64
;   bytes       38
;   flags       reserved
background_capture_box:
        ld a,(__screen)
        ld h,a
        ld l,(background>>8)-$40
        jr __copy_pixels

;;; routine background_restore_box
; Copies a rectangle of the background to the screen. It is widened to whole bytes, and cut at the screen's edges.
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL BC'
;   reads       background
;   writes      screen
;   needs       background_capture
;   cycles      2405 for 16x16 pixels
;   cycles      14801 for 64x64
;   flags       reserved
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

;;; private routine __restore_box
; Copies a box from the background to the screen.
;   in          a box
;   changes     AF BC DE HL BC'
;   reads       background
;   writes      screen
;   cycles      1967 for 2 bytes by 16 lines
;   bytes       139
__restore_box:
        ld a,(__screen)
        ld l,a
        ld h,(background>>8)-$40

;;; private routine __copy_box
; Copies a box between the screen and the background. Each line takes about 80 cycles, and 16 more a byte.
;   in          a box
;   in          byte from = H, in pages from the main screen
;   in          byte to = L, the same
;   changes     AF BC DE HL BC'
;   writes      screen, background
;   cycles      1943 for 2 bytes by 16 lines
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

;;; private routine __cells
; Finds the attributes of a box.
;   in          a box
;   out         word first = HL, on the main screen
;   out         byte rows = B, of cells
;   changes     AF B HL
;   cycles      108
;   bytes       27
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

;;; private routine __paint
; Colours the cells of a box.
;   in          a box
;   in          byte keep = H, the bits that stay
;   in          byte set = L, the bits to set
;   in          byte pages = A, from the main screen
;   changes     AF HL AF'
;   writes      screen, background
;   cycles      478 for 2x2 cells
;   bytes       37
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

;;; private routine __restore_cells
; As __restore_box, for the attributes of the box's cells.
;   in          a box
;   changes     AF HL AF'
;   reads       background
;   writes      screen
;   cycles      497 for 2x2 cells
;   bytes       49
__restore_cells:
        ld a,(__screen)
        ld l,a
        ld h,(background>>8)-$40

;;; private routine __copy_cells
; As __copy_box, for the attributes of the box's cells.
;   in          a box
;   in          byte from = H
;   in          byte to = L
;   changes     AF HL AF'
;   writes      screen, background
;   cycles      473 for 2x2 cells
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

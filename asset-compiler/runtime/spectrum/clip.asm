; Cutting a rectangle to the window, and drawing any REAL table in it a column at a time. Sprites have quicker routines
; for their size (see cut.asm), unless they are very wide.
; SPDX-License-Identifier: MIT-0

;;; private routine __clip
; Cuts a rectangle of pixels to the window.
;   in          signed x = HL
;   in          signed y = DE
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   out         carry if nothing is in the window; otherwise the box that is, and the variables below
;   changes     AF BC DE HL
;   cycles      365 across the left edge
;   bytes       105
__clip: ld a,h
        inc a
        cp 2
        ccf
        ret c                   ; x is not from -256 to 255
        rra
        ld a,l
        rra
        rrca
        rrca
        and 63
        ld h,a                  ; the first column, plus 32
        ld a,l
        and 7
        ld (__clip_shift),a
        dec c
        add a,c
        rra
        rrca
        rrca
        and 63
        add a,h
        cp __window_right/8+31
        jr c,.last
        ld a,__window_right/8+31
.last:  ld l,a                  ; the last column in the window, plus 32
        ld a,c
        ld (__clip_last_x),a
        ld a,__window_left/8+32
        sub h
        jr nc,.first
        xor a
.first: ld (__clip_columns),a
        add a,h
        ld h,a
        ld a,l
        sub h
        ret c
        inc a
        ld c,a
        ld a,h
        sub 32

        ld hl,__window_top
        sbc hl,de               ; the lines above the window
        ld e,a
        ld a,h
        or a
        jr z,.top
        ld a,d
        add a,255
        ret c                   ; 256 or more lines away
        ld a,__window_top
        sub l
        ld d,a
        xor a
        jr .bottom
.top:   ld d,__window_top
        ld a,b
        scf
        sbc a,l
        ret c
        inc a
        ld b,a
        ld a,l
.bottom:
        ld (__clip_lines),a
        ld a,__window_bottom-1
        sub d
        ret c
        inc a
        cp b
        ret nc
        ld b,a
        or a
        ret

__clip_lines:   db 0            ; cut from the top
__clip_columns: db 0            ; cut from the left
__clip_shift:   db 0            ; x modulo 8
__clip_last_x:  db 0            ; the width, less one

;;; routine real_draw
; Draws any REAL table, cut to the window. It neither colours nor saves.
;   in          source table = HL
;   in          byte x = E
;   in          byte y = D
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL BC'
;   reads       table
;   writes      screen
;   cycles      8607 for 16x16 pixels
;   bytes       18
real_draw:
        ld (__put_table),hl
        ld l,e
        ld h,0
        ld e,d
        ld d,h
__real_draw:
        inc b
        dec b
        ret z
        call __clip
        ret c
        jp __put

;;; routine real_draw_clipped
; Draws any REAL table at a signed position, cut to the window. It neither colours nor saves.
;   in          source table = IX
;   in          signed x = HL
;   in          signed y = DE
;   in          byte width = C, where 0 is 256
;   in          byte height = B
;   changes     AF BC DE HL BC'
;   reads       table
;   writes      screen
;   cycles      7983 for 16x16 pixels across the left edge
;   bytes       7
real_draw_clipped:
        ld (__put_table),ix
        jp __real_draw

;;; private routine __put_first
; Finds the first row of the table at __put_table that __clip left. Each bit in the count of rows that were cut adds
; up to 70 cycles.
;   out         word row = HL
;   out         byte length = C, the bytes in a row
;   changes     AF C DE HL
;   needs       __clip
;   cycles      123 if none was cut
;   bytes       33
__put_first:
        ld a,(__clip_last_x)
        rrca
        rrca
        and 62
        add a,2
        ld c,a
        ld e,a
        ld d,0
        ld hl,(__put_table)
        ld a,(__clip_lines)
        jr .bit
.add:   add hl,de
.double:
        sla e
        rl d
.bit:   srl a
        jr c,.add
        jr nz,.double
        ret

;;; private routine __put
; Draws the part of the table at __put_table that __clip found. Each column of the table takes about 300 cycles, and
; 215 a line, or 175 if half of it is cut.
;   in          the box from __clip
;   changes     AF BC DE HL BC'
;   writes      screen
;   needs       __clip
;   cycles      8163 for 16x16 pixels
;   bytes       211
__put:  push de
        push bc
        ld a,b
        ld (.lines+1),a
        ld a,d
        or $F8
        ld (.phase+1),a

        ld a,(__clip_shift)     ; the rotation of each byte, and the pixels that stay in its column
        ld c,a
        add a,a
        add a,a
        add a,c
        add a,__put_shifts&255
        ld l,a
        ld h,__put_shifts>>8
        ld a,(hl)
        ld (.stay+1),a
        cpl
        ld (.spill+1),a
        inc l
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        ld (.turn_mask),de
        ld (.turn_ink),de
        ld e,(hl)
        inc l
        ld d,(hl)
        ld (.turn_mask+2),de
        ld (.turn_ink+2),de

        call __put_first
        ld a,c
        dec a
        ld (.stride+1),a
        ld a,(__clip_columns)
        add a,a
        ld e,a
        ld d,0
        add hl,de               ; the first pair of bytes that shows
        sub c
        neg
        rrca
        pop bc
        ld b,a                  ; columns left in the table; C, on the screen
        ex (sp),hl
        ex de,hl
        call __address
        ld a,(__screen)
        add a,h
        ld h,a
        pop de

        ld a,(__clip_columns)
        or a
        jr z,.columns
        ld a,(.spill+1)
        or a
        jr z,.columns
        dec de                  ; the last column that is cut spills into the first that is not
        dec de
        call .half
        inc de
        inc de
        inc b
        dec b
        ret z
.columns:
.stay:  ld a,0
        dec c
        jr z,.half
        cp $FF
        call z,.half
        call nz,.whole
        inc de
        inc de
        inc l
        djnz .columns
        ret

; One column of the table, from DE to HL. A = the pixels to draw in that byte; .whole draws the rest
; in the next.
.half:  push af
        ld (.pixels+1),a
        ld a,$18                ; jr
        jr .column
.whole: push af
        ld (.pixels+1),a
        ld a,$3E                ; ld a,n
.column:
        ld (.skip),a
        push bc
        push de
        push hl
        exx
.lines: ld b,0
.phase: ld c,0
.line:  exx
        ld a,(de)
        inc de
        cpl
.turn_mask:
        ds 4
        ld b,a
        ld a,(de)
.turn_ink:
        ds 4
        ld c,a
        ld a,(hl)
        and b
        xor c
.pixels:
        and 0
        xor (hl)
        ld (hl),a
.skip:  jr .below
        inc l
        ld a,(hl)
        and b
        xor c
.spill: and 0
        xor (hl)
        ld (hl),a
        dec l
.below: ld a,e
.stride:
        add a,0
        ld e,a
        jr c,.page
.paged: inc h
        exx
        inc c
        call z,__down_other
        djnz .line
        exx
        if __list_cuts
        ld a,(.lines+1)         ; the list's clock gains 3 pairs for 8 lines of a half, and 7 for 16 of a whole
        srl a
        ld b,a
        rrca
        rrca
        and 63
        ld c,a
        ld a,(.skip)
        cp $18
        jr z,.spend
        srl c
.spend: ld a,b
        sub c
        call __list_spend
        endif
        pop hl
        pop de
        pop bc
        pop af
        ret
.page:  inc d
        jr .paged

;;; private variable __put_table
; The REAL table that is being drawn.
;   holds       source
;   bytes       2
__put_table:
        dw 0

;;; private table __put_shifts
; For each shift: the pixels that stay in their column, and four instructions that rotate A.
;   bytes       40
;   flags       page
__put_shifts:
        db $FF,$00,$00,$00,$00
        db $7F,$0F,$00,$00,$00
        db $3F,$0F,$0F,$00,$00
        db $1F,$0F,$0F,$0F,$00
        db $0F,$0F,$0F,$0F,$0F
        db $07,$07,$07,$07,$00
        db $03,$07,$07,$00,$00
        db $01,$07,$00,$00,$00

; Pictures, cells and text.

; The background is laid out as the screen is, this many pages away.
TO_BACKGROUND equ ((background-$4000)>>8)&255

; In: HL = a packed picture. The screen stays as it is until picture_reveal.
picture_unpack:
        ld de,background
        call unpack
        jp sprite_list_reset

; Brings the background on from the top, a row of cells a frame, as if sinking past it.
picture_reveal:
        ld de,0
.row:   call frame_wait
        push de
        ld bc,8*256             ; a width of 0 is 256
        call background_restore_box
        pop de
        ld a,d
        add a,8
        ld d,a
        cp 192
        jr c,.row
        ret

; In: D = y, E = x. Out: HL = the top line of that cell on the screen.
cell_find:
        call attribute_find
        ld a,h
        add a,a
        add a,a
        add a,a
        and $58
        ld h,a
        ret

; In: D = y, E = x. Out: HL = the colour of that cell on the screen.
attribute_find:
        ld a,d
        and $F8
        ld l,a
        ld h,$58>>2
        add hl,hl
        add hl,hl
        ld a,e
        rrca
        rrca
        rrca
        and 31
        or l
        ld l,a
        ret

; Copy a cell of the background to or from nine bytes.
; In: D = y, E = x, HL = the bytes. Out: HL = just past them. They keep DE.
        macro copy_cell from,to
        ld b,h
        ld c,l
        call cell_find
        call to_background
        dup 8
        ld a,(from)
        ld (to),a
        inc bc
        inc h
        edup
        call attribute_find
        call to_background
        ld a,(from)
        ld (to),a
        ld h,b
        ld l,c
        inc hl
        ret
        endm

cell_save:
        copy_cell hl,bc
cell_restore:
        copy_cell bc,hl

; Moves HL from the screen to the same place in the background.
to_background:
        ld a,h
        add a,TO_BACKGROUND
        ld h,a
        ret

; In: HL = text that ends with a zero, D = y, E = x. Out: E = the x after it, HL = past the zero.
print:  ld a,(hl)
        inc hl
        or a
        ret z
        push hl
        call print_character
        pop hl
        jr print

; In: A = a character from space to Z, D = y, E = x. Out: E = the next x.
print_character:
        sub ' '
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld bc,font
        add hl,bc
        ld b,h
        ld c,l
        call cell_find
        dup 8
        ld a,(bc)
        ld (hl),a
        inc bc
        inc h
        edup
        call attribute_find
        ld (hl),BRIGHT+7
        ld a,e
        add a,8
        ld e,a
        ret

; The `cached` blitter's compiler.
; SPDX-License-Identifier: MIT-0
;
; Its code is that of `compiled`, without constants in registers: rows eight apart go in pairs, through HL and DE, and
; every other row is taken backwards. src/codegen/spectrum/cached/model.rs has a model of it, which must stay exact.
;
; HL walks along a row of the REAL table, and HL' is in the block that is being made. For each screen byte, the two
; pairs that show there are merged, then mirrored if need be, and then rotated. D' is the page of the table that
; mirrors. C' is the lead: how many columns the walk is ahead of the pointer in the code.

;;; private routine __cache_set_up
; Makes the routines below fit the sprite that __cache_fill is at.
;   in          byte shift = A
;   in          byte is_mirrored = B, 1 or 0
;   out         C' = the screen column of the first byte from the left, 0 or -1
;   changes     AF C DE BC' DE'
;   cycles      about 750
;   bytes       539
;   flags       visible
__cache_set_up:
        push hl
        ld hl,0                 ; two nops
        inc b
        dec b
        jr z,.plain
        ld hl,__cache_fill.padding
        sub (hl)                ; a mirrored row has its padding on the left, which a smaller shift takes away
        ld hl,$1A5F             ; ld e,a; ld a,(de)
.plain: ld (__cache_emit.keep),hl
        ld (__cache_emit.flip),hl
        ld (__cache_emit.whole),hl
        ld (__cache_emit.mask),hl
        ld (__cache_turn),hl
        ld c,a
        add a,a
        sbc a,a
        exx
        ld c,a
        ld a,(__cache_fill.mirror_page)
        ld d,a
        exx

        ld a,c
        and 7
        ld c,a
        add a,a
        add a,a
        add a,c
        add a,__put_shifts&255
        ld l,a
        ld h,__put_shifts>>8
        ld a,(hl)               ; the bits that come from the earlier of two pairs
        inc b
        dec b
        jr nz,.merge
        inc c                   ; unmirrored, they are those that the shift moves out
        ld a,$80
.ones:  rlca
        dec c
        jr nz,.ones
        dec a
.merge: ld (__cache_down.counts+1),a
        cpl
        ld (__cache_up.counts+1),a
        inc l
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        ld (__cache_emit.keep+2),de
        ld (__cache_emit.flip+2),de
        ld (__cache_emit.whole+2),de
        ld (__cache_emit.mask+2),de
        ld (__cache_turn+2),de
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        ld (__cache_emit.keep+4),hl
        ld (__cache_emit.flip+4),hl
        ld (__cache_emit.whole+4),hl
        ld (__cache_emit.mask+4),hl
        ld (__cache_turn+4),hl

        ld a,(__cache_fill.columns)
        ld (__cache_up.counts+2),a
        ld (__cache_down.counts+2),a
        add a,a
        dec a
        ld (__cache_up.on+1),a
        add a,2
        ld (__cache_down.on+1),a
        pop hl
        ret

; Copies the frame at HL as a plain REAL table. B is 1 if it is mirrored.
__cache_copy:
        ld de,.pair
        call .take
        exx
        ld ixl,c
        exx
        ld de,__cache_up
        djnz .rows
        ld de,(__cache_up.on+1)
        add hl,de
        ld de,__cache_down
.rows:  ld (.walk+1),de
        ld a,(__cache_fill.height)
        ld ixh,a
.row:   push hl
        exx
        ld c,ixl
        exx
.walk:  call 0
        pop hl
        ld de,(__cache_up.on+1)
        add hl,de
        inc hl
        dec ixh
        jr nz,.row
        ld de,__cache_emit

; Has the walks give each screen byte to the routine at DE.
.take:  ld (__cache_up.take+1),de
        ld (__cache_up.take_last+1),de
        ld (__cache_down.take+1),de
        ld (__cache_down.take_last+1),de
        ret

.pair:  exx
        ld b,a
        ld a,(__cache_fill.columns)
        scf
        sbc a,c
        inc c
        jr c,.past
        ld a,b
        call __cache_turn
        ld (hl),a
        inc hl
        ex af,af'
        call __cache_turn
        ld (hl),a
        inc hl
.past:  exx
        ret

; Compiles the frame at HL. B is 1 if it is mirrored, and its first row is then taken from the screen's right.
__cache_compile:
        ld a,$2C                ; inc l
        or b
        ld (__cache_emit.one+1),a
        djnz .start
        ld a,(__cache_fill.columns)
        exx
        add a,c
        neg
        ld c,a
        exx
.start: ld de,(__cache_fill.top)
        add hl,de
        ld a,(__cache_fill.rows)
        cp 16
        jp c,.singles

; Sixteen rows in pairs. The half whose pointer is in DE has its place on the stack, and its lead in IXL.
.band:  sub 16
        ld (.left+1),a
        push hl
        ex de,hl
        ld a,(__cache_fill.columns)
        ld l,a
        ld h,0
        dup 4
        add hl,hl
        edup
        add hl,de
        ld ixh,4
        exx
        ld ixl,c
.pairs: exx
        call __cache_up
        ex (sp),hl
        exx
        ld (hl),$EB             ; ex de,hl
        inc hl
        ld a,1
        sub c
        ld c,ixl
        ld ixl,a
        exx
        call __cache_up
        exx
        ld (hl),$14             ; inc d
        inc hl
        ld b,__pair_down_hl_again>>8
        ld e,__pair_down_hl_again&255
        call .step
        exx
        call __cache_down
        ex (sp),hl
        exx
        ld (hl),$EB
        inc hl
        ld a,1
        sub c
        ld c,ixl
        ld ixl,a
        exx
        call __cache_down
        dec ixh
        jr z,.banded
        exx
        ld (hl),$14
        inc hl
        ld b,__pair_down_de_again>>8
        ld e,__pair_down_de_again&255
        call .step
        jp .pairs

.banded:
        pop de
.left:  ld a,0
        or a
        jr z,.end
        call .down
        ld a,(.left+1)
        cp 16
        jr c,.singles
        exx
        push bc
        push de
        ex de,hl
        ld hl,.split
        ld bc,.singles-.split
        ldir
        ex de,hl
        pop de
        pop bc
        exx
        jr .band

; The code that starts each band but the first.
.split: ex de,hl
        ld a,e
        add a,32
        ld l,a
        ld h,d
        call c,__third_hl

.singles:
        ld ixh,a
.single:
        call __cache_up
        dec ixh
        jr z,.end
        call .down
        call __cache_down
        dec ixh
        jr z,.end
        call .down
        jr .single
.end:   exx
        ld (hl),$C9             ; ret
        inc hl
        exx
        ret

.down:  exx
        ld b,__down_again>>8
        ld e,__down_again&255
        call .step
        exx
        ret

; In the other registers, writes a step down that calls B and E at a cell's end, and turns the walk round.
.step:  ld (hl),$24             ; inc h
        inc hl
        ld (hl),$04             ; inc b
        inc hl
        ld (hl),$CC             ; call z
        inc hl
        ld (hl),e
        inc hl
        ld (hl),b
        inc hl
        ld a,1
        sub c
        ld c,a
        ld a,(__cache_emit.one+1)
        xor 1
        ld (__cache_emit.one+1),a
        ret

; Walks up a row from its first byte, and leaves HL at the last of the next. D and E are the pair before.
__cache_up:
        ld de,$FF00
.counts:
        ld bc,0                 ; B = the pairs, C = the bits that come from the new one
.next:  ld a,(hl)
        xor d
        and c
        xor d
        ld d,(hl)
        inc hl
        ex af,af'
        ld a,(hl)
        xor e
        and c
        xor e
        ld e,(hl)
        inc hl
        ex af,af'
.take:  call __cache_emit
        djnz .next
        ld a,c
        cpl
        and e
        ex af,af'
        ld a,d
        or c
.on:    ld bc,0
        add hl,bc
.take_last:
        jp __cache_emit

; Walks down a row from its last byte, and leaves HL at the first of the next.
__cache_down:
        ld de,$FF00
.counts:
        ld bc,0
.next:  ld a,(hl)
        xor e
        and c
        xor e
        ld e,(hl)
        dec hl
        ex af,af'
        ld a,(hl)
        xor d
        and c
        xor d
        ld d,(hl)
        dec hl
.take:  call __cache_emit
        djnz .next
        ld a,c
        cpl
        and e
        ex af,af'
        ld a,d
        or c
.on:    ld bc,0
        add hl,bc
.take_last:
        jp __cache_emit

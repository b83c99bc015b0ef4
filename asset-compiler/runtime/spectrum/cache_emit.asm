; The part of the `cached` blitter's compiler that writes the code for one screen byte.
; SPDX-License-Identifier: MIT-0
;
; cache_compiler.asm says what the registers hold.

;;; private routine __cache_move
; For __cache_emit, in the other registers: writes the move for any lead but 1, given one less in C.
;   changes     AF BC HL
;   cycles      about 30, and 30 more for each column
;   bytes       195
;   flags       visible
__cache_move:
        inc c
        jr z,__cache_emit.moved
        ld a,(__cache_emit.one+1)
        jp p,.ahead
        xor 1
.back:  ld (hl),a
        inc hl
        inc c
        jr nz,.back
        jp __cache_emit.moved
.ahead: ld (hl),a
        inc hl
        dec c
        jr nz,.ahead
        jp __cache_emit.moved

;;; private routine __cache_emit
; Writes at HL' the move to a screen byte, and the code that makes it (byte AND A) XOR A'.
;   changes     AF AF' BC' DE' HL'
;   cycles      from 60 for a clear byte to about 300
__cache_emit:
        exx
        ld b,a
        inc a
        jr z,.unmasked
.some:  dec c
        jr nz,__cache_move
.one:   ld (hl),$2C             ; inc l or dec l, as the walk goes
        inc hl
.moved: inc c
        ld a,b
        or a
        jr z,.store
        ex af,af'
        or a
        jr z,.and
        cpl
        cp b
        jr z,.or
        cpl
        inc b
        jr z,.xor
        ex af,af'
.keep:  ds 6
        ld (hl),$3E             ; ld a,n
        inc hl
        ld (hl),a
        inc hl
        ld (hl),$A6             ; and (hl)
        inc hl
        ld (hl),$EE             ; xor n
        inc hl
        ex af,af'
.flip:  ds 6
        ld (hl),a
        inc hl
        ld (hl),$77             ; ld (hl),a
        inc hl
        exx
        ret

.unmasked:
        ex af,af'
        or a
        jr nz,.flips
        inc c
        exx
        ret
.flips: ex af,af'
        jr .some

.store: ld (hl),$36             ; ld (hl),n
        inc hl
        ex af,af'
.whole: ds 6
        ld (hl),a
        inc hl
        exx
        ret

.xor:   call __cache_turn
        ld b,$AE                ; xor (hl)
        jr .alone
.or:    call __cache_turn
        cpl
        ld b,a
        dec a
        and b
        ld a,b
        ld e,$C6-8              ; set 0,(hl), one bit before
        jr z,.bit
        ld b,$B6                ; or (hl)
        jr .alone
.and:   ld a,b
.mask:  ds 6
        ld b,a
        inc a
        or b
        inc a
        ld a,b
        jr z,.res
        ld b,$A6                ; and (hl)
.alone: ld (hl),$3E             ; ld a,n
        inc hl
        ld (hl),a
        inc hl
        ld (hl),b
        inc hl
        ld (hl),$77             ; ld (hl),a
        inc hl
        exx
        ret

; The one bit that is set in A picks the instruction. Outlines end in the highest or the lowest.
.res:   cpl
        ld e,$86-8              ; res 0,(hl), one bit before
.bit:   ld b,a
        ld a,e
        bit 7,b
        jr z,.count
        add a,64
        jr .counted
.count: add a,8
        rr b
        jr nc,.count
.counted:
        ld (hl),$CB
        inc hl
        ld (hl),a
        inc hl
        exx
        ret

; Mirrors A if the frame is mirrored, and rotates it. __cache_set_up writes the instructions, here and in __cache_emit.
__cache_turn:
        ds 6
        ret

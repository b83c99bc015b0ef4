; The `cached` blitter's ring of code. cache_compiler.asm makes what goes in it.
; SPDX-License-Identifier: MIT-0
;
; A sprite has a directory, with a byte for each frame and shift: 0, or the number of the block that holds its code. If
; it is clipped from frames that the tape does not hold whole, a byte for each frame follows, for a block with that
; frame's REAL table. Each block starts with the address of its byte. Blocks are numbered from 1 to 255, round and
; round, and the oldest is dropped when there is no room or no number left.

;;; private constant __cache_size
; The bytes of the ring, as `sprite_cache` gives them.

;;; private variable __sprite_cache
; The ring.
;   holds       byte[]
;   space       __cache_size
;   flags       visible

;;; private variable __cache_blocks
; Where the contents of each block start: the low byte, and one page on the high byte.
;   holds       byte[]
;   space       512
;   flags       aligned visible

;;; routine sprite_cache_clear
; Empties the sprite cache, so that the sprites which are prepared next cannot push each other out while there is room.
;   changes     AF DE HL
;   cycles      about 190 for each frame and shift that it holds
;   bytes       34
;   flags       visible
sprite_cache_clear:
        ld hl,(__cache_numbers)
        ld a,h
        cp l
        ret z
        call __cache_drop
        jr sprite_cache_clear

; Drops the oldest block, whose number is in L. Keeps BC.
__cache_drop:
        ld a,l
        add a,1
        adc a,0
        ld (__cache_numbers),a
        ld h,__cache_blocks>>8
        ld a,(hl)
        inc h
        ld h,(hl)
        ld l,a
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        xor a
        ld (de),a
        ret

__cache_numbers:
        db 1,1                  ; of the oldest block, and of the next

;;; private routine __cache_table
; Finds a frame's REAL table, and makes it if need be.
;   in          word slot = HL, its byte of the directory
;   in          source sprite = BC, the sprite's description
;   out         source table = BC
;   changes     AF BC HL AF' BC' DE'
;   cycles      about 60 if it is there
;   bytes       12
__cache_table:
        ld a,(hl)
        or a
        call z,__cache_miss
        ld l,a
        ld h,__cache_blocks>>8
        ld c,(hl)
        inc h
        ld b,(hl)
        ret

;;; private routine __cache_prepare
; Calls a routine with A = each frame of a run, and E = each shift.
;   in          byte first = A
;   in          byte last = B
;   in          byte step = C
;   in          handler routine = HL, which keeps DE
;   changes     AF BC DE HL AF' BC' DE'
;   cycles      about 80 a call, beside the routine's
;   bytes       27
;   flags       cold
__cache_prepare:
        ld (.call+1),hl
        ld d,a
        ld a,b
        sub d
        ret c
        ld b,a
        inc b
.frame: xor a
.shift: ld e,a
        ld a,d
        push bc
.call:  call 0
        pop bc
        ld a,e
        add a,c
        cp 8
        jr c,.shift
        inc d
        djnz .frame
        ret

;;; private routine __cache_miss
; As __cache_fill, for a drawing that has to wait for it.
;   changes     AF BC HL AF' BC' DE'
;   cycles      as the build prints for each sprite
;   bytes       279
;   flags       miss visible
__cache_miss:
        nop                     ; an address of its own, for the profile

;;; private routine __cache_fill
; Makes the block for a byte of a directory.
;   in          word slot = HL
;   in          source sprite = BC, the sprite's description
;   in          byte x = E
;   out         byte number = A, the block's
;   changes     AF BC HL AF' BC' DE'
;   cycles      as the build prints for each sprite
__cache_fill:
        push de
        ld (.slot+1),hl
        ld a,e
        ld h,b
        ld l,c
        ld de,.description
        ld bc,.described-.description
        ldir
        ld hl,.shifts
        and (hl)
        ld (.shift+1),a

        ld hl,(.slot+1)
        ld de,(.directory)
        sbc hl,de
        ld de,(.cases)
        sbc hl,de
        jr c,.code
        xor a
        ld (.shift+1),a
        ld (.pairs),a
        ld bc,(.table_room)
        ld de,__cache_copy
        jr .chosen
.code:  add hl,de
        ld a,(.case_bits)
        inc a
.halve: dec a
        jr z,.halved
        srl h
        rr l
        jr .halve
.halved:
        ld bc,(.code_room)
        ld de,__cache_compile
.chosen:
        ld (.job+1),de
        ld a,l
        ex af,af'               ; the frame

; Finds room for BC bytes at the head of the ring.
.room:  ld hl,(__cache_numbers)
        ld a,h
        cp l
        jr z,.wrap
        add a,1
        adc a,0
        cp l
        jr z,.drop
        ld h,__cache_blocks>>8
        ld e,(hl)
        inc h
        ld d,(hl)
        dec de
        ld hl,(.head+1)
        or a
        sbc hl,de               ; one less than how far the head is past the oldest block's start
        jr c,.before
        ld hl,(.head+1)
        ld de,(-1-__sprite_cache-__cache_size)&$FFFF
        add hl,de
        add hl,bc
        jr nc,.head
        ld hl,__sprite_cache
        ld (.head+1),hl
        jr .room
.before:
        add hl,bc
        jr nc,.head
.drop:  ld hl,(__cache_numbers)
        call __cache_drop
        jr .room
.wrap:  ld hl,__sprite_cache
        ld (.head+1),hl

.head:  ld hl,0
.slot:  ld de,0
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (.block+1),hl
        ld a,(__cache_numbers+1)
        ld (de),a
        ex de,hl
        ld l,a
        ld h,__cache_blocks>>8
        ld (hl),e
        inc h
        ld (hl),d
        add a,1
        adc a,0
        ld (__cache_numbers+1),a

; Finds the stored frame's REAL table.
        ex af,af'
        ld hl,.last_stored
        scf
        sbc a,(hl)
        jr nc,.stored
        adc a,(hl)
        scf
.stored:
        push af                 ; with carry unless the frame is mirrored
        ld hl,(.frames)
        ld de,(.stride)
        jr .bit
.add:   add hl,de
.double:
        ex de,hl
        add hl,hl
        ex de,hl
.bit:   srl a
        jr c,.add
        jr nz,.double
        ld de,(.outline)
        ld (.make+1),de
        inc d
        dec d
.make:  call nz,0

        pop af
        push ix
        exx
        push hl
.block: ld hl,0
        exx
        sbc a,a
        inc a
        ld b,a
.shift: ld a,0
        call __cache_set_up
.job:   call 0
        exx
        ld (.head+1),hl
        pop hl
        exx
        pop ix
        pop de
        if __list_cuts
        ld a,(.pairs)
        call __list_spend
        endif
        ld hl,(.slot+1)
        ld a,(hl)
        ret

; A copy of the sprite's description.
.description:
.directory:     dw 0
.cases:         dw 0            ; the bytes of the directory that are for code
.case_bits:     db 0            ; how many low bits of a case are its shift
.shifts:        db 0            ; the bits of x that count
.code_room:     dw 0            ; more than its largest block of code takes
.table_room:    dw 0            ; the same for a REAL table
.last_stored:   db 0            ; the frames after this one are mirrored
.frames:        dw 0
.stride:        dw 0
.outline:       dw 0            ; 0, or a routine that turns HL from ink into a REAL table
.mirror_page:   db 0            ; of a table that mirrors a byte
.padding:       db 0            ; the clear pixels that end each row
.columns:       db 0            ; the pairs in a row
.height:        db 0
.top:           dw 0            ; the bytes before the first row that gets code
.rows:          db 0            ; how many get it
.pairs:         db 0            ; of lines, which the beam passes at the least while a frame is compiled
.described:

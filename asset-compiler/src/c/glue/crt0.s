; For sdasz80: starts a Spectrum program, and returns to BASIC when main does. Link it first, with
; --no-std-crt0 --data-loc 0, which puts the variables after the code.

        .module crt0
        .globl _main, s__DATA, l__DATA, s__INITIALIZER, l__INITIALIZER, s__INITIALIZED

        .area _CODE             ; the order of the areas in memory
        .area _HOME
        .area _INITIALIZER
        .area _GSINIT
        .area _GSFINAL
        .area _DATA
        .area _INITIALIZED
        .area _BSEG
        .area _BSS
        .area _HEAP
        .area _HEAP_END

        .area _CODE
        di                      ; the ROM's handler writes through IY, which compiled code changes

        ld hl,#s__DATA          ; variables with no value of their own are 0
        ld bc,#l__DATA
        jr 2$
1$:     ld (hl),#0
        inc hl
        dec bc
2$:     ld a,b
        or a,c
        jr nz,1$

        ld hl,#s__INITIALIZER   ; and the others are copied
        ld de,#s__INITIALIZED
        ld bc,#l__INITIALIZER
        ld a,b
        or a,c
        jr z,3$
        ldir

3$:     call initialise
        call _main
        di                      ; all as BASIC needs it
        im 1
        ld a,#0x3F
        ld i,a
        ld iy,#0x5C3A
        ld hl,#0x2758
        exx
        ei
        ret

        .area _GSINIT           ; the compiler adds code between these two
initialise:
        .area _GSFINAL
        ret

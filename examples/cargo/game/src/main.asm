; The build adds hero_draw, hero_erase, frame_wait and each other name of its own that is used here.

        org $8000

start:  ld a,1                  ; a blue border
        out ($fe),a
        ld hl,$5800             ; bright yellow on blue
        ld de,$5801
        ld bc,767
        ld (hl),%01001110
        ldir

        ld hl,$4000             ; a dotted background, to show the mask
dots:   ld a,h
        and 3
        jr z,.dotted
        xor a
        jr .store
.dotted ld a,%00010001
.store  ld (hl),a
        inc hl
        ld a,h
        cp $58
        jr nz,dots
        call background_capture ; erasing restores from this copy

loop:   call hero_place
        call hero_draw
        call frame_wait         ; the beam is now above the picture, so nothing flickers
        call hero_place
        call hero_erase

        ld hl,hero_x
        ld c,256-hero_width
        call bounce
        ld hl,hero_y
        ld c,192-hero_height
        call bounce
        jr loop

; Out: A = frame, D = y, E = x, as hero_draw and hero_erase take them.
hero_place:
        ld a,(hero_y)
        ld d,a
        ld a,(hero_x)
        ld e,a
        rrca                    ; the other frame every 8 pixels
        rrca
        rrca
        and 1
        ret

; Moves the coordinate at HL by the speed at HL+1, and turns it round at 0 and at C.
bounce: ld a,(hl)
        inc hl
        add a,(hl)
        dec hl
        ld (hl),a
        jr z,.turn
        cp c
        ret nz
.turn   inc hl
        xor a
        sub (hl)
        ld (hl),a
        ret

hero_x: db 24,1                 ; position, speed
hero_y: db 40,1

; Paints the screen in diagonal stripes of colour.

        org $8000

start:  ld hl,$5800
        xor a
cell:   add a,8                 ; the next paper
        and %00111000
        ld (hl),a
        inc hl
        ld c,a
        ld a,l
        and 31
        ld a,c
        jr nz,.same
        add a,8                 ; each row starts one colour on
.same   ld c,a
        ld a,h
        cp $5B
        ld a,c
        jr nz,cell
done:   jr done

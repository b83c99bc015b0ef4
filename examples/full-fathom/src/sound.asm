; The beeper. A sound is a pitch for each frame, of which a few waves are played: any more would
; take the time that the sprites need.

; In: HL = the sound, which replaces any other.
sound_start:
        ld (sound),hl
        ret

sound_play:
        ld hl,(sound)
        ld a,(hl)
        or a
        ret z
        ld c,a
        inc hl
        ld (sound),hl
        xor a                   ; the border stays black
        ld d,6
.edge:  xor $10
        out ($FE),a
        ld b,c
.wait:  djnz .wait
        dec d
        jr nz,.edge
        ret

sound:  dw silence

; Half a wave's length, in units of 13 cycles. A zero ends the sound.
chime:     db 40,40,32,32,27,27,20,20
silence:   db 0
twang:     db 14,20,28,38,0
pop_sound: db 50,20,56,26,60,34,0
alarm:     db 24,24,24,24,0
fanfare:   db 60,60,60,60,48,48,48,48,40,40,40,40,30,30,30,30,40,40,30,30,30,30,30,30,0
dirge:     db 20,26,24,30,28,36,34,42,40,50,48,58,56,68,66,80,78,90,0

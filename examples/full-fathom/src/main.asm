; Full Fathom: the title, the dives and the two endings.
; Names that no file here defines, such as diver_sprite and keys_read, are added by the build.

        org $8000

LIVES   equ 4
STACK   equ 80

; Who has which slot of the sprite list. The list sorts them itself.
diver_slot      equ sprite_list
harpoon_slot    equ sprite_list+slot_size
sparkle_slot    equ sprite_list+slot_size*2
treasure_slot   equ sprite_list+slot_size*3
creature_slots  equ sprite_list+slot_size*4

start:  ld sp,stack+STACK       ; the loader left it in contended memory, which is slower
        ld hl,controls_sample
        call interrupts_start
        xor a
        out ($FE),a

show_title:
        ld hl,title
        call picture_unpack
        call picture_reveal
        ld hl,title_creatures
        call creatures_start
        call frames_start
title_loop:
        call creatures_move
        call frame_show
        call fire_pressed
        jr z,title_loop

        ld a,LIVES
        ld (lives),a
        ld hl,0
        ld (score),hl
        xor a
next_room:
        call room_enter
next_life:
        call diver_start
        call harpoon_stop
        ld hl,(room+Room.creatures)
        call creatures_start
        call air_fill
        call panel_draw
        call frames_start

; One turn of this loop is one frame.
play:   call diver_move
        call harpoon_move
        call creatures_move
        call pearls_collect
        call treasure_move
        jr c,room_won
        call creatures_touch
        jr c,life_lost
        call air_use
        jr z,life_lost
        call frame_show
        jr play

room_won:
        ld hl,fanfare
        call sound_start
        call harpoon_stop
.bonus: ld a,$01                ; ten points for each breath that is left
        call score_add
        call frame_show
        call air_drop
        jr nz,.bonus
        ld a,(room_number)
        inc a
        cp ROOM_COUNT
        jr c,next_room

        ld hl,ending
        call picture_unpack
        call picture_reveal
        call treasures_show
        ld de,PANEL_Y*256+80
        ld hl,score_text
        call print
        call score_print
        ld hl,fanfare
        call sound_start
        call frames_start
game_won:
        jr wait_for_fire

life_lost:
        ld hl,lives
        dec (hl)
        call panel_draw
        call harpoon_stop
        call diver_faint
        ld a,(lives)
        or a
        jp nz,next_life

        call sprite_list_erase
        call sprite_list_reset
        call game_over_print
        call frames_start
game_lost:

; The pause keeps a player who is still shooting from missing the ending.
wait_for_fire:
        call frame_show
        ld a,(clock)
        cp 50
        jr c,wait_for_fire
.wait:  call frame_show
        call fire_pressed
        jr z,.wait
        jp show_title

lives:  db 0
stack:  ds STACK

        include "frame.asm"
        include "rooms.asm"
        include "diver.asm"
        include "harpoon.asm"
        include "creatures.asm"
        include "pearls.asm"
        include "screen.asm"
        include "panel.asm"
        include "sound.asm"
        include "levels.asm"

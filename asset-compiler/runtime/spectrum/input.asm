; The keyboard and the Kempston joystick.
; SPDX-License-Identifier: MIT-0
;
; A key's code is its bit in its row, times 8, plus the row: 0 for port $FEFE to 7 for $7FFE.

;;; routine keys_read
; Reads the keyboard into keys_down, and gives the directions of the keys in keys_map.
;   out         byte directions = A, a bit for each that is pressed (0 right, 1 left, 2 down, 3 up, 4 fire)
;   changes     AF BC DE HL
;   reads       keys_map
;   writes      keys_down
;   cycles      1141
;   bytes       36
;   flags       reserved
keys_read:
        ld hl,keys_down
        ld bc,$FEFE
.row:   in a,(c)
        cpl
        and 31
        ld (hl),a
        inc l
        rlc b
        jr c,.row
        ld de,keys_map+4
        ld bc,5*256
.key:   ld a,(de)
        dec de
        call __key_down
        add a,255
        rl c
        djnz .key
        ld a,c
        ret

;;; private routine __key_down
; Tells whether a key was down.
;   in          byte code = A
;   out         byte is_down = A, not zero and with NZ if it was
;   changes     AF HL
;   reads       keys_down
;   cycles      75
;   bytes       14
__key_down:
        push af
        and 7
        add a,keys_down&255
        ld l,a
        ld h,keys_down>>8
        pop af
        rrca
        rrca
        rrca
        and (hl)
        ret

;;; variable keys_down
; Each row of the keyboard at the last keys_read, from port $FEFE to $7FFE. Bits 0 to 4 are set for the keys that were down.
;   holds       byte[8]
;   bytes       8
;   flags       page
keys_down:
        ds 8

;;; routine keys_test
; Tells whether a key was down at the last keys_read.
;   in          char key = A, a capital letter, a digit, a space, 13 for Enter, 1 for Caps Shift or 2 for Symbol Shift
;   out         byte is_down = A, not zero and with NZ if it was
;   changes     AF BC HL
;   reads       keys_down
;   needs       keys_read
;   cycles      1098 for the key that takes longest
;   bytes       37
keys_test:
        ld hl,__key_names
        ld bc,40
        cpir
        ld a,0
        jr nz,.none
        ld a,39
        sub c
        ld c,a
        rrca
        rrca
        rrca
        and 7
        ld b,a
        inc b
        ld a,4
.bit:   add a,a
        djnz .bit
        xor c
        and $F8
        xor c
        jp __key_down
.none:  or a
        ret

;;; routine keys_pressed
; Finds a key that was down at the last keys_read, for menus and for redefining keys.
;   out         byte key = A, its name as keys_test takes it, or 0 and Z if none was down
;   out         byte code = C, its code for keys_map
;   changes     AF C DE HL
;   reads       keys_down
;   needs       keys_read
;   cycles      5792 if none was down
;   bytes       26
keys_pressed:
        ld de,__key_names
        ld c,8
.key:   ld a,c
        call __key_down
        ld a,(de)
        ret nz
        inc de
        inc c
        ld a,c
        and 7
        jr nz,.key
        ld a,c
        sub 8
        add a,a
        ld c,a
        jr nz,.key
        ret

;;; routine joystick_read
; Reads a Kempston joystick. It gives 0 if the machine has no interface for one.
;   out         byte directions = A, a bit for each that is pressed (0 right, 1 left, 2 down, 3 up, 4 fire)
;   changes     AF B
;   cycles      1683 the first time
;   cycles      40 after that
;   bytes       25
;   flags       reserved
joystick_read:
.test:  jr .probe
        in a,($1F)
.fitted:
        and 31
        ret
; With no interface the port shows the bytes that the ULA is fetching, and $FF between them.
.probe: ld b,40
.read:  in a,($1F)
        inc a
        jr nz,.next
        ld (.fitted+1),a
.next:  djnz .read
        xor a
        ld (.test+1),a
        jr .test

;;; variable keys_map
; The codes of the keys for right, left, down, up and fire. To redefine one, store the code that keys_pressed gives.
;   holds       byte[5]
;   bytes       5
keys_map:
        db __code_right,__code_left,__code_down,__code_up,__code_fire

; The keyboard and the Kempston joystick.
; SPDX-License-Identifier: MIT-0
;
; Directions are bits of A, set while pressed: 0 right, 1 left, 2 down, 3 up, 4 fire.
; A key's code is its bit in its row, times 8, plus the row: 0 for port $FEFE to 7 for $7FFE.

; ---- keys_read
; Reads the keyboard into keys_down. Out: A = the directions of the keys in keys_map.
; Changes F, BC, DE and HL. 1,141 T, 36 bytes.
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

; ---- __key_down
; In: A = a key's code. Out: A is not zero, and NZ, if it was down. Changes HL. 75 T, 14 bytes.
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

; ---- keys_down page buffer
; Each row of the keyboard at the last keys_read. Bits 0 to 4 are set for the keys that were down.
keys_down:
        ds 8

; ---- keys_test
; Tells whether a key was down at the last keys_read.
; In: A = a capital letter, a digit, a space, 13 for Enter, 1 for Caps Shift or 2 for Symbol Shift.
; Out: A is not zero, and NZ, if it was. Changes BC and HL. At most 1,098 T. 37 bytes.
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

; ---- keys_pressed
; Finds a key that was down at the last keys_read, for menus and for redefining keys.
; Out: A = its name as keys_test takes it, and C = its code for keys_map; or A = 0 and Z if none was.
; Changes DE and HL. At most 5,800 T. 26 bytes.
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

; ---- joystick_read
; Out: A = the directions of a Kempston joystick, or 0 if the machine has no interface for one.
; Changes F and B. 40 T; the first call takes about 1,700. 25 bytes.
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

; A stand-in for the Oric's ROM, written for Tapesmith. It has no BASIC.
;
; It leaves the machine as CLOAD does, and has the routines that machine code commonly calls, at the
; addresses of both ROM 1.0 and ROM 1.1. The instructions in this file are its only entry points.
; The emulator stops a program that calls any other address.

#include "names.s"

        *= $C000
        .dsb 6
#include "system.s"

        .dsb $C592-*
        jmp read_line
        .dsb $C5E8-*
        jmp await_key
        .dsb $CBF0-*
        jmp new_line
        .dsb $CC0A-*
        jmp clear_screen
        .dsb $CCB0-*
        jmp print_string
        .dsb $CCCE-*
        jmp clear_screen
        .dsb $CCD9-*
        jmp print_a

        .dsb $D000-*
#include "console.s"

        .dsb $D600-*
#include "sound.s"

        .dsb $D9EA-*
        jmp lores_1
        .dsb $D9ED-*
        jmp lores_0
        .dsb $DA0C-*
        jmp find_row
        .dsb $E4A8-*
        jmp read_file_10
        .dsb $E4AC-*
        jmp read_header_11
        .dsb $E4E0-*
        jmp read_data_11
        .dsb $E57D-*
        jmp say_searching
        .dsb $E59B-*
        jmp say_loading
        .dsb $E5F5-*
        jmp status_11
        .dsb $E630-*
        jmp read_byte
        .dsb $E696-*
        jmp find_sync
; Two entry points a byte apart. ROM 1.1's at $E6C9 reads as BIT and NOP, and goes on to the second
; JMP. For that, tape_on has to be at $EA00.
        .dsb $E6C9-*
        .byt $2C
        jmp tape_on
        jmp read_byte
        .dsb $E735-*
        jmp find_sync
        .dsb $E76A-*
        jmp tape_on
        .dsb $E804-*
        jmp tape_off_10
        .dsb $E905-*
        jmp get_key
        .dsb $E93D-*
        jmp tape_off_11
        .dsb $E9A9-*
        jmp text
        .dsb $E9BB-*
        jmp hires

        .dsb $EA00-*
#include "tape.s"

        .dsb $EB78-*
        jmp get_key
        .dsb $EC03-*
        jmp interrupt_10
        .dsb $EC21-*
        jmp text
        .dsb $EC33-*
        jmp hires
        .dsb $EE22-*
        jmp interrupt_11
        .dsb $F17F-*
        jmp set_paper
        .dsb $F18B-*
        jmp set_ink
        .dsb $F204-*
        jmp set_paper
        .dsb $F210-*
        jmp set_ink
        .dsb $F42D-*
        jmp reset
        .dsb $F535-*
        jmp write_sound
        .dsb $F590-*
        jmp write_sound
        .dsb $F73F-*
        jmp print_x
        .dsb $F77C-*
        jmp print_x
        .dsb $F801-*
        jmp show_cursor
        .dsb $F82F-*
        jmp print_status
        .dsb $F865-*
        jmp print_status
        .dsb $F88F-*
        jmp reset
        .dsb $FA85-*
        jmp ping
        .dsb $FA9B-*
        jmp shoot
        .dsb $FA9F-*
        jmp ping
        .dsb $FAB1-*
        jmp explode
        .dsb $FAB5-*
        jmp shoot
        .dsb $FAC7-*
        jmp zap
        .dsb $FACB-*
        jmp explode
        .dsb $FAE1-*
        jmp zap
        .dsb $FAFA-*
        jmp key_click
        .dsb $FB10-*
        jmp control_click
        .dsb $FB14-*
        jmp key_click
        .dsb $FB26-*
        jmp sound
        .dsb $FB2A-*
        jmp control_click
        .dsb $FB40-*
        jmp sound
        .dsb $FBB6-*
        jmp play
        .dsb $FBD0-*
        jmp play
        .dsb $FBFE-*
        jmp music
        .dsb $FC18-*
        jmp music

        .dsb $FC78-*
#include "font.s"

; The addresses that the stand-in shares with the real ROMs, and so with programs.

via_b           = $0300
via_b_direction = $0302
via_a_direction = $0303
via_t1          = $0304
via_t1_latch    = $0306
via_t2          = $0308
via_auxiliary   = $030B
via_control     = $030C
via_flags       = $030D
via_enabled     = $030E
via_a           = $030F

source          = $0C
destination     = $0E
cursor_line     = $12
row_address     = $1F
tape_byte       = $2F
line_width      = $31           ; cc65 tells the ROMs apart by this
tape_pointer    = $33
typed_line      = $35
key_held        = $0208         ; $80 + 8 * column + row, or no_key
key_modifier    = $0209
key_before      = $020A
caps_lock       = $020C         ; bit 7
key_repeat      = $020E
key_column      = $0210
is_hires        = $021F
print_jump      = $0238
key_jump        = $023B
cursor_row      = $0268         ; from 1
cursor_column   = $0269
terminal_flags  = $026A         ; the flag_ bits below
paper           = $026B
ink             = $026C
cursor_phase    = $0271
timers          = $0272         ; three words that count down at 100 Hz, for keys, cursor and WAIT
first_line      = $027A         ; the address of the rows that scroll
row_count       = $027E
key_typed       = $02DF
bad_parameter   = $02E0
parameters      = $02E1         ; words
status_line     = $BB80
bitmap          = $A000

no_key          = $38
control_key     = $A2
left_shift      = $A4
right_shift     = $A7

flag_cursor     = $01
flag_screen     = $02
flag_printer    = $04
flag_no_click   = $08
flag_escape     = $10
flag_all_columns = $20          ; or else the first two are kept for the colours
flag_double     = $40

; The header of the last file, and the name that was asked for and found.
header_10       = $5E
wanted_10       = $35
found_10        = $49
header_11       = $02A8
wanted_11       = $027F
found_11        = $0293

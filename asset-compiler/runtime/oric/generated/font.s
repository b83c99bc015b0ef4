; The headers of what the build generates for each font. NAME stands for the font's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_print
; Prints a text that ends in 0, in HIRES. The code 10 or 13 starts a new line. A fixed font of 6x8
; prints at whole columns, and any other at any pixel.
;   in          source text = text_pointer
;   in          byte x = X
;   in          byte y = Y
;   out         X and Y are where the next character would go
;   changes     A X Y
;   reads       text
;   writes      screen
;   needs       hires_enter
;   cycles      by the font and the length of the text

;;; routine NAME_print_char
; Prints one character.
;   in          char character = A
;   in          byte x = X
;   in          byte y = Y
;   out         X and Y are where the next character would go
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   cycles      by the font

;;; routine NAME_print_number
; Prints a number from 0 to 65,535 in decimal.
;   in          word number = text_number
;   in          byte x = X
;   in          byte y = Y
;   out         X and Y are where the next character would go
;   changes     A X Y
;   reads       text_digits
;   writes      screen
;   needs       hires_enter
;   cycles      by the font and the number

;;; routine NAME_print_colour
; Puts an attribute on each of the font's lines, in the column that holds x. It colours all that is
; to its right.
;   in          byte colour = A, 0 to 7 for an ink or 16 to 23 for a paper
;   in          byte x = X
;   in          byte y = Y
;   out         X is the start of the next column, and Y is kept
;   changes     A X
;   writes      screen
;   needs       hires_enter
;   cycles      by the height of the font

;;; routine NAME_measure
; Gives the width of a text's first line.
;   in          source text = AX
;   out         byte width = A, in pixels, and 255 if it is more
;   changes     A X Y
;   reads       text
;   cycles      by the length of the text

;;; routine NAME_install
; Makes a fixed font of 6x8 the character set of the three text rows, for its codes up to 127.
;   changes     A X Y
;   destroys    $9800-$9BFF
;   needs       hires_enter
;   cycles      about 110 for each character

; The headers of what the build generates for each font. NAME stands for the font's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_print
; Prints a text that ends in 0. The code 10 or 13 starts a new line. A fixed font of 8x8 prints at
; whole cells, and any other at any pixel.
;   in          source text = HL
;   in          byte x = E
;   in          byte y = D
;   out         E and D are where the next character would go
;   changes     AF BC DE HL AF' BC' DE'
;   reads       text
;   writes      screen
;   cycles      by the font and the length of the text

;;; routine NAME_print_char
; Prints one character.
;   in          char character = A
;   in          byte x = E
;   in          byte y = D
;   out         E and D are where the next character would go
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen
;   cycles      by the font

;;; routine NAME_print_number
; Prints a number from 0 to 65,535 in decimal.
;   in          word number = HL
;   in          byte x = E
;   in          byte y = D
;   out         E and D are where the next character would go
;   changes     AF BC DE HL AF' BC' DE'
;   reads       text_digits
;   writes      screen
;   cycles      by the font and the number

;;; routine NAME_measure
; Gives the width of a text's first line.
;   in          source text = HL
;   out         byte width = A, in pixels, and 255 if it is more
;   changes     AF BC DE HL
;   reads       text
;   cycles      by the length of the text

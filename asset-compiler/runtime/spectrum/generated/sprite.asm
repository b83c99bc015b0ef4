; The headers of what the build generates for each sprite. NAME stands for the sprite's name, and MODE for each of
; masked, pset, preset, and, or and xor.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_draw
; Draws a frame, which must be wholly on the screen. x and y are its top left pixel.
;   in          byte frame = A
;   in          byte x = E
;   in          byte y = D
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen
;   sprite      draws
;   cycles      as the build prints for each sprite
;   flags       usual

;;; routine NAME_erase
; Puts back what a drawing covered. It takes what the drawing took. With save_under it needs no capture.
;   in          byte frame = A
;   in          byte x = E
;   in          byte y = D
;   changes     AF BC DE HL AF' BC' DE'
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      erases
;   cycles      as the build prints for each sprite
;   flags       usual

;;; routine NAME_draw_clipped
; Draws a frame anywhere, cut to the window.
;   in          byte frame = A
;   in          signed x = HL
;   in          signed y = DE
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_erase_clipped
; Puts back what a clipped drawing covered. With save_under it needs no capture.
;   in          byte frame = A
;   in          signed x = HL
;   in          signed y = DE
;   changes     AF BC DE HL AF' BC' DE'
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      erases
;   cycles      by the size of the sprite

;;; routine NAME_draw_MODE
; Draws a frame in one of PUT's modes, whatever the sprite's own is.
;   in          byte frame = A
;   in          byte x = E
;   in          byte y = D
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_MODE_clipped
; Draws a frame anywhere in one of PUT's modes, cut to the window.
;   in          byte frame = A
;   in          signed x = HL
;   in          signed y = DE
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_stamp
; Draws a frame on the screen and on the background, so that it stays.
;   in          byte frame = A
;   in          byte x = E
;   in          byte y = D
;   changes     AF BC DE HL AF' BC' DE'
;   writes      screen, background
;   sprite      stamps
;   cycles      about twice those of NAME_draw

;;; routine NAME_prepare
; Compiles every frame of a cached sprite at every shift, so that no drawing has to. With any other blitter it does nothing.
;   changes     AF BC DE HL AF' BC' DE'
;   cycles      those of a miss, for each frame and shift that the cache lacks

;;; routine NAME_prepare_frames
; As NAME_prepare, for a run of frames.
;   in          byte first = A
;   in          byte last = B
;   changes     AF BC DE HL AF' BC' DE'
;   cycles      those of a miss, for each frame and shift that the cache lacks

;;; routine NAME_automask
; Fills a buffer with a frame's REAL table, from its ink alone.
;   in          byte frame = A
;   in          buffer buffer = DE
;   changes     AF BC DE HL AF' BC' DE'
;   writes      buffer
;   cycles      about those of automask_make

;;; routine NAME_put
; Draws any REAL table of the sprite's size. It neither colours nor saves.
;   in          source table = HL
;   in          byte x = E
;   in          byte y = D
;   changes     AF BC DE HL AF' BC' DE'
;   reads       table
;   writes      screen
;   sprite      draws
;   cycles      about those of the blitter shifting

;;; table NAME_data
; The plain REAL table, whatever the blitter.

;;; table NAME_ink
; The frames without masks, in rows of whole bytes.

;;; table NAME_sprite
; What a slot of the sprite list points to.

;;; variable NAME_colour
; The bits of the attribute that a drawing sets. Only a sprite with one named colour has it.
;   holds       byte

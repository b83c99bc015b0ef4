; The headers of what the build generates for each sprite. NAME stands for the sprite's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_draw
; Draws a frame, which must be wholly on the screen. x and y are its top left pixel.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      as the build prints for each sprite
;   flags       usual

;;; routine NAME_draw_shadow
; Draws a frame's mask alone, which must be wholly on the screen. x and y are its top left pixel.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_ghost
; Draws a frame's pixels alone, which must be wholly on the screen. x and y are its top left pixel.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_stamp
; Draws a frame on the screen and on the background, so that it stays.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   sprite      stamps
;   cycles      about twice those of NAME_draw

;;; routine NAME_draw_clipped
; Draws a frame anywhere, cut to the window.
;   in          byte frame = A
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_shadow_clipped
; Draws a frame's mask alone anywhere, cut to the window.
;   in          byte frame = A
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_ghost_clipped
; Draws a frame's pixels alone anywhere, cut to the window.
;   in          byte frame = A
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   changes     A X Y
;   writes      screen
;   needs       hires_enter
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_moved
; Draws a frame and erases the sprite from its old place, with no moment when it is missing.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte old_x = sprite_x
;   in          byte old_y = sprite_y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_shadow_moved
; Draws a frame's mask alone and erases the sprite from its old place, with no moment when it is missing.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte old_x = sprite_x
;   in          byte old_y = sprite_y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_draw_ghost_moved
; Draws a frame's pixels alone and erases the sprite from its old place, with no moment when it is missing.
;   in          byte frame = A
;   in          byte x = X
;   in          byte y = Y
;   in          byte old_x = sprite_x
;   in          byte old_y = sprite_y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      draws
;   cycles      by the size of the sprite

;;; routine NAME_erase
; Restores the box that holds every frame.
;   in          byte frame = none
;   in          byte x = X
;   in          byte y = Y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      erases
;   cycles      as the build prints for each sprite
;   flags       usual

;;; routine NAME_erase_clipped
; Restores that box anywhere, cut to the window.
;   in          byte frame = none
;   in          signed x = sprite_x
;   in          signed y = sprite_y
;   changes     A X Y
;   reads       background
;   writes      screen
;   needs       background_capture
;   sprite      erases
;   cycles      by the size of the sprite

;;; table NAME_data
; The split-line blocks, or the plain table of a sprite on every line, whatever the blitter.

;;; table NAME_sprite
; What a slot of the sprite list points to.

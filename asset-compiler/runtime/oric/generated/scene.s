; The headers of what the build generates for each scene. NAME stands for the scene's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_show
; Puts the scene on the screen and in the background.
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      about nine frames, and more to unpack a packed scene

;;; table NAME_ceiling
; For each of the 40 columns, the line of its ceiling, or 0.

;;; table NAME_floor
; For each of the 40 columns, the line of its floor, or 200.

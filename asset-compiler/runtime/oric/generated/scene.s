; The headers of what the build generates for each scene. NAME stands for the scene's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_show
; Puts the scene on the screen and in the background.
;   changes     A X Y
;   writes      screen, background
;   needs       hires_enter
;   cycles      about nine frames, and more to unpack a packed scene
;   flags       reserved

;;; table NAME_ceiling
; For each of the 40 columns, the line of its ceiling, or 0.
;   flags       reserved

;;; table NAME_floor
; For each of the 40 columns, the line of its highest floor, or 200. With ledges, the 40 floors
; under those follow, and so on.
;   flags       reserved

;;; routine NAME_floor_below
; Finds the highest floor or ledge that lies on or under a line, in the columns that some pixels
; cover.
;   in          byte width = A, from 1
;   in          byte x = X
;   in          byte y = Y
;   out         byte line = A, or 200 if there is none
;   changes     A X Y
;   cycles      about 100, and 35 for each column and 20 for each floor that is passed

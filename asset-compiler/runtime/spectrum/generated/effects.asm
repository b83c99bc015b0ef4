; The headers of what the build generates for each bank of effects. NAME stands for its name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_play
; Starts an effect at the next tick, unless one with a higher priority is playing or there is no such effect.
;   in          byte effect = A
;   changes     AF DE HL
;   writes      effects_playing
;   cycles      about 250
;   flags       usual separate

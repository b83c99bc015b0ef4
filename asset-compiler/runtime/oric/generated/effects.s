; The headers of what the build generates for each bank of effects. NAME stands for its name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_play
; Starts an effect at the next tick, unless one with a higher priority is playing or there is no such effect.
;   in          byte effect = A
;   changes     A X Y
;   writes      effects_playing
;   interrupts  holds
;   cycles      about 200, and 550 more if nothing is playing
;   flags       usual separate

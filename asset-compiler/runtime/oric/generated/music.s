; The headers of what the build generates for each tune. NAME stands for its name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_play
; Starts the tune from its beginning, in place of any other.
;   changes     A X Y
;   writes      music_playing
;   interrupts  holds
;   cycles      about 2,500
;   flags       usual separate

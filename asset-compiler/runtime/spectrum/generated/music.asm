; The headers of what the build generates for each tune. NAME stands for its name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_play
; Starts the tune from its beginning, in place of any other.
;   changes     AF BC DE HL
;   writes      music_playing
;   cycles      about 4,000
;   flags       usual separate

; The header of what the build generates for each foreground. NAME stands for its name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_set
; Makes this the scenery that stands in front of sprites. It draws nothing: the pixels are those of the background.
;   changes     AF B DE HL
;   writes      foreground, foreground_masks
;   cycles      about 20,000, and 50 for each run of equal cells

; The header of what the build generates for each part. NAME stands for the part's name.
; SPDX-License-Identifier: MIT-0

;;; routine NAME_load
; Brings the part in, as part_load does.
;   changes     A X Y
;   interrupts  holds
;   cycles      by the part's size, and where it comes from
;   flags       usual

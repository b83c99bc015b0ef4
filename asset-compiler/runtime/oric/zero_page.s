; The runtime's bytes of page zero. They follow each other from __zero_page, in this order.
; SPDX-License-Identifier: MIT-0

;;; private scratch __screen
; Points into the screen.
;   holds       buffer

;;; private scratch __other
; Points at the line beside that, or into the background.
;   holds       buffer

;;; private scratch __vector
; Points at code to go on to.
;   holds       handler

;;; private scratch __table
; Points at what is being drawn.
;   holds       source

;;; private scratch __first
; The start of a range.
;   holds       byte

;;; private scratch __last
; The end of a range.
;   holds       byte

;;; private scratch __count
; Counts a loop.
;   holds       byte

;;; private scratch __temp
; Holds a byte for a moment.
;   holds       byte

;;; private scratch __frame
; Holds a frame or a line.
;   holds       byte

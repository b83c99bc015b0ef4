; What maps that scroll have in common, and the sprite list over them.
; SPDX-License-Identifier: MIT-0
;
; A scroller works in rows of 16 lines. Under the sprites the map is made up in the background and then copied, so
; each byte of the screen goes straight from its old value to its new one, as it does without scrolling.

;;; private constant __list_scrolls
; 1 if the program has both the sprite list and a map that scrolls.
;   value       0

;;; private variable __scroll_is_on
; 1 while the sprite list scrolls a map.
;   holds       byte
;   bytes       1
__scroll_is_on
        .byt 0

;;; routine scroll_stop
; Makes the sprite list erase from the background again, as it did before a map's NAME_scroll_start. Capture it anew.
;   changes     A
;   cycles      about 12
;   bytes       6
scroll_stop
        lda #0
        sta __scroll_is_on
        rts

;;; private routine __scroll_outside
; Is reached by a sprite that could not be erased.
;   fails       a sprite in the list is not wholly in the window that scrolls, and `list_clips` is false
;   fails       keep it in the window, or remove `list_clips` from [runtime]
;   cycles      those of a return
;   bytes       1
__scroll_outside
        rts

;;; private routine __scroll_next_pickup
; Moves __table on to the next pickup's record.
;   out         Z set, and 0 in A, if there is none
;   changes     A Y
;   cycles      about 26
;   bytes       16
__scroll_next_pickup
.(
        lda __table
        clc
        adc #8
        sta __table
        bcc same
        inc __table+1
same    ldy #1
        lda (__table),y
        rts
.)

;;; private routine __scroll_patch
; Notes that the pickup whose record is at __table has gone, or come back, and changes the scroller's tables.
;   changes     A X Y
;   cycles      about 100 for each patch
;   bytes       75
__scroll_patch
.(
        ldy #5
        lda (__table),y
        sta __temp              ; 255 to subtract, which is to add the complement and one
        eor #255
        sta (__table),y
        ldy #0
        lda (__table),y
        sta __other
        iny
        lda (__table),y
        sta __other+1
next    ldy #1
        lda (__other),y
        beq done
        sta __screen+1
        dey
        lda (__other),y
        sta __screen
        ldy #3
        lda (__other),y
        tax
        lda __temp
        lsr
        dey
        lda (__other),y
        eor __temp
        ldy #0
        adc (__screen),y
        sta (__screen),y
        iny
        txa
        eor __temp
        adc (__screen),y
        sta (__screen),y
        lda __other
        clc
        adc #4
        sta __other
        bcc next
        inc __other+1
        bcs next
done    rts
.)

;;; private routine __scroll_begin
; Hands the sprite list to a map.
;   in          handler sweep = AX
;   changes     A
;   cycles      about 20
;   bytes       248
__scroll_begin
        sta __scroll_sweep+1
        stx __scroll_sweep+2
        lda #1
        sta __scroll_is_on
        lda #$40
        sta background          ; tells the emulator's check that it needs no capture
        rts

; Takes the place of sprite_list_erase.
__scroll_erase
        lda #0
        beq __scroll_gather

; Takes the place of sprite_list_draw.
__scroll_draw
#if __list_animates
        lda #1
        jsr __scroll_gather
        jmp animation_update
#else
        lda #1
#endif
__scroll_gather
.(
        sta __scroll_compose+1
        jsr __list_gather
#if __list_clips = 0
        ldx __list_jobs
job     dex
        bmi inside
        lda __job_left,x
        cmp #__window_left/6
        bcc outside
        lda __job_top,x
        cmp #__window_top
        bcc outside
        lda #__window_right/6
        cmp __job_right,x
        bcc outside
        lda #__window_bottom+1  ; a split-line sprite may be taken one line down
        cmp __job_bottom,x
        bcs job
outside jmp __scroll_outside
inside
#endif
.)
__scroll_sweep
        jmp $ffff

; Widens the first job to the whole window, so that even a new picture comes without flicker.
__scroll_all
.(
        ldx __list_jobs
        bne widen
        inc __list_jobs
        dex
        stx __job_slot
widen   lda #__window_left/6
        sta __job_left
        lda #__window_right/6
        sta __job_right
        lda #__window_top
        sta __job_top
        lda #__window_bottom
        sta __job_bottom
        rts
.)

; Draws every sprite into the background, unless they are being erased.
__scroll_compose
.(
        lda #0
        beq done
        ldx __list_jobs
job     dex
        bmi draw
        ldy __job_slot,x
        cpy #255
        beq job
        stx __frame
        jsr __list_add
        ldx __frame
        bpl job
draw    lda __list_composed
        beq done
        jmp __list_compose
done    rts
.)

; Notes the lines of the row whose first is A, counted from 16 above the window, and finds a job that meets it.
__scroll_first_job
.(
        cmp #__window_bottom-__window_top
        bcc ends
        pha
        lda #__window_bottom
        sta __scroll_bottom
        pla
        bcs starts
ends    pha
        adc #__window_top
        sta __scroll_bottom
        pla
starts  sec
        sbc #16
        bcs within
        lda #0
within  clc
        adc #__window_top
        sta __scroll_top
.)
__scroll_row_jobs
        ldx __list_jobs

; Finds the next such job below X. N is set if there is none.
__scroll_next_job
.(
        dex
        bmi done
        lda __job_top,x
        cmp __scroll_bottom
        bcs __scroll_next_job
        lda __scroll_top
        cmp __job_bottom,x
        bcs __scroll_next_job
        txa
done    rts
.)

; Gives the last column of job X in Y, and its first in __temp, both from the window's left.
__scroll_columns
        lda __job_left,x
        sec
        sbc #__window_left/6
        sta __temp
        lda __job_right,x
        clc
        sbc #__window_left/6
        tay
        rts

; Points __table at a copy of its row, in which the cells of the jobs from X on are empty.
__scroll_hide
.(
        ldy #(__window_right-__window_left)/6-1
copy    lda (__table),y
        sta __scroll_row,y
        dey
        bpl copy
job     jsr __scroll_columns
        lda #0
cell    sta __scroll_row,y
        dey
        cpy __temp
        bpl cell
        jsr __scroll_next_job
        bpl job
        lda #<__scroll_row
        sta __table
        lda #>__scroll_row
        sta __table+1
        rts
.)

; Copies the cells of the row's jobs from the background to the screen.
__scroll_copy
.(
        jsr __scroll_row_jobs
job     stx __frame
        lda __job_left,x
        sta __table
        lda __job_right,x
        sta __table+1
        lda __scroll_top
        sta __first
        lda __scroll_bottom
        sta __last
        jsr __list_restore
        ldx __frame
        jsr __scroll_next_job
        bpl job
        rts
.)

__scroll_top    .byt 0          ; the row's first line on the screen, and the line below it
__scroll_bottom .byt 0

;;; private variable __scroll_row
; A row's cells without those under sprites.
;   holds       byte[]
;   space       40

;;; private variable __scroll_dump
; Takes what is written to the lines of a row that are outside the window.
;   holds       byte[]
;   space       80

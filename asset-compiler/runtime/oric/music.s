; The player of compiled tunes.
; SPDX-License-Identifier: MIT-0
;
; A tune is seven streams of tokens. Each channel has one for its voice (volume and mixer bits) and one for its tone, and
; the last is the envelope's period. A token is a value, a wait, or a phrase, which plays earlier tokens again for
; some frames.
;
; Each stream has a stack with a record for each phrase that it is in. A record is the frames left, as a count of laps
; of 256 (from 1) and a low byte, and the address of the next token. X is the record's number.

;;; routine music_stop
; Stops the tune and silences it at once. An effect goes on.
;   changes     A X Y
;   writes      music_playing
;   interrupts  holds
;   cycles      266
;   bytes       29
;   flags       separate
music_stop
        lda #0
        sta __music_can_resume+1

;;; routine music_pause
; Silences the tune and holds its place.
;   changes     A X Y
;   writes      music_playing
;   interrupts  holds
;   cycles      260
;   flags       separate
music_pause
        lda #0
__music_switch
        php
        sei
        sta music_playing
        jsr __sound_restore
        plp
        rts

;;; routine music_resume
; Goes on from where music_pause left the tune. It does nothing if the tune has been stopped or has ended.
;   changes     A X Y
;   writes      music_playing
;   interrupts  holds
;   cycles      852
;   flags       separate
music_resume
        php
        sei
        jsr __sound_refresh
__music_can_resume
        lda #0
        jsr __music_switch
        plp
        rts

;;; private routine __music_play
; Starts a tune. It lies at the start of a page, and its header is in that page.
;   in          source header = AX
;   changes     A X Y
;   writes      music_playing
;   interrupts  holds
;   cycles      about 2,500
;   bytes       230

#define MUSIC_SET_TABLE(table) stx table+2 : sty table+4 : stx table+5 : sta table+7

__music_play
.(
        php
        sei
        sta read+1
        stx read+2
        jsr music_stop
        lda read+2
        sta __music_first_page+1
        sta __music_lengths+2
        jsr byte                ; how many of the table's entries are steps
        pha
        jsr address             ; the table's high bytes
        tax
        pla
        MUSIC_SET_TABLE(__music_table_a)
        MUSIC_SET_TABLE(__music_table_b)
        MUSIC_SET_TABLE(__music_table_c)
        MUSIC_SET_TABLE(__music_table_envelope)
        jsr address
        sty __music_lengths+1
        jsr address
        sty __music_favourite_low+1
        sta __music_favourite_low+2
        jsr address
        sty __music_favourite_high+1
        sta __music_favourite_high+2
        jsr address
        sty __music_favourite_frames+1
        sta __music_favourite_frames+2

        ; Each stream starts in a phrase that is about to end, and so finds its first token.
        ldx #0
stream  jsr address
        sta __music_stacks+189,x
        tya
        sta __music_stacks+126,x
        lda #255
        sta __music_stacks,x
        lda #1
        sta __music_stacks+1,x
        sta __music_stacks+64,x
        txa
        sta __music_stacks+63,x ; so that no two streams count a lap in one frame
        clc
        adc #9
        tax
        cpx #63
        bne stream
        lda #1
        sta __music_tick+1
        sta __music_can_resume+1
        sta music_playing
        lda #10
        sta __music_voice_b+1
        lda #19
        sta __music_voice_c+1
        lda #28
        sta __music_periods+1
        lda #37
        sta __music_tone_b+1
        lda #46
        sta __music_tone_c+1
        lda #55
        sta __music_envelope+1

        lda #0                  ; a pause before the first tick must not bring back the last tune's
        sta __sound_volumes
        sta __sound_volumes+1
        sta __sound_volumes+2
        jsr first_periods
        jsr __sound_refresh
        plp
        rts

first_periods
        php
        jmp __music_periods

address jsr byte                ; gives Y and A
        tay
        jsr byte
        clc
        adc read+2
        rts
byte
read    lda $ffff
        inc read+1
        rts
.)

;;; private routine __music_tick
; Plays a frame, and ends with PLP and RTS. The periods are read a frame early, so that phrases which start with a note
; do not all take their time in one frame.
;   changes     A X Y
;   writes      music_playing
;   interrupts  off
;   cycles      what the build prints for the tune
;   bytes       1265

; The columns of the records.
#define MUSIC_LAPS __music_stacks
#define MUSIC_LEFT __music_stacks+63
#define MUSIC_LOW __music_stacks+126
#define MUSIC_HIGH __music_stacks+189

; The first code of each kind of token. Voices and entries of the table of periods start at 0.
#define CODE_NOISE 68
#define CODE_PERIOD 99
#define CODE_SHAPE 100
#define CODE_LONG_PERIOD 115
#define CODE_END 116
#define CODE_JUMP 117
#define CODE_LONG 118
#define CODE_FAR 125
#define CODE_NEAR 141
#define CODE_FAVOURITE 165
#define CODE_WAIT 229

; A stream's frame starts by counting it, and by fetching a code unless the stream is waiting.
#define MUSIC_FETCH \
        record ldx #0 : \
        dec MUSIC_LEFT,x : beq lap : \
        wait lda #0 : bne waiting : \
        fetch ldy MUSIC_LOW,x : \
        page lda $ff00,y : \
        inc MUSIC_LOW,x : beq carry

; It ends with what is rarer than a value. That is a new page, the end of a phrase, the start of one, or a wait.
#define MUSIC_OTHERS(phrase) \
        cmp #CODE_WAIT : bcs hold : \
        jsr phrase : \
        turn stx record+1 : lda MUSIC_HIGH,x : sta page+2 : bne fetch : \
        carry inc MUSIC_HIGH,x : inc page+2 : bne got : \
        lap dec MUSIC_LAPS,x : bne wait : \
        dex : lda #0 : sta wait+1 : beq turn : \
        hold sbc #CODE_WAIT-1 : sta wait+1 : \
        waiting dec wait+1 : \
        next

; A voice's low two bits go to the mixer, and the rest are the volume, which is written at once.
#define MUSIC_VOICE(channel,register,mix) .( : \
        MUSIC_FETCH : \
        got cmp #CODE_NOISE : bcs other : \
        tax : and #3 : tay : lda __sound_mixes+4*channel,y : sta mix+1 : \
        txa : lsr : lsr : sta __sound_volumes+channel : \
        ldx register : stx $030f : \
        ldx #$ff : stx $030c : ldx #$dd : stx $030c : \
        sta $030f : \
        lda #$fd : sta $030c : stx $030c : bne next : \
        other cmp #CODE_END : bcs more : \
        jsr __music_extra : bne fetch : \
        more MUSIC_OTHERS(__music_voice_phrase) : .)

; A period is a step from the table, a period from the table, or spelt out. From the label TABLE on are the
; addresses of the table's low and high bytes and the number of its steps, which __music_play fills in.
#define MUSIC_PERIOD(low,high,table) .( : \
        MUSIC_FETCH : \
        got cmp #CODE_PERIOD : bcs other : \
        tay : +table lda $ff00,y : ldx $ffff,y : \
        cpy #0 : bcs set : \
        adc low+1 : sta low+1 : txa : adc high+1 : sta high+1 : jmp next : \
        set sta low+1 : stx high+1 : bcs next : \
        long jsr __music_byte : bcs spelt : \
        other cmp #CODE_LONG_PERIOD : bcs more : sbc #CODE_PERIOD-1 : \
        spelt sta high+1 : jsr __music_byte : sta low+1 : \
        lda MUSIC_HIGH,x : sta page+2 : bne next : \
        more beq long : MUSIC_OTHERS(__music_period_phrase) : .)

; Makes the next record point at the source of a phrase. Y is the offset's high byte, and its low byte comes next.
#define MUSIC_OFFSET .( : \
        sty pages+1 : lda MUSIC_HIGH,x : sta back+2 : \
        ldy MUSIC_LOW,x : tya : sec : \
        back sbc $ff00,y : sta MUSIC_LOW+1,x : \
        lda MUSIC_HIGH,x : pages sbc #0 : sta MUSIC_HIGH+1,x : \
        inc MUSIC_LOW,x : bne done : inc MUSIC_HIGH,x : \
        done : .)

__music_tick
        MUSIC_VOICE(0,#8,__sound_mix_a)
__music_voice_b
        MUSIC_VOICE(1,#9,__sound_mix_b)
__music_voice_c
        MUSIC_VOICE(2,__sound_volume_c_register,__sound_mix_c)
#if __sound_has_effects
        jsr __effects_output
#else
        jsr __sound_output
#endif
__music_periods
        MUSIC_PERIOD(__sound_tone_a,__sound_tone_a_high,__music_table_a)
__music_tone_b
        MUSIC_PERIOD(__sound_tone_b,__sound_tone_b_high,__music_table_b)
__music_tone_c
        MUSIC_PERIOD(__sound_tone_c,__sound_tone_c_high,__music_table_c)
__music_envelope
        MUSIC_PERIOD(__sound_envelope,__sound_envelope_high,__music_table_envelope)
        plp
        rts

; Writes the noise's period or the envelope's shape. It returns with Z clear.
__music_extra
.(
        ldy #13
        sbc #CODE_SHAPE-1
        bcs write
        adc #CODE_SHAPE-CODE_NOISE
        sta __sound_noise
        ldy #6
write   sty $030f
        ldy #$ff
        sty $030c
        ldy #$dd
        sty $030c
        sta $030f
        lda #$fd
        sta $030c
        sty $030c
        rts
.)

; Fetches the stream's next byte. It keeps the carry.
__music_byte
.(
        lda MUSIC_HIGH,x
        sta page+2
        ldy MUSIC_LOW,x
page    lda $ff00,y
        inc MUSIC_LOW,x
        beq carry
        rts
carry   inc MUSIC_HIGH,x
        rts
.)

; These two obey the code in A, and return the record to go on with.
__music_voice_phrase
        cmp #CODE_FAVOURITE
        bcc __music_phrase
        sbc #CODE_FAVOURITE-(CODE_WAIT-CODE_FAVOURITE)
        bcs __music_favourite
__music_period_phrase
        cmp #CODE_FAVOURITE
        bcc __music_phrase
        sbc #CODE_FAVOURITE
__music_favourite
        tay
__music_favourite_low
        lda $ffff,y
        sta MUSIC_LOW+1,x
__music_favourite_high
        lda $ffff,y
        clc
__music_first_page
        adc #0
        sta MUSIC_HIGH+1,x
__music_favourite_frames
        lda $ffff,y
        sta MUSIC_LEFT+1,x
        jmp __music_enter

__music_far
        cmp #CODE_FAR
        bcc __music_long
        sbc #CODE_FAR
        sta __music_far_pages+1
        jsr __music_byte
__music_far_pages
        ldy #0
        bcs __music_short
__music_phrase
        cmp #CODE_NEAR
        bcc __music_far
        sbc #CODE_NEAR
        tay
__music_lengths
        lda $ffff,y
        ldy #0
__music_short
        sta MUSIC_LEFT+1,x
        MUSIC_OFFSET

; Starts the next record's phrase, whose frames are taken from this one's.
__music_enter
.(
        ldy MUSIC_LEFT,x
        dey
        tya
        sec
        sbc MUSIC_LEFT+1,x
        bcs enter
        ldy MUSIC_LAPS,x
        dey
        beq __music_replace
        dec MUSIC_LAPS,x
        sec
enter   adc #0
        sta MUSIC_LEFT,x
        inx
        lda #1
        sta MUSIC_LAPS,x
        rts
.)

; A phrase that would outlast the one that it lies in takes its place.
__music_replace
        lda MUSIC_LOW+1,x
        sta MUSIC_LOW,x
        lda MUSIC_HIGH+1,x
        sta MUSIC_HIGH,x
        rts

__music_long
.(
        cmp #CODE_LONG
        bcc last
        sbc #CODE_LONG
        sta laps+1
        adc #0
        sta MUSIC_LAPS+1,x
        jsr __music_byte
        sta MUSIC_LEFT+1,x
        jsr offset
        ldy MUSIC_LEFT,x
        dey
        tya
        cmp MUSIC_LEFT+1,x
        lda MUSIC_LAPS,x
laps    sbc #0
        beq __music_replace
        bcc __music_replace
        sta MUSIC_LAPS,x
        lda MUSIC_LEFT,x
        sbc MUSIC_LEFT+1,x
        sta MUSIC_LEFT,x
        inx
        rts

last    cmp #CODE_JUMP
        bne end
        lda #255
        sta MUSIC_LAPS,x
        jsr offset
        jmp __music_replace

end     pla                     ; leave the other streams unread
        pla
        jsr music_stop
#if __sound_has_effects
        jsr __effects_output
#endif
        plp
        rts

offset  jsr __music_byte
        tay
        MUSIC_OFFSET
        rts
.)

;;; private table __music_stacks
; Four columns, each with nine records for each stream.
;   space       252
;   flags       page

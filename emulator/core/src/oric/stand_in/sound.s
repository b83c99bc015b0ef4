; The sound chip, and BASIC's sound commands.

tone_a          = 0
noise           = 6
mixer           = 7
volume_a        = 8
envelope_period = 11
envelope_shape  = 13
by_envelope     = 16            ; as a volume

; Writes X to the sound chip's register A. Keeps Y.
write_sound
        php
        sei
        sta via_a
        cmp #7
        bne select_register
        txa
        ora #$40
        tax
select_register
        lda #$FF
        sta via_control
        lda #$DD
        sta via_control
        stx via_a
        lda #$FD
        sta via_control
        lda #$DD
        sta via_control
        plp
        rts

; SOUND channel, period, volume. Channels 4 to 6 are the noise, at the volume of 1 to 3.
sound   ldy parameters
        dey
        cpy #3
        bcc set_tone
        cpy #6
        bcs refuse
        lda #noise
        ldx parameters+2
        jsr write_sound
        dey
        dey
        dey
        bpl set_volume

; Gives channel Y, from 0, the period and the volume in the second and third parameters.
set_tone
        tya
        asl
        ldx parameters+2
        jsr write_sound
        tya
        sec
        rol
        ldx parameters+3
        jsr write_sound
set_volume
        lda parameters+4
        and #15
        bne fixed_volume
        lda #by_envelope
fixed_volume
        tax
        tya
        ora #volume_a
        jmp write_sound

refuse  inc bad_parameter
        rts

; MUSIC channel, octave, note, volume.
music   ldy parameters
        dey
        cpy #3
        bcs refuse
        ldx parameters+4
        dex
        cpx #12
        bcs refuse
        lda parameters+2
        cmp #8
        bcs refuse
        pha
        txa
        asl
        tax
        lda lowest_octave,x
        sta parameters+2
        lda lowest_octave+1,x
        sta parameters+3
        lda parameters+6
        sta parameters+4
        pla
        tax
next_octave
        dex
        bmi set_tone
        lsr parameters+3
        ror parameters+2
        jmp next_octave
; 62,500 over each frequency from C, in equal temperament with A at 55 Hz.
lowest_octave
        .word 1911,1804,1703,1607,1517,1432,1351,1276,1204,1136,1073,1012

; PLAY tones, noises, envelope, period. The first two have a bit for each channel.
play    lda parameters+2
        asl
        asl
        asl
        ora parameters
        eor #$3F
        tax
        lda #mixer
        jsr write_sound
        asl parameters+6
        rol parameters+7
        lda #envelope_period
        ldx parameters+6
        jsr write_sound
        lda #envelope_period+1
        ldx parameters+7
        jsr write_sound
        lda parameters+4
        and #7
        tay
        ldx envelopes,y
        lda #envelope_shape
        jmp write_sound
; The chip's shapes for the manual's envelopes 1 to 7.
envelopes
        .byt 0,0,4,8,10,11,12,13

; The ready-made effects are tones and noises of our own, which die away on channel 1.
ping    ldy #0
        beq effect
shoot   ldy #4
        bne effect
explode ldy #8
        bne effect
key_click
        ldy #12
        bne effect
control_click
        ldy #16
effect  lda #0
next_register
        pha
        ldx #0
        jsr write_sound
        pla
        clc
        adc #1
        cmp #envelope_shape
        bne next_register
        lda #tone_a
        ldx effects,y
        jsr write_sound
        lda #noise
        ldx effects,y
        jsr write_sound
        lda #mixer
        ldx effects+1,y
        jsr write_sound
        lda #envelope_period
        ldx effects+2,y
        jsr write_sound
        lda #envelope_period+1
        ldx effects+3,y
        jsr write_sound
        lda #volume_a
        ldx #by_envelope
        jsr write_sound
        lda #envelope_shape
        ldx #0
        jmp write_sound
; A period, the mixer and the envelope's length.
effects .byt 30,$3E
        .word 4000
        .byt 12,$37
        .word 2000
        .byt 30,$37
        .word 6000
        .byt 36,$3E
        .word 40
        .byt 54,$3E
        .word 40

; A falling tone. As on the real machine, it returns only when it is over, after 8 frames.
zap     jsr ping
        lda #volume_a
        ldx #15
        jsr write_sound
        ldy #0
zap_step
        tya
        tax
        lda #tone_a
        jsr write_sound
        ldx #0
zap_wait
        dex
        bne zap_wait
        iny
        cpy #115
        bne zap_step
        lda #volume_a
        jmp write_sound

; A disk's boot sector, which reads the driver from track 0 into the RAM beneath the ROM.
; SPDX-License-Identifier: MIT-0
;
; The build gives it boot_ports, which is how far the interface's ports are from a Microdisc's, and
; boot_first and boot_end, the driver's first sector and the one after its last. Each interface's ROM
; leaves the head on track 0.

boot    sei
        cld
        ldx #$ff
        txs
#if boot_ports
        lda #1
        sta $03fa               ; a Jasmin's overlay RAM
        lda #0
        sta $03fb               ; and not its boot ROM, which would hide the driver
#else
        lda #$84                ; neither ROM, side 0 of the first drive, and no interrupt
        sta $0314
#endif
        ldx #boot_first
boot_sector
        stx $0312+boot_ports
        lda #$80
        sta $0310+boot_ports
        ldy #12
boot_pause
        dey
        bne boot_pause
        lda $0310+boot_ports
        lsr
        bcc boot_sector
boot_byte
        lda $0310+boot_ports
        and #3
        cmp #1
        beq boot_byte
        lda $0313+boot_ports
boot_store
        sta __disk_driver,y
        iny
        bne boot_byte
boot_busy
        lda $0310+boot_ports
        lsr
        bcs boot_busy
        and #$0e                ; not found, a bad CRC or a lost byte
        bne boot_sector
        inc boot_store+2
        inx
        cpx #boot_end
        bne boot_sector
        ldx #boot_ports
        jmp __disk_driver

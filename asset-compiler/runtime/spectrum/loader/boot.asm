; Moves a loader out of its REM line and runs it. SPDX-License-Identifier: MIT-0

;;; private routine boot
; The tape reader, if it runs apart, and then the loader follow this code. A reader adds 8 bytes to it.
;   in          word start = BC, this routine's address as USR leaves it. Add-ons move BASIC, so it is not fixed
;   out         jumps to the loader with its address in BC and interrupts off
;   changes     F BC DE HL
;   cycles      about 21 for each byte that is moved
;   bytes       19
boot:   di
        ld hl,payload
        add hl,bc
        if reader_size
        ld de,reader_address
        ld bc,reader_size
        ldir
        endif
        ld de,loader_address
        ld bc,loader_size
        ldir
        ld bc,loader_address
        jp loader_address
payload:

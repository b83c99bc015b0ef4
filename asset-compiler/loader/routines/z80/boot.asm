; Moves a loader out of its REM line and runs it. SPDX-License-Identifier: MIT-0
;
; In:       BC = this routine's address, as USR leaves it. Add-ons move BASIC, so it is not fixed.
;           The tape reader, if it runs apart, and then the loader follow this code.
; Out:      jumps to the loader with BC = its address and interrupts off
; Cycles:   21 a byte moved
; Size:     19 bytes, or 27 with a reader

        org 0
        di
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

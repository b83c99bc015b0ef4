; Moves a loader out of its REM line and runs it. SPDX-License-Identifier: MIT-0
;
; In:       BC = this routine's address, as USR leaves it. Add-ons move BASIC, so it is not fixed.
;           The turbo routine, if there is one, and then the loader follow this code.
; Out:      jumps to the loader with BC = its address and interrupts off
; Cycles:   21 a byte moved
; Size:     19 bytes, or 27 with a turbo routine

        org 0
        di
        ld hl,payload
        add hl,bc
        if turbo_size
        ld de,turbo_address
        ld bc,turbo_size
        ldir
        endif
        ld de,loader_address
        ld bc,loader_size
        ldir
        ld bc,loader_address
        jp loader_address
payload:

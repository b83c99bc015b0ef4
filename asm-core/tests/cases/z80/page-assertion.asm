        org $80FC
fits:   ds 4                    ;= 00*4
        assertpage fits
crosses: ds 257                 ;= 00*257
        assertpage crosses      ;! the 257 bytes at $8100 run 1 into the next
        assertpage fits, fits+4

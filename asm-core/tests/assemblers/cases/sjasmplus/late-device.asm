        org $8000
        db 1                    ;= 01
        savebin "one.bin", $8000, 1
        device zxspectrum48

        org $8000
        db $$                   ;= 02
        savebin "one.bin", $8000, 1
        device zxspectrum48

        device zxspectrum48
        org $8000
        ds 4,1                  ;= 01 01
        org $8002               ;! overwrites 2 bytes at $8002
        ds 4,2                  ;= 02*4
        savesna "game.sna",$8000

        org 65530
        ds 10                   ;= 00*6 ;! 14 bytes past the end of memory
        ds 10

        org $8000
>first  exd                     ;= EB
1       jp first+10b            ;= C3 02 80
        jr 1b                   ;= 18 FB
        macro one more
        db 1 more
        endm
        one                     ;= 01
        one +1                  ;= 02
        ifdef __DATE__
        nop                     ;= 00
        endif
        ld a,""                 ;= 3E 00 ;? counts as 0
        if "stone" == "atone"   ;? last four
        ret                     ;= C9
        endif
tune    = 1
tune    equ 2
        db tune                 ;= 02
        disp 5
        disp 6                  ;? cannot nest
        dw $                    ;= 05 00
        ent
        /*                      ;? never closed
        halt

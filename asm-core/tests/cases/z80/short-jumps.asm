        org $8000
back:   jq back                 ;= 18 FE
        jq z,near               ;= 28 06
        jq pe,near              ;= EA 0A 80
        jq nc,far               ;= D2 C8 80
near:
far     equ back + 200

ORG $8000                       ;? as with --dirbol
DUP 2
        dw $                    ;= 00 80 02 80
EDUP

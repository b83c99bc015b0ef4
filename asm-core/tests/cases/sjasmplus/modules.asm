        org $100
shared: db 1                    ;= 01
count = 5
        module outer
        dw shared, @shared, inner.deep ;= 08 01 00 01 09 01
        db count                ;= 05
shared: db 2                    ;= 02
        module inner
deep:   db 3                    ;= 03
@global:
.local  db 4                    ;= 04
        endmodule
        endmodule
count = 6
        dw outer.inner.deep, global.local ;= 09 01 0A 01

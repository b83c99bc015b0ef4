        db 7
        incbin "../four.txt",1,2

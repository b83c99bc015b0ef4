        asl a                   ;= 0A
        rol A                   ;= 2E 04 10
A       .byt 7                  ;= 07

        inxx                    ;? did you mean `inx`?
rts2    rts                     ;= 60

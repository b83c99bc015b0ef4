        db "£é"                 ;= C2 A3 C3 A9

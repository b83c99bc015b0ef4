; What the file might have defined is not reported as well.
        include "nowhere.asm"   ;! cannot find
        call from_there         ;= CD 00 00
        its_macro 1

        define SPEED 3
        define+ SPEED 4
        ifdef SPEED
        db SPEED                ;= 04
ELSE
        db 0
ENDIF
        undefine SPEED
        ifndef SPEED : db 1 : endif ;= 01
        defarray notes 10, <2,3>
        defarray+ notes 30
n = 0
        while n < notes[#]
        db notes[n]             ;= 0A 02 03 1E
n = n + 1
        endw
        if 0
        lua
        if x then end
        endlua
        elseif _SJASMPLUS
        db __COUNTER__, __COUNTER__, __INCLUDE_LEVEL__ ;= 00 01 00
        endif
        display "n is ", /d, n, " at ", later ;> n is 3 at 0x0009
later:

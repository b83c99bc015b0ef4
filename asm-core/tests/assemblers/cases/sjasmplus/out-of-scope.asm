        device zxspectrumnext   ;! Spectrum Next
        nextreg 7,3             ;! Spectrum Next
        lua                     ;! Lua is not supported
        print("x")
        endlua
        shellexec "anything"    ;? never runs a command
        savetrd "a.trd","a.C",0,1 ;? is skipped
        relocate_start          ;! is not supported

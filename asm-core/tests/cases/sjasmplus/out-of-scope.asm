        device zxspectrumnext   ;! Spectrum Next
        nextreg 7,3             ;! Spectrum Next
        shellexec "anything"    ;? never runs a command
        savecpcsna "a.sna",0    ;? is skipped
        relocate_start          ;! is not supported

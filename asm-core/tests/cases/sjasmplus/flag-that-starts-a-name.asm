        define TRACE 1
        macro TRACE_BORDER
        out ($fe),a
        endm
        TRACE_BORDER            ;= D3 FE
step_1  db TRACE, step_TRACE    ;= 01 02

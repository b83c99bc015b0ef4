; Not in pasmo.
start:  jq start                ;= 18 FE
        assert cycles(start, $) = 12
        assertpage start
        db one                  ;= 01
one     equ two
two     equ 1

        dup 2000000000          ;! at most 10000000 rounds
        edup
        dup 100000              ;! more than 10000000 statements
        dup 100000
        edup
        edup

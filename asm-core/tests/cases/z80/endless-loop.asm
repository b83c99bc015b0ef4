        while 1                 ;! still running after 100000 rounds
        endw

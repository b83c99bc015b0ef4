        lua allpass
          sj.add_byte(twice and twice(count) or 0) --;= 04
          count = (count or 0) + 1
        endlua
        db once         ;= 09
        lua pass1
          function twice(n) return 2 * n end
          sj.insert_label("once", 9)
          print("first", sj.pass) --;> first	1
        endlua
        lua pass2
          sj.warning("second", sj.pass) --;? second: 2
        endlua
        lua             ;? only one of
          sj.add_byte(sj.pass) --;= 03
        endlua

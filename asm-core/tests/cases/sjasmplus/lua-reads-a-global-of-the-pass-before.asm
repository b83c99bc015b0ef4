        lua allpass
          sj.add_byte(total or 0) --;= 07
        endlua
        lua allpass
          total = 7
        endlua

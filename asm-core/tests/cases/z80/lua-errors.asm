        lua
          local x = 1
          this is not Lua --;! syntax error
        endlua
        lua allpass
          _pc("nop") --;= 00
          _pc("ld a,missing") --;= 3E 00 ;! `missing` is not defined
          sj.error("too many", 5) --;! too many: 5
          _pc("dup 2") --;! Lua function or loop
          os.execute("touch made") --;? never runs a command
          local none = nil
          none() --;! attempt to call
        endlua
        lua
          sj.add_byte("x") --;! converting
        endlua
        lua sometimes   ;! `allpass`
        endlua
        endlua          ;! has no `lua`

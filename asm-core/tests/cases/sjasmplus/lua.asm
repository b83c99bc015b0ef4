        define LIVES 3
        macro fill times
        lua allpass
          local n = _c("times")
          while n > 0 do _pc("inc a") n = n - 1 end -- it's not a `while` of the assembler
        endlua
        endm
        fill 2          ;= 3C 3C
        lua allpass
          sj.add_word(_c("later") + 7 // 2) --;= 10 00
          _pl("row: ld a," .. sj.get_define("LIVES") .. " : fill 1") --;= 3E 03 3C
          sj.insert_label("answer", 42)
          sj.insert_define("TAG", '"v"')
          sj.add_byte(sj.current_address) --;= 07
          _pc("db " .. 2 ^ 2) --;= 04
          print("row is at", sj.get_label("row") + 1) --;> row is at	5
        endlua
        db answer, TAG  ;= 2A 76
        lua allpass : sj.add_byte(1) : endlua ;= 01
        if 0
        lua
        endif
        endlua
        endif
        nop             ;= 00
later:

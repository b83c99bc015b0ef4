; An operation may start in column 0, unless it reads better as a label.
org $8000
di:halt                         ;= F3 76
size equ 2
page db size                    ;= 02
end
sub:    jp sub                  ;= C3 03 80
if size = 2
ret                             ;= C9
endif
        dw end, page            ;= 03 80 02 80

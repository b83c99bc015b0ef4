; The runtime's 13 bytes of page zero. No routine expects them to last from one call to the next.
; Each routine is given those of these names that it mentions.
; SPDX-License-Identifier: MIT-0

screen = __zero_page+0
other = __zero_page+2
vector = __zero_page+4
table = __zero_page+6
first = __zero_page+8
last = __zero_page+9
count = __zero_page+10
temp = __zero_page+11
frame = __zero_page+12

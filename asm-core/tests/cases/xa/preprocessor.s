#include "macros.H"
#define SIZE 2
#define AREA (SIZE*SIZE)
#undef SIZE
#define SIZE 3
#define C 9
#define STORE(value,place) lda #value :\
        sta place
        TWICE(AREA)             ;= 04 04
        STORE(SIZE,$C)          ;= A9 03 85 0C
#if defined(SIZE) && SIZE = 2
        brk
#elif SIZE = 3
        nop                     ;= EA
#else
#error never
#endif
#ifldef nothing
        brk
#endif
        .asc str(SIZE), "SIZE"  ;= 33 53 49 5A 45
#print size = *-$1000           ;> size = 12

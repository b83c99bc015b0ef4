        include "endless-include.asm" ;! includes are nested more than 1000 deep

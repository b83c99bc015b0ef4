        ld h,iyh                ;= FD 64 ;? these bytes are `ld iyh,iyh`

        org 65534
        ds 65536-$              ;= 00 00 ;? is taken as 0

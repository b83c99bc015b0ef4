; What is in each room. Places are in pixels, except that pearls are in cells.

; Each kind of creature. Those that turn round do so exactly at `least` and `most`.
        macro a_fish x,y,least,most,speed
        Creature fish_sprite,patrol,fish_height-4,fish_width-4,fish_mirror_offset,$02,x,y,least,most,speed
        endm
        macro a_shark x,y,least,most,speed
        Creature shark_sprite,patrol,shark_height-4,shark_width-4,shark_mirror_offset,0,x,y,least,most,speed
        endm
        macro a_crab x,y,least,most,speed
        Creature crab_sprite,patrol,crab_height-4,crab_width-4,0,$03,x,y,least,most,speed
        endm
        macro a_jellyfish x,y,least,most,speed
        Creature jellyfish_sprite,bob,jellyfish_height-4,jellyfish_width-4,0,$02,x,y,least,most,speed
        endm
        macro an_angler x,y
        Creature angler_sprite,hunt,angler_height-4,angler_width-4,angler_mirror_offset,$05,x,y
        endm

        macro three_pearls column1,row1,column2,row2,column3,row3
        db row1*8,column1*8,row2*8,column2*8,row3*8,column3*8
        endm

;            picture, creatures, pearls, the diver's x and y, the treasure's
rooms:  Room reef,reef_creatures,reef_pearls,6,44,120,64
        Room wreck,wreck_creatures,wreck_pearls,24,16,136,132
        Room grotto,grotto_creatures,grotto_pearls,20,44,128,104
        Room temple,temple_creatures,temple_pearls,119,112,120,116
ROOM_COUNT equ ($-rooms)/Room

title_creatures:
        db 5
        a_shark 20,52,0,222,1
        a_fish 100,72,26,212,2
        a_crab 120,160,48,190,1
        a_jellyfish 8,100,84,110,1
        a_jellyfish 232,90,72,102,-1

reef_creatures:
        db 4
        a_fish 200,48,64,230,-2
        a_fish 40,100,26,200,1
        a_jellyfish 176,110,98,136,1
        a_crab 60,136,40,86,1
reef_pearls:
        three_pearls 9,8, 13,6, 18,6
        three_pearls 22,8, 29,7, 29,10
        three_pearls 24,17, 20,14, 12,14
        three_pearls 8,17, 4,13, 4,9

wreck_creatures:
        db 4
        a_shark 200,72,66,222,-1
        a_fish 180,12,72,230,-2
        a_jellyfish 216,100,24,116,1
        a_crab 150,136,98,200,1
wreck_pearls:
        three_pearls 8,2, 17,1, 25,2
        three_pearls 30,6, 21,10, 10,10
        three_pearls 15,7, 4,13, 6,17
        three_pearls 14,17, 20,17, 24,14

grotto_creatures:
        db 4
        an_angler 200,128
        a_fish 120,76,8,216,2
        a_jellyfish 144,60,24,132,1
        a_jellyfish 40,120,84,132,-1
grotto_pearls:
        three_pearls 9,3, 10,8, 18,3
        three_pearls 23,3, 28,4, 27,11
        three_pearls 26,14, 22,13, 19,17
        three_pearls 14,16, 6,17, 2,12

temple_creatures:
        db 4
        an_angler 8,24
        a_shark 200,80,0,222,-1
        a_jellyfish 88,40,18,132,1
        a_jellyfish 152,100,18,132,-1
temple_pearls:
        three_pearls 13,8, 18,8, 15,3
        three_pearls 7,5, 25,5, 30,4
        three_pearls 1,4, 8,11, 23,11
        three_pearls 7,17, 24,17, 30,12

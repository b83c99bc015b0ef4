; The game's variables, all in page zero. This file comes first so that they are addressed there.

; Each thing on the screen is an actor. They are drawn in this order, so the keeper is in front.
SHADOW = 0
SPARK = 1
CREATURES = 2
CREATURE_COUNT = 3
KEEPER = CREATURES+CREATURE_COUNT
ACTOR_COUNT = KEEPER+1

        .zero
        *= $00

; What the game wants shown, and what actors_draw last showed.
actor_look      .dsb ACTOR_COUNT        ; NOTHING, or another of the looks in actors.s
actor_frame     .dsb ACTOR_COUNT
actor_x         .dsb ACTOR_COUNT
actor_y         .dsb ACTOR_COUNT
shown_look      .dsb ACTOR_COUNT
shown_x         .dsb ACTOR_COUNT
shown_y         .dsb ACTOR_COUNT

creature_look   .dsb CREATURE_COUNT     ; kept while it is away
creature_left   .dsb CREATURE_COUNT     ; the ends of its beat
creature_right  .dsb CREATURE_COUNT
creature_base   .dsb CREATURE_COUNT     ; its lowest y
creature_path   .dsb CREATURE_COUNT
creature_speed  .dsb CREATURE_COUNT     ; negative going left

controls        .dsb 1          ; what is held down
pressed         .dsb 1          ; what has just gone down
clock           .dsb 1          ; counts moves
level           .dsb 1
lives           .dsb 1
sparks_left     .dsb 1
score           .dsb 2          ; in tens, as four decimal digits
best            .dsb 2

level_at        .dsb 2          ; the next byte of the level's table
floor           .dsb 2          ; the addresses of the scene's two tables
ceiling         .dsb 2
exit_x          .dsb 1

facing          .dsb 1          ; 0, or keeper_mirror_offset for left
fall            .dsb 1          ; lines a move, negative going up
footing         .dsb 1          ; moves for which a jump is still allowed
safe            .dsb 1          ; moves for which nothing hurts
lowest_y        .dsb 1          ; from find_room
highest_y       .dsb 1

shadow_wait     .dsb 1          ; moves until it rises, or 0
sound_at        .dsb 1          ; the next note's place in `sounds`, or 0 in silence

; Scratch.
actor           .dsb 1
routine         .dsb 2
temp            .dsb 1

        .text
        *= $0500

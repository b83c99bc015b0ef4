//! Each kind of entry works in a part as it does outside one.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Machine;

use crate::game::{TARGETS, build, noise, play, project, sprite};
use crate::world::{BLACK, WHITE, World};

/// The screen after `code` has run twice, with another part in between if `part` is given.
fn screen(target: Target, world: &World, tables: &str, part: &str, code: [&str; 2]) -> Vec<u8> {
    let loads = |call: &str| match part {
        "" => [String::new(), String::new()],
        _ => [
            format!("{call} level_load;"),
            format!("{call} other_load; {call} level_load;"),
        ],
    };
    let [first, again] = loads("call");
    let z80 = format!(
        "ld hl,$4000; ld de,$4001; ld bc,$17ff; ld (hl),l; ldir; {first} call use; {again} call use; jr done; \
         dw other; @use: {}; ld hl,bat_sprite; ld (sprite_list),hl; ld a,80; ld (sprite_list+slot_x),a; \
         ld (sprite_list+slot_y),a; call sprite_list_update; call sprite_list_update; jp sprite_list_reset",
        code[0]
    );
    let [first, again] = loads("jsr");
    let m6502 = format!(
        "jsr hires_enter; {first} jsr use; {again} jsr use; jmp done; .word other; @use {}; lda #<bat_sprite; \
         sta sprite_list; lda #>bat_sprite; sta sprite_list+1; lda #84; sta sprite_list+slot_x; \
         sta sprite_list+slot_y; jsr sprite_list_update; jsr sprite_list_update; jmp sprite_list_reset",
        code[1]
    );
    let mut rest = tables.replace("PART", part) + "\n[data.other]\nsource = 'other'\n";
    if !part.is_empty() {
        rest += "part = 'other'\n[parts.other]\nfrom = 'tape'\n[parts.level]";
    }
    let folder = project(target, &z80, &m6502, &rest);
    world.save(&folder);
    folder.write("bat.sprite", sprite(0));
    folder.write("other", noise(0, if part.is_empty() { 1 } else { 6000 }));
    play(&build(&folder), Machine::new(target)).screen_bytes()
}

#[test]
fn rooms_scrolling_maps_and_listed_sprites_work_after_their_part_has_been_out() {
    for target in TARGETS {
        let mut rng = Rng::with_seed(1);
        let (tile, corner) = if target == Target::Oric {
            ((12, 16), (24, 10))
        } else {
            ((16, 16), (16, 64))
        };
        let mut world = World::new(&mut rng, target, (tile, (8, 4), corner), 2);
        for pixel in world.tiles.iter_mut().flatten() {
            *pixel = if rng.bool() { WHITE } else { BLACK };
        }
        world.size = (16, 4);
        world.layers = vec![("art", (0..64).map(|_| rng.usize(..3)).collect())];
        let blitter = if target == Target::Oric {
            "compiled"
        } else {
            "cached"
        };
        let room = ["ld a,1; call cave_draw", "lda #1; jsr cave_draw"];
        let scroll = ["call cave_scroll_start", "jsr cave_scroll_start"];
        for (keys, blitter, code) in [
            ("", blitter, room),
            ("scroll = 'horizontal'", "compiled", scroll),
        ] {
            let sprite =
                format!("[sprites.bat]\nsource = 'bat.sprite'\nblitter = '{blitter}'\nPART");
            let tables = world.tables(&format!("{keys}\nPART")) + &sprite;
            let [plain, in_part] =
                ["", "part = 'level'"].map(|part| screen(target, &world, &tables, part, code));
            assert!(plain == in_part, "{target} {keys}");
            assert!(
                plain[..0x1800]
                    .iter()
                    .filter(|&&byte| byte & 0x3F != 0)
                    .count()
                    > 300
            );
        }
    }
}

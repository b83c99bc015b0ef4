//! The programs in docs/rooms.md, played.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::common::Folder;
use crate::world::World;

const PAGE: &str = include_str!("../../docs/rooms.md");

fn first_block(language: &str) -> &'static str {
    let (_, rest) = PAGE.split_once(&format!("```{language}")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_hero_walks_along_platforms_to_a_wall_in_the_next_room() {
    let cases = [
        (Target::Zx48, "z80", "", "p", "place"),
        (Target::Oric, "asm", "rows = 'all'", "right", "hero_x"),
    ];
    for (target, language, keys, right, place) in cases {
        let mut world = World::usual(&mut Rng::with_seed(1), target);
        world.tile_properties = "<tile id='0' type='wall'/><tile id='1' type='platform'/>".into();
        let columns = world.size.0;
        let walls = &mut world.layers[1].1;
        walls.fill(0);
        walls[8 * columns..9 * columns].fill(2);
        walls[7 * columns + 16 + 3] = 1;
        let manifest = format!("{}{keys}", first_block("toml"));
        let folder = Folder::project(target, first_block(language), &manifest);
        world.save(&folder);
        folder.write("hero.sprite", "######\n".repeat(10));
        let build = folder.build().unwrap_or_else(|error| panic!("{error}"));
        let mut game = Bench::load(target, &build.tape, &build.program).unwrap();
        game.press(right).unwrap();
        game.run_frames(200).unwrap();
        assert_eq!(game.byte("cave_room").unwrap(), 1);
        let against_wall = 3 * world.tile.0 as u8 - 6;
        assert_eq!(game.bytes(place, 2).unwrap(), [against_wall, 8 * 16 - 10]);
    }
}

//! A layer that stands in front of the Spectrum's sprites.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::common::assert_says;
use crate::rig::{Rig, project};
use crate::world::{BLACK, CLEAR, Colour, WHITE, World};

const KEYS: &str = "foreground = 'front'\ntiles = { sky = '0,0', bush = '3,2' }\n\
    [maps.wood]\nsource = 'cave.tmx'\nlayers = ['art']\nroom = '16x10'\n\
    [sprites.hole]\nsource = 'hole.sprite'\nmode = 'preset'";

/// A black map, with `count` tiles of white noise in front, from column 3 of row 2 on.
fn bushes(count: usize) -> World {
    let rng = &mut Rng::with_seed(1);
    let mut world = World::usual(rng, Target::Zx48);
    // The top left cell is wholly in front, and the top right one not at all.
    let mut pixel = |at: usize| match (at % 16 / 8, at / 128) {
        (0, 0) => WHITE,
        (1, 0) => CLEAR,
        _ => [WHITE, CLEAR][rng.usize(..2)],
    };
    let bush = |_| (0..256).map(&mut pixel).collect();
    world.tiles = (0..count).map(bush).collect();
    world.layers[0].1.fill(0);
    world.layers[1].1.fill(0);
    let mut front = world.layers[0].1.clone();
    for (cell, tile) in front[2 * world.size.0 + 3..].iter_mut().zip(1..=count) {
        *cell = tile;
    }
    world.layers.push(("front", front));
    world
}

/// The 16x16 pixels from 48,48 once the list has drawn a black square there.
fn behind_a_sprite(rig: &mut Rig) -> Vec<Colour> {
    let sprite = rig.value("hole_sprite") as u16;
    let slot = [sprite, 48, 48].map(u16::to_le_bytes).concat();
    rig.bench.set_bytes("sprite_list", &slot).unwrap();
    rig.bench.call("sprite_list_update", &[]).unwrap();
    let bytes = rig.bench.screen_bytes();
    let pixel = |at: usize| {
        let (x, y) = (48 + at % 16, 48 + at / 16);
        let byte = bytes[y % 8 * 256 + y / 8 * 32 + x / 8];
        [BLACK, WHITE][usize::from(byte >> (7 - x % 8) & 1)]
    };
    let pixels = (0..256).map(pixel).collect();
    rig.bench.call("sprite_list_erase", &[]).unwrap();
    pixels
}

#[test]
fn the_lists_sprites_go_behind_the_layer_wherever_its_tiles_are() {
    let world = bushes(5);
    let names =
        "cave_draw, cave_set_tile, wood_draw, hole_sprite, sprite_list_update, sprite_list_erase";
    let folder = project(&world, KEYS, names);
    folder.write("hole.sprite", format!("{}\n", "#".repeat(16)).repeat(16));
    let mut rig = Rig::load(&folder);
    let in_front = |rig: &Rig| {
        let cells = rig.bench.bytes("foreground", 768).unwrap();
        cells.iter().filter(|&&cell| cell != 0).count()
    };

    rig.call("cave_draw", 0);
    assert_eq!(in_front(&rig), 5 * 3);
    let scenery = rig.bench.screen_bytes();
    let shown = behind_a_sprite(&mut rig);
    // Where the bush is, its own pixels show, whether they are ink or paper.
    for (at, &pixel) in world.tiles[0].iter().enumerate() {
        let (x, y) = (48 + at % 16, 48 + at / 16);
        let bit = scenery[y % 8 * 256 + y / 8 * 32 + x / 8] >> (7 - x % 8) & 1;
        let wanted = if pixel == CLEAR { 0 } else { bit };
        assert_eq!(shown[at], [BLACK, WHITE][usize::from(wanted)], "{x},{y}");
    }
    assert!(shown.contains(&WHITE));

    rig.set_tile(rig.value("cave_tile_sky"), (50, 50), 0);
    assert_eq!(in_front(&rig), 4 * 3);
    rig.set_tile(rig.value("cave_tile_bush"), (255, 175), 0);
    rig.set_tile(rig.value("cave_tile_bush"), (50, 50), 0);
    assert_eq!(in_front(&rig), 6 * 3);
    assert_eq!(behind_a_sprite(&mut rig), shown);
    rig.call("wood_draw", 0);
    assert_eq!(in_front(&rig), 0);
}

#[test]
fn too_many_shapes_are_refused() {
    let error = project(&bushes(128), "foreground = 'front'", "cave_draw").build_error();
    assert_says(&error, &["254 shapes"]);
}

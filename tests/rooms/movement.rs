//! Flags at a point and under a box, and moving a box, against a model that goes pixel by pixel.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::rig::{Rig, TARGETS};
use crate::world::{DIRECTIONS, Hitbox, Pair, World, usual_mask};

const NAMES: &str = "cave_flags_at, cave_flags_under, cave_set_flags, \
    cave_move_right, cave_move_left, cave_move_down, cave_move_up";

/// A tile, a room and the window's corner: usual, filling the screen, and with no power of two.
const SHAPES: [(Target, (Pair, Pair, Pair)); 6] = [
    (Target::Zx48, ((16, 16), (16, 10), (0, 16))),
    (Target::Zx48, ((8, 8), (32, 24), (0, 0))),
    (Target::Zx48, ((24, 40), (7, 3), (40, 24))),
    (Target::Oric, ((12, 16), (16, 10), (24, 8))),
    (Target::Oric, ((6, 8), (40, 25), (0, 0))),
    (Target::Oric, ((18, 11), (7, 8), (36, 13))),
];

fn in_a_room(world: &mut World, keys: &str, room: usize) -> Rig {
    let mut rig = Rig::new(world, keys, &format!("cave_draw, {NAMES}"));
    world.enter(room);
    rig.call("cave_draw", room);
    rig
}

/// A box that is likely to have a side at the edge of a cell, of the window or of a byte's range.
fn awkward_box(rng: &mut Rng, world: &World) -> Hitbox {
    let mut span = |start: usize, length: usize, tile: usize, camera: usize| {
        let (start, length, tile) = (start as i32, length as i32, tile as i32);
        let size = [1, tile - 1, tile, tile + 1, rng.i32(1..50)][rng.usize(..5)];
        let line = start + rng.i32(0..=length / tile) * tile - camera as i32 % tile;
        let edge = [start, start + length, line, line, line, rng.i32(0..256)][rng.usize(..6)];
        let position = edge + rng.i32(-2..=2) - size * rng.i32(0..2);
        (position.clamp(0, 255), size)
    };
    let (corner, view, tile, camera) = (world.corner, world.view(), world.tile, world.camera);
    let (x, width) = span(corner.0, view.0, tile.0, camera.0);
    let (y, height) = span(corner.1, view.1, tile.1, camera.1);
    Hitbox {
        x,
        y,
        width,
        height,
    }
}

/// Tries each of `distances` in every direction, each time with another box.
fn compare(
    rng: &mut Rng,
    (rig, world): (&mut Rig, &World),
    distances: impl Iterator<Item = u8>,
    mask_of: &dyn Fn(u8) -> u8,
) {
    for distance in distances {
        let area = awkward_box(rng, world);
        let context = (world.target, world.tile, world.camera, area);
        let flags = world.flags_at(area.x, area.y);
        assert_eq!(rig.flags_at(area.x, area.y), flags, "{context:?}");
        let masks = world.masks_under(area, mask_of);
        assert_eq!(rig.masks_under(area), masks, "{context:?}");
        for (direction, (name, ..)) in DIRECTIONS.into_iter().enumerate() {
            let area = awkward_box(rng, world);
            let how = (distance, [0, 1, 255, rng.u8(..)][rng.usize(..4)]);
            assert_eq!(
                rig.moved(area, direction, how),
                world.moved(area, direction, how, mask_of),
                "{context:?}: {area:?} goes {name} by {how:?}"
            );
        }
    }
}

#[test]
fn boxes_move_as_the_model_does_at_every_speed() {
    let rng = &mut Rng::with_seed(1);
    for (target, shape) in SHAPES {
        let mut world = World::new(rng, target, shape, 8);
        let mut rig = in_a_room(&mut world, "flags = 'walls'", rng.usize(..6));
        let slow = (0..300).map(|at| (at % 4) as u8);
        compare(rng, (&mut rig, &world), (0..=255).chain(slow), &usual_mask);
    }
}

#[test]
fn a_box_meets_each_side_and_corner_of_one_cell() {
    let rng = &mut Rng::with_seed(2);
    for target in TARGETS {
        let mut world = World::usual(rng, target);
        world.layers[1].1.fill(0);
        world.layers[1].1[3 * world.size.0 + 3] = 1;
        let mut rig = in_a_room(&mut world, "flags = 'walls'", 0);
        let near = |start: usize, tile: usize, size: i32| {
            let (first, last) = ((start + 3 * tile) as i32, (start + 4 * tile) as i32);
            (first - size - 2..=first - size + 1).chain(last - 1..=last + 2)
        };
        let (width, height) = (10, 21);
        let mut stops = 0;
        for x in near(world.corner.0, world.tile.0, width) {
            for y in near(world.corner.1, world.tile.1, height) {
                let area = Hitbox {
                    x,
                    y,
                    width,
                    height,
                };
                for (direction, distance) in (0..16).map(|at| (at % 4, at as u8 / 4)) {
                    let moved = rig.moved(area, direction, (distance, 1));
                    let wanted = world.moved(area, direction, (distance, 1), &usual_mask);
                    assert_eq!(moved, wanted, "{target}");
                    stops += usize::from(moved.1);
                }
            }
        }
        // Each side has two places that touch it, at three gaps, which 3, 2 and 1 speeds overrun.
        assert_eq!(stops, 4 * 2 * (3 + 2 + 1));
    }
}

#[test]
fn a_platform_holds_what_lands_on_it_and_lets_a_jump_through() {
    for target in TARGETS {
        let mut world = World::usual(&mut Rng::with_seed(3), target);
        world.tile_properties = "<tile id='0' type='wall'/><tile id='2' type='platform'/>".into();
        world.layers[1].1.fill(0);
        world.layers[1].1[4 * world.size.0 + 2] = 3;
        let mut rig = in_a_room(&mut world, "flags = 'walls'", 0);
        assert_eq!(rig.value("cave_flag_platform"), 3);
        let [wall, platform] = ["wall", "platform"].map(|it| rig.value(&format!("cave_mask_{it}")));
        let (wall, floor) = (wall as u8, (wall | platform) as u8);
        let top = world.corner.1 as i32 + 64;
        let below = Hitbox {
            x: (world.corner.0 + 2 * world.tile.0) as i32,
            y: top + 20,
            width: 8,
            height: 16,
        };
        let (down, up) = (2, 3);
        let (halfway, ..) = rig.moved(below, up, (30, wall));
        assert_eq!(rig.moved(halfway, down, (30, floor)), (below, 0, 0));
        let (above, ..) = rig.moved(below, up, (50, wall));
        let (landed, met, _) = rig.moved(above, down, (30, floor));
        assert_eq!((landed.y + 16, usize::from(met)), (top, platform));
    }
}

#[test]
fn high_numbers_get_masks_in_order_and_the_eighth_on_share_one() {
    let rng = &mut Rng::with_seed(4);
    for target in TARGETS {
        let mut world = World::usual(rng, target);
        let flags = [3, 9, 10, 11, 17, 20, 21, 30, 40];
        let flag = || flags.get(rng.usize(..30)).copied().unwrap_or(0);
        world.layers[1].1.fill_with(flag);
        let mut rig = in_a_room(&mut world, "flags = 'walls'", 4);
        assert_eq!(rig.value("cave_mask_21"), 64);
        assert_eq!(rig.value("cave_mask_others"), 128);
        assert!(rig.bench.value("cave_mask_30").is_err());
        let place = |flag: u8| flags.iter().position(|&known| known == usize::from(flag));
        let mask_of = |flag| place(flag).map_or(0, |place| 1 << place.min(7));
        compare(rng, (&mut rig, &world), 0..40, &mask_of);
    }
}

#[test]
fn properties_of_tiles_are_bits_that_are_stored_once_for_each_tile() {
    let rng = &mut Rng::with_seed(5);
    for (target, shape) in SHAPES {
        let mut world = World::new(rng, target, shape, 8);
        let bits = |tile: usize| [0, 1, 0, 2, 0, 3, 0, 0, 0][tile];
        for tile in 1..=8 {
            let property = |name, bit| {
                let value = bits(tile) & bit != 0;
                format!("<property name='{name}' type='bool' value='{value}'/>")
            };
            let both = property("solid", 1) + &property("ladder", 2);
            let id = tile - 1;
            world.tile_properties +=
                &format!("<tile id='{id}'><properties>{both}</properties></tile>");
        }
        world.layers[1].1 = world.layers[0].1.iter().map(|&tile| bits(tile)).collect();
        let mut rig = in_a_room(&mut world, "flags = ['solid', 'ladder']", 5);
        assert_eq!(rig.value("cave_flag_ladder"), 2);
        assert_eq!(rig.value("cave_mask_ladder"), 2);
        assert!(rig.bench.value("cave__tile_flags").is_ok());
        compare(rng, (&mut rig, &world), 0..40, &|flags| flags);
    }
}

#[test]
fn changed_flags_last_until_the_room_is_drawn_again() {
    let rng = &mut Rng::with_seed(6);
    for target in TARGETS {
        let mut world = World::usual(rng, target);
        let mut rig = in_a_room(&mut world, "flags = 'walls'", 1);
        let mut changed = world.clone();
        for _ in 0..100 {
            let (x, y, flag) = (rng.i32(0..256), rng.i32(0..256), rng.usize(..=8));
            rig.call_at("cave_set_flags", flag, (x, y), &[]);
            if let Some(cell) = changed.cell(x, y) {
                changed.layers[1].1[cell] = flag;
            }
        }
        compare(rng, (&mut rig, &changed), 0..60, &usual_mask);
        rig.call("cave_draw", 1);
        compare(rng, (&mut rig, &world), 0..60, &usual_mask);
    }
}

#[test]
fn in_a_map_that_scrolls_the_flags_follow_the_camera() {
    let rng = &mut Rng::with_seed(7);
    for (target, shape) in SHAPES {
        for is_horizontal in [true, false] {
            let mut world = World::new(rng, target, shape, 8);
            let keys = world.make_it_scroll(is_horizontal);
            let keys = format!("{keys}\nflags = 'walls'");
            let mut rig = Rig::new(&world, &keys, &format!("cave_camera, {NAMES}"));
            let last = match is_horizontal {
                true => world.size.0 * world.tile.0 - world.view().0,
                false => world.size.1 * world.tile.1 - world.view().1,
            };
            for camera in [0, 1, 47, 48, 47, last, last - 1, rng.usize(..last), 0] {
                rig.set_camera(camera);
                world.camera = if is_horizontal {
                    (camera, 0)
                } else {
                    (0, camera)
                };
                let (x, y) = (rng.i32(0..256), rng.i32(0..200));
                rig.call_at("cave_set_flags", 5, (x, y), &[]);
                if let Some(cell) = world.cell(x, y) {
                    world.layers[1].1[cell] = 5;
                }
                assert_eq!(rig.flags_at(x, y), world.flags_at(x, y));
                let distances = (0..8).chain([rng.u8(8..40), rng.u8(40..), 255]);
                compare(rng, (&mut rig, &world), distances, &usual_mask);
            }
        }
    }
}

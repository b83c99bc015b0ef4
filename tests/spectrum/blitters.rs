//! Every blitter gives the model's picture, whatever the art, the position and the options.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Check;
use tapesmith_emulator::Register::*;

use crate::common::assert_says;
use crate::model::{self, MODES, Picture, WHOLE};
use crate::rig::{BLITTERS, Case, Place, Rig, registers};

const ROUTINES: [&str; 5] = [
    "hero_draw",
    "hero_erase",
    "hero_draw_clipped",
    "hero_erase_clipped",
    "background_capture",
];

/// Draws heaps of overlapping sprites, some of them clipped, and erases each heap in a random
/// order.
fn play(rng: &mut Rng, case: &Case, rig: &mut Rig, screen_at: u16, scenery: &[u8], rounds: usize) {
    for round in 0..rounds {
        let call = |rig: &mut Rig, routine: &str, place| match round {
            0 => rig.place_interrupted(routine, place),
            _ => _ = rig.place(routine, place),
        };
        let mut heap: Vec<(&str, Place)> = case
            .inside(rng)
            .map(|place| ("", place))
            .into_iter()
            .collect();
        heap.push(("_clipped", case.anywhere(rng)));
        let (frame, x, y) = heap[0].1;
        heap.push((
            "_clipped",
            (
                frame,
                (x + rng.i32(-9..9)) as i16 as i32,
                (y + rng.i32(-9..9)) as i16 as i32,
            ),
        ));
        let mut screen = scenery.to_vec();
        for &(how, place) in &heap {
            call(rig, &format!("hero_draw{how}"), place);
            case.draw(&mut screen, case.mode, place);
            rig.expect(screen_at, &screen, ("draw", how, place));
        }
        rng.shuffle(&mut heap);
        for &(how, place) in &heap {
            call(rig, &format!("hero_erase{how}"), place);
        }
        rig.expect(screen_at, scenery, ("erase", &heap));
    }
}

fn check(rng: &mut Rng, case: &Case, rounds: usize) {
    let mut rig = case.load(&ROUTINES);
    let scenery = rig.scenery(rng);
    if !case.runtime.contains("save_under") {
        rig.call("background_capture", &[]);
    }
    play(rng, case, &mut rig, 0x4000, &scenery, rounds);
    rig.expect_rest_unchanged();
}

fn random_window(rng: &mut Rng) -> model::Window {
    let left = rng.i32(0..12);
    let top = rng.i32(0..90);
    if rng.bool() {
        WHOLE
    } else {
        (
            8 * left..8 * rng.i32(left + 1..=32),
            top..rng.i32(top + 1..=192),
        )
    }
}

/// The seed, which `TAPESMITH_SEED` changes.
pub fn seeded(seed: u64) -> Rng {
    Rng::with_seed(
        seed + 1000
            * std::env::var("TAPESMITH_SEED").map_or(0, |text| text.parse::<u64>().unwrap()),
    )
}

#[test]
fn every_blitter_draws_clips_and_erases_every_size() {
    let rng = &mut seeded(1);
    for blitter in BLITTERS {
        let random = [(); 4].map(|()| (rng.usize(1..=40), rng.usize(1..=40)));
        let largest = if blitter == "unrolled" {
            (64, 24)
        } else {
            (64, 64)
        };
        for size in [(1, 1), (8, 8), (16, 16), (13, 27), largest]
            .into_iter()
            .chain(random)
        {
            let case = Case {
                window: random_window(rng),
                runtime: "sprite_cache = 6000".into(),
                ..Case::random(rng, blitter, size, 8000)
            };
            check(rng, &case, 24);
        }
    }
}

#[test]
fn a_frame_may_be_as_wide_or_as_tall_as_the_screen() {
    let rng = &mut seeded(2);
    for blitter in ["table", "compiled", "shifting", "cached", "automask"] {
        for size in [(256, 3), (249, 2), (3, 192)] {
            let case = Case::random(rng, blitter, size, 6000);
            check(rng, &case, 6);
        }
        for (width, step) in [(256, 8), (252, 1), (252, 4), (249, 1), (243, 2)] {
            let frames = vec![Picture::random(rng, width, 2, [0; 4])];
            let case = Case {
                colour: Some(("red", 0xF8, 2)),
                runtime: if step == 4 { "save_under = 3" } else { "" }.into(),
                ..Case::new(blitter, frames, step)
            };
            check(rng, &case, 12);
        }
    }
}

#[test]
fn modes_colours_mirrors_walks_and_ways_of_erasing_combine() {
    let rng = &mut seeded(3);
    let colours = [
        ("yellow", 0xF8, 6),
        ("Bright Red", 0xB8, 0x42),
        ("white on blue", 0, 0x0F),
        ("$C5", 0, 0xC5),
    ];
    for index in 0..36 {
        let size = (rng.usize(1..=20), rng.usize(1..=20));
        let mut case = Case::random(rng, BLITTERS[index % 6], size, 3000);
        case.window = random_window(rng);
        case.mirror = rng.bool();
        case.colour = colours.get(rng.usize(..8)).copied();
        if case.blitter != "automask" {
            case.mode = MODES[index / 6];
            case.walk = rng.u8(..3) == 0;
        }
        if case.walk {
            case.frames = (0..8 / case.step)
                .map(|_| Picture::random(rng, size.0, size.1, [0; 4]))
                .collect();
        }
        match rng.u8(..4) {
            0 if case.step > 2 => case.keys = "erase = 'shape'".into(),
            1 => case.keys = "erase = 'box'".into(),
            2 | 3 => case.runtime = "save_under = 3".into(),
            _ => {}
        }
        check(rng, &case, 16);
    }
}

#[test]
fn only_the_cells_with_ink_are_coloured_from_the_art_or_by_name() {
    let rng = &mut seeded(9);
    let colours = [
        ("art", 0xB8, 0),
        ("art ink", 0xF8, 0),
        ("red", 0xF8, 2),
        ("$C5", 0, 0xC5),
    ];
    for index in 0..12 {
        let size = match index {
            3 | 4 => (rng.usize(41..=80), rng.usize(33..=40)),
            _ => (rng.usize(1..=24), rng.usize(1..=24)),
        };
        let blitter = ["shifting", "cached", "automask"][index % 3];
        let mut case = Case::random(rng, blitter, size, 1000);
        case.frames = case.frames.iter().map(|it| it.coloured(rng)).collect();
        case.window = random_window(rng);
        case.mirror = rng.bool();
        case.colour = Some(colours[index % 4]);
        case.keys = "cells = 'ink'".into();
        if index % 5 == 0 {
            case.runtime = "save_under = 3".into();
        }
        check(rng, &case, 12);
    }
}

#[test]
fn any_number_of_frames_is_found() {
    let rng = &mut seeded(4);
    for (blitter, count, step) in [
        ("compiled", 9, 1),
        ("compiled", 64, 4),
        ("table", 256, 2),
        ("unrolled", 20, 4),
        ("shifting", 200, 1),
        ("cached", 40, 1),
        ("cached", 64, 2),
        ("cached", 256, 1),
    ] {
        let frames = (0..count)
            .map(|_| Picture::from_fn(5, 2, |_, _| b".-#"[rng.usize(..3)]))
            .collect();
        check(rng, &Case::new(blitter, frames, step), 40);
    }
}

#[test]
fn compiled_sprites_of_one_band_and_many_frames_have_their_own_entry() {
    let rng = &mut seeded(10);
    for (count, width, height) in [(4, 16, 16), (8, 7, 11), (5, 12, 20)] {
        let margins = [0, height / 20 * 4, 0, 0];
        let mut frames: Vec<_> = (0..count)
            .map(|_| Picture::random(rng, width, height, margins))
            .collect();
        frames[0] = Picture::from_fn(width, height, |x, y| {
            b".-#"[if y < margins[1] { 0 } else { 1 + x * y % 2 }]
        });
        check(rng, &Case::new("compiled", frames, 1), 60);
    }
}

#[test]
fn each_put_mode_is_offered_beside_the_sprites_own() {
    let rng = &mut seeded(5);
    let names: Vec<_> = MODES
        .iter()
        .flat_map(|mode| ["", "_clipped"].map(|how| format!("hero_draw_{mode}{how}")))
        .collect();
    let uses: Vec<_> = names.iter().map(String::as_str).chain(ROUTINES).collect();
    for (blitter, mode) in [
        ("compiled", "masked"),
        ("table", "xor"),
        ("cached", "or"),
        ("automask", "masked"),
    ] {
        let frames = vec![
            Picture::random(rng, 13, 11, [2; 4]),
            Picture::from_fn(13, 11, |x, y| b".#-"[x * y % 3]),
        ];
        let case = Case {
            mode,
            ..Case::new(blitter, frames, 2)
        };
        let mut rig = case.load(&uses);
        let scenery = rig.scenery(rng);
        rig.call("background_capture", &[]);
        for (index, name) in names.iter().enumerate().cycle().take(60) {
            let (place, erase) = match index % 2 {
                0 => (case.inside(rng).unwrap(), "hero_erase"),
                _ => (case.anywhere(rng), "hero_erase_clipped"),
            };
            let mut screen = scenery.clone();
            case.draw(&mut screen, MODES[index / 2], place);
            rig.place(name, place);
            rig.expect(0x4000, &screen, (name, place));
            rig.place(erase, place);
            rig.expect(0x4000, &scenery, (erase, place));
        }
    }
}

#[test]
fn a_stamp_becomes_part_of_the_background() {
    let rng = &mut seeded(6);
    for (index, blitter) in BLITTERS.into_iter().enumerate() {
        let colour = [Some(("dim green", 0xB8, 4)), None, Some(("art", 0xB8, 0))][index % 3];
        let case = Case {
            colour,
            ..Case::random(rng, blitter, (19, 14), 5000)
        };
        let mut rig = case.load(&[&ROUTINES[..], &["hero_stamp"]].concat());
        let mut scenery = rig.scenery(rng);
        rig.call("background_capture", &[]);
        for _ in 0..40 {
            let place = case.inside(rng).unwrap();
            rig.place("hero_stamp", place);
            case.draw(&mut scenery, "masked", place);
        }
        let size = rig.bench.value("background_size").unwrap() as usize;
        rig.expect(
            rig.bench.address("background").unwrap(),
            &scenery[..size],
            "stamps",
        );
        play(rng, &case, &mut rig, 0x4000, &scenery, 4);
    }
}

#[test]
fn the_second_screen_is_drawn_on_and_shown() {
    let rng = &mut seeded(7);
    for (index, blitter) in BLITTERS.into_iter().chain(["table"]).enumerate() {
        let mut case = Case {
            target: Target::Zx128,
            ..Case::random(rng, blitter, (12, 13), 3000)
        };
        case.colour = [None, Some(("cyan", 0xF8, 5)), Some(("art", 0xB8, 0))][(index + 1) % 3];
        case.runtime = if index == BLITTERS.len() {
            "save_under = 3".into()
        } else {
            String::new()
        };
        let mut rig = case.load(&[&ROUTINES[..], &["screen_select", "screen_flip"]].concat());
        let scenery = rig.scenery(rng);
        rig.call("background_capture", &[]);
        rig.call("screen_flip", &[]);
        assert_eq!(rig.bench.paging(), 0x17);
        rig.bench.write(0xC000, &scenery);
        let main = rig.scenery(rng);
        play(rng, &case, &mut rig, 0xC000, &scenery, 10);
        rig.expect(0x4000, &main, "drawing on the second screen");

        rig.call("screen_flip", &[]);
        assert_eq!(rig.bench.screen_bytes(), scenery);
        rig.call("screen_select", &[(A, 0)]);
        rig.bench.write(0x4000, &scenery);
        play(rng, &case, &mut rig, 0x4000, &scenery, 2);
    }
}

#[test]
fn a_sprite_that_finds_no_room_to_save_is_reported_or_else_left_out() {
    let rng = &mut seeded(8);
    let block = Picture::from_fn(16, 16, |_, _| b'#');
    let case = Case {
        runtime: "save_under = 2".into(),
        ..Case::new("compiled", vec![block], 1)
    };
    let mut rig = case.load(&ROUTINES[..4]);
    assert!(rig.bench.address("background").is_err());
    let scenery = rig.scenery(rng);
    let mut screen = scenery.clone();
    for (index, routine) in ["hero_draw", "hero_draw", "hero_draw", "hero_draw_clipped"]
        .into_iter()
        .enumerate()
    {
        let place = (0, if index == 3 { -3 } else { 5 + 8 * index as i32 }, 9);
        if index >= 2 {
            let mut checked = rig.bench.clone();
            checked.set_check(Check::Range, true);
            let report = checked
                .call(routine, &registers(routine, place))
                .unwrap_err();
            assert_says(&report.to_string(), &["`save_under`", routine]);
            rig.bench.set_check(Check::Range, false);
        }
        rig.place(routine, place);
        if index < 2 {
            case.draw(&mut screen, "masked", place);
        }
    }
    rig.expect(0x4000, &screen, "too many");
    for _ in 0..4 {
        _ = rig.place("hero_erase", (0, 0, 0));
    }
    rig.expect(0x4000, &scenery, "erasing them all");
    rig.expect_rest_unchanged();
}

#[test]
fn a_full_row_gives_the_right_two_bytes_at_each_shift() {
    for blitter in &BLITTERS[..5] {
        let mut rig =
            Case::new(blitter, vec![Picture::from_fn(8, 1, |_, _| b'#')], 1).load(&["hero_draw"]);
        for x in 0..8 {
            rig.bench.write(0x4000, &[0; 3]);
            rig.place("hero_draw", (0, x, 0));
            rig.expect(0x4000, &(0xFF00_0000_u32 >> x).to_be_bytes()[..3], x);
        }
    }
}

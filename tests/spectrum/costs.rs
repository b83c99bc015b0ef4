//! The cycles and bytes that the build reports, against the emulator's and against the limits.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::blitters::seeded;
use crate::common::Folder;
use crate::model::{self, Picture};
use crate::rig::{BLITTERS, Case};

/// A round figure that touches all four edges.
pub fn creature(rng: &mut fastrand::Rng, size: usize) -> Picture {
    let is_body = |x: usize, y: usize| {
        (2 * x + 1).abs_diff(size).pow(2) + (2 * y + 1).abs_diff(size).pow(2) < (size - 2).pow(2)
    };
    Picture::from_fn(size, size, |x, y| {
        if is_body(x, y) && rng.u8(..4) > 0 {
            b'#'
        } else {
            b'.'
        }
    })
    .outlined()
}

#[test]
fn reported_cycles_are_the_emulators() {
    let rng = &mut seeded(20);
    let mut faults = Vec::new();
    for (index, blitter) in BLITTERS.into_iter().cycle().take(24).enumerate() {
        let size = [
            (16, 16),
            (rng.usize(17..34), rng.usize(17..44)),
            (rng.usize(1..17), rng.usize(1..12)),
            (11, 13),
        ][index / 6];
        let mut case = Case::random(rng, blitter, size, 6000);
        case.frames.truncate(2);
        if index == 1 || index == 4 {
            // Four frames of `compiled` have an entry of their own.
            let frames = (0..5 - index).map(|_| creature(rng, 16)).collect();
            case = Case::new(blitter, frames, 1);
        }
        case.mirror = blitter == "cached";
        case.colour = (index >= 19).then_some(("red", 0xF8, 2));
        if [3, 9, 16].contains(&index) {
            case.colour = Some([("art", 0xB8, 0), ("red", 0xF8, 2)][index / 16]);
            case.keys = "cells = 'ink'".into();
        }
        case.runtime = if [18, 21, 23].contains(&index) {
            "save_under = 1".into()
        } else {
            String::new()
        };
        case.runtime += "\nsprite_cache = 12000";
        let mut rig = case.load(&["hero_draw", "hero_erase", "hero_prepare"]);
        rig.call("hero_prepare", &[]);
        rig.bench.set_checks(false);
        let mut times = [Vec::new(), Vec::new()];
        for frame in 0..case.frame_count() {
            for (x, y) in (0..8)
                .step_by(case.step)
                .flat_map(|x| (0..=192 - size.1).map(move |y| (x, y as i32)))
            {
                times[0].push(rig.place("hero_draw", (frame, x, y)));
                times[1].push(rig.place("hero_erase", (frame, x, y)));
            }
        }
        let measured = times.map(|times| {
            let count = times.len() as u64;
            (
                (times.iter().sum::<u64>() + count / 2) / count,
                times.into_iter().max().unwrap(),
            )
        });
        let cost = rig.build.sprites[0].cost.clone();
        let reported =
            [cost.draw, cost.erase].map(|timing| (u64::from(timing.mean), u64::from(timing.worst)));
        if reported != measured {
            faults.push(format!(
                "{}: reported {reported:?}, measured {measured:?}",
                rig.about
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn stamps_and_other_modes_have_their_own_cycles() {
    let rng = &mut seeded(22);
    for (index, blitter) in BLITTERS.into_iter().enumerate() {
        let mut case = Case::new(blitter, vec![creature(rng, 16)], 8);
        case.colour = (index % 2 == 1).then_some(("red", 0xF8, 2));
        let mut rig = case.load(&["hero_stamp", "hero_draw_xor", "hero_prepare"]);
        rig.call("hero_prepare", &[]);
        rig.bench.set_checks(false);
        let others = rig.build.sprites[0].cost.others.clone();
        assert!(
            others
                .iter()
                .map(|(routine, _)| routine)
                .eq(["stamp", "draw_xor"])
        );
        for (routine, timing) in others {
            let name = format!("hero_{routine}");
            let total: u64 = (0..=176).map(|y| rig.place(&name, (0, 0, y))).sum();
            let mean = (total / 177) as u32;
            assert!(
                timing.mean.abs_diff(mean) <= mean / 50,
                "{blitter} {routine}: {timing:?} for {mean}"
            );
        }
    }
}

#[test]
fn clipping_costs_under_100_cycles_inside_the_window() {
    let rng = &mut seeded(21);
    for blitter in BLITTERS {
        let case = Case {
            window: (16..240, 8..170),
            ..Case::new(blitter, vec![creature(rng, 16)], 4)
        };
        let mut rig = case.load(&[
            "hero_draw",
            "hero_erase",
            "hero_draw_clipped",
            "hero_erase_clipped",
            "hero_prepare",
        ]);
        rig.call("hero_prepare", &[]);
        for routine in ["hero_draw", "hero_erase"] {
            for place in [(0, 16, 8), (0, 227, 154), (0, 100, 63)] {
                let more =
                    rig.place(&format!("{routine}_clipped"), place) - rig.place(routine, place);
                assert!(more <= 91, "{blitter}: {more} more at {place:?}");
            }
        }
    }
}

/// The mean and the most.
fn spread(times: impl Iterator<Item = u64>) -> (u64, u64) {
    let times: Vec<_> = times.collect();
    let mean = times.iter().sum::<u64>() / times.len() as u64;
    (mean, times.into_iter().max().unwrap())
}

#[test]
fn a_frame_across_an_edge_takes_no_longer_than_a_whole_one_through_shifting() {
    let rng = &mut seeded(24);
    for (blitter, size) in [("table", 16), ("cached", 16), ("table", 24), ("table", 32)] {
        let frames = vec![creature(rng, size)];
        let whole = Case::new("shifting", frames.clone(), 1).folder(&["hero_draw"]);
        let cost = whole.build().unwrap().sprites[0].cost.clone();
        let whole = cost.draw;
        let mut case = Case::new(blitter, frames, 1);
        case.mirror = blitter == "cached";
        case.window = (16..240, 64..160);
        let mut rig = case.load(&["hero_draw_clipped", "hero_erase_clipped", "hero_prepare"]);
        rig.bench.set_checks(false);
        rig.call("hero_prepare", &[]);
        let size = size as i32;
        let cuts = || (1..size).flat_map(|cut| (0..8).map(move |along| (cut, 80 + along)));
        let sides = cuts().flat_map(|(cut, y)| [(16 - cut, y), (240 - size + cut, y)]);
        let ends = cuts().flat_map(|(cut, x)| [(x, 64 - cut), (x, 160 - size + cut)]);
        for places in [Vec::from_iter(sides), Vec::from_iter(ends)] {
            let frame = case.frame_count() - 1;
            let [draw, erase] = ["hero_draw_clipped", "hero_erase_clipped"].map(|routine| {
                spread(
                    places
                        .iter()
                        .map(|&(x, y)| rig.place(routine, (frame, x, y))),
                )
            });
            println!("{blitter} {size}: draw {draw:?}, erase {erase:?}, against {whole:?}");
            assert!(case.mirror || draw.0 + erase.0 <= (whole.mean + cost.erase.mean).into());
            // Finding a mirrored frame's table in the cache may add a little to the very worst.
            let spare = if case.mirror { 120 } else { 0 };
            assert!(draw.0 <= whole.mean.into() && draw.1 <= u64::from(whole.worst) + spare);
        }
    }
}

/// Any four frames must average at most 1,250 cycles. A mean over every place, with the frames taken
/// at random, deviates from the exact one by about 2, so 10 are kept spare.
#[test]
#[ignore = "needs the reference material"]
fn reference_castleboys_four_slowest_frames_are_within_the_limit() {
    let shared = std::env::var_os("TAPESMITH_SHARED").unwrap();
    let picture =
        std::fs::read(std::path::Path::new(&shared).join("data/art/castleboy_player_16x16.png"))
            .unwrap();
    let mean = |frame: usize| {
        let manifest = format!(
            "[sprites.boy]\nsource = 'boy.png'\nsize = '16x16'\nink = 'light'\n\
             blitter = 'compiled'\nframes = '{frame},{frame},{frame},{frame}'\n"
        );
        let source = " org $8000\nstart: jr start\n dw boy_draw\n";
        let folder = Folder::project(Target::Zx48, source, &manifest);
        let build = folder.write("boy.png", &picture).build().unwrap();
        build.sprites[0].cost.draw.mean
    };
    let mut means: Vec<_> = (0..22).map(mean).collect();
    means.sort_unstable();
    let slowest = means[18..].iter().sum::<u32>() / 4;
    assert!(slowest <= 1240, "{means:?}");
}

#[test]
fn identical_frames_share_code_and_a_walk_stores_each_frame_once() {
    let rng = &mut seeded(22);
    let frames: Vec<_> = (0..4).map(|_| creature(rng, 16)).collect();
    for blitter in ["table", "compiled"] {
        let bytes = |case: Case| case.folder(&["hero_draw"]).build().unwrap().sprites[0].bytes;
        let one = bytes(Case::new(blitter, frames[..1].to_vec(), 2));
        assert!(bytes(Case::new(blitter, frames.clone(), 2)) > 3 * one);
        assert!(bytes(Case::new(blitter, vec![frames[0].clone(); 4], 2)) < one + 80);
        assert!(
            bytes(Case {
                walk: true,
                ..Case::new(blitter, frames.clone(), 2)
            }) < one + 120
        );
    }
}

#[test]
fn forty_frames_fit_a_48k_beside_ten_kilobytes_of_program() {
    let rng = &mut seeded(23);
    let names: Vec<_> = (0..10).map(|index| format!("s{index}")).collect();
    let mut source = "
        org $8000
start:  ld hl,handler
        call interrupts_start
        call background_capture
ready:  call sprite_list_update
        jr ready
handler: ret
"
    .to_owned();
    let mut manifest = String::new();
    for name in &names {
        source += &format!(" dw {name}_sprite\n");
        manifest +=
            &format!("[sprites.{name}]\nsource = '{name}.sprite'\nblitter = 'auto'\nstep = 2\n");
    }
    source += " ds start+10240-$,1\n";
    let folder = Folder::project(Target::Zx48, &source, &manifest);
    let art: Vec<Vec<_>> = names
        .iter()
        .map(|_| (0..4).map(|_| creature(rng, 16)).collect())
        .collect();
    for (name, frames) in names.iter().zip(&art) {
        folder.write(&format!("{name}.sprite"), model::text(frames));
    }
    let build = folder.build().unwrap();
    let blitters: Vec<_> = build.sprites.iter().map(|sprite| sprite.blitter).collect();
    assert!(
        blitters
            .iter()
            .filter(|&&blitter| blitter.name() == "shifting")
            .count()
            <= 2,
        "{blitters:?}"
    );

    let mut bench = Bench::load(Target::Zx48, &build.tape, &build.program).unwrap();
    bench.run_until("ready").unwrap();
    let mut screen = bench.screen_bytes();
    for (index, name) in names.iter().enumerate() {
        let [low, high] = bench
            .address(&format!("{name}_sprite"))
            .unwrap()
            .to_le_bytes();
        let x = 22 * index as u8;
        let y = 17 * index as u8;
        bench
            .set_bytes(
                &format!("sprite_list+{}", 8 * index),
                &[low, high, y, 0, x, 0, index as u8 % 4],
            )
            .unwrap();
        model::draw(
            &mut screen,
            &art[index][index % 4],
            (x.into(), y.into()),
            &model::WHOLE,
            "masked",
            None,
        );
    }
    bench.run_frames(3).unwrap();
    bench.run_until("ready").unwrap();
    assert!(bench.screen_bytes() == screen);
}

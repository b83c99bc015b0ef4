//! Every sprite and runtime setting with every other: the model's picture, or a clear error.

use fastrand::Rng;
use tapesmith_asset_compiler::Result;
use tapesmith_emulator::{Bench, Register};

use crate::blitters::seeded;
use crate::common::assert_says;
use crate::model::{self, MODES, Picture, WHOLE};
use crate::pairs::{self, Outcome, Row, Setting};
use crate::rig::{BLITTERS, Case, Place, registers};

const NO_YES: &[&str] = &["false", "true"];

const SETTINGS: &[Setting] = &[
    ("blitter", &BLITTERS),
    ("step", &["1", "2", "4", "8"]),
    ("mode", &MODES),
    ("walk", NO_YES),
    ("erase", &["usual", "box", "shape"]),
    ("colour", &["none", "red", "white on blue", "art"]),
    ("cells", &["usual", "ink"]),
    ("prepare", NO_YES),
    ("mirror", NO_YES),
    ("bank", &["none", "1", "7"]),
    ("at", NO_YES),
    ("window", NO_YES),
    ("attributes", NO_YES),
    ("save_under", &["0", "2"]),
    ("list", NO_YES),
    ("list_clips", NO_YES),
    ("screens", &["one", "screen_select", "screen_flip"]),
    ("target", &["zx48", "zx128", "pentagon"]),
];

/// The words by which each error is known, the words of its fix, and the settings that it is about.
const REFUSALS: &[(&str, &str, [&str; 2])] = &[
    (
        "`automask` draws at step 8",
        "set step = 8",
        ["blitter", "step"],
    ),
    ("only through a mask", "remove `mode`", ["blitter", "mode"]),
    ("`save_under` is set", "remove one", ["erase", "save_under"]),
    ("and there is none", "give a `colour`", ["colour", "cells"]),
    ("the zx48 has no banks", "remove `bank`", ["bank", "target"]),
    (
        "the build gives no name `screen_",
        "",
        ["screens", "target"],
    ),
    ("second screen, in bank 7", "bank = 7", ["bank", "screens"]),
];

const SOURCE: &str = "
        org $BF00
start:  ld sp,stack
ready:  jr ready
        ds 100
stack:
";

#[test]
fn every_pair_of_settings_gives_the_models_picture_or_a_clear_error() {
    let rng = &mut seeded(60);
    let refused = pairs::try_all(SETTINGS, rng.u64(..), |row| {
        let Err(error) = play(rng, row) else {
            return Outcome::Right;
        };
        let text = error.to_string();
        let known = REFUSALS.iter().find(|(words, ..)| text.contains(words));
        let (_, fix, settings) = known.unwrap_or_else(|| panic!("{row}: {text}"));
        assert_says(&text, &[fix]);
        Outcome::Refused(*settings)
    });
    let expected = [
        "blitter=automask step=1",
        "blitter=automask step=2",
        "blitter=automask step=4",
        "blitter=automask mode=pset",
        "blitter=automask mode=preset",
        "blitter=automask mode=and",
        "blitter=automask mode=or",
        "blitter=automask mode=xor",
        "erase=box save_under=2",
        "erase=shape save_under=2",
        "colour=none cells=ink",
        "bank=1 screens=screen_select",
        "bank=1 screens=screen_flip",
        "bank=1 target=zx48",
        "bank=7 target=zx48",
        "screens=screen_select target=zx48",
        "screens=screen_flip target=zx48",
    ];
    assert_eq!(refused, expected);
}

fn case(rng: &mut Rng, row: &Row) -> Case {
    let is = |name: &str| row[name] == "true";
    let step: usize = row["step"].parse().unwrap();
    let count = if is("walk") { 8 / step } else { 1 };
    let picture = |_| Picture::from_fn(7, 3, |_, _| b".-#rg"[rng.usize(..5)]);
    let frames = (0..count).map(picture).collect();
    let mut keys = String::new();
    if row["erase"] != "usual" {
        keys += &format!("erase = '{}'\n", row["erase"]);
    }
    if row["cells"] == "ink" {
        keys += "cells = 'ink'\n";
    }
    if row["colour"] != "art" {
        keys += "ink = 'light'\nthreshold = 1\n";
    }
    if row["bank"] != "none" {
        keys += &format!("bank = {}\n", row["bank"]);
    }
    if is("at") {
        let at = if row["bank"] == "none" {
            0x6000
        } else {
            0xDB00
        };
        keys += &format!("at = {at}\n");
    }
    let line = |name: &str| format!("{name} = {}\n", row[name]);
    let colours = [
        ("red", 0xF8, 2),
        ("white on blue", 0, 0x0F),
        ("art", 0xB8, 0),
    ];
    Case {
        step,
        mode: row["mode"],
        walk: is("walk"),
        mirror: is("mirror"),
        colour: colours.into_iter().find(|colour| colour.0 == row["colour"]),
        window: if is("window") {
            (16..232, 11..170)
        } else {
            WHOLE
        },
        target: row["target"].parse().unwrap(),
        keys,
        runtime: ["attributes", "save_under", "list_clips"]
            .map(line)
            .concat(),
        ..Case::new(row["blitter"], frames, step)
    }
}

/// Moves two sprites about, and compares the screens with the model after each move.
fn play(rng: &mut Rng, row: &Row) -> Result<()> {
    let case = case(rng, row);
    let is_listed = row["list"] == "true";
    let clips = row["list_clips"] == "true";
    let switch = Some(row["screens"]).filter(|&name| name != "one");
    let capture = (row["save_under"] == "0").then_some("background_capture");
    let preparing: &[_] = match row["prepare"] {
        "true" => &["sprite_cache_clear", "hero_prepare"],
        _ => &[],
    };
    let routines: &[_] = match is_listed {
        true => &["hero_sprite", "sprite_list_update", "sprite_list_erase"],
        false => &["hero_draw_clipped", "hero_erase_clipped"],
    };
    let uses: Vec<_> = routines
        .iter()
        .chain(preparing)
        .copied()
        .chain(switch)
        .chain(capture)
        .collect();
    let folder = case.folder(&uses);
    let build = folder.write("main.asm", SOURCE).build()?;
    let mut bench = Bench::load(case.target, &build.tape, &build.program)?;
    bench.run_until("ready")?;

    let scenery = model::noise(rng);
    bench.write(0x4000, &scenery);
    if switch.is_some() {
        bench.page_in(7);
        bench.write(0xC000, &scenery);
    }
    if let Some(capture) = capture {
        bench.call(capture, &[])?;
    }
    for routine in preparing {
        if let Ok(bank) = row["bank"].parse() {
            bench.page_in(bank);
        }
        bench.call(routine, &[])?;
    }
    let shown = |bench: &Bench, screen: usize| match screen {
        0 => bench.read(0x4000, 6912),
        _ => bench.bank(7)[..6912].to_vec(),
    };
    let mut drawn: [Vec<Place>; 2] = Default::default();
    let mut screen = 0;
    for turn in 0..12 {
        let mut place = || match clips && turn % 3 > 0 {
            true => case.anywhere(rng),
            false => case.inside(rng).unwrap(),
        };
        let first = place();
        let second = if turn == 6 {
            (0, first.1, first.2 + 1)
        } else {
            place()
        };
        let mut places = vec![first, second];
        places.sort_by_key(|place| place.2);
        // Neither the order on one line nor a place past the window's edge is this test's matter.
        if first.2 == second.2 || !clips && second.2 + 3 > case.window.1.end {
            places = vec![first];
        }
        if is_listed {
            // Only a program that flips leaves the second screen's paging to the list.
            let bank = if switch == Some("screen_select") {
                7
            } else {
                4
            };
            update(&mut bench, &places, bank)?;
        } else {
            bench.page_in(row["bank"].parse().unwrap_or(7 * screen as u16));
            let erasing = drawn[screen]
                .iter()
                .map(|place| ("hero_erase_clipped", place));
            let drawing = places.iter().map(|place| ("hero_draw_clipped", place));
            for (routine, &place) in erasing.chain(drawing) {
                bench.call(routine, &registers(routine, place))?;
            }
        }
        let mut expected = scenery.clone();
        for &place in &places {
            case.draw(&mut expected, case.mode, place);
        }
        assert!(
            shown(&bench, screen) == expected,
            "{row}: turn {turn}, {places:?}"
        );
        drawn[screen] = places;
        if let Some(switch) = switch {
            screen = 1 - screen;
            bench.call(switch, &[(Register::A, screen as u16)])?;
        }
    }
    if is_listed {
        bench.call("sprite_list_erase", &[])?;
        for screen in 0..=usize::from(switch == Some("screen_flip")) {
            assert!(
                shown(&bench, screen) == scenery,
                "{row}: screen {screen} after erasing"
            );
        }
    }
    Ok(())
}

/// Runs the list once, from a bank that it must leave as it is.
fn update(bench: &mut Bench, places: &[Place], bank: u16) -> Result<()> {
    let sprite = bench.address("hero_sprite")?;
    let slot = |&(frame, x, y): &Place| [sprite, y as u16, x as u16, frame as u16];
    let words = places.iter().flat_map(slot).chain([0]);
    let bytes: Vec<_> = words.flat_map(u16::to_le_bytes).collect();
    bench.set_bytes("sprite_list", &bytes)?;
    let is_runtime_paged = |region: &tapesmith_program::Region| {
        region.at().bank.is_none() && region.range().end > 0xC000
    };
    if !bench.program().regions.iter().any(is_runtime_paged) {
        bench.page_in(bank);
    }
    let paging = bench.paging();
    bench.call("sprite_list_update", &[])?;
    assert_eq!(bench.paging(), paging);
    Ok(())
}

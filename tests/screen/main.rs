//! `tapesmith screen` and the manifest's pictures, as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod machines;
mod map;
mod outside;

use std::path::Path;

use common::{Folder, assert_says};
use tapesmith_art::colour::{oric_rgba, spectrum_rgba};
use tapesmith_art::{Image, read_picture};
use tapesmith_machine::Target;
use tapesmith_source::Files;

fn image(path: &Path) -> Image {
    read_picture(&Files::new(), path).unwrap().frames.remove(0)
}

/// Seeded bytes for a whole screen, with no FLASH, blink or change of mode.
fn random_screen(target: Target, seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    if target == Target::Oric {
        let bytes = std::iter::repeat_with(|| rng.u8(..));
        return bytes
            .filter(|byte| !matches!(byte & 0x7F, 0x0C..=0x0F | 0x18..=0x1F))
            .take(8000)
            .collect();
    }
    (0..6912)
        .map(|at| {
            if at < 6144 {
                rng.u8(..)
            } else {
                rng.u8(..0x80)
            }
        })
        .collect()
}

/// Three tiles of 8x8: a red diagonal, a green one, and the red one again.
fn three_tiles() -> Vec<u8> {
    Image::from_fn(24, 8, |x, y| {
        spectrum_rgba(if x % 8 == y { [2, 4, 2][x / 8] } else { 0 }, false)
    })
    .to_png()
}

#[test]
fn a_clash_writes_its_picture_and_no_output() {
    let mut art = Image::new(256, 192, [0, 0, 0xCD, 255]);
    art.set(20, 12, [255, 255, 0, 255]);
    let folder = Folder::project(
        Target::Zx48,
        " org $8000\n ld hl,title\n",
        "[screens.title]\nsource = 'a.png'",
    );
    folder.write("a.png", art.to_png());
    assert_says(
        &folder.fails("screen a.png --target zx48 -o out/a.scr"),
        &["cell (2, 1)", "a-faults.png", "--nearest"],
    );
    assert!(folder.path("out/a-faults.png").exists() && !folder.path("out/a.scr").exists());
    assert_says(
        &folder.fails("build"),
        &["cell (2, 1)", "a-faults.png", "nearest = true"],
    );
    assert!(folder.path("build/a-faults.png").exists());

    assert_says(
        &folder.ok("screen a.png --target zx48 --nearest -o a.scr --picture b.png"),
        &["1 pixel changed"],
    );
    assert_eq!(
        image(&folder.path("b.png")).get(20, 12),
        spectrum_rgba(6, false)
    );
    folder.ok("screen b.png --target zx48 -o b.scr");
    assert_eq!(folder.read("a.scr"), folder.read("b.scr"));
}

#[test]
fn every_table_reaches_the_output() {
    let folder = Folder::new();
    folder.write("level.png", three_tiles());
    let report = folder.ok("screen level.png --target zx48 --tiles -o t.bin -o t.asm");
    assert_says(&report, &["2 of 8x8", "a map of 3x1", "t_map.bin"]);
    let tables = ["t.bin", "t_attributes.bin", "t_map.bin"].map(|name| folder.read(name));
    assert_eq!(
        tables,
        [
            [128, 64, 32, 16, 8, 4, 2, 1].repeat(2),
            vec![2, 4],
            vec![0, 1, 0]
        ]
    );
    folder.write(
        "main.asm",
        " org $8000\n include \"t.asm\"\n db level_count, level_map - level_data\n",
    );
    folder.ok("asm main.asm -o main.bin");
    assert_eq!(
        folder.read("main.bin"),
        [tables.concat(), vec![2, 18]].concat()
    );
}

#[test]
fn a_scene_comes_with_its_limits() {
    let folder = Folder::new();
    folder.write("a.png", Image::new(240, 200, oric_rgba(7)).to_png());
    folder.write(
        "b.png",
        Image::from_fn(240, 200, |x, y| {
            oric_rgba(u8::from(y == 9 || y == 100 + x / 6))
        })
        .to_png(),
    );
    let command =
        "screen a.png --target oric --scene --sprite-lines 2-199 --sentinels b.png -o a.bin";
    assert_says(
        &folder.fails(command),
        &["rule 1", "pixel (0, 2)", "--thin"],
    );
    folder.ok(&format!("{command} --thin"));
    assert_eq!(
        folder.read("a.bin")[80..160],
        [[0x40; 40], [0x7F; 40]].concat()
    );
    assert_eq!(folder.read("a_ceiling.bin"), [9; 40]);
    assert_eq!(folder.read("a_floor.bin"), (100..140).collect::<Vec<u8>>());
}

#[test]
fn what_would_mislead_or_destroy_is_refused() {
    let folder = Folder::new();
    let screen = random_screen(Target::Zx48, 1);
    folder.write("a.scr", &screen);
    for (rest, words) in [
        ("-o a.scr", "is an input"),
        ("-o a.hir", ".scr"),
        ("--font -o b.scr", ".bin"),
        ("--thin -o b.scr", "`--thin` does not apply"),
        ("--scene -o b.scr", "--target oric"),
    ] {
        assert_says(
            &folder.fails(&format!("screen a.scr --target zx48 {rest}")),
            &[words],
        );
    }
    assert!(folder.read("a.scr") == screen && !folder.path("b.scr").exists());
}

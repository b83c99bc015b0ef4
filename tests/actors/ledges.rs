//! The Oric's columns, and scenes with several floors in one.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::rig::{Rig, project};

/// Each column has a ceiling on line 0 and these floors.
pub fn cave(floors: &[Vec<usize>], keys: &str) -> Folder {
    let table = format!("[scenes.cave]\nsource = 'cave.png'\nsentinel_colour = '#ff8000'\n{keys}");
    let folder = project(
        Target::Oric,
        &["cave_floor_below", "screen_columns"],
        &table,
    );
    let picture = Image::from_fn(240, 200, |x, y| {
        match y == 0 || floors[x / 6].contains(&y) {
            true => [255, 128, 0, 255],
            false => [0, 0, 0, 255],
        }
    });
    folder.write("cave.png", picture.to_png());
    folder
}

#[test]
fn the_floor_below_is_the_highest_under_any_of_the_columns() {
    let rng = &mut Rng::with_seed(3);
    let mut floors: Vec<Vec<_>> = (0..40)
        .map(|column| (0..column % 7).map(|_| 2 * rng.usize(1..100)).collect())
        .collect();
    floors[39] = vec![2, 40, 80, 120, 160, 199];
    let mut rig = Rig::new(&cave(&floors, "ledges = true"));
    let columns: Vec<_> = (0..240).map(|x| x / 6).collect();
    assert_eq!(rig.bench.bytes("screen_columns", 240).unwrap(), columns);
    for round in 0..1000 {
        rig.interrupts = round % 32 == 0;
        let widest = if rng.bool() { 20 } else { 256 };
        let (width, x, y) = (rng.usize(1..widest), rng.usize(..256), rng.usize(..256));
        let lines = (x..240.min(x + width)).flat_map(|x| &floors[x / 6]);
        let expected = lines.filter(|&&line| line >= y).min().unwrap_or(&200);
        let found = rig.call("cave_floor_below", &[width, x, y].map(|it| it as u16));
        assert_eq!(usize::from(found), *expected, "{width} {x} {y}");
    }
}

#[test]
fn a_floor_too_many_is_refused() {
    let floors = |count: usize| vec![(1..=count).map(|n| 10 * n).collect(); 40];
    assert_says(
        &cave(&floors(2), "").build_error(),
        &["pixel (0, 20)", "ledges = true"],
    );
    let error = cave(&floors(7), "ledges = true").build_error();
    assert_says(&error, &["pixel (0, 70)", "at most 6 floors"]);
}

#[test]
fn a_programs_own_labels_may_have_the_new_names() {
    let folder = cave(&vec![vec![10]; 40], "");
    let manifest = folder.text("tapesmith.toml");
    let lines = manifest.lines().filter(|line| !line.starts_with("uses"));
    let source = "*= $600\nscreen_columns jsr cave_floor_below\ncave_floor_below rts\n";
    folder
        .write("tapesmith.toml", lines.collect::<Vec<_>>().join("\n"))
        .write("main.s", source);
    let program = folder.build().unwrap().program;
    assert_eq!(program.segments[0].bytes, [0x20, 0x03, 0x06, 0x60]);
}

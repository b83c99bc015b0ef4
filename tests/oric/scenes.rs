//! The four rules for backgrounds, from painted pictures to the screen.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_art::colour::oric_rgba;

use crate::common::{Folder, assert_says};
use crate::model::{self, BLANK, Frame, Look, Picture};
use crate::rig::{Rig, SCREEN, project};

const TOP: usize = 60;
const NAMES: &str = "forest_show, forest_ceiling, forest_floor, background, hero_draw, hero_erase";
const HERO: &str = "------------------ rrrrrrrrrrrrrrrrrr ------------------ mmmmmmmmmmmmmmmmmm";

/// Yellow stars on blue paper, then odd lines of green and, after a blank byte, cyan.
fn forest(x: usize, y: usize) -> u8 {
    match (x, y) {
        (12.., ..TOP) if (x * 7 + y * 13).is_multiple_of(31) => 3,
        (_, ..TOP) => 4,
        _ if y.is_multiple_of(2) || (x + y).is_multiple_of(5) => 0,
        (6..180, _) => 2,
        (186.., _) => 6,
        _ => 0,
    }
}

/// A white column with a yellow pattern.
fn column(x: usize, y: usize) -> Option<u8> {
    ((60..78).contains(&x) && y > 100 && y % 2 == 1).then_some(if (67..70).contains(&x) {
        3
    } else {
        7
    })
}

/// Two sentinels in most columns, one in column 1 and none in column 0.
fn is_marked(x: usize, y: usize) -> bool {
    x % 6 == 2 && (x > 6 && y == 62 + x / 6 * 2 || x > 12 && y == 198 - x / 6 * 2 % 30)
}

fn png(pixel: impl Fn(usize, usize) -> Option<u8>) -> Vec<u8> {
    Image::from_fn(240, 200, |x, y| pixel(x, y).map_or([0; 4], oric_rgba)).to_png()
}

fn picture(pixel: impl Fn(usize, usize) -> u8) -> Picture {
    Picture((0..48000).map(|at| pixel(at % 240, at / 240)).collect())
}

fn forest_project(paint: impl Fn(usize, usize) -> u8, keys: &str, names: &str) -> Folder {
    let manifest = format!(
        "[sprites.hero]\nsource = 'hero.sprite'\nmask = 'shape'\n\
         [scenes.forest]\nsource = 'forest.png'\nsprite_lines = '{TOP}-199'\n{keys}"
    );
    let folder = project(names, &manifest);
    folder
        .write("hero.sprite", Frame::typed(HERO).text())
        .write("forest.png", png(|x, y| Some(paint(x, y))));
    folder
        .write("column.png", png(column))
        .write("limits.png", png(|x, y| is_marked(x, y).then_some(1)));
    folder
}

fn shown(folder: &Folder) -> Rig {
    let mut rig = Rig::new(folder);
    rig.run("forest_show");
    assert!(rig.bench.bytes("background", 8000).unwrap() == rig.bytes());
    rig
}

#[test]
fn a_scene_shows_as_painted_and_its_blank_lines_are_not_stored() {
    let tape_bytes = |keys: &str| {
        let rig = shown(&forest_project(forest, keys, "forest_show, background"));
        rig.picture().assert_is(&picture(forest), keys);
        rig.build
            .program
            .segments
            .iter()
            .map(|segment| segment.bytes.len())
            .sum::<usize>()
    };
    let stored = 8000 - 40 * (200 - TOP) / 2;
    assert!((stored..stored + 400).contains(&tape_bytes("")));
    assert!(tape_bytes("compress = true") < stored / 2);
}

#[test]
fn a_packed_scene_unpacks_in_place_wherever_its_blank_lines_are() {
    for (first, last) in [(0, 199), (0, 99), (51, 150), (198, 199)] {
        let mut screen = model::speckles(&mut Rng::with_seed(first as u64));
        for line in (first..=last).filter(|line| line % 2 == 0) {
            screen[40 * line..][..40].fill(BLANK);
        }
        let keys = format!(
            "[scenes.forest]\nsource = 'a.hir'\nsprite_lines = '{first}-{last}'\ncompress = true"
        );
        let folder = project("forest_show, background", &keys);
        folder.write("a.hir", &screen);
        assert!(shown(&folder).bytes() == screen, "{keys}");
    }
}

#[test]
fn graphics_on_an_even_sprite_line_are_refused_or_thinned() {
    let full = |x, y| forest(x, if y < TOP { y } else { y | 1 });
    assert_says(
        &forest_project(full, "", NAMES).build_error(),
        &["(6, 60)", "odd"],
    );
    shown(&forest_project(full, "thin = true", NAMES))
        .picture()
        .assert_is(&picture(forest), "thinned");
}

#[test]
fn foreground_shows_the_artists_colours_and_stands_in_front() {
    let mut rig = shown(&forest_project(forest, "foreground = 'column.png'", NAMES));
    let painted = picture(|x, y| column(x, y).unwrap_or(forest(x, y)));
    rig.picture().assert_is(&painted, "the scene");
    for (x, y) in [(48, 121), (60, 121), (72, 99), (174, 151)] {
        rig.call("hero_draw", 0, x as i32, y as i32);
        let wanted = picture(|at_x, at_y| {
            let is_covered = (x..x + 18).contains(&at_x) && (y..y + 4).contains(&at_y);
            match column(at_x, at_y.saturating_sub(1) | 1) {
                None if is_covered => [0, 1, 0, 5][at_y - y],
                _ => painted.get(at_x, at_y),
            }
        });
        rig.picture().assert_is(&wanted, "the hero");
        rig.call("hero_erase", 0, x as i32, y as i32);
    }
}

#[test]
fn masked_pixels_are_black_because_paper_is_refused() {
    let on_blue = |x, y| {
        if y == 101 {
            if x > 12 && x % 2 == 0 { 3 } else { 4 }
        } else {
            forest(x, y)
        }
    };
    assert_says(
        &forest_project(on_blue, "", NAMES).build_error(),
        &["101", "paper"],
    );

    let mut rig = shown(&forest_project(forest, "", NAMES));
    let scene = rig.bytes();
    rig.call("hero_draw", 0, 96, TOP as i32);
    rig.picture().assert_is(
        &Frame::typed(HERO).split_over(&scene, 96, 61, Look::Whole),
        "below the sky",
    );
    assert!((96..114).all(|x| rig.picture().get(x, 61) == 0));
}

fn limits(rig: &Rig, stem: &str) -> [Vec<u8>; 2] {
    ["ceiling", "floor"].map(|table| rig.bench.bytes(&format!("{stem}_{table}"), 40).unwrap())
}

#[test]
fn sentinels_are_unseen_and_become_the_same_tables_at_build_time_and_run_time() {
    let nth = |nth: usize, none: u8| -> Vec<u8> {
        let line = |column: usize| (0..200).filter(|&y| is_marked(6 * column + 2, y)).nth(nth);
        (0..40)
            .map(|column| line(column).map_or(none, |y| y as u8))
            .collect()
    };
    let wanted = [nth(0, 0), nth(1, 200)];
    let built = shown(&forest_project(forest, "sentinels = 'limits.png'", NAMES));
    assert_eq!(limits(&built, "forest"), wanted);
    built
        .picture()
        .assert_is(&picture(forest), "with sentinels");

    let names = "forest_show, background, sentinels_scan";
    let mut rig = shown(&forest_project(
        forest,
        "sentinels = 'limits.png'\nkeep_sentinels = true",
        names,
    ));
    assert!(rig.bytes() != built.bytes());
    rig.run("sentinels_scan");
    assert_eq!(limits(&rig, "sentinels"), wanted);
    assert!(
        rig.bytes() == built.bytes()
            && rig.bench.bytes("background", 8000).unwrap() == built.bytes()
    );
}

#[test]
fn the_scan_knows_all_four_sentinels_and_nothing_else() {
    let mut rig = Rig::new(&project("sentinels_scan", ""));
    let mut screen = vec![BLANK; 8000];
    for (line, column, byte) in [
        (0, 0, 0x1C),
        (199, 0, 0x1D),
        (3, 39, 0x5C),
        (5, 39, 0x1E),
        (6, 39, 0x1F),
    ] {
        screen[40 * line + column] = byte;
    }
    screen[40 * 90 + 39] = 0x1E;
    rig.bench.write(SCREEN, &screen);
    rig.run("sentinels_scan");
    let [ceiling, floor] = limits(&rig, "sentinels");
    assert_eq!(
        [0, 1, 39].map(|column| (ceiling[column], floor[column])),
        [(0, 199), (0, 200), (5, 6)]
    );
    assert_eq!(
        rig.bytes()
            .into_iter()
            .filter(|&byte| byte != BLANK)
            .collect::<Vec<_>>(),
        [0x5C]
    );
}

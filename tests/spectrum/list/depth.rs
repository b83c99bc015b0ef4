//! What is in front of a sprite: other sprites by their layers, and the foreground.

use tapesmith_art::Image;

use super::*;
use crate::pairs::{self, Outcome, Row, Setting};

const NO_YES: &[&str] = &["false", "true"];

const SETTINGS: &[Setting] = &[
    ("blitter", &["table", "compiled", "cached"]),
    ("layers", NO_YES),
    ("foreground", NO_YES),
    ("colour", NO_YES),
    ("window", NO_YES),
    ("list_clips", NO_YES),
    ("save_under", NO_YES),
    ("paging", &["none", "bank", "flip"]),
];

const SECOND_SCREEN: &str = "ld sp,$8000 : ld bc,$7FFD : ld a,$17 : out (c),a : ld hl,$4000 : ld de,$C000 : ld bc,6912 : ldir";

/// What a program with a foreground of its own has after its code.
const OWN_FOREGROUND: &str = " dw foreground, foreground_masks\nmasks: ds 32\n";
const LAYERS: &str = " db slot_layer\n";

impl Watcher {
    /// Puts one cell in every `sparseness` wholly or partly in front.
    fn scatter_foreground(&mut self, rng: &mut Rng, sparseness: u8) {
        let masks: Vec<_> = (0..32).map(|_| rng.u8(1..)).collect();
        let mut cell = |_| match rng.u8(..sparseness) {
            0 => rng.choice([1, 2, 3, 4, 255, 255]).unwrap(),
            _ => 0,
        };
        let cells: Vec<u8> = (0..768).map(&mut cell).collect();
        for (y, column) in (0..192).flat_map(|y| (0..32).map(move |column| (y, column))) {
            self.front[model::offset(8 * column, y)] = match cells[y / 8 * 32 + column] {
                number @ (0 | 255) => number,
                number => masks[8 * usize::from(number - 1) + y % 8],
            };
        }
        let address = self.bench.address("masks").unwrap().to_le_bytes();
        for (name, bytes) in [
            ("masks", &masks[..]),
            ("foreground", &cells),
            ("foreground_masks", &address),
        ] {
            self.bench.set_bytes(name, bytes).unwrap();
        }
    }

    /// Runs the program's loop once, and compares the screen on show with the model's.
    fn assert_settles(&mut self, slots: &[Slot], what: &str) {
        self.fill(slots);
        self.bench.run_until("frame").unwrap();
        assert!(
            self.bench.screen_bytes() == self.wanted(slots),
            "{what}: {slots:?} in layers {:?}",
            self.layers
        );
    }
}

/// Sprites of kind 0 around one place, each on a line of its own.
fn crowd(rng: &mut Rng, count: usize, across: i32, down: i32) -> Vec<Slot> {
    let mut lines: Vec<_> = (0..40).collect();
    rng.shuffle(&mut lines);
    let slot = |n: usize| Some((0, n % 2, across + rng.i32(0..24), down + lines[n]));
    (0..count).map(slot).collect()
}

fn attempt(rng: &mut Rng, row: &Row) -> Outcome {
    let is = |name: &str| row[name] == "true";
    let (start, calls) = match row["paging"] {
        "flip" => (SECOND_SCREEN, "call sprite_list_update : call screen_flip"),
        _ => ("ld sp,$8000", "call sprite_list_update"),
    };
    let mut source = source(start, 0, calls);
    source += if is("layers") { LAYERS } else { "" };
    source += if is("foreground") { OWN_FOREGROUND } else { "" };
    let mut keys = format!("blitter = '{}'\nstep = 4\n", row["blitter"]);
    keys += if is("colour") { "colour = 'red'\n" } else { "" };
    keys += if row["paging"] == "bank" {
        "bank = 1"
    } else {
        ""
    };
    let mut runtime = String::from("list_length = 6\nsprite_cache = 2000\n");
    runtime += &format!("list_clips = {}\n", row["list_clips"]);
    runtime += if is("save_under") {
        "save_under = 6\n"
    } else {
        ""
    };
    let mut window = WHOLE;
    if is("window") && is("list_clips") {
        runtime += "window = { x = 16, y = 10, width = 224, height = 171 }";
        window = (16..240, 10..181);
    }
    let species = Species {
        colour: is("colour").then_some((0xF8, 2)),
        ..kind(rng, 13)
    };
    let sprites = vec![(keys.as_str(), species)];
    let mut watcher = load(rng, [Target::Zx128; 2], &source, &runtime, sprites, window);
    // So many are too slow for the beam in some of these settings.
    watcher.bench.set_check(Check::Beam, false);
    if is("foreground") {
        watcher.scatter_foreground(rng, 3);
    }
    for turn in 0..12 {
        let (across, down) = match is("list_clips") {
            true => [(-20, rng.i32(-30..170)), (235, 160), (99, -25)][turn % 3],
            false => [(0, 0), (216, 139), (99, rng.i32(0..139))][turn % 3],
        };
        let mut slots = crowd(rng, 6, across, down);
        slots.iter_mut().flatten().for_each(|slot| slot.2 &= !3);
        slots[rng.usize(..6)] = None;
        watcher.layers = (0..6).map(|_| rng.u8(..4) * 85).collect();
        watcher.has_layers = is("layers");
        watcher.assert_settles(&slots, &row.to_string());
    }
    Outcome::Right
}

#[test]
fn layers_and_the_foreground_work_with_every_setting_of_the_list() {
    let rng = &mut seeded(61);
    let refused = pairs::try_all(SETTINGS, rng.u64(..), |row| attempt(rng, row));
    assert_eq!(refused, [""; 0]);
}

fn layered_game(rng: &mut Rng, count: usize) -> Watcher {
    let source = source(OWN_INTERRUPT, 1000, "call sprite_list_update") + LAYERS + OWN_FOREGROUND;
    let sprites = vec![("blitter = 'compiled'", kind(rng, 16))];
    let runtime = format!("list_length = {count}");
    let mut watcher = load(rng, [Target::Zx48; 2], &source, &runtime, sprites, WHOLE);
    watcher.has_layers = true;
    watcher.layers = (0..count).map(|slot| slot as u8 % 3).collect();
    watcher
}

#[test]
fn no_frame_shows_a_sprite_in_front_of_what_should_hide_it() {
    let rng = &mut seeded(62);
    let mut watcher = layered_game(rng, 7);
    watcher.scatter_foreground(rng, 4);
    let mut time = 0;
    let faults = watcher.play(140, || {
        time += 1;
        let y = |n: i32| (time + n * (3 + time / 50 * 11)) % 176;
        let slot = |n| Some((0, 0, 100 + 5 * n + time % 8, y(n)));
        (0..7).map(slot).collect()
    });
    assert_eq!(faults, (0, 0));
}

#[test]
fn layers_and_the_foreground_are_safe_with_an_interrupt_before_every_instruction() {
    let rng = &mut seeded(63);
    let mut watcher = layered_game(rng, 4);
    watcher.scatter_foreground(rng, 2);
    watcher.bench.set_interrupts(false);
    let update = watcher.bench.address("sprite_list_update").unwrap();
    for (across, down) in [(-14, 50), (120, -14)] {
        let slots = crowd(rng, 4, across, down);
        watcher.fill(&slots);
        let mut was_interrupted = false;
        let interrupt = |machine: &mut Machine| {
            let stack = &machine.calls().stack;
            if !stack.iter().any(|call| call.interrupt) {
                // A HALT needs one more.
                let is_halt = machine.peek(machine.last_pc()) == 0x76;
                was_interrupted = (!was_interrupted || is_halt) && machine.interrupt();
            }
        };
        watcher.bench.call_stepping(update, &[], interrupt).unwrap();
        assert!(watcher.bench.screen_bytes() == watcher.wanted(&slots));
    }
}

#[test]
fn the_hidden_screen_shows_any_load_whole_at_a_lower_rate() {
    let rng = &mut seeded(64);
    let calls = "call sprite_list_update : call screen_flip";
    let start = format!("{SECOND_SCREEN} : call screen_flip");
    let source = source(&start, 0, calls) + LAYERS + OWN_FOREGROUND;
    let sprites = vec![("blitter = 'shifting'", kind(rng, 24))];
    let targets = [Target::Zx128; 2];
    let mut watcher = load(rng, targets, &source, "list_length = 32", sprites, WHOLE);
    watcher.has_layers = true;
    watcher.layers = (0..32).map(|slot| slot % 2).collect();
    watcher.scatter_foreground(rng, 9);
    // Until the first flip the screen shows no sprites, and neither does the model.
    watcher.screens.push_back(watcher.scenery.clone());
    let (torn, repeated) = watcher.play(70, drifting(32, 1));
    assert_eq!(torn, 0);
    assert!((50..68).contains(&repeated), "{repeated}");
}

/// A project that draws one sprite and covers it by hand.
fn picture_project(picture: &Image, runtime: &str) -> Folder {
    let source = " org $8000\nstart: call background_capture : call trees_set\n\
                  xor a : ld de,60*256+43 : call s_draw\n\
                  ld de,60*256+43 : ld bc,40*256+40 : call foreground_cover\n\
                  done: call foreground_clear\ncleared: jr cleared\n";
    let manifest = format!(
        "[foregrounds.trees]\nsource = 'trees.png'\n[runtime]\n{runtime}\n\
         [sprites.s]\nsource = 's.sprite'\nblitter = 'shifting'\nmask = 'none'\n"
    );
    let folder = Folder::project(Target::Zx48, source, &manifest);
    let block = Picture::from_fn(40, 40, |_, _| b'#');
    folder.write("s.sprite", model::text(&[block]));
    folder.write("trees.png", picture.to_png());
    folder
}

#[test]
fn a_picture_marks_the_foreground() {
    const CLEAR: [u8; 4] = [0; 4];
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 200, 0, 255];
    let is_tree = |x: usize, y: usize| x.abs_diff(70).pow(2) + y.abs_diff(75).pow(2) < 400;
    let is_block = |x: usize, y: usize| x / 16 == 4 && y / 16 == 5;
    let window = "window = { x = 32, y = 21, width = 96, height = 100 }";
    let cases: [(&dyn Fn(usize, usize) -> bool, _, _); 3] = [
        (&is_tree, [CLEAR, BLACK], ""),
        (&is_tree, [BLACK, GREEN], window),
        (&is_block, [CLEAR, GREEN], ""),
    ];
    for (is_in_front, colours, runtime) in cases {
        let colour = |x, y| colours[usize::from(is_in_front(x, y))];
        let picture = match runtime {
            "" => Image::from_fn(256, 192, colour),
            _ => Image::from_fn(96, 100, |x, y| colour(x + 32, y + 21)),
        };
        let build = picture_project(&picture, runtime).build().unwrap();
        let mut bench = Bench::load(Target::Zx48, &build.tape, &build.program).unwrap();
        bench.write(0x4000, &[0; 6144]);
        bench.run_until("done").unwrap();
        let screen = bench.screen_bytes();
        for (x, y) in (0..192).flat_map(|y| (0..256).map(move |x| (x, y))) {
            let is_sprite = (43..83).contains(&x) && (60..100).contains(&y);
            let is_set = screen[model::offset(x, y)] << (x % 8) >= 0x80;
            assert_eq!(is_set, is_sprite && !is_in_front(x, y), "{x}, {y}");
        }
        bench.run_until("cleared").unwrap();
        assert!(bench.bytes("foreground", 768).unwrap() == [0; 768]);
    }

    let error = picture_project(&Image::new(100, 100, GREEN), "").build_error();
    assert_says(&error, &["100x100", "256x192", "trees.png"]);
    let rng = &mut seeded(65);
    let noise = Image::from_fn(256, 192, |_, _| [CLEAR, GREEN][rng.usize(..2)]);
    let error = picture_project(&noise, "").build_error();
    assert_says(&error, &["254 shapes", "x 240, y 56"]);
}

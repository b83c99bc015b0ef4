//! The sprite list, judged by the frames that the beam draws.

use std::collections::VecDeque;
use std::path::Path;

use fastrand::Rng;
use tapesmith_asset_compiler::{Project, Target};
use tapesmith_emulator::{Bench, Check, Machine, Register};

use crate::blitters::seeded;
use crate::common::{Folder, assert_says};
use crate::costs::creature;
use crate::model::{self, Picture, WHOLE, Window};

/// A kind of sprite, a frame, x and y.
type Slot = Option<(usize, usize, i32, i32)>;

struct Species {
    frames: Vec<Picture>,
    colour: Option<(u8, u8)>,
}

/// Follows a running program, and checks each frame against the states that it gave to the list.
struct Watcher {
    bench: Bench,
    kinds: Vec<Species>,
    window: Window,
    scenery: Vec<u8>,
    /// The slots from back to front.
    order: Vec<usize>,
    /// The screens that may show next: the last one seen, and those given since.
    screens: VecDeque<Vec<u8>>,
}

impl Watcher {
    fn new(mut bench: Bench, kinds: Vec<Species>, window: Window) -> Watcher {
        bench.run_until("frame").unwrap();
        let order = (0..bench.value("sprite_list_length").unwrap() as usize).collect();
        Watcher {
            scenery: bench.screen_bytes(),
            bench,
            kinds,
            window,
            order,
            screens: VecDeque::new(),
        }
    }

    /// Runs for `frames`, asking `slots` for the state at each call of the list. Returns how many
    /// frames showed none of those states whole, and how many showed the same as the frame before.
    fn watch(
        &mut self,
        frames: usize,
        mut slots: impl FnMut(&mut Bench) -> Vec<Slot>,
    ) -> (usize, usize) {
        let mut torn = 0;
        let mut repeated = 0;
        for frame in 0..frames + 3 {
            while self.bench.run_frame_until("sprite_list_update").unwrap() {
                let slots = slots(&mut self.bench);
                let mut screen = self.scenery.clone();
                self.order
                    .sort_by_key(|&slot| slots[slot].map_or(0, |(.., y)| y));
                for (kind, frame, x, y) in self.order.iter().filter_map(|&slot| slots[slot]) {
                    let Species { frames, colour } = &self.kinds[kind];
                    model::draw(
                        &mut screen,
                        &frames[frame],
                        (x, y),
                        &self.window,
                        "masked",
                        *colour,
                    );
                }
                self.screens.push_back(screen);
            }
            let shown = self.bench.screen().bitmap().pixels;
            // The next state is the likeliest, and an older one may look the same.
            let is_shown = |&index: &usize| {
                self.screens
                    .get(index)
                    .is_some_and(|screen| shows(screen, &shown))
            };
            match [1, 0, 2, 3, 4].into_iter().find(is_shown) {
                Some(index @ 1..) => _ = self.screens.drain(..index),
                _ if frame < 3 => {}
                Some(_) => repeated += 1,
                None => torn += 1,
            }
        }
        (torn, repeated)
    }

    /// As `watch`, with the test as the game.
    fn play(&mut self, frames: usize, mut next: impl FnMut() -> Vec<Slot>) -> (usize, usize) {
        self.watch(frames, |bench| {
            let slots = next();
            let bytes = |slot: &Slot| {
                let Some((kind, frame, x, y)) = *slot else {
                    return [0; 4];
                };
                [
                    bench.address(&format!("s{kind}_sprite")).unwrap(),
                    y as u16,
                    x as u16,
                    frame as u16,
                ]
            };
            let bytes: Vec<_> = slots
                .iter()
                .flat_map(bytes)
                .flat_map(u16::to_le_bytes)
                .collect();
            bench.set_bytes("sprite_list", &bytes).unwrap();
            slots
        })
    }
}

/// Whether a picture's colour numbers are those of a screen's bytes.
fn shows(screen: &[u8], pixels: &[u8]) -> bool {
    let mut at = 0;
    while at < 6144 {
        let x = at % 32 * 8;
        let y = at / 32;
        let byte = screen[model::offset(x, y)];
        let cell = screen[6144 + y / 8 * 32 + x / 8];
        let ink = u64::from(cell & 7) * EACH_BYTE;
        let paper = u64::from(cell >> 3 & 7) * EACH_BYTE;
        let inked = (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & EACH_BYTE) * 255;
        if u64::from_le_bytes(pixels[8 * at..8 * at + 8].try_into().unwrap()) & (7 * EACH_BYTE)
            != ink & inked | paper & !inked
        {
            return false;
        }
        at += 1;
    }
    true
}

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A program that only calls the list, after `logic` T-states of its own. `sprites` has each kind's
/// keys.
fn game(
    rng: &mut Rng,
    target: Target,
    start: &str,
    logic: usize,
    runtime: &str,
    sprites: Vec<(&str, Species)>,
    window: Window,
) -> Watcher {
    let source = source(start, logic, "call sprite_list_update");
    load(rng, [target; 2], &source, runtime, sprites, window)
}

fn source(start: &str, logic: usize, calls: &str) -> String {
    format!(
        " org $8000\nstart: {start}\ncapture: call background_capture\nframe: ld bc,{}\n\
         .think: dec bc : ld a,b : or c : jr nz,.think\n {calls}\n jr frame\n",
        logic / 26 + 1
    )
}

/// Builds for `target`, and runs the tape on `machine`.
fn load(
    rng: &mut Rng,
    [target, machine]: [Target; 2],
    source: &str,
    runtime: &str,
    sprites: Vec<(&str, Species)>,
    window: Window,
) -> Watcher {
    let names: Vec<_> = (0..sprites.len())
        .map(|kind| format!("s{kind}_sprite"))
        .chain(["sprite_list".into()])
        .collect();
    let mut manifest = format!("uses = {names:?}\n[runtime]\n{runtime}\n");
    for (kind, (keys, _)) in sprites.iter().enumerate() {
        manifest +=
            &format!("[sprites.s{kind}]\nsource = 's{kind}.sprite'\nmask = 'shape'\n{keys}\n");
    }
    let folder = Folder::project(target, source, &manifest);
    for (index, (_, kind)) in sprites.iter().enumerate() {
        folder.write(&format!("s{index}.sprite"), model::text(&kind.frames));
    }
    let build = folder.build().unwrap();
    let mut bench = Bench::load(machine, &build.tape, &build.program).unwrap();
    bench.write(0x4000, &[&model::noise(rng)[..6144], &[0x38; 768]].concat());
    Watcher::new(
        bench,
        sprites.into_iter().map(|(_, kind)| kind).collect(),
        window,
    )
}

const OWN_INTERRUPT: &str = "ld hl,0 : call interrupts_start";

fn kind(rng: &mut Rng, size: usize) -> Species {
    Species {
        frames: vec![creature(rng, size), creature(rng, size)],
        colour: None,
    }
}

#[test]
fn every_frame_of_swarm_shows_every_bee_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/swarm");
    let build = Project::open(&folder).unwrap().build().unwrap();
    let art = std::fs::read_to_string(folder.join("art/bee.sprite")).unwrap();
    let rows: Vec<_> = art
        .lines()
        .filter(|line| line.starts_with(['.', '#']))
        .map(str::as_bytes)
        .collect();
    let pixel = |rows: &[&[u8]], x: usize, y: usize| {
        *rows
            .get(y.wrapping_sub(1))
            .and_then(|row| row.get(x.wrapping_sub(1)))
            .unwrap_or(&b'.')
    };
    // The outline goes round the paper too.
    let bee = |rows: &[&[u8]]| {
        let shape = Picture::from_fn(16, 16, |x, y| {
            if pixel(rows, x, y) == b'.' {
                b'.'
            } else {
                b'#'
            }
        })
        .outlined();
        Picture::from_fn(16, 16, |x, y| {
            if pixel(rows, x, y) == b'#' {
                b'#'
            } else {
                b"-."[usize::from(shape.0[y][x] == b'.')]
            }
        })
    };
    let mut frames: Vec<_> = rows.chunks(14).map(bee).collect();
    frames.extend([frames[0].mirrored(), frames[1].mirrored()]);

    let bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
    let mut watcher = Watcher::new(
        bench,
        vec![Species {
            frames,
            colour: None,
        }],
        WHOLE,
    );
    let count = watcher.order.len();
    assert!(count >= 20 && build.target == Target::Zx48);
    let bee = |slot: &[u8]| Some((0, slot[6].into(), slot[4].into(), slot[2].into()));
    let faults = watcher.watch(500, |bench| {
        bench
            .bytes("sprite_list", 8 * count)
            .unwrap()
            .chunks(8)
            .map(bee)
            .collect()
    });
    assert_eq!(
        faults,
        (0, 0),
        "frames that were torn, and frames that were repeated"
    );
}

/// All on one line, or all but a few that are far from it, as that line goes down the screen.
fn worst_placements(count: usize, runtime: &str, machine: Target) -> (usize, usize) {
    let rng = &mut seeded(40);
    let sprites = vec![("blitter = 'compiled'", kind(rng, 16))];
    let runtime = format!("list_length = {count}\n{runtime}");
    let source = source(OWN_INTERRUPT, 200 * count, "call sprite_list_update");
    let mut watcher = load(
        rng,
        [Target::Zx48, machine],
        &source,
        &runtime,
        sprites,
        WHOLE,
    );
    let mut faults = (0, 0);
    for apart in [0, 1, count / 2] {
        let mut time = 0;
        let (torn, repeated) = watcher.play(88, || {
            time += 1;
            let y = if apart == 1 { 176 - 2 * time } else { 2 * time }.clamp(0, 176);
            let far = if apart == 1 { 0 } else { 176 };
            (0..count as i32)
                .map(|n| {
                    Some((
                        0,
                        0,
                        11 * n + time % 8,
                        if n < apart as i32 { far } else { y },
                    ))
                })
                .collect()
        });
        faults = (faults.0 + torn, faults.1 + repeated);
    }
    faults
}

#[test]
fn the_documented_number_of_sprites_is_safe_in_the_worst_placements() {
    for (count, runtime) in [(15, "list_clips = false"), (14, ""), (4, "save_under = 4")] {
        for machine in [Target::Zx48, Target::Pentagon] {
            assert_eq!(
                worst_placements(count, runtime, machine),
                (0, 0),
                "{count} with {runtime:?} on the {machine}"
            );
        }
    }
}

#[test]
fn the_documented_number_of_sprites_is_safe_when_they_are_spread_out() {
    let rng = &mut seeded(43);
    for (count, runtime) in [(20, "list_clips = false"), (19, "")] {
        let sprites = vec![("blitter = 'compiled'", kind(rng, 16))];
        let runtime = format!("list_length = {count}\n{runtime}");
        let mut watcher = game(
            rng,
            Target::Zx48,
            OWN_INTERRUPT,
            150 * count,
            &runtime,
            sprites,
            WHOLE,
        );
        let (mut time, bounce) = (0, |way: i32, room: i32| (way % (2 * room) - room).abs());
        let faults = watcher.play(150, || {
            time += 1;
            let place = |n| {
                Some((
                    0,
                    0,
                    bounce(101 * n + time, 240),
                    bounce(67 * n + time * (1 + n % 2), 176),
                ))
            };
            (0..count as i32).map(place).collect()
        });
        assert_eq!(faults, (0, 0), "{runtime}");
    }
}

#[test]
fn mixed_sprites_come_go_jump_and_cross_the_windows_edges() {
    let rng = &mut seeded(41);
    let window = (16..240, 10..181);
    let setups = [
        (Target::Zx48, OWN_INTERRUPT, 500, ""),
        (Target::Zx48, "nop", 15_000, ""),
        (Target::Zx128, OWN_INTERRUPT, 12_000, ""),
        (Target::Zx48, OWN_INTERRUPT, 500, "save_under = 3"),
    ];
    for (target, start, logic, saving) in setups {
        let coloured = Species {
            colour: Some((0xF8, 2)),
            ..kind(rng, 9)
        };
        let sprites = vec![
            ("blitter = 'compiled'", kind(rng, 16)),
            ("", kind(rng, 14)),
            ("colour = 'red'", coloured),
        ];
        let count = if saving.is_empty() { 4 } else { 2 };
        let runtime = format!(
            "list_length = {count}\nwindow = {{ x = 16, y = 10, width = 224, height = 171 }}\n{saving}"
        );
        let mut watcher = game(rng, target, start, logic, &runtime, sprites, window.clone());
        let mut places: Vec<_> = (0..count)
            .map(|_| (0, rng.i32(0..256), rng.i32(0..192)))
            .collect();
        let (torn, _) = watcher.play(120, || {
            let crowd = places[0];
            for place in &mut places {
                *place = match rng.u8(..24) {
                    0 => (rng.usize(..4), rng.i32(-30..280), rng.i32(-30..220)),
                    1 | 2 => (
                        rng.usize(..3),
                        crowd.1 + rng.i32(-12..12),
                        crowd.2 + rng.i32(-12..12),
                    ),
                    _ => (
                        place.0,
                        place.1 + rng.i32(-3..=3),
                        place.2 + rng.i32(-3..=3),
                    ),
                };
            }
            // Saving has only the border's time, which two sprites at the edges would overrun.
            if !saving.is_empty() {
                places[1] = (
                    places[1].0,
                    places[1].1.clamp(16, 220),
                    places[1].2.clamp(10, 160),
                );
            }
            // Sprites on one line keep their order of the frame before, which an empty slot would
            // upset.
            for index in 1..count {
                while places[..index]
                    .iter()
                    .any(|other| other.2 == places[index].2)
                {
                    places[index].2 = rng.i32(10..160);
                }
            }
            places
                .iter()
                .map(|&(kind, x, y)| (kind < 3).then_some((kind, (x & 1) as usize, x, y)))
                .collect()
        });
        assert_eq!(torn, 0, "{target} {start} {logic} {saving}");

        watcher.bench.run_until("frame").unwrap();
        watcher.bench.run_until("frame").unwrap();
        let erase = watcher.bench.address("sprite_list_erase").unwrap();
        Machine::call(&mut watcher.bench, erase, &[]).unwrap();
        assert!(watcher.bench.screen_bytes() == watcher.scenery);
    }
}

#[test]
fn a_slower_pace_and_a_reset_keep_the_picture_whole() {
    let rng = &mut seeded(42);
    let sprites = vec![("", kind(rng, 16))];
    let start = "ld a,2 : ld (sprite_list_pace),a";
    let mut watcher = game(
        rng,
        Target::Zx48,
        start,
        55_000,
        "list_length = 8",
        sprites,
        WHOLE,
    );
    let mut time = 0;
    let faults = watcher.play(100, || {
        time += 1;
        (0..8)
            .map(|n| Some((0, 0, 30 * n, (21 * n + 3 * time) % 176)))
            .collect()
    });
    assert!(faults.0 == 0 && (49..=51).contains(&faults.1), "{faults:?}");

    watcher.bench.run_until("frame").unwrap();
    let drawn = watcher.bench.screen_bytes();
    watcher.bench.call("sprite_list_reset", &[]).unwrap();
    watcher.bench.call("sprite_list_update", &[]).unwrap();
    assert!(watcher.bench.screen_bytes() == drawn && drawn != watcher.scenery);
}

#[test]
fn an_interrupt_just_before_the_wait_is_not_slept_through() {
    let rng = &mut seeded(44);
    let sprites = vec![("", kind(rng, 8))];
    let mut bench = game(
        rng,
        Target::Zx48,
        OWN_INTERRUPT,
        0,
        "list_length = 1",
        sprites,
        WHOLE,
    )
    .bench;
    for _ in 0..3 {
        bench.run_until("sprite_list_update").unwrap();
    }
    let entry = bench.pc();
    let frame = bench.address("frame").unwrap();
    // Enters the call at each T-state in turn, up to the interrupt: `ld a,n` takes 7 and `nop` 4.
    bench.set_checks(false);
    for early in 20..400 {
        let mut machine = Machine::clone(&bench);
        let room = 69_888 - early;
        machine.write(0xFD00, &[0x18, 0xFE]);
        machine.set(Register::PC, 0xFD00);
        machine
            .run_cycles(room - 100 - machine.cycles_into_frame())
            .unwrap();
        while machine.cycles_into_frame() < room - 3 {
            let is_odd = !(room - machine.cycles_into_frame()).is_multiple_of(4);
            machine.write(0xFD00, if is_odd { &[0x3E, 0] } else { &[0, 0] });
            machine.set(Register::PC, 0xFD00);
            machine.step().unwrap();
        }
        let before = machine.frame();
        machine.set(Register::PC, entry);
        machine.run_until(frame).unwrap();
        assert_eq!(
            machine.frame() - before,
            1,
            "{early} T before the interrupt"
        );
    }
}

#[test]
fn small_sprites_are_whole_on_every_machine_that_runs_the_tape() {
    use Target::{Pentagon, Zx48, Zx128};
    let rng = &mut seeded(45);
    let runs = [
        [Zx48, Zx128],
        [Zx48, Pentagon],
        [Zx128, Pentagon],
        [Pentagon; 2],
        [Pentagon, Zx128],
    ];
    for targets in runs {
        let sprites = vec![("blitter = 'compiled'", kind(rng, 8))];
        let source = source("nop", 0, "call sprite_list_update");
        let mut watcher = load(rng, targets, &source, "list_length = 3", sprites, WHOLE);
        let mut time = 0;
        let faults = watcher.play(64, || {
            time += 1;
            let place = |n| Some((0, 0, 120 * n + time % 8, (61 * n + 3 * time) % 185));
            (0..3).map(place).collect()
        });
        assert_eq!(faults, (0, 0), "{targets:?}");
    }
}

#[test]
fn large_sprites_are_whole_at_any_height_across_an_edge_or_not() {
    let rng = &mut seeded(46);
    // The last is so slow that a frame may be repeated, and across a side it is too much.
    let kinds = [
        ("table", 32, true),
        ("shifting", 24, true),
        ("shifting", 32, true),
        ("shifting", 40, false),
    ];
    for (blitter, size, keeps_pace) in kinds {
        let keys = format!("blitter = '{blitter}'");
        let sprites = vec![(&keys[..], kind(rng, size))];
        let mut watcher = game(
            rng,
            Target::Zx48,
            "nop",
            0,
            "list_length = 1",
            sprites,
            WHOLE,
        );
        for x in [100, -3].into_iter().take(1 + usize::from(keeps_pace)) {
            for y in [-1, 0, 24, 60, 110, 170] {
                let mut frame = 0;
                let (torn, repeated) = watcher.play(24, || {
                    frame = 1 - frame;
                    vec![Some((0, frame, x, y))]
                });
                let about =
                    format!("{blitter} {size} at {x}, {y}: {torn} torn, {repeated} repeated");
                assert!(torn == 0 && (repeated == 0 || !keeps_pace), "{about}");
            }
        }
    }
}

#[test]
fn a_sprite_across_an_edge_counts_as_four() {
    let rng = &mut seeded(47);
    for (x, top) in [(-3, 0), (245, 60), (-3, 110)] {
        let sprites = vec![("blitter = 'compiled'", kind(rng, 16))];
        let mut watcher = game(
            rng,
            Target::Zx48,
            OWN_INTERRUPT,
            1000,
            "list_length = 5",
            sprites,
            WHOLE,
        );
        let mut frame = 0;
        let faults = watcher.play(40, || {
            frame = 1 - frame;
            let place = |n| Some((0, frame, if n < 3 { x } else { 30 * n }, top + n));
            (0..5).map(place).collect()
        });
        assert_eq!(faults, (0, 0), "at {x}, {top}");
    }
}

#[test]
fn sprites_above_the_screen_are_sorted_too() {
    let rng = &mut seeded(48);
    let sprites = vec![("", kind(rng, 16))];
    let mut watcher = game(
        rng,
        Target::Zx48,
        "nop",
        0,
        "list_length = 4",
        sprites,
        WHOLE,
    );
    let mut tops = [-9, -4, -1, 0, 2, 300];
    let (torn, _) = watcher.play(40, || {
        rng.shuffle(&mut tops);
        (0..4)
            .map(|n| Some((0, n % 2, 100 + n as i32, tops[n])))
            .collect()
    });
    assert_eq!(torn, 0);
}

/// Sprites that cross the screen and its edges, each on a line of its own.
fn drifting(count: i32, kinds: usize) -> impl FnMut() -> Vec<Slot> {
    let mut time = 0;
    move || {
        time += 1;
        let y = |n| (n * 200 / count + 3 * time) % 200 - 10;
        let place = |n| Some((n as usize % kinds, 0, (50 * n + 5 * time) % 270 - 10, y(n)));
        (0..count).map(place).collect()
    }
}

#[test]
fn the_list_pages_sprites_in_and_puts_the_programs_bank_back() {
    let rng = &mut seeded(49);
    // One program's handler pages and puts back what BANKM says. The other tells nobody what it
    // pages.
    let start = "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : ld ($5B5C),a : out (c),a : ld hl,music : call interrupts_start";
    let music = "music: ld bc,$7FFD : ld a,$14 : out (c),a : ld a,($5B5C) : out (c),a : ret\n";
    let silent = "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : out (c),a";
    for (start, runtime) in [(start, ""), (silent, ""), (silent, "save_under = 1")] {
        let sprites = [
            "bank = 1",
            "bank = 3\nblitter = 'compiled'",
            "",
            "at = 0xE000",
        ];
        let sprites = sprites.map(|keys| (keys, kind(rng, 8))).into();
        let source = source(start, 25_000, "call sprite_list_update") + music;
        let runtime = format!("list_length = 4\n{runtime}");
        let mut watcher = load(rng, [Target::Zx128; 2], &source, &runtime, sprites, WHOLE);
        let bankm = watcher.bench.peek(0x5B5C);
        let is_saved = runtime.contains("save_under");
        watcher.bench.set_check(Check::Beam, !is_saved);
        let (torn, _) = watcher.play(60, drifting(4, 4));
        assert!(torn == 0 || is_saved, "{start}");
        watcher.bench.run_until("frame").unwrap();
        let erase = watcher.bench.address("sprite_list_erase");
        Machine::call(&mut watcher.bench, erase.unwrap(), &[]).unwrap();
        assert!(watcher.bench.screen_bytes() == watcher.scenery, "{runtime}");
        assert_eq!(
            (watcher.bench.paging(), watcher.bench.peek(0x5B5C)),
            (0x16, bankm)
        );
    }
}

#[test]
fn the_list_draws_on_the_hidden_screen_and_the_flip_waits_for_the_frame() {
    let rng = &mut seeded(50);
    let copy = "ld sp,$8000 : ld bc,$7FFD : ld a,$17 : out (c),a : ld hl,$4000 : ld de,$C000 : ld bc,6912 : ldir";
    let slow = format!("{copy} : ld a,2 : ld (sprite_list_pace),a");
    let loops = [
        (copy, "call sprite_list_update : call screen_flip", "", 0),
        (
            copy,
            "call screen_flip : call sprite_list_update",
            "save_under = 5",
            0,
        ),
        (&slow, "call sprite_list_update : call screen_flip", "", 30),
    ];
    for (start, calls, runtime, repeats) in loops {
        let sprites = vec![("", kind(rng, 12)), ("bank = 7", kind(rng, 8))];
        let source = source(start, 18_000, calls);
        let runtime = format!("list_length = 5\n{runtime}");
        let mut watcher = load(rng, [Target::Zx128; 2], &source, &runtime, sprites, WHOLE);
        let (torn, repeated) = watcher.play(60, drifting(5, 2));
        assert!(
            torn == 0 && repeated.abs_diff(repeats) <= repeats / 30,
            "{calls}: {torn}, {repeated}"
        );
    }
}

/// The crash of a program that fills `count` slots, all on one line.
fn crash(target: Target, start: &str, count: u8, keys: &str, runtime: &str) -> String {
    let rng = &mut seeded(51);
    let sprites = vec![(keys, kind(rng, 16))];
    let mut bench = game(rng, target, start, 0, runtime, sprites, WHOLE).bench;
    let [low, high] = bench.address("s0_sprite").unwrap().to_le_bytes();
    let slots: Vec<_> = (0..count)
        .flat_map(|n| [low, high, 80, 0, 15 * n + 4, 0, 0, 0])
        .collect();
    bench.set_bytes("sprite_list", &slots).unwrap();
    bench.run_frames(20).unwrap_err().to_string()
}

#[test]
fn what_the_list_cannot_do_is_reported() {
    let report = crash(Target::Zx48, "nop", 16, "blitter = 'shifting'", "");
    assert_says(
        &report,
        &[
            "the beam showed `s0` in part in frame ",
            "y 80",
            "main.asm",
            "ignore = [\"beam\"]",
        ],
    );
    let report = crash(Target::Zx48, "nop", 3, "", "save_under = 2");
    assert_says(
        &report,
        &[
            "than `save_under` has room for",
            "main.asm",
            "ignore = [\"range\"]",
        ],
    );
    let start = "ld sp,$8000 : ld bc,$7FFD : ld a,$18 : out (c),a";
    let report = crash(Target::Zx128, start, 1, "bank = 1", "");
    assert_says(
        &report,
        &["shown the other screen with $18", "`screen_paging`"],
    );
    let start = "ld sp,$8000";
    let source = source(
        start,
        0,
        "ld a,1 : call screen_select : call background_restore",
    );
    let report = Folder::project(Target::Zx128, &source, "").fails("run --frames 5");
    assert_says(&report, &["`background_restore`", "bank 0 is paged in"]);
    let report = crash(Target::Zx128, "ld sp,$FF00", 1, "bank = 1", "");
    assert_says(&report, &["page in bank 1", "the stack is at $FE"]);
}

#[test]
fn a_handler_that_draws_during_the_programs_drawing_is_reported() {
    let source = " org $8000\nstart: ld hl,draw : call interrupts_start\nagain: call draw : jr again\n\
                  draw: xor a : ld de,3 : jp s_draw\n";
    let folder = Folder::project(Target::Zx48, source, "[sprites.s]\nsource = 's.sprite'\n");
    folder.write("s.sprite", model::text(&kind(&mut seeded(52), 16).frames));
    let report = folder.fails("run --frames 20");
    assert_says(
        &report,
        &["handler called `s_draw` while the program was in `s_draw`"],
    );
}

#[test]
fn the_check_for_flicker_agrees_with_the_frames_at_any_load() {
    let rng = &mut seeded(53);
    let mut verdicts = [0; 2];
    for _ in 0..16 {
        let count = rng.usize(6..20);
        let coloured = Species {
            colour: Some((0xF8, 2)),
            ..kind(rng, 12)
        };
        let size = rng.usize(16..30);
        let sprites = vec![("", kind(rng, size)), ("colour = 'red'", coloured)];
        let runtime = format!("list_length = {count}");
        let mut watcher = game(rng, Target::Zx48, "nop", 0, &runtime, sprites, WHOLE);
        // They all stay where they are, so a frame is right only if it shows them all whole.
        let gap = rng.i32(1..8);
        let place = |n: usize| Some((n % 2, 0, 13 * n as i32, 10 + gap * n as i32));
        let slots: Vec<_> = (0..count).map(place).collect();
        watcher.bench.set_check(Check::Beam, false);
        watcher.play(6, || slots.clone());
        let mut checked = watcher.bench.clone();
        checked.set_check(Check::Beam, true);
        let is_reported = checked.run_frames(24).is_err();
        let (torn, _) = watcher.play(24, || slots.clone());
        assert_eq!(
            is_reported,
            torn > 0,
            "{count} of {size}, {gap} lines apart"
        );
        verdicts[usize::from(is_reported)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
}

#[test]
fn what_the_program_and_its_handler_draw_is_not_taken_for_flicker() {
    // Each changes the screen under the sprite, before the beam gets there and after.
    let source = " org $8000\nstart: ld hl,music : call interrupts_start : call background_capture\n\
        ld hl,s_sprite : ld (sprite_list),hl\n\
        frame: call sprite_list_update : ld hl,$4100 : inc (hl) : ld hl,sprite_list+slot_frame : ld a,(hl) : xor 1 : ld (hl),a : jr frame\n\
        music: ld hl,$5800 : inc (hl) : ld b,8\n.wait: ld c,180\n.more: dec c : jr nz,.more : djnz .wait : ld hl,$5821 : inc (hl) : ret\n";
    let folder = Folder::project(Target::Zx48, source, "[sprites.s]\nsource = 's.sprite'\n");
    folder.write("s.sprite", model::text(&kind(&mut seeded(54), 16).frames));
    let build = folder.build().unwrap();
    let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
    bench.run_frames(100).unwrap();
}

#[test]
fn any_mixture_within_the_documented_cycles_is_whole() {
    let rng = &mut seeded(55);
    let mut heaviest = 0;
    for _ in 0..24 {
        let machine = [Target::Zx48, Target::Zx128, Target::Pentagon][rng.usize(..3)];
        let sizes = [rng.usize(8..25), rng.usize(8..49)];
        let keys = [(); 2].map(|()| ["step = 2", "blitter = 'shifting'"][rng.usize(..2)]);
        let sprites = (0..2).map(|n| (keys[n], kind(rng, sizes[n]))).collect();
        let source = source(
            OWN_INTERRUPT,
            rng.usize(..12_000),
            "call sprite_list_update",
        );
        let targets = [Target::Zx48, machine];
        let mut bench = load(rng, targets, &source, "list_length = 12", sprites, WHOLE).bench;
        let top = rng.i32(-10..170);
        let spread = [1, 20, 150][rng.usize(..3)];
        let mut slots = Vec::new();
        // One more sprite each time, until they are too many.
        for count in 0..12 {
            let sprite = format!("s{}_sprite", u8::from(count == 0 || rng.u8(..4) == 0));
            let x = if rng.u8(..4) == 0 {
                -3
            } else {
                rng.i32(0..200)
            };
            let y = (top + rng.i32(0..spread)) % 185;
            let slot = [bench.address(&sprite).unwrap(), y as u16, x as u16, 0];
            slots.extend(slot.into_iter().flat_map(u16::to_le_bytes));
            bench.run_until("frame").unwrap();
            bench.set_bytes("sprite_list", &slots).unwrap();
            let mut timed = bench.clone();
            timed.set_check(Check::Beam, false);
            timed.start_profile();
            timed.run_frames(6).unwrap();
            let work = timed.profile().unwrap().work.unwrap().worst;
            if work > 50_000 {
                break;
            }
            heaviest = heaviest.max(work);
            if let Err(error) = bench.run_frames(30) {
                panic!("{work} T of {keys:?} {sizes:?} on the {machine}, {slots:?}: {error}");
            }
        }
    }
    assert!(heaviest > 48_000);
}

#[test]
fn the_routine_for_each_interrupt_finds_the_programs_bank() {
    let rng = &mut seeded(56);
    let start =
        "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : out (c),a : ld hl,music : call interrupts_start";
    let source =
        source(start, 0, "call sprite_list_update") + "music: ld hl,$F000 : inc (hl) : ret\n";
    let sprites = vec![("bank = 1", kind(rng, 16))];
    let mut watcher = load(
        rng,
        [Target::Zx128; 2],
        &source,
        "list_length = 6",
        sprites,
        WHOLE,
    );
    let beats = |bench: &Bench| (bench.frame() as u8).wrapping_sub(bench.bank(6)[0x3000]);
    let before = beats(&watcher.bench);
    // So low on the screen, they are being drawn when the interrupt comes.
    let (torn, _) = watcher.play(40, || {
        (0..6).map(|n| Some((0, 0, 30 * n, 170 + n))).collect()
    });
    watcher.bench.run_until("frame").unwrap();
    assert_eq!((torn, beats(&watcher.bench)), (0, before));
}

#[test]
fn a_sprite_that_misses_a_frame_between_two_places_is_reported() {
    let rng = &mut seeded(57);
    let sprites = vec![("", kind(rng, 8))];
    let mut bench = game(
        rng,
        Target::Zx48,
        "nop",
        0,
        "list_length = 1",
        sprites,
        WHOLE,
    )
    .bench;
    let [low, high] = bench.address("s0_sprite").unwrap().to_le_bytes();
    bench.set_bytes("sprite_list", &[low, high, 80]).unwrap();
    bench.run_frames(3).unwrap();
    bench.run_until("frame").unwrap();
    bench.set_bytes("sprite_list+slot_x", &[100]).unwrap();
    // A frame is lost between the erasing and the drawing.
    bench.run_until("s0_draw").unwrap();
    let draw = bench.pc();
    let delay = [0x76, 0x76, 0x06, 0, 0x10, 0xFE, 0xC3]; // halt : halt : ld b,0 : djnz $ : jp
    bench.write(0x5B00, &[&delay[..], &draw.to_le_bytes()].concat());
    bench.set_check(Check::Data, false);
    bench.set(Register::PC, 0x5B00);
    let report = bench.run_frames(4).unwrap_err().to_string();
    assert_says(&report, &["the beam showed `s0` nowhere", "at x 100, y 80"]);
}

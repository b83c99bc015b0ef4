//! The sprite list, judged by the frames that the beam draws.

mod depth;
mod flicker;
mod paging;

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
    /// The last byte of each slot, and whether the program takes it for a layer.
    layers: Vec<u8>,
    has_layers: bool,
    /// A bitmap of the pixels that are in front of sprites.
    front: Vec<u8>,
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
            layers: vec![0; 32],
            has_layers: false,
            front: vec![0; 6144],
            screens: VecDeque::new(),
        }
    }

    /// Runs for `frames`, asking `slots` for the state at each call of the list. Returns how many
    /// frames showed none of those states whole, and how many showed the same as the frame before.
    fn watch(
        &mut self,
        frames: usize,
        mut slots: impl FnMut(&mut Watcher) -> Vec<Slot>,
    ) -> (usize, usize) {
        let mut torn = 0;
        let mut repeated = 0;
        for frame in 0..frames + 3 {
            while self.bench.run_frame_until("sprite_list_update").unwrap() {
                let slots = slots(self);
                let screen = self.wanted(&slots);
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
        self.watch(frames, |watcher| {
            let slots = next();
            watcher.fill(&slots);
            slots
        })
    }

    /// Sets the program's slots.
    fn fill(&mut self, slots: &[Slot]) {
        let words = |(slot, layer): (&Slot, &u8)| {
            slot.map_or([0; 4], |(kind, frame, x, y)| {
                let sprite = self.bench.address(&format!("s{kind}_sprite"));
                let last = u16::from_le_bytes([frame as u8, *layer]);
                [sprite.unwrap(), y as u16, x as u16, last]
            })
        };
        let words = slots.iter().zip(&self.layers).flat_map(words);
        let bytes: Vec<_> = words.flat_map(u16::to_le_bytes).collect();
        self.bench.set_bytes("sprite_list", &bytes).unwrap();
    }

    /// The screen that the model makes of the next state.
    fn wanted(&mut self, slots: &[Slot]) -> Vec<u8> {
        self.order
            .sort_by_key(|&slot| slots[slot].map_or(0, |(.., y)| y));
        let mut order = self.order.clone();
        if self.has_layers {
            order.sort_by_key(|&slot| self.layers[slot]);
        }
        let mut screen = self.scenery.clone();
        for (kind, frame, x, y) in order.iter().filter_map(|&slot| slots[slot]) {
            let Species { frames, colour } = &self.kinds[kind];
            let picture = &frames[frame];
            model::draw(
                &mut screen,
                picture,
                (x, y),
                &self.window,
                "masked",
                *colour,
            );
        }
        for (at, &mask) in self.front.iter().enumerate().filter(|it| *it.1 != 0) {
            screen[at] = screen[at] & !mask | self.scenery[at] & mask;
            let cell = 6144 + at / 2048 * 256 + at % 256;
            screen[cell] = self.scenery[cell];
        }
        screen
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
    let faults = watcher.watch(500, |watcher| {
        (watcher.bench)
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
        for machine in [Target::Zx48, Target::Plus3, Target::Pentagon] {
            // With no floating bus, the list starts later on a +3.
            let count = count - usize::from(machine == Target::Plus3);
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
    use Target::{Pentagon, Plus3, Zx48, Zx128};
    let rng = &mut seeded(45);
    let runs = [
        [Zx48, Zx128],
        [Zx48, Pentagon],
        [Zx128, Pentagon],
        [Pentagon; 2],
        [Pentagon, Zx128],
        [Zx48, Plus3],
        [Plus3; 2],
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
fn a_description_serves_scrolling_and_collision_at_once() {
    let source = " org $8000\nstart: call cave_scroll_start : call sprite_list_update\n\
                  ld hl,slots : ld de,slots+8 : call collide_boxes\ndone: jr done\n\
                  slots: dw s_sprite,80,40,0, s_sprite,90,55,0\n";
    let manifest = "[runtime]\nwindow = { x = 16, y = 64, width = 224, height = 128 }\n\
                    [sprites.s]\nsource = 's.sprite'\n\
                    [maps.cave]\nsource = 'cave.png'\nsize = '16x16'\nscroll = 'horizontal'\nstep = 8\n";
    let folder = Folder::project(Target::Zx48, source, manifest);
    let block = Picture::from_fn(16, 16, |_, _| b'#');
    let ground = |_, y| [[0, 0, 0, 255], [255; 4]][usize::from(y >= 112)];
    let cave = tapesmith_art::Image::from_fn(512, 128, ground);
    folder.write("s.sprite", model::text(&[block]));
    let build = folder.write("cave.png", cave.to_png()).build().unwrap();
    let mut bench = Bench::load(Target::Zx48, &build.tape, &build.program).unwrap();
    bench.run_until("done").unwrap();
    assert_eq!(bench.get(Register::A), 1);
}

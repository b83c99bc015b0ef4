//! A project with one sprite, `hero`, loaded from its tape.

use fastrand::Rng;
use tapesmith_asset_compiler::{Build, Target};
use tapesmith_emulator::Register::{self, *};
use tapesmith_emulator::{Bench, Machine};
use tapesmith_program::RegionKind;

use crate::common::Folder;
use crate::model::{self, Picture, WHOLE, Window};

pub const BLITTERS: [&str; 6] = [
    "table", "compiled", "unrolled", "shifting", "cached", "automask",
];

/// Sets up a mode 2 handler that scribbles below the stack, as any may.
const SOURCE: &str = "
        org $8000
start:  di
        ld sp,stack
        ld a,vectors>>8
        ld i,a
        im 2
        ei
ready:  jr ready
        ds $8181-$
handler:
        push hl
        ld hl,$A55A
        push hl
        push hl
        pop hl
        pop hl
        pop hl
        ei
        ret
        ds $8200-$
vectors:
        ds 257,$81
        ds 63
stack:
";
const HANDLER: std::ops::Range<u16> = 0x8181..0x8190;
const STACK: u16 = 0x8340;

#[derive(Clone)]
pub struct Case {
    pub blitter: &'static str,
    pub frames: Vec<Picture>,
    pub step: usize,
    pub mode: &'static str,
    pub mirror: bool,
    pub walk: bool,
    /// As the manifest has it, then the bits kept and set.
    pub colour: Option<(&'static str, u8, u8)>,
    pub window: Window,
    pub target: Target,
    /// More lines of `[sprites.hero]` and of `[runtime]`.
    pub keys: String,
    pub runtime: String,
}

impl Case {
    pub fn new(blitter: &'static str, mut frames: Vec<Picture>, step: usize) -> Case {
        let step = if blitter == "automask" { 8 } else { step };
        if blitter == "automask" {
            frames = frames.iter().map(Picture::outlined).collect();
        }
        let mirror = false;
        let walk = false;
        let colour = None;
        let window = WHOLE;
        let target = Target::Zx48;
        let (keys, runtime) = Default::default();
        Case {
            blitter,
            frames,
            step,
            mode: "masked",
            mirror,
            walk,
            colour,
            window,
            target,
            keys,
            runtime,
        }
    }

    /// Random art, with as many frames and shifts as fit in about `room` bytes.
    pub fn random(
        rng: &mut Rng,
        blitter: &'static str,
        (width, height): (usize, usize),
        room: usize,
    ) -> Case {
        let bytes = (width / 8 + 2) * height;
        let each = match blitter {
            "unrolled" => 8 * (11 * bytes + 60),
            "compiled" => 7 * bytes + 5 * height,
            _ => 2 * bytes,
        };
        let step = [1, 1, 2, 4, 8][rng.usize(..5)]
            .max((8 * each).div_ceil(room).next_power_of_two())
            .min(8);
        let count = (room * step / 8 / each).clamp(1, rng.usize(1..=4));
        let margins = [width, height, width, height].map(|side| {
            if rng.u8(..3) == 0 {
                rng.usize(..=side / 3)
            } else {
                0
            }
        });
        Case::new(
            blitter,
            (0..count)
                .map(|_| Picture::random(rng, width, height, margins))
                .collect(),
            step,
        )
    }

    pub fn size(&self) -> (usize, usize) {
        self.frames[0].size()
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len() << usize::from(self.mirror)
    }

    /// Draws in the model what `hero_draw_clipped` should.
    pub fn draw(&self, screen: &mut [u8], mode: &str, (frame, x, y): Place) {
        let count = self.frames.len();
        let paces = 8 / self.step;
        let pace = x.rem_euclid(8) as usize / self.step;
        let pace = if frame >= count {
            paces - 1 - pace
        } else {
            pace
        };
        let picture = &self.frames[if self.walk {
            frame / paces * paces + pace
        } else {
            frame
        } % count];
        let picture = if frame >= count {
            picture.mirrored()
        } else {
            picture.clone()
        };
        let corner = (x - x.rem_euclid(self.step as i32), y);
        let is_from_art = self
            .colour
            .is_some_and(|(name, ..)| name.starts_with("art"));
        let mut colour = self.colour.map(|(_, keep, set)| (keep, set));
        if let Some((keep, set)) = colour.take_if(|_| is_from_art || self.keys.contains("'ink'")) {
            let set = (!is_from_art).then_some(set);
            model::paint_inked(screen, &picture, corner, &self.window, keep, set);
        }
        model::draw(screen, &picture, corner, &self.window, mode, colour);
    }

    /// A place wholly in the window, often against an edge.
    pub fn inside(&self, rng: &mut Rng) -> Option<Place> {
        let (width, height) = self.size();
        let mut along = |range: &std::ops::Range<i32>, size: usize| {
            let last = range.end - size as i32;
            (last >= range.start)
                .then(|| [range.start, last, rng.i32(range.start..=last)][rng.usize(..5).min(2)])
        };
        let x = along(&self.window.0, width)?;
        let y = along(&self.window.1, height)?;
        Some((rng.usize(..self.frame_count()), x, y))
    }

    /// A place that is often across an edge of the window, and sometimes far outside.
    pub fn anywhere(&self, rng: &mut Rng) -> Place {
        let (width, height) = self.size();
        let mut along = |range: &std::ops::Range<i32>, size: i32| match rng.u8(..16) {
            0 => rng.i32(-32768..=32767),
            1 => rng.i32(-520..520),
            2..6 => range.start - rng.i32(-1..=size + 1),
            6..10 => range.end - rng.i32(-1..=size + 1),
            _ => rng.i32(range.clone()),
        };
        let x = along(&self.window.0, width as i32);
        let y = along(&self.window.1, height as i32);
        (rng.usize(..self.frame_count()), x, y)
    }

    pub fn folder(&self, uses: &[&str]) -> Folder {
        let Case {
            blitter,
            step,
            mode,
            mirror,
            walk,
            window: (across, down),
            keys,
            runtime,
            ..
        } = self;
        let colour = self
            .colour
            .map_or(String::new(), |(name, ..)| format!("colour = '{name}'"));
        let x = across.start;
        let y = down.start;
        let width = across.len();
        let height = down.len();
        let manifest = format!(
            "uses = {uses:?}\n[sprites.hero]\nsource = 'hero.sprite'\nmask = 'shape'\nblitter = '{blitter}'\nstep = {step}\n\
             mode = '{mode}'\nmirror = {mirror}\nwalk = {walk}\n{colour}\n{keys}\n\
             [runtime]\nwindow = {{ x = {x}, y = {y}, width = {width}, height = {height} }}\n{runtime}"
        );
        let folder = Folder::project(self.target, SOURCE, &manifest);
        folder.write("hero.sprite", model::text(&self.frames));
        folder
    }

    pub fn load(&self, uses: &[&str]) -> Rig {
        let Case {
            blitter,
            step,
            mode,
            mirror,
            walk,
            colour,
            window,
            keys,
            runtime,
            ..
        } = self;
        let about = format!(
            "{blitter} {:?} x{} step {step} {mode} mirror {mirror} walk {walk} {colour:?} {window:?} {keys} {runtime}",
            self.size(),
            self.frames.len()
        );
        let build = self
            .folder(uses)
            .build()
            .unwrap_or_else(|error| panic!("{about}: {error}"));
        let mut bench = Bench::load(self.target, &build.tape, &build.program).unwrap();
        bench.set_interrupts(false);
        bench.set_contention(false);
        bench.run_until("ready").unwrap();
        bench.step().unwrap();
        Rig {
            before: bench.read(0, 0x10000),
            bench,
            build,
            about,
        }
    }
}

/// A frame, x and y.
pub type Place = (usize, i32, i32);

/// The registers for a routine that takes a place.
pub fn registers(routine: &str, (frame, x, y): Place) -> [(Register, u16); 3] {
    if routine.ends_with("_clipped") {
        [(A, frame as u16), (DE, y as u16), (HL, x as u16)]
    } else {
        [(A, frame as u16), (D, y as u16), (E, x as u16)]
    }
}

pub struct Rig {
    pub bench: Bench,
    pub build: Build,
    pub about: String,
    before: Vec<u8>,
}

impl Rig {
    /// Calls a routine, checks that it keeps the registers that it must, and returns its cycles.
    pub fn call(&mut self, routine: &str, registers: &[(Register, u16)]) -> u64 {
        self.call_stepping(routine, registers, None)
    }

    pub fn place(&mut self, routine: &str, place: Place) -> u64 {
        self.call(routine, &registers(routine, place))
    }

    /// The same with an interrupt before every instruction, at each of which the stack is checked.
    pub fn place_interrupted(&mut self, routine: &str, place: Place) {
        let mut was_interrupted = false;
        let mut interrupt = |machine: &mut Machine| {
            if !HANDLER.contains(&machine.pc()) {
                assert!(
                    (STACK - 34..=STACK).contains(&machine.get(SP)),
                    "{routine} moved SP"
                );
                was_interrupted = !was_interrupted;
                assert!(
                    !was_interrupted || machine.interrupt(),
                    "{routine} disabled interrupts"
                );
            }
        };
        self.call_stepping(routine, &registers(routine, place), Some(&mut interrupt));
    }

    fn call_stepping(
        &mut self,
        routine: &str,
        given: &[(Register, u16)],
        each: Option<&mut dyn FnMut(&mut Machine)>,
    ) -> u64 {
        let mut kept = [(IX, 0x1234), (IY, 0x5C3A), (AltHL, 0x2758), (I, 0x82)];
        kept[0].1 = given
            .iter()
            .find(|(register, _)| *register == IX)
            .map_or(kept[0].1, |&(_, value)| value);
        let address = self.bench.address(routine).unwrap();
        let registers = [&kept, given].concat();
        let machine: &mut Machine = &mut self.bench;
        let cycles = match each {
            Some(each) => machine.call_stepping(address, &registers, each),
            None => machine.call(address, &registers),
        };
        let cycles =
            cycles.unwrap_or_else(|error| panic!("{}: {routine} {given:?}: {error}", self.about));
        assert_eq!(
            kept.map(|(register, _)| (register, self.bench.get(register))),
            kept,
            "{}: {routine}",
            self.about
        );
        cycles
    }

    /// Fills the screen with noise, and returns it.
    pub fn scenery(&mut self, rng: &mut Rng) -> Vec<u8> {
        let screen = model::noise(rng);
        self.bench.write(0x4000, &screen);
        screen
    }

    #[track_caller]
    pub fn expect(&self, address: u16, bytes: &[u8], when: impl std::fmt::Debug) {
        let found = self.bench.read(address, bytes.len());
        if found != bytes {
            let at = (0..bytes.len()).find(|&at| found[at] != bytes[at]).unwrap();
            panic!(
                "{}: after {when:?}, ${:04X} is ${:02X}, not ${:02X}",
                self.about,
                usize::from(address) + at,
                found[at],
                bytes[at]
            );
        }
    }

    /// Checks that nothing has changed but the screen, the stack, and the runtime's own code and
    /// buffers.
    pub fn expect_rest_unchanged(&self) {
        let mut expected = self.before.clone();
        let own = self
            .build
            .program
            .regions
            .iter()
            .filter(|region| matches!(region.kind, RegionKind::Runtime | RegionKind::Buffer));
        for range in own
            .map(|region| region.range())
            .chain([0x4000..0x5B00, u32::from(STACK) - 42..u32::from(STACK)])
        {
            expected[range.start as usize..range.end as usize]
                .copy_from_slice(&self.bench.read(range.start as u16, range.len()));
        }
        self.expect(0, &expected, "all the calls");
    }
}

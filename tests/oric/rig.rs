//! A project that uses some of the runtime, loaded from its tape and ready for calls.

use tapesmith_asset_compiler::{Build, Target};
use tapesmith_emulator::{Bench, Register};

use crate::common::Folder;
use crate::model::{Frame, Picture};

pub const SCREEN: u16 = 0xA000;
pub const BLITTERS: [&str; 2] = ["table", "compiled"];

pub struct Rig {
    pub bench: Bench,
    pub build: Build,
}

/// A program that enters HIRES and stops, having mentioned `names`.
pub fn project(names: &str, manifest: &str) -> Folder {
    let source = format!("*= $0500\nstart jsr hires_enter\nstop jmp stop\n.word {names}\n");
    Folder::project(Target::Oric, &source, manifest)
}

/// The same with the sprite `hero`.
pub fn hero_project(frames: &[Frame], keys: &str, names: &str) -> Folder {
    let manifest = format!("[sprites.hero]\nsource = 'hero.sprite'\nmask = 'shape'\n{keys}\n");
    let folder = project(&format!("background_capture, {names}"), &manifest);
    folder.write(
        "hero.sprite",
        frames
            .iter()
            .map(|frame| format!("[]\n{}", frame.text()))
            .collect::<String>(),
    );
    folder
}

impl Rig {
    pub fn new(folder: &Folder) -> Rig {
        let build = folder.build().unwrap();
        let mut bench = Bench::load(Target::Oric, &build.tape, &build.program).unwrap();
        bench.run_until("stop").unwrap();
        Rig { bench, build }
    }

    pub fn hero(frames: &[Frame], keys: &str, names: &str) -> Rig {
        Rig::new(&hero_project(frames, keys, names))
    }

    /// Puts `screen` on the screen and in the background.
    pub fn show(&mut self, screen: &[u8]) {
        self.bench.write(SCREEN, screen);
        self.run("background_capture");
    }

    #[track_caller]
    pub fn run(&mut self, routine: &str) -> u64 {
        self.call(routine, 0, 0, 0)
    }

    #[track_caller]
    pub fn call(&mut self, routine: &str, a: usize, x: i32, y: i32) -> u64 {
        // No routine may depend on the carry that it is given.
        let carry = (self.bench.cycles() % 2) as u16;
        let registers = [
            (Register::A, a as u16),
            (Register::X, x as u16),
            (Register::Y, y as u16),
            (Register::Carry, carry),
        ];
        self.bench.call(routine, &registers).unwrap()
    }

    /// Sets `sprite_x` and `sprite_y`.
    pub fn place(&mut self, x: i32, y: i32) {
        self.bench
            .set_bytes("sprite_x", &(x as i16).to_le_bytes())
            .unwrap();
        self.bench
            .set_bytes("sprite_y", &(y as i16).to_le_bytes())
            .unwrap();
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.bench.screen_bytes()
    }

    /// What the emulator's ULA shows.
    pub fn picture(&self) -> Picture {
        Picture(self.bench.screen_now().bitmap().pixels)
    }

    /// The memory that drawing and erasing must leave alone.
    pub fn kept(&self) -> Vec<u8> {
        let parts = [
            (0, 0xF3),
            (0x200, 0x100),
            (0x400, 0x108),
            (0x9800, 0x800),
            (0xBF68, 0x98),
        ];
        parts
            .into_iter()
            .flat_map(|(start, length)| self.bench.read(start, length))
            .collect()
    }
}

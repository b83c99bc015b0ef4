//! Generated source that knows what it costs.

use std::fmt::Write;

use tapesmith_link::{Entry, Library, Piece, Timing};
use tapesmith_z80asm::cost;

use crate::art::Art;

/// Adds instructions to a [`Code`]. They are parted by ` : `.
macro_rules! ops {
    ($code:expr, $($text:tt)*) => { $code.ops(&format!($($text)*)) };
}
pub(crate) use ops;

/// Assembly, with its bytes and the cycles of a run straight through it that takes no branch.
#[derive(Clone, Default)]
pub struct Code {
    text: String,
    pub cycles: u32,
    pub bytes: usize,
}

impl Code {
    /// Starts a routine.
    pub fn at(label: &str) -> Code {
        let mut code = Code::default();
        code.label(label);
        code
    }

    pub fn label(&mut self, label: &str) {
        _ = writeln!(self.text, "{label}:");
    }

    pub fn ops(&mut self, text: &str) {
        for instruction in text.split(" : ").filter(|instruction| !instruction.is_empty()) {
            let cost = cost(instruction).unwrap_or_else(|| panic!("`{instruction}` is no instruction"));
            self.cycles += cost.cycles;
            self.bytes += cost.bytes;
            self.line(instruction);
        }
    }

    /// A line that is not run.
    pub fn line(&mut self, text: &str) {
        self.text.push_str("        ");
        self.text.push_str(text);
        self.text.push('\n');
    }

    pub fn append(&mut self, other: &Code) {
        self.text.push_str(&other.text);
        self.cycles += other.cycles;
        self.bytes += other.bytes;
    }

    /// Adds `amount` to each of `registers`, in the quickest way. It may change A.
    pub fn add(&mut self, registers: &[char], amount: i32) {
        let step = if amount < 0 { "dec" } else { "inc" };
        for register in registers {
            if amount.abs() < 4 {
                (0..amount.abs()).for_each(|_| ops!(self, "{step} {register}"));
            } else {
                ops!(self, "ld a,{register} : add a,{} : ld {register},a", amount & 255);
            }
        }
    }

    /// The piece called `name`, headed by a comment.
    pub fn piece(&self, name: &str, comment: &str) -> Piece {
        Piece::source(name, format!("; {comment}\n{}", self.text))
    }
}

/// Where one sprite's pieces go.
pub struct Output<'a> {
    pub library: Library,
    pub entry: &'a Entry,
}

impl Output<'_> {
    /// Adds a piece that is the sprite's alone.
    pub fn own(&mut self, piece: Piece) {
        self.library.add(piece.owned_by(self.entry));
    }

    /// Adds a piece that other sprites may use too. Its name must say all that its contents depend on.
    pub fn share(&mut self, piece: Piece) {
        if !self.has(&piece.name) {
            self.library.add(piece);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.library.pieces.iter().any(|piece| piece.name == name)
    }
}

/// A routine's cycles for a frame, x modulo 8, and y.
pub type Time = Box<dyn Fn(usize, usize, usize) -> u32>;

/// The mean and the worst of `time`, and the least.
pub fn timing(art: &Art, time: &dyn Fn(usize, usize, usize) -> u32) -> (Timing, u32) {
    let (mut total, mut count, mut worst, mut least) = (0, 0, 0, u32::MAX);
    let positions = 193 - art.sheet.height;
    // The screen's layout repeats in each third.
    for y in 0..positions.min(64) {
        let weight = (positions - y).div_ceil(64) as u64;
        for (frame, shift) in
            (0..art.frames()).flat_map(|frame| art.shifts().map(move |shift| (frame, shift)))
        {
            let cycles = time(frame, shift, y);
            (total, count) = (total + u64::from(cycles) * weight, count + weight);
            (worst, least) = (worst.max(cycles), least.min(cycles));
        }
    }
    (Timing { mean: ((total + count / 2) / count) as u32, worst }, least)
}

/// How many times `rows` lines from `y` down enter a new cell, and how many a new third.
pub fn crossings(y: usize, rows: usize) -> (u32, u32) {
    (((y % 8 + rows - 1) / 8) as u32, ((y % 64 + rows - 1) / 64) as u32)
}

/// What a `call c` or `call z` adds to the routine's own time when it is taken.
pub const CALL_TAKEN: u32 = 7;
/// A call of `__third_hl` or `__third_de`, taken.
pub const THIRD: u32 = CALL_TAKEN + 25;
/// A call of `__third_both`, taken.
pub const THIRD_BOTH: u32 = CALL_TAKEN + 40;

//! Writes generated routines, and counts their cycles as it goes.

use std::fmt::Write;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use tapesmith_link::{Piece, Timing};

const ZERO_PAGE: &str = include_str!("../routines/zero_page.s");

/// The time that some code takes over a background of plain pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cycles {
    /// With the usual share of page crossings.
    pub mean: f32,
    /// If everything that can cross a page does.
    pub worst: f32,
}

impl Cycles {
    /// What a branch costs more when it is taken.
    pub const TAKEN: Cycles = Cycles { mean: 1.0, worst: 2.0 };
    /// A routine that does nothing.
    pub const RETURN: Cycles = Cycles { mean: 6.0, worst: 6.0 };

    pub fn times(self, factor: f32) -> Cycles {
        Cycles { mean: self.mean * factor, worst: self.worst * factor }
    }

    /// The mean and the worst of cases that are equally likely.
    pub fn timing(cases: &[Cycles]) -> Timing {
        let mean = cases.iter().map(|case| case.mean).sum::<f32>() / cases.len().max(1) as f32;
        let worst = cases.iter().map(|case| case.worst).fold(0.0, f32::max);
        Timing { mean: mean.round() as u32, worst: worst.ceil() as u32 }
    }
}

impl Add for Cycles {
    type Output = Cycles;
    fn add(self, other: Cycles) -> Cycles {
        Cycles { mean: self.mean + other.mean, worst: self.worst + other.worst }
    }
}

impl AddAssign for Cycles {
    fn add_assign(&mut self, other: Cycles) {
        *self = *self + other;
    }
}

impl Sum for Cycles {
    fn sum<I: Iterator<Item = Cycles>>(parts: I) -> Cycles {
        parts.fold(Cycles::default(), Add::add)
    }
}

/// One routine. Its labels are its own.
pub struct Code {
    name: String,
    text: String,
    cycles: Cycles,
}

impl Code {
    pub fn new(name: &str, comment: &str) -> Code {
        let mut text: String = comment.lines().map(|line| format!("; {line}\n")).collect();
        let _ = write!(text, "{name}\n.(\n");
        Code { name: name.into(), text, cycles: Cycles::default() }
    }

    /// Adds instructions, separated by ` : `. A branch counts as not taken.
    pub fn ops(&mut self, instructions: &str) {
        for instruction in instructions.split(" : ") {
            self.uncounted(instruction);
            let cycles = base_cycles(instruction);
            self.cycles += Cycles { mean: cycles, worst: cycles };
        }
    }

    /// Adds an indexed read, whose index is typically `index`.
    pub fn indexed(&mut self, instruction: &str, index: usize) {
        self.ops(instruction);
        self.cycles += Cycles { mean: index as f32 / 256.0, worst: 1.0 };
    }

    /// Adds a directive, or an instruction that the caller accounts for.
    pub fn uncounted(&mut self, line: &str) {
        let _ = writeln!(self.text, "        {line}");
    }

    /// Adds `branch` over `instructions`, which run with the given chance.
    pub fn unless(&mut self, branch: &str, label: &str, instructions: &str, chance: f32) {
        self.ops(&format!("{branch} {label}"));
        let before = self.take();
        self.ops(instructions);
        let run = self.take();
        self.label(label);
        let mean = chance * run.mean + (1.0 - chance) * Cycles::TAKEN.mean;
        self.cycles = before + Cycles { mean, worst: run.worst.max(Cycles::TAKEN.worst) };
    }

    pub fn label(&mut self, name: &str) {
        let _ = writeln!(self.text, "{name}");
    }

    /// The cycles of what was added since the last call.
    pub fn take(&mut self) -> Cycles {
        std::mem::take(&mut self.cycles)
    }

    pub fn finish(mut self) -> Piece {
        self.text.push_str(".)\n");
        routine(&self.name, &self.text)
    }
}

/// A piece of source, with the page-zero names that it mentions defined in each of its blocks.
pub fn routine(name: &str, text: &str) -> Piece {
    let mut blocks = text.split(".(\n");
    let mut source = blocks.next().unwrap_or_default().to_owned();
    for block in blocks {
        source.push_str(".(\n");
        for (_, line) in zero_page().filter(|(name, _)| mentions(block, name)) {
            let _ = writeln!(source, "{line}");
        }
        source.push_str(block);
    }
    Piece::source(name, source)
}

/// Each name in page zero, and the line that defines it.
fn zero_page() -> impl Iterator<Item = (&'static str, &'static str)> {
    ZERO_PAGE.lines().filter_map(|line| Some((line.split_once(" = ")?.0, line)))
}

fn mentions(text: &str, name: &str) -> bool {
    let in_name = |c: char| c == '_' || c.is_ascii_alphanumeric();
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name))
}

fn base_cycles(instruction: &str) -> f32 {
    // The assembler's table wants to see which operands are in page zero.
    let plain = match instruction.split_once(' ') {
        None => instruction.to_owned(),
        Some((mnemonic, operand)) => {
            let stem = operand.split('+').next().unwrap_or_default();
            let operand = match operand {
                _ if operand.starts_with('#') => "#0",
                _ if operand.ends_with("),y") => "($10),y",
                _ if operand.starts_with('(') => "($1000)",
                _ if operand.ends_with(",x") => "$1000,x",
                _ if operand.ends_with(",y") => "$1000,y",
                _ if zero_page().any(|(name, _)| name == stem) => "$10",
                _ => "$1000",
            };
            format!("{mnemonic} {operand}")
        }
    };
    let cost = tapesmith_6502asm::cost(&plain).expect("the generators write only real instructions");
    cost.cycles as f32
}

/// `label`, or `label+offset`.
pub fn plus(label: &str, offset: usize) -> String {
    if offset == 0 { label.into() } else { format!("{label}+{offset}") }
}

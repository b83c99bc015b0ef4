//! Routines that go over a box of a known size a cell at a time, shared by all sprites of that
//! size.
//!
//! Eight rows are unrolled once, with a label before each. A short driver for each y modulo 8 then
//! calls as many of them as each cell holds, so no row is counted or tested.

use super::code::{Code, Output, ops};
use super::helpers::{HELPERS, thirds_entered};

/// What is done to each byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    /// Draws mask and sprite pairs from HL on DE. If `is_long`, they may cross a page.
    Draw { is_long: bool },
    /// Copies from the background at HL to DE.
    Erase,
    /// Copies from the screen at HL to a record at DE.
    Save,
    /// Copies from a record at HL to the screen at DE.
    Restore,
}

impl Job {
    fn name(self) -> &'static str {
        match self {
            Job::Draw { is_long: false } => "table",
            Job::Draw { is_long: true } => "table_long",
            Job::Erase => "erase",
            Job::Save => "save",
            Job::Restore => "restore",
        }
    }

    /// The high and the low registers of the pointers that move over the screen.
    fn pointers(self) -> (&'static [char], &'static [char]) {
        match self {
            Job::Erase => (&['h', 'd'], &['l', 'e']),
            Job::Save => (&['h'], &['l']),
            Job::Draw { .. } | Job::Restore => (&['d'], &['e']),
        }
    }

    /// Whether every other row goes from right to left. The others keep the low address in A.
    fn zigzags(self) -> bool {
        matches!(self, Job::Draw { .. } | Job::Erase)
    }

    fn row(self, code: &mut Code, columns: usize, is_backwards: bool) {
        for column in 0..columns {
            let is_last = column + 1 == columns;
            match self {
                Job::Draw { is_long } => {
                    let next = if is_long { "hl" } else { "l" };
                    ops!(
                        code,
                        "ld a,(de) : and (hl) : inc l : xor (hl) : inc {next} : ld (de),a"
                    );
                    if !is_last {
                        code.add(&['e'], if is_backwards { -1 } else { 1 });
                    }
                }
                Job::Erase if is_last => code.ops("ld a,(hl) : ld (de),a"),
                Job::Erase if is_backwards => code.ops("ldd"),
                _ => code.ops("ldi"),
            }
        }
        // The `dec` undoes a carry out of the last byte of a page.
        match self {
            Job::Save => code.ops("dec hl : ld l,a"),
            Job::Restore => code.ops("dec de : ld e,a"),
            _ => {}
        }
    }

    /// Moves to the same line of the cell below, and then by `lines`.
    fn next_cell(self, code: &mut Code, lines: i32) {
        let (high, low) = self.pointers();
        ops!(code, "ld a,{} : add a,32", low[0]);
        for low in low {
            ops!(code, "ld {low},a");
        }
        let pair = if self == Job::Erase {
            "both".into()
        } else {
            format!("{}{}", high[0], low[0])
        };
        ops!(code, "call c,__third_{pair}");
        code.add(high, lines);
    }

    fn enter(self, code: &mut Code) {
        if !self.zigzags() {
            ops!(code, "ld a,{}", self.pointers().1[0]);
        }
    }

    /// The routine for a box whose first row is on `line` of a cell.
    pub fn label(self, columns: usize, height: usize, line: usize) -> String {
        format!("__{}_{columns}x{height}_y{line}", self.name())
    }

    /// Adds the routines for a size, and returns their cycles for a given y.
    pub fn routines(
        self,
        out: &mut Output,
        columns: usize,
        height: usize,
    ) -> Box<dyn Fn(usize) -> u32> {
        let cycles: [u32; 8] = std::array::from_fn(|line| self.driver(out, columns, height, line));
        let third = if self == Job::Erase {
            HELPERS.third_both
        } else {
            HELPERS.third
        };
        Box::new(move |y| cycles[y % 8] + third * thirds_entered(y, height))
    }

    fn driver(self, out: &mut Output, columns: usize, height: usize, line: usize) -> u32 {
        let label = self.label(columns, height, line);
        let mut code = Code::at(&label);
        let mut done = 0;
        let mut is_at_bottom = false;
        while done < height {
            let rows = (height - done).min(if done == 0 { 8 - line } else { 8 });
            // A whole cell is taken upwards from the bottom line, unless the order of the data
            // forbids it.
            let is_up = is_at_bottom && rows == 8 && !matches!(self, Job::Draw { .. });
            let ends_backwards = self.zigzags() && columns > 1 && (done + rows) % 2 == 0;
            let block = Block {
                job: self,
                columns,
                is_up,
                ends_backwards,
            };
            let lines = if is_at_bottom && !is_up { -7 } else { 0 };
            let is_whole = done > 0 && rows == 8 && lines == block.lines_on_entry();
            if !is_whole {
                if done > 0 {
                    self.next_cell(&mut code, lines);
                }
                self.enter(&mut code);
            }
            done += rows;
            let (entry, cycles) = block.entry(out, if is_whole { 9 } else { rows });
            ops!(
                code,
                "{} {entry}",
                if done == height { "jp" } else { "call" }
            );
            code.cycles += cycles;
            is_at_bottom = !is_up;
        }
        out.share(
            code.about(&format!(
                "{columns} bytes by {height} lines, from line {line} of a cell."
            ))
            .piece(),
        );
        code.cycles
    }
}

/// Eight rows, after a step to the next cell.
struct Block {
    job: Job,
    columns: usize,
    is_up: bool,
    ends_backwards: bool,
}

impl Block {
    fn lines_on_entry(&self) -> i32 {
        if matches!(self.job, Job::Draw { .. }) {
            -7
        } else {
            0
        }
    }

    /// The label and the cycles of the last `rows` rows; 9 means all, with the step.
    fn entry(&self, out: &mut Output, rows: usize) -> (String, u32) {
        let Block {
            job,
            columns,
            is_up,
            ends_backwards,
        } = *self;
        let way = if is_up { "up" } else { "down" };
        let side = if ends_backwards { "left" } else { "right" };
        let name = format!("__{}_{columns}_{way}_{side}", job.name());
        let mut code = Code::at(&format!("{name}_9"));
        job.next_cell(&mut code, self.lines_on_entry());
        job.enter(&mut code);
        let mut skipped = 0;
        for left in (1..=8).rev() {
            code.label(&format!("{name}_{left}"));
            if left == rows {
                skipped = code.cycles;
            }
            job.row(&mut code, columns, ends_backwards == (left % 2 == 1));
            if left > 1 {
                code.add(job.pointers().0, if is_up { -1 } else { 1 });
            }
        }
        code.ops("ret");
        out.share(
            code.about(&format!(
                "The next cell, and up to 8 lines of {columns} bytes in it."
            ))
            .piece(),
        );
        (format!("{name}_{rows}"), code.cycles - skipped)
    }
}

//! The size and time of the code that `runtime/spectrum/cache_compiler.asm` compiles.

use std::collections::HashMap;
use std::ops::Range;

use crate::codegen::spectrum::art::{Art, Byte, Grid};
use crate::codegen::spectrum::band::BAND;
use crate::codegen::spectrum::code::Code;
use crate::codegen::spectrum::compiled::{Crossings, NEXT_BAND};

/// With this many rows left over, it pays to go through blank ones as well and make a band.
const NEARLY_A_BAND: usize = 13;

/// About what compiling takes: once, and for each row, screen byte and byte of code.
const ONCE: u32 = 2600;
const ROW: u32 = 150;
const BYTE: u32 = 150;
const CODE_BYTE: u32 = 27;

/// The rows of the frame that get code.
pub fn rows(art: &Art) -> Range<usize> {
    let bounds = art.bounds;
    let banded = bounds.height.next_multiple_of(BAND);
    if bounds.height % BAND < NEARLY_A_BAND || banded > art.sheet.height {
        return bounds.top..bounds.top + bounds.height;
    }
    let top = bounds.top.min(art.sheet.height - banded);
    top..top + banded
}

/// Fewer cycles than compiling any frame takes: those of a blank one.
pub fn least_compiling(art: &Art) -> u32 {
    let bytes = art.sheet.width.div_ceil(8) as u32 + 1;
    ONCE + rows(art).len() as u32 * (ROW + BYTE * bytes)
}

/// One frame at one shift.
pub struct Block {
    /// Its bytes of code.
    pub bytes: usize,
    /// The cycles of that code, by the first row's y modulo 64.
    pub cycles: [u32; 64],
}

impl Block {
    /// About the cycles that compiling it takes, from a REAL table.
    pub fn compiling(&self, art: &Art) -> u32 {
        least_compiling(art) + CODE_BYTE * self.bytes as u32
    }
}

/// Adds up what the Z80 would write.
#[derive(Default)]
pub struct Compiler {
    costs: HashMap<&'static str, (usize, u32)>,
    bytes: usize,
    cycles: u32,
}

impl Compiler {
    pub fn compile(&mut self, art: &Art, frame: usize, shift: usize) -> Block {
        let rows = rows(art);
        let mut grid: Grid = vec![Vec::new(); art.bounds.top - rows.start];
        grid.extend(art.shifted(frame, shift));
        grid.resize(rows.len(), Vec::new());

        // The first row is read from its start, which for a mirrored frame is on the right.
        let first = usize::from(art.sheet.mirrored && frame >= art.frames() / 2);
        let mut crossings = Crossings::default();
        let banded = grid.len() / BAND * BAND;
        let mut column = 0;
        for top in (0..banded).step_by(BAND) {
            if top > 0 {
                self.step(&mut crossings, top, "__down_again", 0);
                self.write(NEXT_BAND);
            }
            crossings.split(top);
            let mut upper_column = column;
            for pair in 0..8 {
                if pair > 0 {
                    let routine = ["__pair_down_de_again", "__pair_down_hl_again"][pair % 2];
                    self.write("inc d");
                    self.step(&mut crossings, top + pair, routine, 8);
                }
                self.row(&grid[top + pair], first + pair, &mut upper_column);
                self.write("ex de,hl");
                self.row(&grid[top + 8 + pair], first + pair, &mut column);
            }
        }
        for (index, row) in grid.iter().enumerate().skip(banded) {
            if index > 0 {
                self.step(&mut crossings, index, "__down_again", 0);
            }
            self.row(row, first + index, &mut column);
        }
        self.write("ret");
        Block {
            bytes: std::mem::take(&mut self.bytes),
            cycles: crossings.after(std::mem::take(&mut self.cycles)),
        }
    }

    fn step(&mut self, crossings: &mut Crossings, row: usize, routine: &str, below: usize) {
        self.write("inc h : inc b : call z,0");
        crossings.step(row, routine, below);
    }

    /// A row, from the right if `index` is odd, for a pointer that is at the column `at`.
    fn row(&mut self, row: &[Byte], index: usize, at: &mut usize) {
        for walked in 0..row.len() {
            let column = match index % 2 {
                0 => walked,
                _ => row.len() - 1 - walked,
            };
            if row[column].is_clear() {
                continue;
            }
            for _ in 0..column.abs_diff(*at) {
                self.write("inc l");
            }
            *at = column;
            self.write(form(row[column]));
        }
    }

    fn write(&mut self, instructions: &'static str) {
        let (bytes, cycles) = self.costs.entry(instructions).or_insert_with(|| {
            let mut code = Code::default();
            code.ops(instructions);
            (code.bytes, code.cycles)
        });
        self.bytes += *bytes;
        self.cycles += *cycles;
    }
}

/// Instructions of the same size and time as those for `byte`.
fn form(Byte { keep, flip }: Byte) -> &'static str {
    let is_one_way = flip == 0 || flip == !keep;
    match keep {
        0 => "ld (hl),0",
        _ if is_one_way && keep.count_zeros() == 1 => "res 0,(hl)",
        _ if is_one_way || keep == 0xFF => "ld a,0 : and (hl) : ld (hl),a",
        _ => "ld a,0 : and (hl) : xor 0 : ld (hl),a",
    }
}

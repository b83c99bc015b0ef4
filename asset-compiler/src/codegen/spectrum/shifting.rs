//! `shifting`: the plain REAL table, shifted as it is drawn.
//!
//! It is the screen that moves: three of its bytes are rotated until two line up with the table,
//! masked straight from it, and rotated back. That is one shift each way in place of one each for
//! mask and sprite, and the pixels that are rotated out come back untouched.

use std::sync::LazyLock;

use super::art::Art;
use super::code::{Code, Output, Time, ops};
use super::dispatch::{Index, Start, Surface, Switch, address, for_each_start};
use super::helpers::{HELPERS, StepDown};

/// A power of two that divides the size of a frame, so that a table aligned to it crosses pages
/// only there.
pub fn alignment(art: &Art) -> usize {
    (1 << frame_size(art).trailing_zeros()).min(256)
}

pub fn frame_size(art: &Art) -> usize {
    2 * art.sheet.width.div_ceil(8) * art.sheet.height
}

/// Pictures that lie one after another.
pub struct Pictures {
    pub label: String,
    /// The bytes before the first.
    pub first: usize,
    /// The bytes from one to the next.
    pub stride: usize,
}

impl Pictures {
    /// Those of a plain REAL table.
    pub fn real(label: &str, art: &Art) -> Pictures {
        Pictures {
            label: label.into(),
            first: 0,
            stride: frame_size(art),
        }
    }
}

/// Loads BC with the address of the picture for A = frame and E = x. It changes A and HL.
pub fn find(
    code: &mut Code,
    art: &Art,
    out: &mut Output,
    Pictures {
        label,
        first,
        stride,
    }: &Pictures,
) {
    let index = Index {
        step: if art.walk { art.step } else { 8 },
        ..Index::of(art)
    };
    let picture =
        |(frame, _, shift)| format!("{label}+{}", first + stride * art.shown(frame, shift));
    index.look_up(
        code,
        out,
        &format!("{label}__frames"),
        &index.cases().map(picture).collect::<Vec<_>>(),
    );
}

/// Draws from the table at `data`, which has its [`alignment`].
pub fn draw(art: &Art, out: &mut Output, stem: &str, data: &str, starts: &[Start]) -> Time {
    for_each_start(starts, |Start { label, surface }| {
        let mut code = Code::at(label);
        find(&mut code, art, out, &Pictures::real(data, art));
        let time = finish(&mut code, art, out, stem, *surface, alignment(art));
        out.own(code.piece());
        time
    })
}

/// Draws a table of the art's size from anywhere.
pub fn draw_buffer(art: &Art, out: &mut Output, stem: &str, Start { label, surface }: &Start) {
    let mut code = Code::at(label);
    code.ops("ld b,h : ld c,l");
    _ = finish(&mut code, art, out, stem, *surface, 1);
    out.own(code.piece());
}

/// Goes on from BC = the table to the loop for the shift.
fn finish(
    code: &mut Code,
    art: &Art,
    out: &mut Output,
    stem: &str,
    surface: Surface,
    align: usize,
) -> Time {
    let (switch, rows) = choose_loop(code, art, out, stem, align);
    let height = art.sheet.height;
    start_loop(code, height);
    address(code, surface, 'h', 'l');
    code.ops("ld d,b : ld e,c");
    switch.go(code, "jp");
    let start = code.cycles;
    Box::new(move |_, shift, y| start + rows[shift] + crossing_time(y, height))
}

/// Chooses the loop for the shift in E, changing only A. Also returns each shift's cycles for a
/// whole frame.
pub fn choose_loop(
    code: &mut Code,
    art: &Art,
    out: &mut Output,
    stem: &str,
    align: usize,
) -> (Switch, [u32; 8]) {
    let width = art.sheet.width;
    let height = art.sheet.height;
    let columns = width.div_ceil(8);
    // How many bytes apart the page boundaries that matter are: none, between rows, between pairs,
    // or anywhere.
    let apart = match align {
        _ if align == frame_size(art) => 0,
        _ if columns.is_power_of_two() && align >= 2 * columns => 2 * columns,
        _ => align.min(2),
    };
    let mut labels = Vec::new();
    let mut rows = [0; 8];
    for shift in art.shifts() {
        let spills = (width + shift).div_ceil(8) > columns;
        let label = format!(
            "__shift_{columns}_by_{shift}_to_{}_{apart}",
            columns + usize::from(spills)
        );
        let mut row = Row {
            code: Code::default(),
            apart,
            read: 0,
            at: 0,
        };
        row.all(columns, shift, spills);
        let (mut routine, cycles) = row_loop(&label, &row.code);
        out.share(
            routine
                .about("Draws B' rows from DE at HL. C' counts up to the end of a cell.")
                .piece(),
        );
        rows[shift] = cycles(height);
        labels.push(label);
    }
    let switch = Index {
        frames: 1,
        ..Index::of(art)
    }
    .switch(code, out, &format!("{stem}_jumps"), &labels);
    (switch, rows)
}

/// Sets the counts for [`row_loop`], from D = y.
pub fn start_loop(code: &mut Code, height: usize) {
    ops!(code, "ld a,d : or $F8 : exx : ld c,a : ld b,{height} : exx");
}

/// Repeats `row` down the screen from HL, with the counts in the other registers, and returns. Its
/// cycles for a height leave out [`crossing_time`].
pub fn row_loop(label: &str, row: &Code) -> (Code, impl Fn(usize) -> u32 + use<>) {
    let mut code = Code::at(&format!("{label}_next"));
    code.ops("inc c : call z,__down_other : exx");
    let between = code.cycles;
    code.label(label);
    code.append(row);
    code.ops("inc h : exx");
    let is_near = code.bytes < 126;
    ops!(
        code,
        "{}{label}_next",
        if is_near { "djnz " } else { "dec b : jp nz," }
    );
    let each = code.cycles - between;
    let taken = if is_near {
        Code::extra_if_taken("djnz 0")
    } else {
        0
    };
    code.ops("exx : ret");
    let once = code.cycles - between;
    (code, move |height| {
        once + (each + between + taken) * (height as u32 - 1)
    })
}

pub fn crossing_time(y: usize, height: usize) -> u32 {
    static STEP: LazyLock<StepDown> = LazyLock::new(|| HELPERS.steps["__down_other"]);
    STEP.total(y, height)
}

/// One row, with the screen in HL and the table in DE.
struct Row {
    code: Code,
    apart: usize,
    /// Bytes of the table so far.
    read: usize,
    /// The screen column that HL is at.
    at: usize,
}

impl Row {
    fn all(&mut self, columns: usize, shift: usize, spills: bool) {
        if shift == 0 {
            self.code.ops("ex de,hl");
            for column in 0..columns {
                self.code.add(&['e'], i32::from(column > 0));
                self.code.ops("ld a,(de)");
                self.mask();
                self.code.ops("ld (de),a");
            }
            self.code.ops("ex de,hl");
            self.at = columns - 1;
        } else {
            for first in (0..columns).step_by(2) {
                let count = (columns - first).min(2);
                self.strip(first, count, shift, spills || first + count < columns);
            }
        }
        self.go(0);
    }

    /// One or two bytes of the table, from column `first`. The screen byte after them is left alone
    /// unless `spills`.
    fn strip(&mut self, first: usize, count: usize, shift: usize, spills: bool) {
        // A holds the screen byte that the rotation moves out of line.
        let inner = &['b', 'c'][..count];
        let (ring, turns) = if shift <= 4 {
            ([inner, &['a']].concat(), shift)
        } else {
            ([&['a'], inner].concat(), 8 - shift)
        };
        let held: Vec<_> = ring
            .iter()
            .copied()
            .enumerate()
            .take(count + usize::from(spills))
            .collect();
        let turn = |code: &mut Code, is_left: bool| {
            let name = if is_left { "rl" } else { "rr" };
            let mut order = ring.clone();
            if is_left {
                order.reverse();
            }
            for register in order.iter().cycle().take(turns * order.len()) {
                if *register == 'a' {
                    ops!(code, "{name}a")
                } else {
                    ops!(code, "{name} {register}")
                }
            }
        };
        for &(column, register) in &held {
            self.go(first + column);
            ops!(self.code, "ld {register},(hl)");
        }
        turn(&mut self.code, shift <= 4);
        self.code.ops("ex af,af' : ex de,hl");
        for register in inner {
            ops!(self.code, "ld a,{register}");
            self.mask();
            ops!(self.code, "ld {register},a");
        }
        self.code.ops("ex de,hl : ex af,af'");
        turn(&mut self.code, shift > 4);
        for &(column, register) in held.iter().rev() {
            self.go(first + column);
            ops!(self.code, "ld (hl),{register}");
        }
    }

    fn mask(&mut self) {
        for operation in ["and", "xor"] {
            self.read += 1;
            let may_cross = self.apart > 0 && self.read.is_multiple_of(self.apart);
            ops!(
                self.code,
                "{operation} (hl) : inc {}",
                if may_cross { "hl" } else { "l" }
            );
        }
    }

    /// Keeps A, except on the way back to the first column.
    fn go(&mut self, column: usize) {
        self.code.add(&['l'], column as i32 - self.at as i32);
        self.at = column;
    }
}

//! Drawing a REAL table across an edge of the window, with one routine for each size of frame.
//!
//! A frame that has lost only rows goes through the loops of `shifting`. One that has lost a side
//! is drawn a screen byte at a time from the cut edge inwards: the byte is rotated until it lines
//! up with the two pairs of the table that it shows, masked from both, and rotated back. Each side
//! and shift has a chain of such steps, which a row enters as far from the end as it is wide.

use std::ops::Range;

use super::Spectrum;
use super::art::Art;
use super::code::{Code, Output, ops};
use super::dispatch::{Surface, address};
use super::shifting;
use crate::manifest::Window;

/// The widest frame that gets such a routine. Its loops take about 400 bytes for each 8 pixels.
pub const WIDEST: usize = 64;

/// What `__cut_step` takes between two rows of a cell.
const STEP: &str = "ld bc,0 : add hl,bc : ld e,0 : inc d : exx : dec b : exx : jp nz,0";

const ADD_TO_TABLE: &str = "add a,c : ld c,a : adc a,b : sub c : ld b,a";

/// Whether there is a routine for frames of this width. It cannot cut both sides of one.
pub fn suits(machine: &Spectrum, width: usize) -> bool {
    width <= WIDEST && width.next_multiple_of(8) < machine.window.columns.len()
}

/// What the list's clock gains in [`Gains::SAMPLE`] cycles.
#[derive(Clone, Copy)]
pub struct Gains(pub u32);

impl Gains {
    /// Enough cycles to tell the clock's rate closely, and too few to fill it.
    pub const SAMPLE: u32 = 50_000;

    /// What `__list_lines` takes for `lines` that take `cycles` together: the gain of four.
    pub fn of_four(self, cycles: u32, lines: usize) -> u32 {
        4 * cycles / lines as u32 * self.0 / Gains::SAMPLE
    }
}

/// What a routine is made for.
pub struct Cut<'a> {
    pub machine: &'a Spectrum,
    pub art: &'a Art,
    pub surface: Surface,
    /// The table's address is a multiple of this.
    pub align: usize,
    /// Given for a sprite that keeps the list's clock.
    pub gain: Option<Gains>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

impl Cut<'_> {
    /// Adds the routine and gives its label. It draws the table at BC from HL = x and DE = y.
    pub fn routine(&self, out: &mut Output) -> String {
        let Art { sheet, step, .. } = self.art;
        let timed = if self.gain.is_some() { "_timed" } else { "" };
        let (width, height, align) = (sheet.width, sheet.height, self.align);
        let label = format!("__cut_{width}x{height}_by_{step}_{align}{timed}");
        if !out.has(&label) {
            out.sharing(|out| self.write(out, &label));
        }
        label
    }

    fn write(&self, out: &mut Output, label: &str) {
        let Window { columns, lines } = &self.machine.window;
        let width = self.art.sheet.width;
        let height = self.art.sheet.height;
        let mut code = Code::at(label);
        from_start(&mut code, lines, ['d', 'e'], ".above");
        ops!(code, "ld a,{} : sub e : ret c", lines.len() - 1);
        ops!(code, "cp {height} : jr c,.rows : ld a,{}", height - 1);
        code.label(".rows");
        code.ops("inc a : exx : ld b,a : exx");
        match lines.start {
            0 => code.ops("ld d,e"),
            top => ops!(code, "ld a,e : add a,{top} : ld d,a"),
        }

        // From here D is the first line that shows, B' the count of rows, and BC the first of them.
        code.label(".across");
        code.ops("ld e,l");
        from_start(&mut code, columns, ['h', 'l'], ".left");
        ops!(code, "ld a,{} : sub l : ret c", columns.len() - 1);
        ops!(code, "cp {} : jp c,.right", width - 1);
        self.whole_rows(&mut code, out, label);

        code.label(".left");
        ops!(
            code,
            "inc a : ret nz : ld a,l : cpl : cp {} : ret nc",
            width - 1
        );
        self.side(&mut code, out, label, Side::Left);
        code.label(".right");
        self.side(&mut code, out, label, Side::Right);
        code.label(".above");
        self.skip_rows(&mut code);
        let about = "Draws the table at BC, cut to the window. HL = x, DE = y.";
        out.own(code.about(about).piece());
    }

    /// Goes on to `.across` for a frame that starts above the window, at the line in A and E.
    fn skip_rows(&self, code: &mut Code) {
        let lines = &self.machine.window.lines;
        let height = self.art.sheet.height;
        ops!(
            code,
            "inc a : ret nz : ld a,e : add a,{height} : ret nc : ret z"
        );
        if height > lines.len() {
            ops!(code, "cp {0} : jr c,.some : ld a,{0}", lines.len());
            code.label(".some");
        }
        code.ops("exx : ld b,a : exx");
        let length = 2 * self.art.sheet.width.div_ceil(8);
        if length.is_power_of_two() && length * height <= 256 {
            code.ops("xor a : sub e");
            code.multiply(length, "add a,a", "");
            code.ops(ADD_TO_TABLE);
        } else {
            code.ops("push hl : xor a : ld h,a : sub e : ld l,a : ld d,h : ld e,l");
            code.multiply(length, "add hl,hl", "add hl,de");
            code.ops("add hl,bc : ld b,h : ld c,l : pop hl");
        }
        ops!(code, "ld d,{} : jp .across", lines.start);
    }

    /// Draws the rows at the x in E.
    fn whole_rows(&self, code: &mut Code, out: &mut Output, label: &str) {
        let (switch, cycles) = shifting::choose_loop(code, self.art, out, label, self.align);
        if let Some(gain) = self.gain {
            let height = self.art.sheet.height;
            let gains = cycles.map(|cycles| gain.of_four(cycles, height).to_string());
            let table = format!("{label}_gains");
            add_words(out, &table, "The clock's gain at each shift.", &gains);
            ops!(code, "ld a,e : and 7 : add a,a : add a,{table}&255");
            ops!(code, "ld l,a : ld h,{table}>>8 : call __cut_clock");
        }
        code.ops("ld a,d : or $F8 : exx : ld c,a : exx");
        address(code, self.surface, 'h', 'l');
        code.ops("ld d,b : ld e,c");
        switch.go(code, "jp");
    }

    /// Draws the rows, given in A the frame's last pixel that lies left of the edge.
    fn side(&self, code: &mut Code, out: &mut Output, label: &str, side: Side) {
        let columns = &self.machine.window.columns;
        let width = self.art.sheet.width;
        let bytes = width.div_ceil(8);
        // A row ends at the last byte of the table's row on the left, and at its second on the right.
        let (name, column, gap) = match side {
            Side::Left => ("left", columns.start / 8, 1),
            Side::Right => ("right", columns.end / 8 - 1, 2 * bytes - 1),
        };
        let mut entries = vec![String::from("0"); width - 1];
        let mut gains = entries.clone();
        for shift in self.art.shifts() {
            let chain = Chain::add(out, side, name, shift);
            for pixel in (7 - shift..width - 1).step_by(8) {
                let steps = match side {
                    Side::Left => bytes - 1 - pixel / 8,
                    Side::Right => pixel / 8,
                };
                entries[pixel] = format!("{}-{}", chain.end, steps * chain.step.bytes);
                let row = chain.rest + steps as u32 * chain.step.cycles;
                gains[pixel] = self.gain.map_or(0, |gain| gain.of_four(row, 1)).to_string();
            }
        }
        if self.gain.is_some() {
            entries.extend(gains);
        }
        let table = format!("{label}_{name}");
        let about = "Where a row enters its chain, for each last pixel left of the edge.";
        add_words(out, &table, about, &entries);

        code.ops("ld l,a : rrca : rrca : and 62 : ld h,a");
        ops!(code, "add a,{gap} : ld (__cut_step+1),a");
        ops!(code, "ld a,h : {ADD_TO_TABLE}");
        ops!(code, "ld a,l : add a,a : add a,{table}&255");
        ops!(code, "ld l,a : ld h,{table}>>8");
        if self.gain.is_some() {
            ops!(code, "push hl : add a,{} : ld l,a", 2 * (width - 1));
            code.ops("call __cut_clock : pop hl");
        }
        ops!(code, "ld e,{column} : jp __cut_sides");
    }
}

/// Counts the signed position in two registers from the start of `range`. Unless it is then 0 to
/// 255, goes to `outside` with its high byte in A.
fn from_start(code: &mut Code, range: &Range<usize>, [high, low]: [char; 2], outside: &str) {
    match range.start {
        0 => ops!(code, "ld a,{high} : or a"),
        start => ops!(
            code,
            "ld a,{low} : sub {start} : ld {low},a : ld a,{high} : sbc a,0"
        ),
    }
    ops!(code, "jp nz,{outside}");
}

fn add_words(out: &mut Output, label: &str, about: &str, words: &[String]) {
    out.own(Code::words(label, words).about(about).piece().within_page());
}

/// The code for a row of one side and shift. HL is at a mask of the table, and DE on the screen.
struct Chain {
    /// The label that follows the steps.
    end: String,
    /// A screen byte that shows two pairs of the table.
    step: Code,
    /// The cycles of the last byte, which shows one, and of going on to the next row.
    rest: u32,
}

impl Chain {
    fn add(out: &mut Output, side: Side, name: &str, shift: usize) -> Chain {
        let end = format!("__cut_{name}_{shift}");
        let (step, mut last) = if shift == 0 {
            aligned(side)
        } else {
            shifted(side, shift)
        };
        last.ops("jp __cut_step");
        let mut code = Code::at(&format!("{end}_steps"));
        code.line("dup __cut_steps");
        code.append(&step);
        code.line("edup");
        code.label(&end);
        code.append(&last);
        let about = format!("A row from the {name} edge inwards, {shift} pixels to the right.");
        out.share(code.about(&about).piece());
        let rest = last.cycles + Code::cycles_of(STEP);
        Chain { end, step, rest }
    }
}

const MASK: &str = "and (hl) : inc hl : xor (hl)";

/// A step and the last byte, for a frame that is in line with the screen's bytes.
fn aligned(side: Side) -> (Code, Code) {
    let (mut step, mut last) = (Code::default(), Code::default());
    let draw = format!("ld a,(de) : {MASK} : ld (de),a");
    if side == Side::Left {
        ops!(step, "inc hl : inc hl : {draw} : dec hl : inc e");
        last.ops("inc hl");
    } else {
        ops!(step, "{draw} : dec hl : dec hl : dec hl : dec e");
        last.ops(&draw);
    }
    (step, last)
}

/// The same for any other shift.
fn shifted(side: Side, shift: usize) -> (Code, Code) {
    let (mut step, mut last) = (Code::default(), Code::default());
    // In a rotated screen byte, these bits show the pair that is further from the cut edge.
    let high = 0xFF_u8 << shift;
    let inner = if side == Side::Left { high } else { !high };
    step.ops("ld a,(de)");
    step.rotate(shift as i32);
    ops!(step, "ld b,a : {MASK}");
    if side == Side::Left {
        ops!(step, "inc hl : ld c,a : ld a,b : {MASK} : dec hl");
    } else {
        step.ops("dec hl : dec hl : ld c,a : ld a,b : ld b,(hl) : dec hl : and (hl) : xor b");
    }
    ops!(step, "xor c : and ${inner:02X} : xor c");
    step.rotate(-(shift as i32));
    step.ops("ld (de),a");
    step.add(&['e'], if side == Side::Left { 1 } else { -1 });

    last.ops("ld a,(de)");
    last.rotate(shift as i32);
    ops!(
        last,
        "ld c,a : {MASK} : xor c : and ${:02X} : xor c",
        !inner
    );
    last.rotate(-(shift as i32));
    last.ops("ld (de),a");
    (step, last)
}

//! Colouring only the cells that a frame has ink in, from a pattern for each place in a cell.

use std::collections::HashMap;

use tapesmith_art::settings::Colouring;
use tapesmith_art::{Frame, Sheet};

use super::art::Art;
use super::code::{Code, Output, Time, ops};
use super::colour::first_cell;
use super::dispatch::{Index, Surface};
use super::helpers::HELPERS;
use crate::link::Piece;

/// Marks a cell of a pattern that is to be coloured.
const INKED: u8 = 0x80;

/// The most cells that get straight code, at 12 bytes each.
const MAX_UNROLLED: usize = 30;

/// A sprite's patterns.
pub struct Inked {
    colouring: Colouring,
    name: String,
    index: Index,
    size: (usize, usize),
    columns: usize,
    rows: usize,
    /// The pattern of each case of `index`.
    patterns: Vec<Vec<u8>>,
}

impl Inked {
    /// `sheet` has the art's own ink and colours, whatever the mode.
    pub fn new(name: &str, sheet: &Sheet, art: &Art, colouring: Colouring) -> Inked {
        let index = Index {
            by_line: true,
            ..Index::of(art)
        };
        let columns = (sheet.width + 8 - art.step).div_ceil(8);
        let rows = (sheet.height + 7).div_ceil(8);
        let pattern = |(frame, line, shift)| {
            let frame = &sheet.frames[art.shown(frame, shift)];
            let corner = |cell: usize| (8 * (cell % columns), 8 * (cell / columns));
            let cells = (0..columns * rows).map(corner);
            cells
                .map(|(x, y)| {
                    cell(
                        frame,
                        colouring,
                        x.wrapping_sub(shift),
                        y.wrapping_sub(line),
                    )
                })
                .collect()
        };
        Inked {
            colouring,
            name: name.into(),
            index,
            size: (sheet.width, sheet.height),
            columns,
            rows,
            patterns: index.cases().map(pattern).collect(),
        }
    }

    /// Loads BC with the pattern for A = frame, D = y and E = x. It changes A and HL.
    fn find(&self, code: &mut Code, out: &mut Output) {
        let label = format!("{}__cells", self.name);
        let mut bytes = Vec::new();
        let mut known = HashMap::new();
        let mut words = Vec::new();
        for pattern in &self.patterns {
            let start = known.entry(pattern).or_insert_with(|| {
                let mut shared = (0..pattern.len()).rev();
                let overlap = shared.find(|&length| bytes.ends_with(&pattern[..length]));
                bytes.extend(&pattern[overlap.unwrap_or(0)..]);
                bytes.len() - pattern.len()
            });
            words.push(format!("{label}+{start}"));
        }
        if !out.has(&label) {
            out.own(Piece::bytes(&label, bytes));
        }
        self.index
            .look_up(code, out, &format!("{label}_by_place"), &words);
    }

    /// Makes ready for [`Inked::paint_box`], from A = frame, D = y and E = x, which it keeps.
    pub fn choose(&self, code: &mut Code, out: &mut Output) {
        code.ops("push af");
        self.find(code, out);
        code.ops("ld (__inked_pattern),bc : pop af");
    }

    /// Colours a box on the surface that `pages` gives. If `is_cut`, `__clip` made the box.
    pub fn paint_box(&self, pages: &str, is_cut: bool) -> String {
        let set = match self.colouring.is_from_art {
            true => "ld c,0".into(),
            false => format!("ld a,({}_colour) : ld c,a", self.name),
        };
        let cut = if is_cut { "call __inked_cut" } else { "" };
        let (keep, columns) = (self.colouring.keep, self.columns);
        format!(
            "exx : ld b,{keep} : {set} : ld e,{columns} : exx : {cut} : ld a,{pages} : call __inked_paint"
        )
    }

    /// The cycles of `__inked_paint` for a whole frame.
    pub fn box_time(&self) -> Time {
        let (width, height) = self.size;
        let skipped = HELPERS.inked_skipped;
        self.time(move |inked, shift, line| {
            let columns = (width + shift).div_ceil(8);
            let rows = (height + line).div_ceil(8);
            HELPERS.inked_paint.cycles(columns, rows) - skipped * ((columns * rows) as u32 - inked)
        })
    }

    /// Whether [`Inked::paint`] serves frames of this size.
    pub fn is_unrolled(&self) -> bool {
        self.columns * self.rows <= MAX_UNROLLED
    }

    /// Colours a frame that is wholly on the screen, and jumps to `then` with A and DE as they
    /// were. The time is that of all of `code`.
    pub fn paint(&self, code: &mut Code, out: &mut Output, surface: Surface, then: &str) -> Time {
        code.ops("push af : push de");
        self.find(code, out);
        if !self.colouring.is_from_art {
            ops!(code, "ld a,({}_colour) : ex af,af'", self.name);
        }
        let (routine, blank, each) = self.routine(out, surface);
        ops!(code, "call {routine} : pop de : pop af : jp {then}");
        let blank = blank + code.cycles;
        self.time(move |inked, _, _| blank + each * inked)
    }

    /// Adds the routine for the pattern at BC, with the sprite's one colour in A'. Gives its label,
    /// its cycles for a blank pattern, and what each cell with ink adds.
    fn routine(&self, out: &mut Output, surface: Surface) -> (String, u32, u32) {
        let Colouring {
            keep, is_from_art, ..
        } = self.colouring;
        let Inked { columns, rows, .. } = *self;
        let from = if is_from_art { "art" } else { "one" };
        let label = format!("__inked_{columns}x{rows}_{from}_{keep}");
        let mut code = Code::at(&label);
        first_cell(&mut code);
        if surface == Surface::Selected {
            code.ops("ld a,(__screen) : or h : ld h,a");
        }
        let gap = 33 - columns;
        let (colour, next_row) = if is_from_art {
            ops!(code, "ld de,{gap}");
            let merge = format!("xor (hl) : and {} : xor (hl) : ld (hl),a", !keep);
            (merge, "add hl,de".to_owned())
        } else {
            code.ops("ex af,af' : ld d,a");
            let merge = format!("ld a,(hl) : and {keep} : or d : ld (hl),a");
            let add = format!("ld a,l : add a,{gap} : ld l,a : adc a,h : sub l : ld h,a");
            (merge, add)
        };
        for cell in 0..columns * rows {
            match cell {
                0 => {}
                _ if cell % columns == 0 => ops!(code, "inc bc : {next_row}"),
                // A last column that is past the screen's edge may be past the end of a page.
                _ if cell % columns == columns - 1 => code.ops("inc bc : inc hl"),
                _ => code.ops("inc bc : inc l"),
            }
            ops!(code, "ld a,(bc) : or a : jr z,.past_{cell} : {colour}");
            code.label(&format!(".past_{cell}"));
        }
        code.ops("ret");
        let each = Code::cycles_of(&colour) - Code::extra_if_taken("jr z,0");
        let blank = code.cycles - each * (columns * rows) as u32;
        let about = "Colours the cells that the pattern at BC marks. D = y, E = x.";
        out.share(code.about(about).piece());
        (label, blank, each)
    }

    /// A time from the count of cells with ink, the shift, and the line of a cell.
    fn time(&self, cycles: impl Fn(u32, usize, usize) -> u32 + 'static) -> Time {
        let count = |pattern: &Vec<u8>| pattern.iter().filter(|&&cell| cell != 0).count() as u32;
        let counts: Vec<_> = self.patterns.iter().map(count).collect();
        let index = self.index;
        Box::new(move |frame, shift, y| {
            cycles(counts[index.position(frame, y, shift)], shift, y % 8)
        })
    }
}

/// The pattern's byte for the cell whose corner is at a pixel of the frame, which may be left of it
/// or above it. The commonest colour wins, and of two such the greater attribute.
fn cell(frame: &Frame, colouring: Colouring, left: usize, top: usize) -> u8 {
    let mut counts = [0_u8; 128];
    let mut best = None;
    for pixel in 0..64 {
        let (x, y) = (left.wrapping_add(pixel % 8), top.wrapping_add(pixel / 8));
        if frame.ink.get(x, y) {
            let bits = match colouring.is_from_art {
                true => colouring.bits_of(frame.colour(x, y)),
                false => 0,
            };
            counts[usize::from(bits)] += 1;
            best = best.max(Some((counts[usize::from(bits)], bits)));
        }
    }
    best.map_or(0, |(_, bits)| INKED | bits)
}

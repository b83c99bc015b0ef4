//! A font's routines for the Spectrum.

use super::{CELL_HEIGHT, Printer};
use crate::link::Piece;

pub(super) fn pieces(printer: &Printer) -> Vec<Piece> {
    let name = &printer.entry.name;
    let height = printer.font.height;
    let rounding = if printer.has_cells() {
        "ld a,d : and $F8 : ld d,a : ld a,e : and $F8 : ld e,a : "
    } else {
        ""
    };
    let print = format!("{rounding}ld bc,{name}__line : ld a,{height} : jp __text_print");
    let mut pieces = vec![printer.routine("print", &print)];
    for kind in ["char", "number"] {
        let body = format!("call __text_from_{kind} : jp {name}_print");
        pieces.push(printer.routine(&format!("print_{kind}"), &body));
    }
    if printer.copies_cells() {
        pieces.push(printer.routine("measure", "jp __text_measure_cells"));
        pieces.extend(cells(printer));
    } else {
        let measure = format!("ld de,{name}__font : jp __glyphs_measure");
        let line = format!("ld bc,{name}__font : jp __glyphs_print");
        pieces.push(printer.routine("measure", &measure));
        pieces.push(printer.routine("_line", &line));
    }
    pieces
}

/// The loop for whole cells, and its tables. Each of those starts a page and has as many lines of
/// every glyph as fit, so that a few doublings of the code find a glyph in all of them.
fn cells(printer: &Printer) -> Vec<Piece> {
    let codes = printer.codes();
    let (first, count) = (*codes.start(), codes.len());
    let lines_each = (256 / count.next_power_of_two()).min(CELL_HEIGHT);
    let mut pieces = Vec::new();
    let mut copying = Vec::new();
    for (index, top) in (0..CELL_HEIGHT).step_by(lines_each).enumerate() {
        let label = printer.entry.symbol(&format!("_lines{top}"));
        // L goes up in one table and down in the next, and so need not be set again.
        let is_falling = index % 2 == 1;
        let mut lines: Vec<_> = (top..top + lines_each).collect();
        if is_falling {
            lines.reverse();
        }
        let step = if is_falling { "dec l" } else { "inc l" };
        let copies = vec!["ld a,(hl) : ld (de),a"; lines_each];
        let copies = copies.join(&format!(" : inc d : {step} : "));
        copying.push(format!("ld h,{label}>>8 : {copies}"));
        let glyph = |code| lines.iter().map(move |&y| printer.cell_byte(code, y));
        let bytes = codes.clone().flat_map(glyph).collect();
        pieces.push(Piece::bytes(label, bytes).aligned(256));
    }
    let test = if *codes.end() == 127 {
        // Just these codes overflow, and the doubling drops the top bit.
        format!("add a,{} : jp pe,.glyph", 128 - first)
    } else {
        format!("sub {first} : cp {count} : jp c,.glyph")
    };
    let body = format!(
        "push de : ld b,h : ld c,l : call __text_address : ex de,hl : ld a,d : ld (.top+1),a : \
         jr .fetch : .glyph: : {}ld l,a : {} : .top: : ld d,0 : inc e : inc bc : \
         .fetch: : ld a,(bc) : {test} : jp __text_cells_end",
        "add a,a : ".repeat(lines_each.ilog2() as usize),
        copying.join(" : inc d : "),
    );
    pieces.push(printer.routine("_line", &body));
    pieces
}

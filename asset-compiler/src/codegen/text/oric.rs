//! A font's routines for the Oric.

use tapesmith_machine::oric::HIRES_FONTS;

use super::{CELL_HEIGHT, Printer};
use crate::codegen::oric::LINE_BYTES;
use crate::link::Piece;

/// A byte of no pixels.
const BLANK: u8 = 0x40;

/// The last code that the text rows can show.
const LAST_ROW_CODE: u8 = 127;

pub(super) fn pieces(printer: &Printer) -> Vec<Piece> {
    let name = &printer.entry.name;
    let height = printer.font.height;
    let point = |label: &str| {
        format!("lda #<{name}{label} : sta __vector : lda #>{name}{label} : sta __vector+1")
    };
    let print = format!("{} : lda #{height} : jmp __text_print", point("__line"));
    let colour = format!("pha : lda #{height} : sta __count : pla : jmp __text_colour");
    let mut pieces = vec![
        printer.routine("_print", &print),
        printer.routine("print_colour", &colour),
    ];
    for (suffix, kind) in [
        ("print", "pointer"),
        ("print_char", "char"),
        ("print_number", "number"),
    ] {
        let body = format!("jsr __text_from_{kind} : jmp {name}__print");
        pieces.push(printer.routine(suffix, &body));
    }
    if printer.has_cells() {
        pieces.extend([rows(printer), install(printer)]);
    }
    if printer.copies_cells() {
        pieces.push(printer.routine("measure", "jmp __text_measure_cells"));
        pieces.push(cells(printer));
    } else {
        let font = point("__font");
        let rounding = if printer.has_cells() {
            "jsr __text_locate_cell : jsr __text_position : "
        } else {
            ""
        };
        let measure = format!("sta __table : stx __table+1 : {font} : jmp __glyphs_measure");
        let line = format!("{rounding}{font} : jmp __glyphs_print");
        pieces.push(printer.routine("measure", &measure));
        pieces.push(printer.routine("_line", &line));
    }
    pieces
}

/// The top line of every glyph, then the next, and so on, so that X finds a glyph in all of them.
fn rows(printer: &Printer) -> Piece {
    let line = |y| {
        let codes = printer.codes();
        codes.map(move |code| BLANK | printer.cell_byte(code, y))
    };
    let bytes = (0..CELL_HEIGHT).flat_map(line).collect();
    Piece::bytes(printer.entry.symbol("_rows"), bytes)
}

/// Copies glyph X to `__screen`, with so many bytes from one line to the next.
fn copy_glyph(printer: &Printer, stride: usize) -> String {
    let rows = printer.entry.symbol("_rows");
    let line = |y: usize| {
        let (from, to) = (y * printer.codes().len(), y * stride);
        let copy = format!("lda {rows}+{from},x : ldy #{} : sta (__screen),y", to % 256);
        if to < 256 {
            copy
        } else {
            format!("inc __screen+1 : {copy} : dec __screen+1")
        }
    };
    (0..CELL_HEIGHT).map(line).collect::<Vec<_>>().join(" : ")
}

/// The loop for whole cells.
fn cells(printer: &Printer) -> Piece {
    let codes = printer.codes();
    let body = format!(
        "jsr __text_locate_cell : \
         next: : ldy #0 : lda (__table),y : sec : sbc #{} : cmp #{} : bcs stop : \
         ldx __last : cpx #{LINE_BYTES} : bcs off : tax : {} : \
         inc __last : inc __screen : bne same : inc __screen+1 : \
         same: : inc __table : bne next : inc __table+1 : bne next : \
         stop: : jmp __text_position : off: : rts",
        codes.start(),
        codes.len(),
        copy_glyph(printer, LINE_BYTES),
    );
    printer.routine("_line", &body)
}

/// Copies the glyphs to the character set.
fn install(printer: &Printer) -> Piece {
    let codes = printer.codes();
    let start = HIRES_FONTS.start as usize + usize::from(*codes.start()) * CELL_HEIGHT;
    let count = codes.filter(|&code| code <= LAST_ROW_CODE).count();
    let body = format!(
        "lda #<{start} : sta __screen : lda #>{start} : sta __screen+1 : ldx #0 : \
         next: : {} : lda __screen : clc : adc #{CELL_HEIGHT} : sta __screen : bcc same : \
         inc __screen+1 : same: : inx : cpx #{count} : bne next : rts",
        copy_glyph(printer, 1),
    );
    printer.routine("install", &body)
}

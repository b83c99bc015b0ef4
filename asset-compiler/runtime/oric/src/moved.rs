//! `_draw_moved`: an erase and a draw in one, with no moment when the sprite is missing.
//!
//! The Oric cannot tell where the beam is, so only this can keep a moving sprite from flickering. Every
//! byte of the new box is made from the background, and then the rest of the old box is restored.

use std::ops::Range;

use tapesmith_link::Piece;

use crate::code::Code;
use crate::compiled;
use crate::draw::shift_number;
use crate::shape::{Cell, Image, Look, PIXELS, Shape};
use crate::table::Tables;

/// The loop that rewrites `columns` for any image of the bank that starts at row `first`.
pub fn rewrite(
    name: &str,
    shape: &Shape,
    tables: &Tables,
    first: usize,
    columns: Range<i32>,
    look: Look,
) -> Piece {
    let comment = "Draws an image at (screen) over the background at (other). In, X = its first row.";
    let mut code = Code::new(name, comment);
    let width = shape.columns.len();
    tables.repeat(&mut code, true, &mut |code, phase| {
        let read = |table: usize| tables.operand(table, first, phase);
        // Leftwards, so that the leading byte is without its ink for the least time.
        for column in columns.clone().rev() {
            let table = usize::try_from(column).ok().filter(|column| shape.columns.contains(column));
            let table = table.map(|column| column - shape.columns.start);
            let cell = Reads {
                y: shape.offset(phase, column),
                label: format!("{phase}_{}", column + 1),
                mask: table.filter(|_| look != Look::Ghost).map(read),
                pixels: table.filter(|_| look != Look::Shadow).map(|table| read(table + width)),
            };
            code.ops(&format!("ldy #{}", cell.y));
            if shape.split { cell.split(code) } else { cell.plain(code) }
        }
        for inks in (0..tables.changes).map(|nth| 2 * (width + nth)).filter(|_| look != Look::Shadow) {
            code.ops(&format!("lda {}", read(inks)));
            let put = format!("ldy {} : sta (screen),y", read(inks + 1));
            code.unless("beq", &format!("inked{phase}_{inks}"), &put, 1.0);
        }
    });
    code.finish()
}

/// One column of one row, with the operands that read its tables.
struct Reads {
    y: usize,
    label: String,
    mask: Option<String>,
    pixels: Option<String>,
}

impl Reads {
    fn split(&self, code: &mut Code) {
        let [odd, front, copy, even] =
            ["odd", "front", "copy", "even"].map(|stem| format!("{stem}{}", self.label));
        let down = format!("sta (screen),y : ldy #{}", self.y + 40);
        code.ops("lda (other),y");
        if self.mask.is_some() || self.pixels.is_some() {
            code.ops(&format!("bmi {front}"));
        }
        if let Some(mask) = &self.mask {
            code.ops(&format!("cmp #$40 : bcc {odd} : and {mask} : bne {odd} : lda (other),y"));
            code.label(&odd);
        }
        if let Some(pixels) = &self.pixels {
            code.ops(&format!("{down} : lda {pixels} : bne {even} : beq {copy}"));
        }
        code.label(&front);
        code.ops(&down);
        code.label(&copy);
        code.ops("lda (other),y");
        code.label(&even);
        code.ops("sta (screen),y");
    }

    fn plain(&self, code: &mut Code) {
        if let Some(mask) = &self.mask {
            code.ops(&format!("lda {mask}"));
            code.unless("bne", &format!("mask{}", self.label), "lda #$ff", 0.0);
        }
        code.ops(if self.mask.is_some() { "and (other),y" } else { "lda (other),y" });
        if let Some(pixels) = &self.pixels {
            code.ops(&format!("ora {pixels}"));
        }
        code.ops("sta (screen),y");
    }
}

/// The same for one image, as straight-line code. A split-line sprite has its even lines at `(vector)`,
/// and their background at `(table)`.
pub fn compile(name: &str, shape: &Shape, image: &Image, columns: Range<i32>, look: Look) -> Piece {
    let mut code = Code::new(name, "One frame at one shift, at (screen), over the background at (other).");
    let mut page = 0;
    for (index, row) in image.iter().enumerate() {
        for column in columns.clone() {
            let offset = shape.offset(index, column);
            if offset / 256 > page {
                page += 1;
                code.ops("inc screen+1 : inc other+1");
                if shape.split {
                    code.ops("inc vector+1 : inc table+1");
                }
            }
            let follows = column > columns.start;
            code.ops(&if follows { "iny".into() } else { format!("ldy #{}", offset % 256) });
            let (cell, attribute) = row.at(column, look);
            if shape.split {
                split_constants(&mut code, cell, attribute, &format!("{index}_{}", column + 1));
            } else if cell.solid == PIXELS {
                code.ops(&format!("lda #${:02x} : sta (screen),y", 0x40 | cell.ink));
            } else {
                code.ops("lda (other),y");
                compiled::plain_cell(&mut code, cell);
            }
        }
    }
    code.ops("rts");
    code.finish()
}

fn split_constants(code: &mut Code, Cell { solid, ink }: Cell, attribute: Option<u8>, label: &str) {
    let [odd, front, even] = ["odd", "front", "even"].map(|stem| format!("{stem}{label}"));
    code.ops("lda (other),y");
    if solid | ink != 0 {
        code.ops(&format!("bmi {front}"));
    }
    if solid != 0 {
        code.ops(&format!("cmp #$40 : bcc {odd} : and #${:02x}", !solid));
        code.label(&odd);
    }
    if ink != 0 {
        code.ops(&format!("sta (screen),y : lda #${:02x} : bne {even}", 0x40 | ink));
    }
    code.label(&front);
    code.ops("sta (screen),y");
    code.ops(&attribute.map_or("lda (table),y".into(), |ink| format!("lda #{ink}")));
    code.label(&even);
    code.ops("sta (vector),y");
}

/// The routine that restores what is left of the old box.
pub fn leave(name: &str, shape: &Shape) -> Piece {
    let comment = "Restores the box at sprite_x and sprite_y, except for the one at x = count and y = temp.";
    let mut code = Code::new(&format!("{name}__leave"), comment);
    for (x, y, columns, line) in
        [("count", "temp", "table", "count"), ("sprite_x", "sprite_y", "screen", "first")]
    {
        code.ops(&format!("ldx {x}"));
        shift_number(&mut code, shape);
        code.ops(&format!("lda __columns,x : clc : adc {name}__lefts,y : sta {columns}"));
        code.ops(&format!("clc : adc {name}__widths,y : sta {columns}+1 : lda {y}"));
        if shape.split {
            code.ops("ora #1");
        }
        code.ops(&format!("adc #{} : sta {line}", 2 * shape.top));
    }
    code.ops(&format!("lda #{} : sta frame : jmp __restore_rest", shape.lines()));
    code.finish()
}

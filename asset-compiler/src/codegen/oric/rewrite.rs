//! How the sprite list draws a `table` sprite: each byte of its box is made from the background's,
//! and written once.
//!
//! As in the blitter's own loop, the tables are by column, X is the row and Y is free for the
//! screen. The loop reads at `(__other)` and writes at `(__screen)`, which may be the same place.

use std::ops::Range;

use super::code::{Code, ops, plus};
use super::shape::{Image, Look, Row, Shape};
use super::table::RowLoop;
use crate::link::{Library, Piece};

/// Adds the loop `name`, and its tables, for images that have 256 rows at most and the same box.
pub fn add(
    library: &mut Library,
    name: &str,
    shape: &Shape,
    images: &[&Image],
    columns: Range<i32>,
) {
    let rows = RowLoop::new(shape, columns.len(), columns.end as usize);
    let mut maker = Maker {
        shape,
        images,
        group: rows.group,
        name: format!("{name}_tables"),
        tables: Vec::new(),
    };
    let mut code = Code::at(name);
    code.about("Draws an image at (__screen), over what is at (__other). In, X = its first row.");
    rows.write(&mut code, &["__screen", "__other"], &mut |code, phase| {
        for column in columns.clone() {
            maker.cell(code, phase, column);
        }
    });
    library.add(code.piece());
    library.add(Piece::bytes(maker.name, maker.tables.concat()));
}

struct Maker<'a> {
    shape: &'a Shape,
    images: &'a [&'a Image],
    /// How many rows one turn of the loop draws.
    group: usize,
    /// The label of the first table.
    name: String,
    tables: Vec<Vec<u8>>,
}

impl Maker<'_> {
    /// The code for one column of one row of a group. It leaves out what no image needs there.
    fn cell(&mut self, code: &mut Code, phase: usize, column: i32) {
        let mask = |row: &Row| !row.at(column, Look::Whole).0.solid;
        // Pixels, an attribute, or 0 to leave the background's byte.
        let pixels = |row: &Row| match row.at(column, Look::Whole) {
            (cell, attribute) if cell.ink == 0 => attribute.unwrap_or(0),
            (cell, _) => 0x40 | cell.ink,
        };
        let has_mask = self.any(phase, |row| mask(row) != 0xFF);
        let has_pixels = self.any(phase, |row| pixels(row) >= 0x40);
        let has_attribute = self.any(phase, |row| (1..0x40).contains(&pixels(row)));
        let has_gap = self.any(phase, |row| pixels(row) == 0);
        let mask = has_mask.then(|| self.operand(phase, mask));
        let pixels = (has_pixels || has_attribute).then(|| self.operand(phase, pixels));

        let offset = self.shape.offset(phase, column);
        ops!(code, "ldy #{offset} : lda (__other),y");
        if !self.shape.split {
            code.ops(&mask.map_or(String::new(), |mask| format!("and {mask}")));
            code.ops(&pixels.map_or(String::new(), |pixels| format!("ora {pixels}")));
            return code.ops("sta (__screen),y");
        }
        let [odd, front, copy, even] =
            ["odd", "front", "copy", "even"].map(|stem| format!("{stem}{phase}_{}", column + 1));
        let down = format!("sta (__screen),y : ldy #{}", offset + 40);
        if has_mask || has_pixels {
            ops!(code, "bmi {}", if has_pixels { &front } else { &odd });
        }
        if let Some(mask) = mask {
            ops!(code, "cmp #$40 : bcc {odd} : and {mask}");
        }
        code.label(&odd);
        code.ops(&down);
        if let Some(pixels) = &pixels {
            ops!(code, "lda {pixels} : bne {even}");
        }
        if let Some(pixels) = pixels.filter(|_| has_pixels) {
            if has_gap {
                ops!(code, "beq {copy}");
            }
            // Under foreground only an attribute lands.
            code.label(&front);
            code.ops(&down);
            if has_attribute {
                ops!(code, "lda {pixels} : beq {copy} : cmp #$40 : bcc {even}");
            }
        }
        code.label(&copy);
        code.ops("lda (__other),y");
        code.label(&even);
        code.ops("sta (__screen),y");
    }

    /// Whether `holds` for any row that is drawn at this place in a group.
    fn any(&self, phase: usize, holds: impl Fn(&Row) -> bool) -> bool {
        let mut images = self.images.iter();
        images.any(|image| image.iter().skip(phase).step_by(self.group).any(&holds))
    }

    /// The operand that reads a row's `byte`, from a table that is added if it is new.
    fn operand(&mut self, phase: usize, byte: impl Fn(&Row) -> u8) -> String {
        let table: Vec<_> = self.images.iter().copied().flatten().map(byte).collect();
        let length = table.len();
        let known = self.tables.iter().position(|known| *known == table);
        let number = known.unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        });
        format!("{},x", plus(&self.name, number * length + phase))
    }
}

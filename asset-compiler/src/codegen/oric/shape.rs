//! A sprite as the bytes that drawing it changes. Both blitters, erasing and clipping start from
//! this, so they cannot disagree about the picture.

use std::ops::Range;

use tapesmith_art::{Rows, Sheet, split_line_block};
use tapesmith_source::Result;

/// The six pixel bits of a byte.
pub const PIXELS: u8 = 0x3F;

/// Which parts of a sprite are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Whole,
    /// The mask alone.
    Shadow,
    /// The pixels alone.
    Ghost,
}

impl Look {
    pub const ALL: [Look; 3] = [Look::Whole, Look::Shadow, Look::Ghost];

    /// The end of its routine's name.
    pub fn routine(self) -> &'static str {
        match self {
            Look::Whole => "draw",
            Look::Shadow => "draw_shadow",
            Look::Ghost => "draw_ghost",
        }
    }
}

/// Six pixels across one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The pixels that are cleared: in a split-line sprite, on the odd line.
    pub solid: u8,
    /// The pixels that are set: in a split-line sprite, on the even line below.
    pub ink: u8,
}

impl Cell {
    pub fn is_clear(self) -> bool {
        self == Cell::default()
    }

    fn seen_as(self, look: Look) -> Cell {
        match look {
            Look::Whole => self,
            Look::Shadow => Cell { ink: 0, ..self },
            Look::Ghost => Cell { solid: 0, ..self },
        }
    }
}

/// An ink attribute, in the blank byte before a run of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// From -1, the leading byte.
    pub column: i32,
    /// 1 to 7.
    pub ink: u8,
}

/// A pair of lines in a split-line sprite, or one line of a plain one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub changes: Vec<Change>,
}

impl Row {
    /// The cell in a column, which may be -1, and the attribute that goes there.
    pub fn at(&self, column: i32, look: Look) -> (Cell, Option<u8>) {
        let cell =
            usize::try_from(column).map_or(Cell::default(), |at| self.cells[at].seen_as(look));
        let change = self
            .changes
            .iter()
            .find(|change| change.column == column && look != Look::Shadow);
        (cell, change.map(|change| change.ink))
    }
}

/// One frame at one shift.
pub type Image = Vec<Row>;

/// Every frame at every shift, without the rows that are clear in all of them.
pub struct Shape {
    /// Whether it is a split-line sprite.
    pub split: bool,
    /// The frame's size in pixels.
    pub size: (usize, usize),
    /// How many shifts each frame has.
    pub shifts: usize,
    /// How many pairs of clear lines were left out at the top.
    pub top: usize,
    /// The rows of each image: 0 if the sprite is wholly clear.
    pub rows: usize,
    /// The columns in which any image has anything.
    pub columns: Range<usize>,
    /// The first frame's shifts, then the next frame's.
    pub images: Vec<Image>,
}

/// What drawing changes on every other line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Band {
    pub columns: Range<i32>,
    /// How many of those lines, from the top: 0 if nothing changes.
    pub lines: usize,
}

impl Band {
    fn include(&mut self, line: usize, column: i32) {
        let Range { start, end } = if self.lines == 0 {
            column..column
        } else {
            self.columns.clone()
        };
        *self = Band {
            columns: start.min(column)..end.max(column + 1),
            lines: self.lines.max(line + 1),
        };
    }
}

impl Shape {
    pub fn new(sheet: &Sheet, step: usize) -> Result<Shape> {
        let split = sheet.rows != Rows::All;
        let width = (sheet.width + 6 - step).div_ceil(6);
        let mut images = Vec::new();
        for frame in 0..sheet.frames.len() {
            for shift in (0..6).step_by(step) {
                images.push(if split {
                    split_image(&split_line_block(sheet, frame, shift)?, width)
                } else {
                    plain_image(sheet, frame, shift, width)
                });
            }
        }
        let height = images.first().map_or(0, Vec::len);
        let has = |row: usize, column: usize| {
            images
                .iter()
                .any(|image| !image[row].cells[column].is_clear())
        };
        let rows = extent(height, |row| (0..width).any(|column| has(row, column)));
        let columns = extent(width, |column| rows.clone().any(|row| has(row, column)));
        let (top, first) = if split {
            (rows.start, rows.start)
        } else {
            (rows.start / 2, rows.start & !1)
        };
        for image in &mut images {
            image.truncate(rows.end);
            image.drain(..first);
        }
        let size = (sheet.width, sheet.height);
        Ok(Shape {
            split,
            size,
            shifts: 6 / step,
            top,
            rows: rows.end - first,
            columns,
            images,
        })
    }

    /// The bytes of screen from one row to the next.
    pub fn pitch(&self) -> usize {
        if self.split { 80 } else { 40 }
    }

    /// How far a cell is from the draw routines' pointer, which for a split-line sprite is on the
    /// even line above the first mask.
    pub fn offset(&self, row: usize, column: i32) -> usize {
        (row * self.pitch() + if self.split { 40 } else { 0 }).wrapping_add_signed(column as isize)
    }

    /// The lines that the rows cover.
    pub fn lines(&self) -> usize {
        self.rows * self.pitch() / 40
    }

    /// The columns in which any frame changes anything at one shift, attributes included.
    pub fn reach(&self, shift: usize) -> Range<i32> {
        let used = self
            .bands(shift)
            .into_iter()
            .filter(|band| band.lines > 0)
            .map(|band| band.columns);
        used.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default()
    }

    /// What any frame changes at one shift: on the first line and every other one, then on the
    /// rest.
    pub fn bands(&self, shift: usize) -> [Band; 2] {
        let mut bands = [Band::default(), Band::default()];
        for image in self.images.iter().skip(shift).step_by(self.shifts) {
            for (index, row) in image.iter().enumerate() {
                for (column, cell) in (0..).zip(&row.cells) {
                    if cell.solid != 0 && !self.split {
                        bands[index % 2].include(index / 2, column);
                    }
                    for (band, bits) in bands.iter_mut().zip([cell.solid, cell.ink]) {
                        if bits != 0 && self.split {
                            band.include(index, column);
                        }
                    }
                }
                for change in &row.changes {
                    bands[1].include(index, change.column);
                }
            }
        }
        bands
    }
}

/// From the first to the last of `0..count` that `is_used`.
fn extent(count: usize, is_used: impl Fn(usize) -> bool) -> Range<usize> {
    let end = (0..count)
        .rfind(|&at| is_used(at))
        .map_or(0, |last| last + 1);
    (0..end).find(|&at| is_used(at)).unwrap_or(0)..end
}

fn split_image(block: &[Vec<u8>], width: usize) -> Image {
    let pixels = |byte: u8| if byte & 0x40 == 0 { 0 } else { byte & PIXELS };
    let row = |pair: &[Vec<u8>]| {
        let masks = &pair[0];
        let bitmap = &pair[1];
        let cell = |(mask, &byte): (&u8, &u8)| Cell {
            solid: !mask & PIXELS,
            ink: pixels(byte),
        };
        let mut cells: Vec<_> = masks.iter().zip(bitmap).skip(1).map(cell).collect();
        cells.resize(width, Cell::default());
        // Only an attribute just before pixels does anything. The rest would only spoil a
        // neighbour.
        let runs = (-1..)
            .zip(bitmap.windows(2))
            .filter(|(_, two)| pixels(two[0]) == 0 && pixels(two[1]) != 0);
        Row {
            cells,
            changes: runs
                .map(|(column, two)| Change {
                    column,
                    ink: two[0],
                })
                .collect(),
        }
    };
    block.chunks_exact(2).map(row).collect()
}

fn plain_image(sheet: &Sheet, frame: usize, shift: usize, width: usize) -> Image {
    let art = &sheet.frames[frame];
    let cell = |column: usize, y: usize| {
        let left = (6 * column) as i32 - shift as i32;
        Cell {
            solid: art.solid.bits(left, y, 6),
            ink: art.ink.bits(left, y, 6),
        }
    };
    let row = |y| Row {
        cells: (0..width).map(|column| cell(column, y)).collect(),
        changes: Vec::new(),
    };
    (0..sheet.height).map(row).collect()
}

//! The Spectrum's picture model: cells of 8x8 pixels with an attribute each. FLASH is kept but not
//! shown.

use crate::colour::spectrum_rgba;
use crate::{Image, Rgba};

pub(crate) const BRIGHT: u8 = 0x40;
pub(crate) const FLASH: u8 = 0x80;

/// Eight rows of pixels, bit 7 leftmost and 1 for ink, and their colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    pub rows: [u8; 8],
    pub attribute: u8,
}

/// A picture as cells, left to right and then down.
pub(crate) struct Cells {
    pub columns: usize,
    pub cells: Vec<Cell>,
}

impl Cell {
    /// The ink and the paper.
    pub fn colours(self) -> (Rgba, Rgba) {
        let bright = self.attribute & BRIGHT != 0;
        (
            spectrum_rgba(self.attribute & 7, bright),
            spectrum_rgba(self.attribute >> 3 & 7, bright),
        )
    }
}

impl Cells {
    /// The 6,912 bytes of display memory, for 32x24 cells.
    pub fn to_screen(&self) -> Vec<u8> {
        let mut bytes = vec![0; 6912];
        for (index, cell) in self.cells.iter().enumerate() {
            for (line, &row) in cell.rows.iter().enumerate() {
                bytes[index / 256 * 2048 + line * 256 + index % 256] = row;
            }
            bytes[6144 + index] = cell.attribute;
        }
        bytes
    }

    /// The picture that the ULA shows.
    pub fn show(&self) -> Image {
        let mut pixels = Vec::with_capacity(64 * self.cells.len());
        for cells in self.cells.chunks(self.columns) {
            for line in 0..8 {
                for cell in cells {
                    let (ink, paper) = cell.colours();
                    pixels.extend((0..8).map(|x| {
                        if cell.rows[line] << x & 0x80 == 0 {
                            paper
                        } else {
                            ink
                        }
                    }));
                }
            }
        }
        Image::from_pixels(
            8 * self.columns,
            8 * self.cells.len() / self.columns,
            pixels,
        )
    }
}

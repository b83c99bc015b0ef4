//! The Spectrum's picture.

use super::ula::Ula;
use crate::memory::{Location, PAGE, PAGE_OF_BANK};
use crate::screen::{Rgb, Screen};

pub const SCREEN_SIZE: usize = 6912;
/// The beam's log keeps the border colour and the paging register at these locations, which are ROM.
pub const BORDER: Location = 0;
pub const PAGING: Location = 1;

/// The border that is shown, in pixels.
const SIDE: usize = 32;
const TOP: usize = 24;

static PALETTE: [Rgb; 16] = {
    let mut palette = [[0; 3]; 16];
    let mut colour = 0;
    while colour < 16 {
        let level = if colour < 8 { 0xCD } else { 0xFF };
        palette[colour as usize] =
            [(colour >> 1 & 1) * level, (colour >> 2 & 1) * level, (colour & 1) * level];
        colour += 1;
    }
    palette
};

pub fn bitmap_location(paging: u8) -> Location {
    PAGE_OF_BANK[if paging & 8 == 0 { 5 } else { 7 }] * PAGE
}

/// The locations of a cell's bitmap byte and attribute.
fn cell_locations(paging: u8, column: usize, y: usize) -> [Location; 2] {
    let row = (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2;
    [row, 6144 + y / 8 * 32].map(|offset| bitmap_location(paging) + offset + column)
}

/// What an unclaimed port reads at `t`: the byte that the ULA is fetching, if any.
pub fn floating_bus(ula: &Ula, t: u32) -> u8 {
    let since = t.wrapping_sub(ula.timing.first_pixel);
    let (y, x) = ((since / ula.timing.line) as usize, (since % ula.timing.line) as usize);
    if y >= 192 || x >= 128 || !(2..6).contains(&(x & 7)) {
        return 0xFF;
    }
    ula.parts.memory.cells[cell_locations(ula.paging, x / 8 * 2 + (x & 7) / 4, y)[x & 1]] as u8
}

pub fn draw(ula: &Ula, beam: bool) -> Screen {
    let (width, height) = (256 + 2 * SIDE, 192 + 2 * TOP);
    let mut bytes = ula.parts.memory.bytes(ula.parts.memory.all());
    (bytes[BORDER], bytes[PAGING]) = (ula.port & 7, ula.paging & 8);
    let mut replay = ula.parts.beam.replay(bytes, beam);
    let flashed = ula.parts.frame.saturating_sub(beam.into()) & 16 != 0;
    let corner = ula.timing.first_pixel - TOP as u32 * ula.timing.line - SIDE as u32 / 2;
    let mut pixels = vec![0; width * height];
    for (line, row) in pixels.chunks_exact_mut(width).enumerate() {
        for (index, cell) in row.chunks_exact_mut(8).enumerate() {
            let t = corner + line as u32 * ula.timing.line + 4 * index as u32;
            let (column, y) = (index.wrapping_sub(SIDE / 8), line.wrapping_sub(TOP));
            if column >= 32 || y >= 192 {
                cell.fill(replay.at(t + 4)[BORDER]);
                continue;
            }
            // The ULA fetches two cells together, 2 and 4 T into each group of 8.
            let memory = replay.at(if column & 1 == 0 { t + 2 } else { t });
            let [bits, attribute] = cell_locations(memory[PAGING], column, y).map(|at| memory[at]);
            let bits = if flashed && attribute & 0x80 != 0 { !bits } else { bits };
            let shade = |colour: u8| if colour == 0 { 0 } else { colour | attribute >> 3 & 8 };
            let (ink, paper) = (shade(attribute & 7), shade(attribute >> 3 & 7));
            for (x, pixel) in cell.iter_mut().enumerate() {
                *pixel = if bits << x & 0x80 != 0 { ink } else { paper };
            }
        }
    }
    Screen { width, height, pixels, palette: &PALETTE, bitmap: [SIDE, TOP, 256, 192] }
}

//! The Spectrum's picture.

use tapesmith_machine::spectrum::SCREEN;
use tapesmith_machine::{Model, Timing};

use super::ula::Ula;
use crate::Picture;
use crate::memory::Location;

pub const SCREEN_SIZE: usize = 6912;
pub const BITMAP_SIZE: usize = 6144;
/// The beam's log keeps the border colour and the paging register at these locations, which are
/// ROM.
pub const BORDER: Location = 0;
pub const PAGING: Location = 1;

/// The border that is shown, in pixels.
const SIDE: usize = 32;
const TOP: usize = 24;

/// Where a model's main screen and its second one are. With no second, both are the main one.
pub fn screens(model: &Model) -> [Location; 2] {
    match &model.banks {
        Some(banks) => banks.screens.map(|bank| banks.start_of(bank) as Location),
        None => [SCREEN.start as Location; 2],
    }
}

/// The locations of a cell's bitmap byte and attribute, on the screen at `screen`.
pub fn cell_locations(screen: Location, column: usize, y: usize) -> [Location; 2] {
    let row = (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2;
    [row, BITMAP_SIZE + y / 8 * 32].map(|offset| screen + offset + column)
}

/// When a cell is read. The ULA fetches two cells together, 2 and 4 T into each group of 8.
pub fn read_time(timing: &Timing, column: usize, y: usize) -> u32 {
    let early = if column & 1 == 0 { 2 } else { 0 };
    timing.first_pixel + y as u32 * timing.line + 4 * column as u32 + early
}

/// A cell's pixels, as numbers in the palette.
pub fn colours(bits: u8, attribute: u8) -> [u8; 8] {
    let shade = |colour: u8| {
        if colour == 0 {
            0
        } else {
            colour | attribute >> 3 & 8
        }
    };
    let ink = shade(attribute & 7);
    let paper = shade(attribute >> 3 & 7);
    std::array::from_fn(|x| if bits << x & 0x80 != 0 { ink } else { paper })
}

/// What an unclaimed port reads at `t`: the byte that the ULA is fetching, if any.
pub fn floating_bus(ula: &Ula, t: u32) -> u8 {
    let since = t.wrapping_sub(ula.timing.first_pixel);
    let y = (since / ula.timing.line) as usize;
    let x = (since % ula.timing.line) as usize;
    if y >= 192 || x >= 128 || !(2..6).contains(&(x & 7)) {
        return 0xFF;
    }
    ula.parts.memory.cells
        [cell_locations(ula.bitmap_location(ula.paging), x / 8 * 2 + (x & 7) / 4, y)[x & 1]]
        as u8
}

pub fn draw(ula: &Ula, beam: bool) -> Picture {
    let width = 256 + 2 * SIDE;
    let height = 192 + 2 * TOP;
    let mut bytes = ula.parts.memory.bytes(ula.parts.memory.all());
    bytes[BORDER] = ula.port & 7;
    bytes[PAGING] = ula.paging & 8;
    let mut replay = ula.parts.beam.replay(bytes, beam);
    let flashed = ula.parts.frame.saturating_sub(beam.into()) & 16 != 0;
    let corner = ula.timing.first_pixel - TOP as u32 * ula.timing.line - SIDE as u32 / 2;
    let mut pixels = vec![0; width * height];
    for (line, row) in pixels.chunks_exact_mut(width).enumerate() {
        for (index, cell) in row.chunks_exact_mut(8).enumerate() {
            let t = corner + line as u32 * ula.timing.line + 4 * index as u32;
            let column = index.wrapping_sub(SIDE / 8);
            let y = line.wrapping_sub(TOP);
            if column >= 32 || y >= 192 {
                cell.fill(replay.at(t + 4)[BORDER]);
                continue;
            }
            let memory = replay.at(read_time(ula.timing, column, y));
            let [bits, attribute] =
                cell_locations(ula.bitmap_location(memory[PAGING]), column, y).map(|at| memory[at]);
            let bits = if flashed && attribute & 0x80 != 0 {
                !bits
            } else {
                bits
            };
            cell.copy_from_slice(&colours(bits, attribute));
        }
    }
    Picture {
        width,
        height,
        pixels,
        bitmap_left: SIDE,
        bitmap_top: TOP,
    }
}

//! When the ULA reads each byte of the screen, and when the CPU has written it.

use tapesmith_machine::Timing;

use super::video::{BITMAP_SIZE, cell_locations, colours, read_time};
use crate::{Computer, Location};

/// Eight pixels of the Spectrum's screen on show.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScreenCell {
    /// Its byte of the bitmap, and its attribute.
    pub locations: [Location; 2],
    /// The cycles into a frame from which a write to them is too late to be seen.
    pub read_at: u32,
}

impl ScreenCell {
    /// The colours of the pixels that those two bytes make, without FLASH.
    pub fn colours([bits, attribute]: [u8; 2]) -> [u8; 8] {
        colours(bits, attribute)
    }
}

/// A change to the Spectrum's screen on show.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScreenWrite {
    /// In cycles since power-on.
    pub time: u64,
    /// The byte.
    pub location: Location,
    /// What it held.
    pub old: u8,
    /// What it holds after.
    pub new: u8,
    /// The cycles into a frame at which the byte is first and last read.
    pub read_at: [u32; 2],
}

impl Computer {
    /// The cell of a Spectrum's screen at a column of bytes and a line.
    pub fn screen_cell(&self, column: usize, y: usize) -> ScreenCell {
        ScreenCell {
            locations: cell_locations(self.screen_locations().start, column, y),
            read_at: read_time(&self.target().model().timing, column, y),
        }
    }

    /// The changes to a Spectrum's screen from the time `since` on, as far back as the last frame.
    pub fn screen_writes(&self, since: u64) -> Vec<ScreenWrite> {
        let timing = &self.target().model().timing;
        let screen = self.screen_locations();
        self.screen_changes(since)
            .map(|(time, location, [old, new])| ScreenWrite {
                time,
                location,
                old,
                new,
                read_at: read_times(timing, location - screen.start),
            })
            .collect()
    }
}

fn read_times(timing: &Timing, offset: usize) -> [u32; 2] {
    let lines = match offset.checked_sub(BITMAP_SIZE) {
        Some(attribute) => [0, 7].map(|line| attribute / 32 * 8 + line),
        None => [offset >> 5 & 0xC0 | offset >> 2 & 0x38 | offset >> 8 & 7; 2],
    };
    lines.map(|y| read_time(timing, offset % 32, y))
}

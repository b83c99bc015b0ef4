//! What the Oric's sprite routines take for granted.

use std::ops::{Range, RangeInclusive};

use tapesmith_machine::oric::{PLATFORM, TEXT_SCREEN};
use tapesmith_program::header::SpriteShape;
use tapesmith_source::Diagnostic;

use crate::Machine;

/// A byte of the screen with neither of these bits is an attribute.
const PIXEL_BITS: u8 = 0x60;
/// The runtime's record of a window that is smaller than the screen.
const WINDOW: &str = "__window";
/// The attributes that select HIRES.
const SELECTS_HIRES: RangeInclusive<u8> = 0x1C..=0x1F;

impl Machine {
    /// In TEXT a drawing shows nothing, and lands on the fonts and the text.
    pub(crate) fn in_text_mode(&self, routine: &str) -> Option<Diagnostic> {
        // The mode changes only when the beam meets the attribute.
        let selects_hires =
            |address: u32| SELECTS_HIRES.contains(&(self.peek(address as u16) & 0x7F));
        let is_hires = self.shows_bitmap() || TEXT_SCREEN.into_iter().any(selects_hires);
        (!is_hires).then(|| {
            Diagnostic::error(format!(
                "`{routine}` was called while the screen is in TEXT"
            ))
            .help("call `hires_enter` first")
        })
    }

    /// A sprite on every line takes each byte in its box for pixels, in the picture at `start`.
    pub(crate) fn covers_attribute(
        &self,
        what: &str,
        shape: &SpriteShape,
        [x, y]: [i32; 2],
        start: u16,
        clips: bool,
    ) -> Option<Diagnostic> {
        let screen = &PLATFORM.screen;
        let window = self.declared(WINDOW).filter(|_| clips);
        let edge = |nth: u16| window.map(|it| usize::from(self.peek(it.at.cpu + nth)));
        let side = |nth: u16| edge(nth).map(|column| column * screen.byte_width);
        let columns = side(0).unwrap_or(0)..side(1).unwrap_or(screen.width);
        let lines = edge(2).unwrap_or(0)..edge(3).unwrap_or(screen.height);
        let within = |start: i32, size: usize, limits: Range<usize>| {
            let clamp = |at: i32| at.clamp(limits.start as i32, limits.end as i32) as usize;
            clamp(start)..clamp(start + size as i32)
        };
        let left = x - x.rem_euclid(i32::from(shape.step).max(1));
        let across = within(left, shape.width, columns);
        let columns = across.start / screen.byte_width..across.end.div_ceil(screen.byte_width);
        if across.is_empty() {
            return None;
        }
        let line_bytes = screen.width / screen.byte_width;
        let byte =
            |(column, line): (usize, usize)| self.peek(start + (line * line_bytes + column) as u16);
        let (column, line) = within(y, shape.height, lines)
            .flat_map(|line| columns.clone().map(move |column| (column, line)))
            .find(|&cell| byte(cell) & PIXEL_BITS == 0)?;
        let message = format!(
            "{what} x {x}, y {y}, over the attribute ${:02X} in column {column} of line {line}",
            byte((column, line))
        );
        let help = format!(
            "`{}` has `rows = \"all\"`, so keep it off the colours, or make it a split-line sprite",
            shape.name
        );
        Some(Diagnostic::error(message).help(help))
    }
}

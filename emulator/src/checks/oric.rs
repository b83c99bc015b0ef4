//! What the Oric's sprite routines take for granted.

use tapesmith_machine::oric::{BITMAP, PLATFORM};
use tapesmith_program::header::SpriteShape;
use tapesmith_source::Diagnostic;

use crate::Machine;

/// A byte of the screen with neither of these bits is an attribute.
const PIXEL_BITS: u8 = 0x60;

impl Machine {
    /// A sprite on every line takes each byte in its box for pixels.
    pub(super) fn covers_attribute(
        &self,
        routine: &str,
        shape: &SpriteShape,
        [x, y]: [i32; 2],
    ) -> Option<Diagnostic> {
        let screen = &PLATFORM.screen;
        let within = |start: i32, size: usize, limit: usize| {
            let clamp = |at: i32| at.clamp(0, limit as i32) as usize;
            clamp(start)..clamp(start + size as i32)
        };
        let left = x - x.rem_euclid(i32::from(shape.step).max(1));
        let across = within(left, shape.width, screen.width);
        let columns = across.start / screen.byte_width..across.end.div_ceil(screen.byte_width);
        if across.is_empty() {
            return None;
        }
        let line_bytes = screen.width / screen.byte_width;
        let byte = |(column, line): (usize, usize)| {
            self.peek((BITMAP.start as usize + line * line_bytes + column) as u16)
        };
        let (column, line) = within(y, shape.height, screen.height)
            .flat_map(|line| columns.clone().map(move |column| (column, line)))
            .find(|&cell| byte(cell) & PIXEL_BITS == 0)?;
        let message = format!(
            "`{routine}` was called for x {x}, y {y}, over the attribute ${:02X} in column {column} of line {line}",
            byte((column, line))
        );
        let help = format!(
            "`{}` has `rows = \"all\"`, so keep it off the colours, or make it a split-line sprite",
            shape.name
        );
        Some(Diagnostic::error(message).help(help))
    }
}

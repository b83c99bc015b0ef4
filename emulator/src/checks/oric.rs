//! What the Oric's sprite routines take for granted.

use tapesmith_machine::Register;
use tapesmith_machine::oric::{BITMAP, PLATFORM};
use tapesmith_program::header::{HeaderKind, SpriteShape};
use tapesmith_source::Diagnostic;

use crate::Machine;

const DECIMAL_FLAG: u16 = 0x08;
/// A byte of the screen with neither of these bits is an attribute.
const PIXEL_BITS: u8 = 0x60;

impl Machine {
    /// The runtime works out its addresses with ADC.
    pub(super) fn in_decimal_mode(&self, routine: &str) -> Option<Diagnostic> {
        (self.get(Register::P) & DECIMAL_FLAG != 0).then(|| {
            Diagnostic::error(format!("`{routine}` was called in decimal mode"))
                .help("put `cld` after the decimal arithmetic")
        })
    }

    /// The runtime's routines share their bytes of page zero, so one may not interrupt another.
    pub(super) fn interrupts_the_runtime(&self, routine: &str) -> Option<Diagnostic> {
        let stack = &self.calls().stack;
        let interrupted = &stack[..stack.iter().rposition(|call| call.interrupt)?];
        let other = self.names.program.declared.iter().find(|other| {
            let location = self.names.locate(other.at);
            let is_running = interrupted.iter().any(|call| call.target == location);
            is_running && other.header.kind == HeaderKind::Routine && other.header.waits.is_none()
        })?;
        let message = format!(
            "an interrupt handler called `{routine}` in the midst of `{}`, and they share page zero",
            other.name
        );
        let help = "have the handler set a flag, and make the call from the main loop";
        Some(Diagnostic::error(message).help(help))
    }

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

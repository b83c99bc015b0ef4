//! The report that a Spectrum's BASIC has stopped with.

use std::fmt;

use tapesmith_emulator_core::Event;
use tapesmith_machine::Family;

use crate::{Machine, Register};

/// ERR_NR: one less than the report's number.
const ERROR_NUMBER: u16 = 0x5C3A;
/// TV_FLAG, and its bit that is set while a report waits to be cleared.
const TV_FLAG: u16 = 0x5C3C;
const SHOWS_REPORT: u8 = 0x20;
/// PPC: the line that was running.
const LINE: u16 = 0x5C45;
const BOTTOM_LINE: u16 = 0x50E0;
const FONT: u16 = 0x3C00;
/// BASIC is in charge if no code in RAM runs for this many frames.
const IDLE_FRAMES: u64 = 50;

const REPORTS: [&str; 28] = [
    "0 OK",
    "1 NEXT without FOR",
    "2 Variable not found",
    "3 Subscript wrong",
    "4 Out of memory",
    "5 Out of screen",
    "6 Number too big",
    "7 RETURN without GOSUB",
    "8 End of file",
    "9 STOP statement",
    "A Invalid argument",
    "B Integer out of range",
    "C Nonsense in BASIC",
    "D BREAK - CONT repeats",
    "E Out of DATA",
    "F Invalid file name",
    "G No room for line",
    "H STOP in INPUT",
    "I FOR without NEXT",
    "J Invalid I/O device",
    "K Invalid colour",
    "L BREAK into program",
    "M RAMTOP no good",
    "N Statement lost",
    "O Invalid stream",
    "P FN without DEF",
    "Q Parameter error",
    "R Tape loading error",
];

#[derive(Clone, Copy)]
pub(super) struct Report {
    pub number: u8,
    line: u16,
}

impl Report {
    pub const OK: u8 = 0;
    pub const STOP: u8 = 9;

    pub fn is_error(&self) -> bool {
        ![Report::OK, Report::STOP].contains(&self.number)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = REPORTS.get(usize::from(self.number));
        let text = text.unwrap_or(&"an error of the 128K's or an add-on's");
        write!(f, "{text}, in line {}", self.line)
    }
}

impl Machine {
    /// The report on the screen, if BASIC has stopped.
    pub(super) fn basic_report(&self) -> Option<Report> {
        if self.target().family() != Family::Spectrum || self.peek(TV_FLAG) & SHOWS_REPORT == 0 {
            return None;
        }
        // Machine code may have put anything in BASIC's variables.
        let mut ahead = self.clone();
        ahead.stop_in_ram(true);
        ahead.stopped_at = None;
        let mut takes_interrupts = false;
        while ahead.frame() < self.frame() + IDLE_FRAMES {
            if !matches!(ahead.run(u64::MAX), Ok(Event::Frame)) {
                return None;
            }
            takes_interrupts |= ahead.get(Register::IFF) != 0;
        }
        let number = self.peek(ERROR_NUMBER).wrapping_add(1);
        // BASIC that is still running has the number of OK too.
        let has_stopped = number != Report::OK || ahead.shows_ok();
        (has_stopped && takes_interrupts && ahead.get(Register::IY) == ERROR_NUMBER).then(|| {
            Report {
                number,
                line: self.peek_word(LINE),
            }
        })
    }

    /// Whether the bottom line starts with that report. It pages in the ROM that has the font.
    fn shows_ok(&mut self) -> bool {
        if self.target().banks().is_some() {
            self.set_paging(0x10);
        }
        (BOTTOM_LINE..)
            .zip(REPORTS[0].bytes())
            .all(|(cell, letter)| {
                let glyph = FONT + 8 * u16::from(letter);
                (0..8).all(|row| self.peek(cell + 256 * row) == self.peek(glyph + row))
            })
    }
}

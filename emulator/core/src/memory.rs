//! ROM and RAM, with marks beside each byte.
//!
//! A byte and its marks share one 16-bit cell, so the load that fetches an opcode or precedes a
//! write also tells whether anything unusual must happen. Contention, traps, breakpoints and crash
//! checks cost nothing more.

use std::ops::Range;

/// An access may wait, or reach the picture or a chip.
pub const SLOW: u16 = 0x0100;
/// Writes are ignored.
pub const ROM: u16 = 0x0200;
/// The machine does something in place of the instruction here, such as loading a tape block.
pub const TRAP: u16 = 0x0400;
/// A run stops here.
pub const BREAK: u16 = 0x0800;
/// A read or a write here is looked into: it may meet a watchpoint, or reach a chip.
pub const WATCH: u16 = 0x1000;
/// Data, or memory that nothing loaded. A write clears this mark, since it may be making code.
pub const NO_CODE: u16 = 0x2000;
/// Only code with the same mark may write here.
pub const NO_WRITE: u16 = 0x4000;
/// The stack should not come here.
pub const NO_PUSH: u16 = 0x8000;

/// The marks that matter before an instruction.
pub const BEFORE_RUNNING: u16 = TRAP | BREAK | NO_CODE;

/// The marks that matter to a write.
#[inline(always)]
pub fn before_writing(push: bool) -> u16 {
    SLOW | ROM | WATCH | NO_CODE | NO_WRITE | if push { NO_PUSH } else { 0 }
}

pub const PAGE: usize = tapesmith_machine::PAGE_SIZE as usize;

/// A byte's index in all of a machine's memory, whatever is paged in: its location in the machine's
/// model. Further ROMs come after the last of those.
pub type Location = usize;

/// A range of the model's locations, for indexing.
pub const fn locations(range: Range<u32>) -> Range<Location> {
    range.start as Location..range.end as Location
}

#[derive(Clone)]
pub struct Memory {
    pub cells: Vec<u16>,
    /// What to add to an address in each quarter to get its location.
    offsets: [usize; 4],
}

impl Memory {
    pub fn new(pages: usize, fill: u8) -> Memory {
        Memory {
            cells: vec![fill.into(); pages * PAGE],
            offsets: [0; 4],
        }
    }

    pub fn page_in(&mut self, quarter: usize, page: usize) {
        self.offsets[quarter] = (page * PAGE).wrapping_sub(quarter * PAGE);
    }

    #[inline(always)]
    pub fn location(&self, address: u16) -> Location {
        self.offsets[usize::from(address >> 14)].wrapping_add(address.into())
    }

    #[inline(always)]
    pub fn cell(&self, address: u16) -> u16 {
        self.cells[self.location(address)]
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.cell(address) as u8
    }

    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Writes with no checks and no time, as a loader would. ROM stays as it is.
    pub fn poke(&mut self, address: u16, value: u8) {
        if self.cell(address) & ROM == 0 {
            self.fill(self.location(address), &[value]);
        }
    }

    /// Loads `bytes` from `start` on.
    pub fn fill(&mut self, start: Location, bytes: &[u8]) {
        for (cell, &byte) in self.cells[start..].iter_mut().zip(bytes) {
            *cell = *cell & 0xFF00 & !NO_CODE | u16::from(byte);
        }
    }

    pub fn bytes(&self, locations: Range<Location>) -> Vec<u8> {
        self.cells[locations]
            .iter()
            .map(|&cell| cell as u8)
            .collect()
    }

    pub fn all(&self) -> Range<Location> {
        0..self.cells.len()
    }

    pub fn mark(&mut self, locations: Range<Location>, marks: u16) {
        for cell in &mut self.cells[locations] {
            *cell |= marks;
        }
    }

    pub fn unmark(&mut self, locations: Range<Location>, marks: u16) {
        for cell in &mut self.cells[locations] {
            *cell &= !marks;
        }
    }

    /// Marks all RAM except `spared`.
    pub fn mark_ram(&mut self, marks: u16, spared: &[Range<Location>]) {
        for cell in &mut self.cells {
            *cell |= if *cell & ROM == 0 { marks } else { 0 };
        }
        for locations in spared {
            self.unmark(locations.clone(), marks);
        }
    }
}

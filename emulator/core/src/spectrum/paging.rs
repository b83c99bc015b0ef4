//! The paging ports: $7FFD, and the +2A and +3's $1FFD.

use tapesmith_machine::spectrum::{PAGING_PORT, SECOND_PAGING_PORT};
use tapesmith_machine::{Bank, Model, Target};

use super::ula::Ula;
use super::video::PAGING;
use crate::Event;
use crate::board::Exit;
use crate::memory::PAGE;

// The bits of $7FFD.
const BANK: u8 = 0x07;
const SECOND_SCREEN: u8 = 0x08;
const ODD_ROM: u8 = 0x10;
const LOCKED: u8 = 0x20;

// The bits of $1FFD. With the first set, the next two are the number of a layout.
const ALL_RAM: u8 = 0x01;
pub const UPPER_ROMS: u8 = 0x04;

/// The address lines that $1FFD looks at.
const SECOND_PORT_LINES: u16 = 0xF002;

/// The page of memory that holds each ROM and each bank. Some games page many times in a frame.
#[derive(Clone)]
pub struct Pages {
    pub roms: [usize; 4],
    banks: [usize; 8],
}

impl Pages {
    pub fn of(model: &Model) -> Pages {
        // All ROMs but the first come after the RAM. A model with fewer than four repeats them.
        let rom = |number| match number % model.roms as usize {
            0 => 0,
            number => model.location_count() as usize / PAGE + number - 1,
        };
        let bank = |number| {
            let banks = model.banks.as_ref();
            banks.map_or(0, |banks| banks.start_of(number as Bank) as usize / PAGE)
        };
        Pages {
            roms: std::array::from_fn(rom),
            banks: std::array::from_fn(bank),
        }
    }
}

/// The paging that a program has asked for, and that its machine lacks.
#[derive(Clone, Default)]
pub struct Wishes {
    banks: bool,
    all_ram: bool,
}

impl Wishes {
    /// The smallest machine that grants them, if there are any.
    pub fn machine(&self) -> Option<Target> {
        let grants = |target: &Target| {
            let banks = target.banks();
            banks.is_some_and(|banks| !self.all_ram || !banks.all_ram.is_empty())
        };
        let smallest = Target::ALL.iter().copied().find(grants);
        smallest.filter(|_| self.banks || self.all_ram)
    }
}

impl Ula {
    /// A write to a port whose A15 and A1 are low.
    pub fn write_paging_port(&mut self, t: u32, port: u16, value: u8) {
        if self.paging & LOCKED != 0 {
            return;
        }
        let banks = self.model.banks.as_ref();
        let has_second_port = banks.is_some_and(|banks| !banks.all_ram.is_empty());
        let is_port = |usual: u16, lines: u16| (port ^ usual) & lines == 0;
        // `out ($FD),a` with $1F in A is meant for a 128K.
        if port == SECOND_PAGING_PORT && value & ALL_RAM != 0 && value != 0x1F {
            self.wishes.all_ram |= !has_second_port;
        }
        match banks {
            None => self.wishes.banks |= port as u8 == 0xFD && value & (BANK | SECOND_SCREEN) != 0,
            Some(banks) if is_port(PAGING_PORT, banks.port_lines) => self.page(t, value),
            Some(_) if is_port(SECOND_PAGING_PORT, SECOND_PORT_LINES) => {
                self.page_both(t, self.paging, value);
            }
            Some(_) => {}
        }
    }

    /// A read of such a port, which gave `value`.
    pub fn read_paging_port(&mut self, t: u32, value: u8) {
        if self
            .model
            .banks
            .as_ref()
            .is_some_and(|banks| banks.pages_on_read)
        {
            self.write_paging_port(t, PAGING_PORT, value);
        }
    }

    /// The bank in each quarter of memory, while RAM takes the ROM's place.
    pub fn all_ram_layout(&self) -> Option<&'static [Bank; 4]> {
        let number = usize::from(self.second_paging >> 1 & 3);
        let layout = self.model.banks.as_ref()?.all_ram.get(number);
        layout.filter(|_| self.second_paging & ALL_RAM != 0)
    }

    /// The ROM that the two ports choose.
    pub fn rom_number(&self) -> usize {
        let pair = usize::from(self.second_paging & UPPER_ROMS != 0);
        2 * pair + usize::from(self.paging & ODD_ROM != 0)
    }

    /// Sets $7FFD, even if it is locked.
    pub fn page(&mut self, t: u32, value: u8) {
        self.page_both(t, value, self.second_paging);
    }

    /// Sets $7FFD and $1FFD. A machine ignores a port that it lacks.
    pub fn page_both(&mut self, t: u32, first: u8, second: u8) {
        let model = self.model;
        let Some(banks) = &model.banks else {
            return;
        };
        let [old, new] = [self.paging, first].map(|value| value & SECOND_SCREEN);
        self.parts.beam.log(t, PAGING, old, new);
        let window = banks.window.start as u16;
        let old_window = self.parts.memory.location(window);
        self.paging = first;
        self.second_paging = second;

        let layout = self.all_ram_layout();
        let rom = self.pages.roms[self.rom_number()];
        let memory = &mut self.parts.memory;
        let bank = Bank::from(first & BANK);
        let slots = match layout {
            Some(layout) => layout.map(Some),
            None => [None, banks.slots[1], banks.slots[2], Some(bank)],
        };
        for (quarter, slot) in slots.into_iter().enumerate() {
            let page = slot.map_or(rom, |bank| self.pages.banks[usize::from(bank)]);
            memory.page_in(quarter, page);
        }
        // Only the gate array has other layouts, and it delays no cycle for its address alone.
        self.contended[usize::from(window) / PAGE] =
            !model.has_gate_array && banks.contended.contains(&bank);

        let is_new_bank = self.parts.memory.location(window) != old_window;
        if is_new_bank && std::mem::take(&mut self.parts.stops_at_paging) {
            self.parts.exit = Some(Exit::Event(Event::Paged));
            self.limit = 0;
        }
    }
}

//! Banked addresses, and where each byte really is.
//!
//! A byte can have several addresses, but it has one *location*. Memory as a program first sees it
//! has the locations 0 to $FFFF, so there a location is an address. The other banks follow, in
//! order.

use std::fmt;
use std::ops::Range;

use crate::Model;

/// The size of a bank, of a ROM, and of each quarter of the CPU's memory.
pub const PAGE_SIZE: u32 = 0x4000;

/// The number of a bank of RAM.
pub type Bank = u16;

/// An address as the CPU sees it, with the bank that must be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// `None` stands for whatever is there when the program starts.
    pub bank: Option<Bank>,
    /// What an instruction holds.
    pub cpu: u16,
}

impl Address {
    /// An address in no chosen bank.
    pub const fn plain(cpu: u16) -> Address {
        Address { bank: None, cpu }
    }

    /// An address in `bank`.
    pub const fn in_bank(cpu: u16, bank: Bank) -> Address {
        Address {
            bank: Some(bank),
            cpu,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${:04X}", self.cpu)?;
        match self.bank {
            Some(bank) => write!(f, " in bank {bank}"),
            None => Ok(()),
        }
    }
}

/// RAM that is paged.
#[derive(Debug)]
#[non_exhaustive]
pub struct Banks {
    /// They are numbered from 0.
    pub count: Bank,
    /// The bank in each quarter of memory when a program starts. ROM has none.
    pub slots: [Option<Bank>; 4],
    /// The addresses at which any bank can be paged in.
    pub window: Range<u32>,
    /// The banks that hold the main screen and the second one.
    pub screens: [Bank; 2],
    /// The banks that the video chip slows down.
    pub contended: &'static [Bank],
    /// The address lines that the paging port looks at.
    pub port_lines: u16,
    /// Whether a read of that port pages too, by the byte that is read.
    pub pages_on_read: bool,
    /// The layouts with RAM in every quarter. A machine that has any has a second paging port.
    pub all_ram: &'static [[Bank; 4]],
}

impl Banks {
    /// The bank that is at `address` when a program starts.
    pub fn usually_at(&self, address: u16) -> Option<Bank> {
        self.slots[(u32::from(address) / PAGE_SIZE) as usize]
    }

    /// Whether `bank` stays in view whatever is paged into the window.
    pub fn is_always_in_view(&self, bank: Bank) -> bool {
        self.start_of(bank) < self.window.start
    }

    /// The banks that are out of view when a program starts.
    fn hidden(&self) -> impl Iterator<Item = Bank> {
        (0..self.count).filter(|&bank| !self.slots.contains(&Some(bank)))
    }

    /// The location of a bank's first byte. Numbers past the last bank wrap round, as they do in
    /// the hardware.
    pub fn start_of(&self, bank: Bank) -> u32 {
        let bank = bank % self.count;
        let page = match self.slots.iter().position(|&slot| slot == Some(bank)) {
            Some(slot) => slot,
            None => self.slots.len() + self.hidden().take_while(|&other| other != bank).count(),
        };
        page as u32 * PAGE_SIZE
    }

    /// The locations of a whole bank.
    pub fn span_of(&self, bank: Bank) -> Range<u32> {
        self.start_of(bank)..self.start_of(bank) + PAGE_SIZE
    }
}

impl Model {
    /// How many locations there are.
    pub fn location_count(&self) -> u32 {
        let hidden = self
            .banks
            .as_ref()
            .map_or(0, |banks| banks.hidden().count());
        0x10000 + hidden as u32 * PAGE_SIZE
    }

    /// Where a byte really is. A machine without banks ignores the bank, and so does ROM.
    pub fn locate(&self, address: Address) -> u32 {
        match (&self.banks, address.bank) {
            (Some(banks), Some(bank)) if banks.usually_at(address.cpu).is_some() => {
                banks.start_of(bank) + u32::from(address.cpu) % PAGE_SIZE
            }
            _ => address.cpu.into(),
        }
    }

    /// The locations of `size` bytes from `address` on.
    pub fn span(&self, address: Address, size: u32) -> Range<u32> {
        let start = self.locate(address);
        start..start + size
    }

    /// The plainest address of a location: it has a bank only if that must be paged in.
    /// Past the last location there is none.
    pub fn address_of(&self, location: u32) -> Option<Address> {
        if let Ok(address) = u16::try_from(location) {
            return Some(Address::plain(address));
        }
        let banks = self.banks.as_ref()?;
        let bank = banks
            .hidden()
            .nth(((location - 0x10000) / PAGE_SIZE) as usize)?;
        Some(Address::in_bank(
            (banks.window.start + location % PAGE_SIZE) as u16,
            bank,
        ))
    }

    /// The plainest name for the same byte as `address`.
    pub fn plainest(&self, address: Address) -> Address {
        self.address_of(self.locate(address)).unwrap_or(address)
    }

    /// Every location that the video chip slows down.
    pub fn contended_locations(&self) -> crate::RangeSet {
        let banks = self
            .banks
            .iter()
            .flat_map(|banks| banks.contended.iter().map(|&bank| banks.span_of(bank)));
        banks.chain([self.contended.clone()]).collect()
    }
}

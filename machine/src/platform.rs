//! What all the models of a family share.

use std::fmt;
use std::ops::Range;

use crate::{Cpu, Palette, Register};

/// A family of machines. It chooses among the code that has to be written for each: a runtime, a
/// loader, a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The ZX Spectrum and its clones.
    Spectrum,
    /// The Oric-1 and the Atmos.
    Oric,
}

impl Family {
    /// Every family.
    pub const ALL: [Family; 2] = [Family::Spectrum, Family::Oric];

    /// What its models share.
    pub fn platform(self) -> &'static Platform {
        match self {
            Family::Spectrum => &crate::spectrum::PLATFORM,
            Family::Oric => &crate::oric::PLATFORM,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.platform().name)
    }
}

/// The CPU, memory map, screen and keyboard of a family.
#[derive(Debug)]
#[non_exhaustive]
pub struct Platform {
    /// What messages call it.
    pub name: &'static str,
    /// Which family it is.
    pub family: Family,
    /// Its CPU.
    pub cpu: Cpu,
    /// Where the CPU sees the ROM.
    pub rom: Range<u32>,
    /// The RAM that a tape can load into.
    pub ram: Range<u32>,
    /// Up to here lie ROM, the ROM's variables and ports. A loader never pads them.
    pub system_end: u32,
    /// What the machine keeps for itself, lowest first.
    pub areas: &'static [Area],
    /// What the ROM does at each interrupt.
    pub rom_handler: RomHandler,
    /// Its bitmap.
    pub screen: Screen,
    /// Its colours.
    pub palette: Palette,
    /// Its keys.
    pub keyboard: Keyboard,
}

/// A range of memory that the machine has a use for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Area {
    /// What the memory map and routines' headers call it.
    pub name: &'static str,
    /// Its addresses.
    pub range: Range<u32>,
    /// What the author of a program that lies here should know.
    pub caution: Option<&'static str>,
}

impl Area {
    pub(crate) const fn new(name: &'static str, range: Range<u32>) -> Area {
        Area {
            name,
            range,
            caution: None,
        }
    }
}

/// The ROM's interrupt handler, and what it takes for granted.
#[derive(Debug)]
#[non_exhaustive]
pub struct RomHandler {
    /// Where it starts, in each version of the ROM.
    pub entries: &'static [u16],
    /// A register that it writes through, and the value that this must have.
    pub base: Option<(Register, u16)>,
    /// The variables that it writes to.
    pub writes: &'static [Range<u32>],
}

/// A bitmap screen.
#[derive(Debug)]
#[non_exhaustive]
pub struct Screen {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// How many pixels a byte holds.
    pub byte_width: usize,
    /// The bitmap, and any attributes that follow it.
    pub memory: Range<u32>,
    /// The extension of a file that holds those bytes.
    pub extension: &'static str,
}

/// A keyboard matrix and a joystick.
#[derive(Debug)]
#[non_exhaustive]
pub struct Keyboard {
    /// The names of each row's keys from bit 0, between spaces. `_` is no key.
    pub rows: [&'static str; 8],
    /// The same for the joystick's bits.
    pub joystick: &'static str,
    /// The keys that press two others.
    pub pairs: &'static [(&'static str, &'static str)],
}

impl Keyboard {
    /// Other names that people give to keys.
    const OTHER_NAMES: [(&str, &str); 6] = [
        ("return", "enter"),
        ("caps", "shift"),
        ("sym", "symbol"),
        ("esc", "escape"),
        ("del", "delete"),
        ("fire", "joy_fire"),
    ];

    /// The name that a key has here, given any of its names in lower case.
    pub fn usual_name(name: &str) -> &str {
        let known = Keyboard::OTHER_NAMES
            .iter()
            .find(|(other, _)| *other == name);
        known.map_or(name, |(_, usual)| usual)
    }

    /// Each key's name, row and bit. The joystick is row 8.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, u8, u8)> {
        let rows = self.rows.into_iter().chain([self.joystick]);
        rows.zip(0..)
            .flat_map(|(names, row)| {
                names
                    .split(' ')
                    .zip(0..)
                    .map(move |(name, bit)| (name, row, bit))
            })
            .filter(|&(name, _, _)| name != "_")
    }
}

//! The CPUs and machines that programs are for.

use std::fmt;
use std::str::FromStr;

use tapesmith_source::listed;

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cpu {
    /// The Zilog Z80.
    Z80,
    /// The NMOS 6502.
    M6502,
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Cpu::Z80 => "Z80",
            Cpu::M6502 => "6502",
        })
    }
}

/// A machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The 48K ZX Spectrum.
    Zx48,
    /// The 128K ZX Spectrum.
    Zx128,
    /// The 48K Oric-1 and Atmos.
    Oric,
}

impl Target {
    /// Each machine by the name that users give it.
    pub const NAMES: [(&'static str, Target); 3] =
        [("zx48", Target::Zx48), ("zx128", Target::Zx128), ("oric", Target::Oric)];

    /// Its CPU.
    pub fn cpu(self) -> Cpu {
        match self {
            Target::Zx48 | Target::Zx128 => Cpu::Z80,
            Target::Oric => Cpu::M6502,
        }
    }

    /// CPU cycles in one 50 Hz frame.
    pub fn frame_cycles(self) -> u32 {
        match self {
            Target::Zx48 => 69_888,
            Target::Zx128 => 70_908,
            Target::Oric => 19_968,
        }
    }

    /// Where a byte really is, as a bank and an offset, so that two names for it compare equal.
    /// On the 128K, banks 5 and 2 are always at $4000 and $8000, and no bank at $C000 means bank 0.
    /// Elsewhere there are no banks, and the offset is the address.
    pub fn physical(self, address: u16, bank: Option<u8>) -> (Option<u8>, u16) {
        match (self, address >> 14) {
            (Target::Zx128, 1) => (Some(bank.unwrap_or(5)), address & 0x3FFF),
            (Target::Zx128, 2) => (Some(bank.unwrap_or(2)), address & 0x3FFF),
            (Target::Zx128, 3) => (Some(bank.unwrap_or(0)), address & 0x3FFF),
            _ => (None, address),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Target::NAMES[*self as usize].0)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        let known = Target::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        known
            .map(|&(_, target)| target)
            .ok_or_else(|| format!("it must be {}", listed(Target::NAMES.map(|(name, _)| name))))
    }
}

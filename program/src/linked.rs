//! What ELF and Intel HEX share: 32-bit load addresses, whose upper half names a 128K bank.

use tapesmith_source::{Diagnostic, Result};

use tapesmith_machine::{Bank, Cpu, Target, spectrum};

use crate::Segment;

impl Segment {
    /// Bytes at a load address from a linker. $3C000 is $C000 in bank 3, as SDCC and z88dk number
    /// them.
    pub(crate) fn at_load_address(cpu: Cpu, address: u64, bytes: Vec<u8>) -> Result<Segment> {
        if address <= 0xFFFF {
            return Segment::new(address, bytes);
        }
        let bank = address >> 16;
        let low = (address & 0xFFFF) as u32;
        let banks = Target::smallest(cpu, true).banks();
        if banks.is_some_and(|banks| bank < banks.count.into() && banks.window.contains(&low)) {
            return Ok(Segment {
                bank: Some(bank as Bank),
                ..Segment::new(low.into(), bytes)?
            });
        }
        Err(Diagnostic::error(format!(
            "the load address ${address:X} is outside the {cpu}'s memory"
        ))
        .help("link it under $10000 or, for bank N of a 128K Spectrum, at $NC000-$NFFFF")
        .into())
    }

    pub(crate) fn load_address(&self) -> u32 {
        let bank = self
            .bank
            .filter(|_| spectrum::BANKS.window.contains(&self.address.into()))
            .unwrap_or(0);
        u32::from(bank) << 16 | u32::from(self.address)
    }
}

/// Sorts segments and joins those that touch. A byte given twice is an error.
pub(crate) fn join(mut segments: Vec<Segment>) -> Result<Vec<Segment>> {
    segments.retain(|segment| !segment.bytes.is_empty());
    segments.sort_by_key(Segment::load_address);
    let mut joined: Vec<Segment> = Vec::new();
    for segment in segments {
        match joined.last_mut().filter(|last| last.bank == segment.bank) {
            Some(last) if last.range().end == segment.range().start => {
                last.bytes.extend(segment.bytes)
            }
            Some(last) if last.range().end > segment.range().start => {
                let message = format!(
                    "the bytes at ${:04X} and those from ${:04X} overlap",
                    segment.address, last.address
                );
                return Err(Diagnostic::error(message)
                    .help("move one of them in the linker's settings")
                    .into());
            }
            _ => joined.push(segment),
        }
    }
    Ok(joined)
}

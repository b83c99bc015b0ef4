//! A Spectrum as sjasmplus's `device` starts it, which saved memory and snapshots must match.

use super::{Registers, Snapshot};

/// The system variables in which it differs from [`Snapshot::fresh`].
const VARIABLES: [(u16, &[u8]); 8] = [
    (0x5B5C, &[0]),          // BANKM
    (0x5C09, &[20, 1]),      // REPDEL, REPPER
    (0x5C3C, &[1]),          // TV_FLAG: the lower screen is in use
    (0x5C44, &[0, 0, 0, 0]), // NSPPC, PPC, SUBPPC
    (0x5C51, &[0xB6]),       // CURCHL: the keyboard's channel
    (0x5C55, &[0, 0]),       // NXTLIN
    (0x5C6A, &[0x10]),       // FLAGS2
    (0x5C80, &[0x5B, 0]),    // PR_CC
];

/// Where the user-defined graphics lie.
const GRAPHICS: u16 = 0xFF58;
/// They start as the letters A to U, whose first and last rows are blank.
#[rustfmt::skip]
const LETTERS: [u64; 21] = [
    0x3C42427E4242, 0x7C427C42427C, 0x3C424040423C, 0x784442424478, 0x7E407C40407E,
    0x7E407C404040, 0x3C42404E423C, 0x42427E424242, 0x3E080808083E, 0x02020242423C,
    0x444870484442, 0x40404040407E, 0x42665A424242, 0x4262524A4642, 0x3C424242423C,
    0x7C42427C4040, 0x3C4242524A3C, 0x7C42427C4442, 0x3C403C02423C, 0xFE1010101010,
    0x42424242423C,
];

impl Snapshot {
    /// A machine about to run `entry` with interrupts off. Its memory is as BASIC leaves it after
    /// `CLEAR ramtop`, or without one is blank.
    pub fn of_device(has_banks: bool, entry: u16, ramtop: Option<u16>) -> Snapshot {
        let stack = ramtop.map_or(0, |top| top.wrapping_add(1));
        let mut snapshot = Snapshot::fresh(has_banks, entry, stack);
        snapshot.registers = Registers {
            af: 0x0054,
            de: 0x5CDC,
            hl: 0x2D2B,
            af2: 0x0044,
            de2: 0x369B,
            ix: 0xFF3C,
            iff1: false,
            iff2: false,
            ..snapshot.registers
        };
        let sp = snapshot.registers.sp;
        let on_stack = [0, 1, 2, 3].map(|at| snapshot.byte(sp.wrapping_add(at)));
        for (address, bytes) in VARIABLES {
            snapshot.store(address, None, bytes);
        }
        for (index, rows) in (0..).zip(LETTERS) {
            snapshot.store(GRAPHICS + 8 * index, None, &(rows << 8).to_be_bytes());
        }
        snapshot.store(sp, None, &on_stack);
        if ramtop.is_none() {
            snapshot.ram.fill(0);
        }
        snapshot
    }

    /// The byte that the CPU sees at an address, or 0 in the ROM.
    pub fn byte(&self, address: u16) -> u8 {
        self.offset(address, None).map_or(0, |at| self.ram[at])
    }
}

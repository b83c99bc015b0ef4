//! `hires_enter` after a disk loader, which has put RAM in the ROM's place and used page 2.
//!
//! The emulator's Oric has no disk interface, so this runs its CPU on plain RAM.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::m6502::{Bus, M6502};
use tapesmith_emulator::{Bench, Register};

use crate::model::BLANK;
use crate::rig::project;

/// `bit $0304` and `rti`, as the OSDK's FloppyBuilder leaves, and then the loader's own code.
const HANDLER: [u8; 6] = [0x2C, 0x04, 0x03, 0x40, 0xEA, 0xEA];
const HANDLER_AT: usize = 0xFF00;

struct Ram {
    bytes: Vec<u8>,
    limit: u64,
}

impl Bus for Ram {
    fn limit(&self) -> u64 {
        self.limit
    }

    fn stops_at(&mut self, _: u64, _: u16) -> bool {
        false
    }

    fn read(&mut self, _: u64, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    fn write(&mut self, _: u64, address: u16, value: u8, _: bool) {
        self.bytes[usize::from(address)] = value;
    }
}

#[test]
fn hires_enter_works_with_the_rom_off() {
    let build = project("frame_ticks", "").build().unwrap();
    let bench = Bench::load(Target::Oric, &build.tape, &build.program).unwrap();
    let stop = bench.address("stop").unwrap();
    let ticks = usize::from(bench.address("frame_ticks").unwrap());
    for (sector_byte, shows_picture) in [(0, false), (0x4C, false), (0, true), (0x4C, true)] {
        let mut bytes = bench.read(0, 0xC000);
        bytes.resize(0x10000, 0);
        bytes[0x0200..0x0300].fill(sector_byte);
        bytes[HANDLER_AT..][..6].copy_from_slice(&HANDLER);
        bytes[0xFFFE..].copy_from_slice(&(HANDLER_AT as u16).to_le_bytes());
        if shows_picture {
            bytes[0xA000..0xBF40].fill(0x6A);
            bytes[0xBFDF] = 0x1E;
        }
        let limit = 150_000;
        let mut ram = Ram { bytes, limit };
        let mut cpu = M6502::new(bench.pc());
        let mut t = cpu.run(&mut ram, 0);
        let sp = cpu.get(Register::SP);
        for _ in 0..3 {
            t = cpu.interrupt(&mut ram, t);
            ram.limit = t + 100;
            t = cpu.run(&mut ram, t);
        }
        assert_eq!((cpu.pc(), cpu.get(Register::SP)), (stop, sp));
        assert_eq!(ram.bytes[ticks], 3);
        assert_eq!(ram.bytes[HANDLER_AT..][..6], HANDLER);
        let wanted = if shows_picture { 0x6A } else { BLANK };
        assert!(ram.bytes[0xA000..0xBF40] == [wanted; 8000]);
        assert_eq!(ram.bytes[0xBFDF], 0x1E);
        // The manual's way to put in a handler needs a JMP at the vector.
        let vector = u16::from_le_bytes([ram.bytes[0xFFFE], ram.bytes[0xFFFF]]);
        assert_eq!(ram.bytes[usize::from(vector)], 0x4C);
    }
}

//! The ROM, real or stand-in, and the traps in it: tape loading, and what the stand-in lacks.

use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::Tape;

use super::Oric;
use crate::Register::{A, Carry, P, PC, SP, X};
use crate::board::Exit;
use crate::memory::{Location, Memory, ROM, TRAP};
use crate::{Event, Rom};

static STAND_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/oric.rom"));
// Defines INSTRUCTIONS, where each of its instructions starts, and RUN_BASIC, where it would start
// BASIC.
include!(concat!(env!("OUT_DIR"), "/oric_rom.rs"));

/// The NOP that the stand-in hides in the operand of a JMP.
const HIDDEN_INSTRUCTIONS: [Location; 1] = [0xE6CC];
const START: Location = tapesmith_machine::oric::ROM.start as Location;
const VECTORS: Location = 0xFFF9;

/// What differs between ROM 1.0 and 1.1.
struct Version {
    /// The byte that some programs test, then the NMI, reset and IRQ vectors.
    vectors: [u8; 7],
    find_sync: u16,
    read_byte: u16,
}

const ORIC_1: Version = Version {
    vectors: [0xC4, 0x2B, 0x02, 0x2D, 0xF4, 0x28, 0x02],
    find_sync: 0xE696,
    read_byte: 0xE630,
};
const ATMOS: Version = Version {
    vectors: [0x01, 0x47, 0x02, 0x8F, 0xF8, 0x44, 0x02],
    find_sync: 0xE735,
    read_byte: 0xE6C9,
};
const SYNC_BYTES: usize = 4;

pub fn install(memory: &mut Memory, rom: &Rom) {
    if let Rom::Image(image) = rom {
        memory.fill(START, image);
    } else {
        memory.fill(START, STAND_IN);
        memory.fill(
            VECTORS,
            &if *rom == Rom::Oric1StandIn {
                ORIC_1
            } else {
                ATMOS
            }
            .vectors,
        );
        memory.mark(START..0x10000, TRAP);
        for &at in INSTRUCTIONS.iter().chain(&HIDDEN_INSTRUCTIONS) {
            memory.unmark(at..at + 1, TRAP);
        }
        memory.mark(RUN_BASIC..RUN_BASIC + 1, TRAP);
    }
    memory.mark(START..0x10000, ROM);
    for version in [ORIC_1, ATMOS] {
        let read_byte = Location::from(version.read_byte);
        // A real ROM's routine starts by saving Y and X.
        if !matches!(rom, Rom::Image(_))
            || memory.bytes(read_byte..read_byte + 4) == [0x98, 0x48, 0x8A, 0x48]
        {
            for at in [read_byte, version.find_sync.into()] {
                memory.mark(at..at + 1, TRAP);
            }
        }
    }
}

impl Oric {
    pub(super) fn rom_trap(&mut self) -> Result<()> {
        let pc = self.cpu.pc();
        if pc == ORIC_1.find_sync || pc == ATMOS.find_sync {
            self.find_sync();
        } else if pc == ORIC_1.read_byte || pc == ATMOS.read_byte {
            self.read_byte();
        } else if Location::from(pc) == RUN_BASIC {
            self.cpu.set(
                PC,
                self.basic_call()
                    .ok_or_else(|| needs_rom("the tape starts a BASIC program"))?,
            );
        } else {
            return Err(needs_rom(&format!("the program calls the ROM at ${pc:04X}")).into());
        }
        Ok(())
    }

    /// The address in a BASIC program that starts with `CALL n`, as C compilers write.
    fn basic_call(&self) -> Option<u16> {
        const CALL: u8 = 0xBF;
        let line = self.bus.parts.memory.bytes(0x0505..0x0520);
        let statement = line
            .split(|&byte| byte == 0 || byte == b':')
            .next()?
            .trim_ascii();
        let number = str::from_utf8(statement.strip_prefix(&[CALL])?)
            .ok()?
            .trim();
        number
            .strip_prefix('#')
            .map_or(number.parse(), |hex| u16::from_str_radix(hex, 16))
            .ok()
    }

    fn find_sync(&mut self) {
        let deck = &mut self.bus.parts.deck;
        if deck.fast && self.bytes_read > SYNC_BYTES {
            deck.seek(deck.next + 1);
            self.bytes_read = 0;
        }
        if !deck.is_unfinished() {
            self.bus.parts.exit = deck.tape.is_some().then_some(Exit::Event(Event::TapeEnd));
        } else if deck.fast && !deck.playing {
            self.bytes_read = SYNC_BYTES;
            self.cpu.set(X, 0);
            self.return_with(0x16);
        }
    }

    fn read_byte(&mut self) {
        let deck = &mut self.bus.parts.deck;
        let Some(Tape::Oric(files)) = deck.tape.as_deref().filter(|_| deck.fast && !deck.playing)
        else {
            return;
        };
        let Some(file) = files.get(deck.next) else {
            return;
        };
        let data_start = SYNC_BYTES + 11 + file.name.len();
        let byte = match self.bytes_read {
            at if at < SYNC_BYTES => 0x16,
            at if at < data_start => file.header()[at - SYNC_BYTES],
            at => file.bytes.get(at - data_start).copied().unwrap_or(0),
        };
        self.bytes_read += 1;
        if self.bytes_read >= data_start + file.bytes.len() {
            deck.seek(deck.next + 1);
            self.bytes_read = 0;
            self.bus.end_file();
        }
        self.return_with(byte);
    }

    /// Leaves a tape routine as the ROM does: with `byte` in A, in $2F and in the flags, and carry
    /// clear.
    fn return_with(&mut self, byte: u8) {
        let parts = &mut self.bus.parts;
        parts.memory.poke(0x2F, byte);
        let stack = |depth: u16| 0x100 | (self.cpu.get(SP) + depth) & 0xFF;
        let caller = u16::from_le_bytes([parts.memory.peek(stack(1)), parts.memory.peek(stack(2))]);
        let flags = self.cpu.get(P) as u8 & 0x7D | byte & 0x80 | u8::from(byte == 0) << 1;
        let changes = [
            (A, byte.into()),
            (P, flags.into()),
            (Carry, 0),
            (SP, stack(2)),
            (PC, caller.wrapping_add(1)),
        ];
        for (register, value) in changes {
            self.cpu.set(register, value);
        }
        self.t += 6;
        parts.returned(self.t, self.cpu.get(SP));
    }
}

fn needs_rom(what: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "{what}, which the built-in stand-in for the Oric's ROM cannot run"
    ))
    .help("give a real ROM image with `--rom FILE`")
}

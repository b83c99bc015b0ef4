//! Loading: at once through the ROM's routine, and from pulses for any other loader.

use tapesmith_tape::Tape;

use super::Spectrum;
use crate::Event;
use crate::Register::{A, AltAF, B, C, Carry, D, DE, E, H, IX, L, PC, Zero};
use crate::board::Exit;
use crate::memory::{Location, Memory, TRAP};

/// Where LD-BYTES starts to listen. Loaders that skip its first instructions come here too.
const LISTEN: usize = 0x056C;
/// Its last instructions: `ld a,h`, `cp 1`, `ret`.
const VERDICT: u16 = 0x05DF;

/// Traps the loader of the ROM at `rom`, if it is Sinclair's.
pub fn set_trap(memory: &mut Memory, rom: Location) {
    let has = |at: usize, bytes: &[u8]| memory.bytes(rom + at..rom + at + bytes.len()) == bytes;
    if has(LISTEN, &[0xCD, 0xE7, 0x05]) && has(VERDICT.into(), &[0x7C, 0xFE, 0x01, 0xC9]) {
        memory.mark(rom + LISTEN..rom + LISTEN + 1, TRAP);
    }
}

/// Spots a loop that reads one ULA port over and over, as every loader does.
#[derive(Clone, Default)]
pub struct Polling {
    last: (u64, u16),
    count: u32,
    /// Whether the read that has just ended should be looked into.
    pub suspect: bool,
    /// B, C, D, E, H and L at the read before.
    counters: [u16; 6],
}

impl Polling {
    const READS: u32 = 16;
    const GAP: u64 = 500;

    /// Notes a read. True for the last two of every `READS` in a row.
    pub fn note(&mut self, now: u64, port: u16) -> bool {
        let follows = now.wrapping_sub(self.last.0) < Self::GAP && port == self.last.1;
        self.count = if follows {
            self.count % Self::READS + 1
        } else {
            1
        };
        self.last = (now, port);
        self.count >= Self::READS - 1
    }
}

impl Spectrum {
    /// Starts the tape if the loop that is polling is a loader's, not a wait for a key: it times
    /// edges by counting in a register, or picks out the tape's bit.
    pub(super) fn start_tape_for_loader(&mut self) {
        if !std::mem::take(&mut self.ula.polling.suspect) {
            return;
        }
        let counters = [B, C, D, E, H, L].map(|register| self.cpu.get(register));
        let before = std::mem::replace(&mut self.ula.polling.counters, counters);
        let counts = counters
            .iter()
            .zip(before)
            .any(|(now, before)| now.abs_diff(before) == 1);
        let tests_bit = (0..8).any(|offset| {
            let next = self
                .ula
                .parts
                .memory
                .peek_word(self.cpu.pc().wrapping_add(offset));
            // `and $20` after `rra`, `and $40`, `bit 6,a`.
            matches!(next, 0x20E6 | 0x40E6 | 0x77CB)
        });
        if self.ula.polling.count == Polling::READS && (counts || tests_bit) {
            let now = self.ula.now(self.t);
            self.ula.parts.deck.play(now);
        }
    }

    /// Does the work of LD-BYTES on the next block, unless that block has to be played.
    pub(super) fn load_block(&mut self) {
        let parts = &mut self.ula.parts;
        let tape = parts.deck.tape.clone();
        let Some(Tape::Spectrum(blocks)) = tape.as_deref() else {
            return;
        };
        let in_pilot = |index: usize| {
            blocks[index]
                .data()
                .is_some_and(|data| parts.deck.played < data.timing.pilot_count.into())
        };
        let playing = parts
            .deck
            .next
            .checked_sub(1)
            .filter(|&index| parts.deck.playing && in_pilot(index));
        let index = playing.unwrap_or(parts.deck.next);
        if !parts.deck.is_unfinished() {
            parts.exit = Some(Exit::Event(Event::TapeEnd));
        }
        let data = blocks.get(index).and_then(|block| block.data());
        let Some(data) = data.filter(|data| parts.deck.fast && data.is_rom_speed()) else {
            return;
        };
        parts.deck.seek(index + 1);
        parts.exit = Some(Exit::Event(Event::Block));

        let [flag, flags] = self.cpu.get(AltAF).to_be_bytes();
        // With Z set in F', which a length of $FF00 or more brings about, the ROM takes the first
        // byte as data.
        let verify = flags & 0x01 == 0;
        let has_flag = flags & 0x40 == 0;
        let mut address = self.cpu.get(IX);
        let mut length = self.cpu.get(DE);
        let mut sum = 0;
        let mut last = 0;
        let mut complete = false;
        for (position, &byte) in data.bytes.iter().enumerate() {
            sum ^= byte;
            last = byte;
            if length == 0 {
                complete = true;
                break;
            }
            if position == 0 && has_flag {
                if byte != flag {
                    break;
                }
                continue;
            }
            if !verify {
                parts.memory.poke(address, byte);
            } else if parts.memory.peek(address) != byte {
                break;
            }
            address = address.wrapping_add(1);
            length -= 1;
        }
        let pc = if complete { VERDICT } else { VERDICT + 3 };
        let bytes = [
            (H, sum),
            (L, last),
            (A, last),
            (B, 0xB0),
            (C, 0x01),
            (Carry, 0),
            (Zero, 0),
        ];
        for (register, value) in bytes {
            self.cpu.set(register, value.into());
        }
        for (register, value) in [(IX, address), (DE, length), (PC, pc)] {
            self.cpu.set(register, value);
        }
    }
}

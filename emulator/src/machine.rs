//! A machine's state: memory, registers, keys, picture and settings.

use tapesmith_program::Target;
use tapesmith_source::Result;

use crate::board::Board;
use crate::checks::Checks;
use crate::memory::{Location, PAGE, locate};
use crate::names::Names;
use crate::{Keys, Register, Screen};

/// A Spectrum or an Oric.
#[derive(Clone)]
pub struct Machine {
    pub(crate) board: Box<dyn Board>,
    pub(crate) names: Names,
    pub(crate) checks: Checks,
    pub(crate) fast_load: bool,
    pub(crate) timeout: u64,
    /// When a run last stopped at an address, which the next run must then get past.
    pub(crate) stopped_at: Option<u64>,
    /// When a frame last ended.
    pub(crate) frame_ended_at: Option<u64>,
}

impl Machine {
    /// How many frames [`Machine::run_until`] and [`Machine::call`] wait unless told otherwise: a minute.
    pub const TIMEOUT: u64 = 3000;

    /// Which machine it is.
    pub fn target(&self) -> Target {
        self.names.target
    }

    /// Cycles in a second.
    pub fn clock(&self) -> u32 {
        match self.target() {
            Target::Zx48 => 3_500_000,
            Target::Zx128 => 3_546_900,
            Target::Oric => 1_000_000,
        }
    }

    /// Cycles since power-on. Subtract two readings to time something.
    pub fn cycles(&self) -> u64 {
        self.board.now()
    }

    /// Cycles since the start of this frame, which on a Spectrum is the start of its interrupt.
    pub fn cycles_into_frame(&self) -> u64 {
        self.board.now() - self.board.parts().frame_start
    }

    /// How many frames have ended since the program was entered.
    pub fn frame(&self) -> u64 {
        self.board.parts().frame
    }

    /// A register's value.
    ///
    /// # Panics
    /// If it is the other CPU's.
    pub fn get(&self, register: Register) -> u16 {
        self.board.get(register)
    }

    /// Sets a register.
    ///
    /// # Panics
    /// If it is the other CPU's.
    pub fn set(&mut self, register: Register, value: u16) {
        if register == Register::PC {
            (self.stopped_at, self.board.parts_mut().pass_at) = (None, u64::MAX);
        }
        self.board.set(register, value);
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u16 {
        self.get(Register::PC)
    }

    pub(crate) fn location(&self, address: u16) -> Location {
        self.board.parts().memory.location(address)
    }

    /// The byte that the CPU sees at `address`. No chip notices.
    pub fn peek(&self, address: u16) -> u8 {
        self.board.parts().memory.peek(address)
    }

    /// The little-endian word at `address`.
    pub fn peek_word(&self, address: u16) -> u16 {
        self.board.parts().memory.peek_word(address)
    }

    /// Changes a byte of RAM.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.board.parts_mut().memory.poke(address, value);
    }

    /// `length` bytes from `address` on, as the CPU sees them. `read(0, 65536)` is all of memory.
    pub fn read(&self, address: u16, length: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let start = self.location(address.wrapping_add(bytes.len() as u16));
            let count = (PAGE - start % PAGE).min(length - bytes.len());
            bytes.extend(self.board.parts().memory.bytes(start..start + count));
        }
        bytes
    }

    /// Changes RAM from `address` on.
    pub fn write(&mut self, address: u16, bytes: &[u8]) {
        let memory = &mut self.board.parts_mut().memory;
        for (offset, &byte) in bytes.iter().enumerate() {
            memory.poke(address.wrapping_add(offset as u16), byte);
        }
    }

    /// The 16 KB of one of the 128K's banks, paged in or not.
    pub fn bank(&self, bank: u8) -> Vec<u8> {
        let start = locate(self.target(), 0xC000, Some(bank));
        self.board.parts().memory.bytes(start..start + PAGE)
    }

    /// The last value written to the 128K's port $7FFD.
    pub fn paging(&self) -> u8 {
        self.board.paging()
    }

    /// Puts one of the 128K's banks at $C000. Other machines ignore this.
    pub fn page_in(&mut self, bank: u8) {
        self.board.set_paging(self.paging() & !7 | bank & 7);
    }

    /// The registers of the AY sound chip.
    pub fn sound_registers(&self) -> [u8; 16] {
        self.board.parts().sound
    }

    /// The last whole frame, as the beam drew it.
    pub fn screen(&self) -> Screen {
        self.board.screen(true)
    }

    /// The picture that video memory holds now: what to look at after a call.
    pub fn screen_now(&self) -> Screen {
        self.board.screen(false)
    }

    /// The 6,912 bytes of the Spectrum's screen on show, or the 8,000 of the Oric's HIRES bitmap.
    pub fn screen_bytes(&self) -> Vec<u8> {
        self.board.parts().memory.bytes(self.board.screen_locations())
    }

    /// The keys that are down.
    pub fn keys(&self) -> Keys {
        self.board.parts().keys
    }

    /// Holds down these keys and no others.
    pub fn set_keys(&mut self, keys: Keys) {
        self.board.parts_mut().keys = keys;
    }

    /// Holds down more keys, such as `"q+space"` or `"joy_left"`.
    pub fn press(&mut self, names: &str) -> Result<()> {
        self.set_keys(self.keys() | Keys::parse(self.target(), names)?);
        Ok(())
    }

    /// Lets go of keys.
    pub fn release(&mut self, names: &str) -> Result<()> {
        self.set_keys(self.keys().without(Keys::parse(self.target(), names)?));
        Ok(())
    }

    /// Turns the Spectrum's memory and port contention on or off. It starts on.
    pub fn set_contention(&mut self, on: bool) {
        self.board.set_contention(on);
    }

    /// Connects or cuts the machine's own interrupts: the Spectrum's frame interrupt, or the VIA's. The CPU's
    /// interrupt flag is left alone, and [`Machine::interrupt`] still works.
    pub fn set_interrupts(&mut self, on: bool) {
        self.board.parts_mut().interrupts = on;
    }

    /// Chooses whether the ROM's loader gets its bytes at once, as it does unless told otherwise, or from pulses.
    pub fn set_fast_load(&mut self, on: bool) {
        (self.fast_load, self.board.parts_mut().deck.fast) = (on, on);
    }

    /// Sets how many frames [`Machine::run_until`] and [`Machine::call`] wait.
    pub fn set_timeout(&mut self, frames: u64) {
        self.timeout = frames;
    }
}

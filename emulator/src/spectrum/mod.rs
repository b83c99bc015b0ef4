//! The 48K and 128K ZX Spectrum.
//!
//! Modelled: memory and port contention, the floating bus, the length of the interrupt, paging, the keyboard, a
//! Kempston joystick, the tape input and the AY's registers. Left out: sound, "snow" when I points at contended
//! memory, and the +2A and +3.

mod tape;
mod ula;
mod video;

use std::ops::Range;

use tapesmith_program::Target;
use tapesmith_source::Result;
use tapesmith_tape::{Registers, Snapshot};

use crate::board::{Board, Exit, Parts};
use crate::memory::{Location, Memory, PAGE, PAGE_OF_BANK, ROM, SECOND_ROM_PAGE, SLOW};
use crate::z80::{Bus, Z80};
use crate::{Register, Rom, Screen};
use ula::Ula;

// Amstrad have kindly given their permission for the redistribution of their copyrighted material but retain
// that copyright.
static ROM_48K: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/zx48.rom"));
static ROM_128K: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/zx128.rom"));

// The ROM's system variables.
const LAST_KEY: u16 = 0x5C08;
const ERROR_NUMBER: u16 = 0x5C3A;
const FLAGS: u16 = 0x5C3B;
const NEW_KEY: u8 = 0x20;

const SNAPSHOT_REGISTERS: [Register; 15] = {
    use Register::*;
    [AF, BC, DE, HL, AltAF, AltBC, AltDE, AltHL, IX, IY, SP, PC, I, R, IM]
};

fn snapshot_banks(is_128k: bool) -> &'static [usize] {
    if is_128k { &[0, 1, 2, 3, 4, 5, 6, 7] } else { &[5, 2, 0] }
}

fn bank_locations(bank: usize) -> Range<Location> {
    PAGE_OF_BANK[bank] * PAGE..(PAGE_OF_BANK[bank] + 1) * PAGE
}

#[derive(Clone)]
pub struct Spectrum {
    cpu: Z80,
    saved: Z80,
    /// Cycles since the start of the frame's interrupt.
    t: u32,
    ula: Ula,
}

impl Spectrum {
    /// A machine at power-on.
    pub fn new(target: Target, rom: &Rom) -> Spectrum {
        let is_128k = target == Target::Zx128;
        let rom = match rom {
            Rom::Image(image) => image,
            _ if is_128k => ROM_128K,
            _ => ROM_48K,
        };
        let mut memory = Memory::new(if is_128k { SECOND_ROM_PAGE + 1 } else { 4 }, 0);
        for (image, page) in rom.chunks(PAGE).zip([0, SECOND_ROM_PAGE]) {
            memory.fill(page * PAGE, image);
            memory.mark(page * PAGE..(page + 1) * PAGE, ROM);
            tape::set_trap(&mut memory, page * PAGE);
        }
        for bank in if is_128k { &[1, 3, 5, 7][..] } else { &[5] } {
            memory.mark(bank_locations(*bank), SLOW);
        }
        Spectrum { cpu: Z80::new(), saved: Z80::new(), t: 0, ula: Ula::new(Parts::new(memory), is_128k) }
    }

    /// Takes the state of a snapshot. A 128K runs a 48K's with paging locked.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        for (bytes, &bank) in snapshot.ram.chunks(PAGE).zip(snapshot_banks(snapshot.paging.is_some())) {
            self.ula.parts.memory.fill(bank_locations(bank).start, bytes);
        }
        let Registers { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, i, r, iff1, iff2, im } =
            snapshot.registers;
        let values = [af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, i.into(), r.into(), im.into()];
        for (register, value) in SNAPSHOT_REGISTERS.into_iter().zip(values) {
            self.cpu.set(register, value);
        }
        (self.cpu.iff1, self.cpu.iff2) = (iff1, iff2);
        (self.ula.parts.sound, self.ula.parts.sound_register) = (snapshot.ay, snapshot.ay_selected);
        self.ula.port = snapshot.border & 7;
        self.ula.page(0, snapshot.paging.unwrap_or(0x30));
        self.t = self.ula.timing.interrupt;
    }

    /// Sits in a HALT until `limit`, fetching the next opcode over and over.
    fn wait(&mut self, limit: u32) {
        let (start, contention) = (self.t, self.ula.parts.contention);
        if self.ula.parts.memory.cell(self.cpu.pc()) & SLOW == 0 {
            let fetches = limit.saturating_sub(self.t).div_ceil(4).max(1);
            self.t += 4 * fetches;
            self.cpu.refresh(fetches);
        }
        while self.t == start || self.t < limit {
            self.ula.fetch(&mut self.t, self.cpu.pc(), 0);
            self.cpu.refresh(1);
        }
        self.ula.parts.contention = contention;
        self.ula.parts.halted += u64::from(self.t - start);
    }
}

impl Board for Spectrum {
    fn parts(&self) -> &Parts {
        &self.ula.parts
    }

    fn parts_mut(&mut self) -> &mut Parts {
        &mut self.ula.parts
    }

    fn duplicate(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }

    fn now(&self) -> u64 {
        self.ula.now(self.t)
    }

    fn run(&mut self, until: u64) -> Exit {
        let timing = self.ula.timing;
        loop {
            if let Some(exit) = self.ula.parts.exit.take() {
                return exit;
            }
            if self.t >= timing.frame {
                self.ula.hear_tape(self.t);
                self.ula.parts.end_frame(self.now(), timing.frame);
                self.t -= timing.frame;
                return Exit::Frame;
            }
            if self.now() >= until {
                return Exit::Time;
            }
            let interrupting = self.t < timing.interrupt && self.ula.parts.interrupts;
            if interrupting && self.interrupt() {
                continue;
            }
            let end = (until - self.ula.parts.frame_start).min(timing.frame.into()) as u32;
            self.ula.limit = if interrupting { 0 } else { end };
            if self.cpu.halted {
                self.wait(self.ula.limit);
                continue;
            }
            self.t = self.cpu.run(&mut self.ula, self.t);
            if self.cpu.halted {
                let clock = self.ula.parts.clock(self.now());
                self.ula.parts.calls.halt(clock);
                if !self.cpu.iff1 {
                    return Exit::Stuck;
                }
            }
            self.start_tape_for_loader();
        }
    }

    fn trap(&mut self) -> Result<()> {
        self.load_block();
        Ok(())
    }

    fn interrupt(&mut self) -> bool {
        if !self.cpu.accepts_interrupt() {
            return false;
        }
        let start = self.now();
        self.t = self.cpu.interrupt(&mut self.ula, self.t);
        self.ula.parts.called(start, self.cpu.pc(), self.cpu.get(Register::SP), true);
        true
    }

    fn get(&self, register: Register) -> u16 {
        self.cpu.get(register)
    }

    fn set(&mut self, register: Register, value: u16) {
        self.cpu.set(register, value);
    }

    fn stack_base(&self) -> u16 {
        self.cpu.stack_base
    }

    fn begin_call(&mut self, routine: u16) {
        let (sp, base) = (self.cpu.get(Register::SP).wrapping_sub(2), self.cpu.stack_base);
        let [low, high] = self.cpu.pc().to_le_bytes();
        self.ula.parts.memory.poke(sp, low);
        self.ula.parts.memory.poke(sp.wrapping_add(1), high);
        self.cpu.set(Register::SP, sp);
        self.cpu.set(Register::PC, routine);
        self.cpu.stack_base = base;
    }

    fn save_cpu(&mut self) {
        self.saved = self.cpu.clone();
    }

    fn restore_cpu(&mut self, registers: bool) {
        if registers {
            self.cpu = self.saved.clone();
        }
        self.cpu.halted = self.saved.halted;
    }

    fn screen(&self, beam: bool) -> Screen {
        video::draw(&self.ula, beam)
    }

    fn screen_locations(&self) -> Range<Location> {
        let start = video::bitmap_location(self.ula.paging);
        start..start + video::SCREEN_SIZE
    }

    fn system_code(&self) -> Vec<Range<Location>> {
        // The 128K's paging routines, and its editor's workspace in bank 7.
        let editor = PAGE_OF_BANK[7] * PAGE;
        if self.ula.is_128k { vec![0x5B00..0x5B58, editor + 0x3700..editor + PAGE] } else { Vec::new() }
    }

    fn restart_frame(&mut self) {
        let now = self.now().max(self.ula.timing.interrupt.into());
        self.t = self.ula.timing.interrupt;
        self.ula.parts.frame_start = now - u64::from(self.t);
    }

    fn boot_frames(&self) -> u64 {
        // The RAM test takes 82 frames on a 48K; the 128K's menu is up after 55.
        if self.ula.is_128k { 64 } else { 90 }
    }

    fn type_key(&mut self, code: u8) -> bool {
        let memory = &mut self.ula.parts.memory;
        let flags = memory.peek(FLAGS);
        if flags & NEW_KEY == 0 {
            memory.poke(LAST_KEY, code);
            memory.poke(FLAGS, flags | NEW_KEY);
        }
        flags & NEW_KEY == 0
    }

    fn load_command(&self) -> &'static [u8] {
        // The 128K's menu starts on "Tape Loader"; $EF is the keyword LOAD.
        if self.ula.is_128k { b"\r" } else { b"\xEF\"\"\r" }
    }

    fn basic_error(&self) -> Option<&'static str> {
        Some(match self.ula.parts.memory.peek(ERROR_NUMBER) {
            0xFF | 0x08 => return None,
            0x01 => "2 Variable not found",
            0x03 => "4 Out of memory",
            0x0A => "B Integer out of range",
            0x0B => "C Nonsense in BASIC",
            0x15 => "M RAMTOP no good",
            0x1A => "R Tape loading error",
            _ => "an error",
        })
    }

    fn snapshot(&self) -> Option<Snapshot> {
        let [af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, i, r, im] =
            SNAPSHOT_REGISTERS.map(|register| self.cpu.get(register));
        // Neither format can say that the CPU is halted, so the HALT is run again.
        let pc = pc.wrapping_sub(self.cpu.halted.into());
        let (i, r, im, iff1, iff2) = (i as u8, r as u8, im as u8, self.cpu.iff1, self.cpu.iff2);
        let Ula { parts, is_128k, port, paging, .. } = &self.ula;
        Some(Snapshot {
            registers: Registers { af, bc, de, hl, af2, bc2, de2, hl2, ix, iy, sp, pc, i, r, iff1, iff2, im },
            border: port & 7,
            paging: is_128k.then_some(*paging),
            ram: snapshot_banks(*is_128k)
                .iter()
                .flat_map(|&bank| parts.memory.bytes(bank_locations(bank)))
                .collect(),
            ay: parts.sound,
            ay_selected: parts.sound_register,
        })
    }

    fn set_contention(&mut self, on: bool) {
        self.ula.delays = if on { self.ula.timing.delays() } else { &[] };
    }

    fn paging(&self) -> u8 {
        self.ula.paging
    }

    fn set_paging(&mut self, value: u8) {
        self.ula.page(self.t, value);
    }
}

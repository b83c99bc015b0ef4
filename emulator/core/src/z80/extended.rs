//! The instructions after CB and ED.

use super::alu::{CARRY, COPIED, HALF, PARITY, SIGN, SUBTRACT, ZERO, flag, logic_flags, sign_zero};
use super::main_page::step;
use super::{A, B, Bus, C, Core, D, F, H, L};

impl<W: Bus> Core<'_, W> {
    /// The instruction after ED.
    #[inline(always)]
    pub fn extended(&mut self) {
        match self.fetch() {
            opcode @ 0x40..=0x7F => self.miscellany(opcode),
            opcode if opcode & 0xE4 == 0xA0 => self.block(opcode),
            _ => {}
        }
    }

    /// A shift, BIT, RES or SET. BIT gives no result, and copies two flags from `copied`.
    #[inline(always)]
    fn bit_operation(&mut self, opcode: u8, value: u8, copied: u8) -> Option<u8> {
        let bit = 1 << (opcode >> 3 & 7);
        match opcode >> 6 {
            0 => {
                let (result, carry) = self.shift(opcode >> 3, value);
                self.set_flags(logic_flags(result) | carry);
                Some(result)
            }
            1 => {
                self.set_flags(
                    self.carry() | HALF | logic_flags(value & bit) & !COPIED | copied & COPIED,
                );
                None
            }
            2 => Some(value & !bit),
            _ => Some(value | bit),
        }
    }

    #[inline(always)]
    fn bits_in_memory(&mut self, opcode: u8, address: u16) -> Option<u8> {
        let value = self.read(address);
        self.idle(address, 1);
        let result = self.bit_operation(opcode, value, (self.cpu.wz >> 8) as u8)?;
        self.write(address, result);
        Some(result)
    }

    /// The instruction after CB.
    #[inline(always)]
    pub fn bits(&mut self) {
        let opcode = self.fetch();
        let at = usize::from(opcode & 7);
        if at == F {
            self.bits_in_memory(opcode, self.pair(H));
        } else if let Some(result) = self.bit_operation(opcode, self.get(at), self.get(at)) {
            self.set(at, result);
        }
    }

    /// The instruction after DD CB or FD CB, which also leaves its result in any register that it
    /// names.
    #[inline(always)]
    pub fn indexed_bits(&mut self, index: usize) {
        let address = self.displaced(index);
        let opcode = self.operand();
        self.idle_after_operand(2);
        let at = usize::from(opcode & 7);
        if let Some(result) = self.bits_in_memory(opcode, address)
            && at != F
        {
            self.set(at, result);
        }
    }

    #[inline(always)]
    fn miscellany(&mut self, opcode: u8) {
        let y = usize::from(opcode >> 3 & 7);
        let pair = y & 6;
        let odd = y & 1 != 0;
        let word = if pair == F {
            self.cpu.sp
        } else {
            self.pair(pair)
        };
        let port = self.pair(B);
        match opcode & 7 {
            0 => {
                let value = self.bus.input(&mut self.t, port);
                self.cpu.wz = port.wrapping_add(1);
                self.set_flags(self.carry() | logic_flags(value));
                if y != F {
                    self.set(y, value);
                }
            }
            1 => {
                let value = flag(y != F, self.get(y));
                self.bus.output(&mut self.t, port, value);
                self.cpu.wz = port.wrapping_add(1);
            }
            2 => self.add_word_with_carry(word, !odd),
            3 if odd => {
                let value = self.load_word();
                if pair == F {
                    self.load_sp(value)
                } else {
                    self.set_pair(pair, value)
                }
            }
            3 => self.store_word(word),
            4 => {
                let a = self.get(A);
                self.set(A, 0);
                self.subtract(a, 0);
            }
            5 => {
                self.cpu.iff1 = self.cpu.iff2;
                self.ret();
            }
            6 => self.cpu.im = [0, 0, 1, 2][y & 3],
            _ if y < 4 => self.special_register(y),
            _ if y < 6 => self.rotate_digits(odd),
            _ => {}
        }
    }

    /// `ld i,a`, `ld r,a`, `ld a,i` and `ld a,r`.
    #[inline(always)]
    fn special_register(&mut self, which: usize) {
        self.idle_after_fetch(1);
        match which {
            0 => self.cpu.i = self.get(A),
            1 => self.cpu.set_r(self.get(A), self.fetches),
            _ => {
                let value = if which == 2 {
                    self.cpu.i
                } else {
                    self.cpu.r(self.fetches)
                };
                self.set(A, value);
                self.set_flags(self.carry() | sign_zero(value) | flag(self.cpu.iff2, PARITY));
                self.cpu.iff2_read_at = self.fetches;
            }
        }
    }

    /// RLD and RRD.
    #[inline(always)]
    fn rotate_digits(&mut self, left: bool) {
        let address = self.pair(H);
        let a = self.get(A);
        let value = self.read(address);
        self.idle(address, 4);
        let (stored, digit) = if left {
            (value << 4 | a & 15, value >> 4)
        } else {
            (a << 4 | value >> 4, value & 15)
        };
        self.write(address, stored);
        self.cpu.wz = address.wrapping_add(1);
        self.logic(a & 0xF0 | digit, self.carry());
    }

    /// LDI, CPI, INI and OUTI, with their downward and repeating forms.
    #[inline(always)]
    fn block(&mut self, opcode: u8) {
        let hl = self.pair(H);
        let step = step(opcode);
        let repeats = opcode & 0x10 != 0;
        self.set_pair(H, hl.wrapping_add(step));
        let (mut flags, again) = match opcode & 3 {
            0 => self.block_copy(hl, step, repeats, opcode),
            1 => self.block_compare(hl, step, repeats),
            kind => self.block_port(hl, step, kind == 2, repeats),
        };
        if again {
            self.pc = self.pc.wrapping_sub(2);
            self.cpu.wz = self.pc.wrapping_add(1);
            flags = flags & !COPIED | (self.pc >> 8) as u8 & COPIED;
        }
        self.set_flags(flags);
    }

    /// Spends the five cycles that wind PC back, if the instruction is to run `again`.
    #[inline(always)]
    fn wind_back(&mut self, again: bool, last_address: u16) -> bool {
        if again {
            self.idle(last_address, 5);
        }
        again
    }

    /// Counts BC down, and gives the flags that LDI and CPI take from it and from `sum`.
    #[inline(always)]
    fn count_down(&mut self, sum: u8) -> u8 {
        let count = self.pair(B).wrapping_sub(1);
        self.set_pair(B, count);
        flag(count != 0, PARITY) | sum & 0x08 | sum << 4 & 0x20
    }

    /// Games spend much of their time in LDIR, so it repeats here for as long as nothing could
    /// tell.
    #[inline(always)]
    fn block_copy(&mut self, mut hl: u16, step: u16, repeats: bool, opcode: u8) -> (u8, bool) {
        let mut de = self.pair(D);
        let mut count = self.pair(B);
        let start = self.pc.wrapping_sub(2);
        let (value, again) = loop {
            let value = self.read(hl);
            self.write(de, value);
            self.idle(de, 2);
            let again = self.wind_back(repeats && count != 1, de);
            hl = hl.wrapping_add(step);
            de = de.wrapping_add(step);
            if !again || !self.bus.runs_on(self.t, start, [0xED, opcode]) {
                break (value, again);
            }
            self.pc = start;
            self.cpu.wz = start.wrapping_add(1);
            count = count.wrapping_sub(1);
            self.fetch();
            self.fetch();
        };
        self.set_pair(H, hl);
        self.set_pair(D, de);
        self.set_pair(B, count);
        (
            self.get(F) & (SIGN | ZERO | CARRY) | self.count_down(value.wrapping_add(self.get(A))),
            again,
        )
    }

    #[inline(always)]
    fn block_compare(&mut self, hl: u16, step: u16, repeats: bool) -> (u8, bool) {
        let a = self.get(A);
        let value = self.read(hl);
        self.idle(hl, 5);
        self.cpu.wz = self.cpu.wz.wrapping_add(step);
        let result = a.wrapping_sub(value);
        let half = (a ^ value ^ result) & HALF;
        let flags = self.carry() | SUBTRACT | half | sign_zero(result) & !COPIED;
        let flags = flags | self.count_down(result.wrapping_sub(half >> 4));
        (
            flags,
            self.wind_back(repeats && flags & (PARITY | ZERO) == PARITY, hl),
        )
    }

    #[inline(always)]
    fn block_port(&mut self, hl: u16, step: u16, input: bool, repeats: bool) -> (u8, bool) {
        self.idle_after_fetch(1);
        let before = self.pair(B);
        let b = self.get(B).wrapping_sub(1);
        self.set(B, b);
        let port = if input { before } else { self.pair(B) };
        self.cpu.wz = port.wrapping_add(step);
        let (value, addend, last_address) = if input {
            let value = self.bus.input(&mut self.t, port);
            self.write(hl, value);
            (value, self.get(C).wrapping_add(step as u8), hl)
        } else {
            let value = self.read(hl);
            self.bus.output(&mut self.t, port, value);
            (value, self.get(L), port)
        };
        let (sum, carry) = value.overflowing_add(addend);
        let mut parity_of = sum & 7 ^ b;
        let mut half = flag(carry, HALF);
        if repeats && b != 0 {
            // The five cycles that wind PC back pass B through the ALU once more.
            let next = match (carry, value & 0x80 != 0) {
                (false, _) => b,
                (true, false) => b.wrapping_add(1),
                (true, true) => b.wrapping_sub(1),
            };
            parity_of ^= next & 7;
            half = (next ^ b) & HALF;
        }
        let flags = sign_zero(b)
            | value >> 6 & SUBTRACT
            | half
            | flag(carry, CARRY)
            | logic_flags(parity_of) & PARITY;
        (flags, self.wind_back(repeats && b != 0, last_address))
    }
}

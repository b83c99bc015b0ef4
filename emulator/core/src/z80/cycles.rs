//! The steps that instructions are made of: register access and machine cycles.

use super::alu::{CARRY, PARITY, SIGN, ZERO};
use super::{Bus, F, H, L, Z80};

/// A running processor. PC and the two counters are copied here, and every method is inlined, so
/// that they stay in host registers.
pub(super) struct Core<'a, W> {
    pub cpu: &'a mut Z80,
    pub bus: &'a mut W,
    pub pc: u16,
    pub t: u32,
    pub fetches: u64,
}

impl<'a, W: Bus> Core<'a, W> {
    #[inline(always)]
    pub fn new(cpu: &'a mut Z80, bus: &'a mut W, t: u32) -> Self {
        Core {
            pc: cpu.pc,
            t,
            fetches: cpu.fetches,
            cpu,
            bus,
        }
    }

    #[inline(always)]
    pub fn finish(self) -> u32 {
        self.cpu.pc = self.pc;
        self.cpu.fetches = self.fetches;
        self.t
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> u8 {
        self.cpu.bytes[at & 15].0
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, value: u8) {
        self.cpu.bytes[at & 15].0 = value;
    }

    #[inline(always)]
    pub fn pair(&self, high: usize) -> u16 {
        u16::from(self.get(high)) << 8 | u16::from(self.get(high | 1))
    }

    #[inline(always)]
    pub fn set_pair(&mut self, high: usize, value: u16) {
        self.set(high, (value >> 8) as u8);
        self.set(high | 1, value as u8);
    }

    #[inline(always)]
    pub fn set_flags(&mut self, flags: u8) {
        self.set(F, flags);
        self.cpu.flags_set_at = self.fetches;
    }

    #[inline(always)]
    pub fn load_sp(&mut self, value: u16) {
        self.cpu.sp = value;
        self.cpu.stack_base = value;
    }

    /// The place of the register in the low three bits of `field`, where `hl` stands in for H and
    /// L.
    #[inline(always)]
    pub fn place(field: u8, hl: usize) -> usize {
        let at = usize::from(field & 7);
        if at == H || at == L { at - H + hl } else { at }
    }

    /// Tests NZ, Z, NC, C, PO, PE, P or M, by the low three bits of `field`.
    #[inline(always)]
    pub fn condition(&self, field: u8) -> bool {
        let flag = [ZERO, CARRY, PARITY, SIGN][usize::from(field >> 1 & 3)];
        (self.get(F) & flag != 0) == (field & 1 != 0)
    }

    #[inline(always)]
    fn refresh_address(&self) -> u16 {
        u16::from(self.cpu.i) << 8 | u16::from(self.cpu.r(self.fetches))
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> u8 {
        let refresh = self.refresh_address();
        let opcode = self.bus.fetch(&mut self.t, self.pc, refresh);
        self.pc = self.pc.wrapping_add(1);
        self.fetches = self.fetches.wrapping_add(1);
        opcode
    }

    #[inline(always)]
    pub fn first_fetch(&mut self) -> Option<u8> {
        let refresh = self.refresh_address();
        let opcode = self.bus.first_fetch(&mut self.t, self.pc, refresh)?;
        self.pc = self.pc.wrapping_add(1);
        self.fetches = self.fetches.wrapping_add(1);
        Some(opcode)
    }

    #[inline(always)]
    pub fn idle(&mut self, address: u16, count: u32) {
        self.bus.idle(&mut self.t, address, count);
    }

    /// Inner work straight after a fetch, which left I and the old R on the bus.
    #[inline(always)]
    pub fn idle_after_fetch(&mut self, count: u32) {
        let address = self.refresh_address();
        self.idle(address & 0xFF80 | address.wrapping_sub(1) & 0x7F, count);
    }

    /// Inner work straight after reading an operand.
    #[inline(always)]
    pub fn idle_after_operand(&mut self, count: u32) {
        self.idle(self.pc.wrapping_sub(1), count);
    }

    #[inline(always)]
    pub fn read(&mut self, address: u16) -> u8 {
        self.bus.read(&mut self.t, address)
    }

    #[inline(always)]
    pub fn write(&mut self, address: u16, value: u8) {
        self.bus.write(&mut self.t, address, value, false);
    }

    #[inline(always)]
    pub fn read_word(&mut self, address: u16) -> u16 {
        u16::from(self.read(address)) | u16::from(self.read(address.wrapping_add(1))) << 8
    }

    #[inline(always)]
    pub fn operand(&mut self) -> u8 {
        let value = self.read(self.pc);
        self.pc = self.pc.wrapping_add(1);
        value
    }

    #[inline(always)]
    pub fn word_operand(&mut self) -> u16 {
        u16::from(self.operand()) | u16::from(self.operand()) << 8
    }

    /// `ld rr,(nn)`.
    #[inline(always)]
    pub fn load_word(&mut self) -> u16 {
        let address = self.word_operand();
        self.cpu.wz = address.wrapping_add(1);
        self.read_word(address)
    }

    /// `ld (nn),rr`.
    #[inline(always)]
    pub fn store_word(&mut self, value: u16) {
        let address = self.word_operand();
        self.cpu.wz = address.wrapping_add(1);
        self.write(address, value as u8);
        self.write(address.wrapping_add(1), (value >> 8) as u8);
    }

    /// Reads the `d` of `(ix+d)` and gives the sum.
    #[inline(always)]
    pub fn displaced(&mut self, index: usize) -> u16 {
        self.cpu.wz = self.pair(index).wrapping_add(self.operand() as i8 as u16);
        self.cpu.wz
    }

    /// The address of `(hl)` or `(ix+d)`.
    #[inline(always)]
    pub fn address<const INDEXED: bool>(&mut self, hl: usize) -> u16 {
        if !INDEXED {
            return self.pair(H);
        }
        let address = self.displaced(hl);
        self.idle_after_operand(5);
        address
    }

    #[inline(always)]
    pub fn push(&mut self, value: u16) {
        let sp = self.cpu.sp.wrapping_sub(2);
        self.cpu.sp = sp;
        self.bus
            .write(&mut self.t, sp.wrapping_add(1), (value >> 8) as u8, true);
        self.bus.write(&mut self.t, sp, value as u8, true);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> u16 {
        let sp = self.cpu.sp;
        self.cpu.sp = sp.wrapping_add(2);
        self.read_word(sp)
    }

    #[inline(always)]
    pub fn jump(&mut self, target: u16) {
        self.pc = target;
        self.cpu.wz = target;
    }

    #[inline(always)]
    pub fn jump_relative(&mut self, taken: bool) {
        let distance = self.operand() as i8;
        if taken {
            self.idle_after_operand(5);
            self.jump(self.pc.wrapping_add(distance as u16));
        }
    }

    #[inline(always)]
    pub fn call(&mut self, target: u16) {
        self.push(self.pc);
        self.jump(target);
        self.bus.called(self.t, target, self.cpu.sp);
    }

    #[inline(always)]
    pub fn ret(&mut self) {
        let target = self.pop();
        self.jump(target);
        self.bus.returned(self.t, self.cpu.sp);
    }
}

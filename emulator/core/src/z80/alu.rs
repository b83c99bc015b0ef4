//! Arithmetic and its flags.

use super::{A, Bus, Core, F, H};

pub const CARRY: u8 = 0x01;
pub const SUBTRACT: u8 = 0x02;
pub const PARITY: u8 = 0x04;
pub const HALF: u8 = 0x10;
/// The two undocumented flags, which mostly copy these bits of a result.
pub const COPIED: u8 = 0x28;
pub const ZERO: u8 = 0x40;
pub const SIGN: u8 = 0x80;
/// What the rotations of A and the 16-bit additions leave alone.
pub const KEPT: u8 = SIGN | ZERO | PARITY;

static LOGIC_FLAGS: [u8; 256] = {
    let mut table = [0; 256];
    let mut value = 0;
    while value < 256 {
        table[value] = value as u8 & (SIGN | COPIED)
            | if value.count_ones() % 2 == 0 {
                PARITY
            } else {
                0
            };
        value += 1;
    }
    table[0] |= ZERO;
    table
};

/// Sign, zero, parity and the copied bits of `value`.
#[inline(always)]
pub fn logic_flags(value: u8) -> u8 {
    LOGIC_FLAGS[usize::from(value)]
}

#[inline(always)]
pub fn sign_zero(value: u8) -> u8 {
    logic_flags(value) & !PARITY
}

#[inline(always)]
pub fn flag(on: bool, bit: u8) -> u8 {
    if on { bit } else { 0 }
}

/// Half carry, overflow and carry of a sum or difference, from the carries into each bit.
#[inline(always)]
fn carry_flags(carries: u32) -> u8 {
    (carries as u8 & HALF)
        | ((carries >> 5 ^ carries >> 6) as u8 & PARITY)
        | ((carries >> 8) as u8 & CARRY)
}

impl<W: Bus> Core<'_, W> {
    #[inline(always)]
    pub fn carry(&self) -> u8 {
        self.get(F) & CARRY
    }

    #[inline(always)]
    pub fn add(&mut self, value: u8, carry: u8) {
        let a = u32::from(self.get(A));
        let value = u32::from(value);
        let sum = a + value + u32::from(carry);
        self.set(A, sum as u8);
        self.set_flags(sign_zero(sum as u8) | carry_flags(a ^ value ^ sum));
    }

    #[inline(always)]
    fn difference(&self, value: u8, carry: u8) -> (u8, u8) {
        let a = u32::from(self.get(A));
        let value = u32::from(value);
        let result = a.wrapping_sub(value + u32::from(carry));
        (
            result as u8,
            sign_zero(result as u8) | carry_flags(a ^ value ^ result) | SUBTRACT,
        )
    }

    #[inline(always)]
    pub fn subtract(&mut self, value: u8, carry: u8) {
        let (result, flags) = self.difference(value, carry);
        self.set(A, result);
        self.set_flags(flags);
    }

    #[inline(always)]
    pub fn compare(&mut self, value: u8) {
        let (_, flags) = self.difference(value, 0);
        self.set_flags(flags & !COPIED | value & COPIED);
    }

    #[inline(always)]
    pub fn logic(&mut self, result: u8, half: u8) {
        self.set(A, result);
        self.set_flags(logic_flags(result) | half);
    }

    #[inline(always)]
    pub fn increment(&mut self, value: u8) -> u8 {
        let result = value.wrapping_add(1);
        self.set_flags(
            self.carry()
                | sign_zero(result)
                | (value ^ result) & HALF
                | flag(result == 0x80, PARITY),
        );
        result
    }

    #[inline(always)]
    pub fn decrement(&mut self, value: u8) -> u8 {
        let result = value.wrapping_sub(1);
        let flags =
            sign_zero(result) | (value ^ result) & HALF | flag(value == 0x80, PARITY) | SUBTRACT;
        self.set_flags(self.carry() | flags);
        result
    }

    /// `add hl,rr`.
    #[inline(always)]
    pub fn add_word(&mut self, hl: usize, value: u16) {
        self.idle_after_fetch(7);
        let left = u32::from(self.pair(hl));
        let value = u32::from(value);
        let sum = left + value;
        self.cpu.wz = (left + 1) as u16;
        self.set_pair(hl, sum as u16);
        let carries = carry_flags((left ^ value ^ sum) >> 8) & !PARITY;
        self.set_flags(self.get(F) & KEPT | (sum >> 8) as u8 & COPIED | carries);
    }

    /// `adc hl,rr` and `sbc hl,rr`.
    #[inline(always)]
    pub fn add_word_with_carry(&mut self, value: u16, subtract: bool) {
        self.idle_after_fetch(7);
        let left = u32::from(self.pair(H));
        let value = u32::from(value);
        let right = value + u32::from(self.carry());
        let result = if subtract {
            left.wrapping_sub(right)
        } else {
            left + right
        };
        self.cpu.wz = (left + 1) as u16;
        self.set_pair(H, result as u16);
        let flags = (result >> 8) as u8 & (SIGN | COPIED) | flag(result as u16 == 0, ZERO);
        self.set_flags(
            flags | carry_flags((left ^ value ^ result) >> 8) | flag(subtract, SUBTRACT),
        );
    }

    /// RLC, RRC, RL, RR, SLA, SRA, SLL or SRL, by `kind`: the result and the carry.
    #[inline(always)]
    pub fn shift(&self, kind: u8, value: u8) -> (u8, u8) {
        let top = value >> 7;
        let bottom = value & 1;
        let entering =
            [top, bottom, self.carry(), self.carry(), 0, top, 1, 0][usize::from(kind & 7)];
        if kind & 1 == 0 {
            (value << 1 | entering, top)
        } else {
            (value >> 1 | entering << 7, bottom)
        }
    }

    /// RLCA, RRCA, RLA or RRA.
    #[inline(always)]
    pub fn rotate_a(&mut self, kind: u8) {
        let (result, carry) = self.shift(kind, self.get(A));
        self.set(A, result);
        self.set_flags(self.get(F) & KEPT | result & COPIED | carry);
    }

    #[inline(always)]
    pub fn decimal_adjust(&mut self) {
        let a = self.get(A);
        let flags = self.get(F);
        let carry = flags & CARRY != 0 || a > 0x99;
        let change = flag(flags & HALF != 0 || a & 15 > 9, 6) | flag(carry, 0x60);
        let result = if flags & SUBTRACT != 0 {
            a.wrapping_sub(change)
        } else {
            a.wrapping_add(change)
        };
        self.set(A, result);
        self.set_flags(
            logic_flags(result) | (a ^ result) & HALF | flags & SUBTRACT | flag(carry, CARRY),
        );
    }

    /// SCF and CCF, whose copied bits depend on whether the instruction before set the flags.
    #[inline(always)]
    pub fn set_carry(&mut self, carry_and_half: u8, prefixed: bool) {
        let flags = self.get(F);
        let stale = flag(
            self.cpu.flags_set_at != self.fetches.wrapping_sub(1 + u64::from(prefixed)),
            flags,
        );
        self.set_flags(flags & KEPT | (stale | self.get(A)) & COPIED | carry_and_half);
    }
}

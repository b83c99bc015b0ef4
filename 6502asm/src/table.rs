//! The NMOS 6502's instructions, with their bytes and cycles.

/// A way to address an operand, in the order of the table's columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Implied,
    Immediate,
    Zero,
    ZeroX,
    ZeroY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    Indirect,
    IndirectX,
    IndirectY,
    Relative,
}

/// For each mode: how its operand is written, its size, and its cycles to read, write and modify.
#[rustfmt::skip]
pub(crate) static MODES: [(Mode, &str, usize, [u8; 3]); 12] = [
    (Mode::Implied,   "",        1, [2, 2, 2]),
    (Mode::Immediate, "#n",      2, [2, 2, 2]),
    (Mode::Zero,      "zp",      2, [3, 3, 5]),
    (Mode::ZeroX,     "zp,x",    2, [4, 4, 6]),
    (Mode::ZeroY,     "zp,y",    2, [4, 4, 6]),
    (Mode::Absolute,  "abs",     3, [4, 4, 6]),
    (Mode::AbsoluteX, "abs,x",   3, [4, 5, 7]),
    (Mode::AbsoluteY, "abs,y",   3, [4, 5, 7]),
    (Mode::Indirect,  "(abs)",   3, [5, 5, 5]),
    (Mode::IndirectX, "(zp,x)",  2, [6, 6, 8]),
    (Mode::IndirectY, "(zp),y",  2, [5, 6, 8]),
    (Mode::Relative,  "label",   2, [2, 2, 2]),
];

/// What an instruction does with its operand, which decides its cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Modify,
    /// It touches no data, and takes so many cycles unless it is indirect.
    Jump(u8),
}

use Access::*;

pub(crate) struct Mnemonic {
    pub(crate) name: &'static str,
    pub(crate) access: Access,
    opcodes: [i16; 12],
}

const ____: i16 = -1;

const fn row(name: &'static str, access: Access, given: [i16; 11]) -> Mnemonic {
    let mut opcodes = [____; 12];
    opcodes.split_at_mut(11).0.copy_from_slice(&given);
    Mnemonic {
        name,
        access,
        opcodes,
    }
}

const fn only(name: &'static str, mode: Mode, opcode: i16, cycles: u8) -> Mnemonic {
    let mut opcodes = [____; 12];
    opcodes[mode as usize] = opcode;
    Mnemonic {
        name,
        access: Jump(cycles),
        opcodes,
    }
}

const fn branch(name: &'static str, opcode: i16) -> Mnemonic {
    only(name, Mode::Relative, opcode, 2)
}

const fn bare(name: &'static str, opcode: i16, cycles: u8) -> Mnemonic {
    only(name, Mode::Implied, opcode, cycles)
}

#[rustfmt::skip]
pub(crate) static DOCUMENTED: &[Mnemonic] = &[
    //                     none  #n    zp    zp,x  zp,y  abs   abs,x abs,y (abs) (zp,x)(zp),y
    row("ora", Read,    [____, 0x09, 0x05, 0x15, ____, 0x0D, 0x1D, 0x19, ____, 0x01, 0x11]),
    row("and", Read,    [____, 0x29, 0x25, 0x35, ____, 0x2D, 0x3D, 0x39, ____, 0x21, 0x31]),
    row("eor", Read,    [____, 0x49, 0x45, 0x55, ____, 0x4D, 0x5D, 0x59, ____, 0x41, 0x51]),
    row("adc", Read,    [____, 0x69, 0x65, 0x75, ____, 0x6D, 0x7D, 0x79, ____, 0x61, 0x71]),
    row("lda", Read,    [____, 0xA9, 0xA5, 0xB5, ____, 0xAD, 0xBD, 0xB9, ____, 0xA1, 0xB1]),
    row("cmp", Read,    [____, 0xC9, 0xC5, 0xD5, ____, 0xCD, 0xDD, 0xD9, ____, 0xC1, 0xD1]),
    row("sbc", Read,    [____, 0xE9, 0xE5, 0xF5, ____, 0xED, 0xFD, 0xF9, ____, 0xE1, 0xF1]),
    row("sta", Write,   [____, ____, 0x85, 0x95, ____, 0x8D, 0x9D, 0x99, ____, 0x81, 0x91]),
    row("ldx", Read,    [____, 0xA2, 0xA6, ____, 0xB6, 0xAE, ____, 0xBE, ____, ____, ____]),
    row("ldy", Read,    [____, 0xA0, 0xA4, 0xB4, ____, 0xAC, 0xBC, ____, ____, ____, ____]),
    row("stx", Write,   [____, ____, 0x86, ____, 0x96, 0x8E, ____, ____, ____, ____, ____]),
    row("sty", Write,   [____, ____, 0x84, 0x94, ____, 0x8C, ____, ____, ____, ____, ____]),
    row("cpx", Read,    [____, 0xE0, 0xE4, ____, ____, 0xEC, ____, ____, ____, ____, ____]),
    row("cpy", Read,    [____, 0xC0, 0xC4, ____, ____, 0xCC, ____, ____, ____, ____, ____]),
    row("bit", Read,    [____, ____, 0x24, ____, ____, 0x2C, ____, ____, ____, ____, ____]),
    row("asl", Modify,  [0x0A, ____, 0x06, 0x16, ____, 0x0E, 0x1E, ____, ____, ____, ____]),
    row("rol", Modify,  [0x2A, ____, 0x26, 0x36, ____, 0x2E, 0x3E, ____, ____, ____, ____]),
    row("lsr", Modify,  [0x4A, ____, 0x46, 0x56, ____, 0x4E, 0x5E, ____, ____, ____, ____]),
    row("ror", Modify,  [0x6A, ____, 0x66, 0x76, ____, 0x6E, 0x7E, ____, ____, ____, ____]),
    row("dec", Modify,  [____, ____, 0xC6, 0xD6, ____, 0xCE, 0xDE, ____, ____, ____, ____]),
    row("inc", Modify,  [____, ____, 0xE6, 0xF6, ____, 0xEE, 0xFE, ____, ____, ____, ____]),
    row("jmp", Jump(3), [____, ____, ____, ____, ____, 0x4C, ____, ____, 0x6C, ____, ____]),
    row("jsr", Jump(6), [____, ____, ____, ____, ____, 0x20, ____, ____, ____, ____, ____]),
    branch("bpl", 0x10), branch("bmi", 0x30), branch("bvc", 0x50), branch("bvs", 0x70),
    branch("bcc", 0x90), branch("bcs", 0xB0), branch("bne", 0xD0), branch("beq", 0xF0),
    bare("clc", 0x18, 2), bare("sec", 0x38, 2), bare("cli", 0x58, 2), bare("sei", 0x78, 2),
    bare("clv", 0xB8, 2), bare("cld", 0xD8, 2), bare("sed", 0xF8, 2), bare("nop", 0xEA, 2),
    bare("tax", 0xAA, 2), bare("txa", 0x8A, 2), bare("tay", 0xA8, 2), bare("tya", 0x98, 2),
    bare("tsx", 0xBA, 2), bare("txs", 0x9A, 2), bare("inx", 0xE8, 2), bare("dex", 0xCA, 2),
    bare("iny", 0xC8, 2), bare("dey", 0x88, 2), bare("pha", 0x48, 3), bare("pla", 0x68, 4),
    bare("php", 0x08, 3), bare("plp", 0x28, 4), bare("rts", 0x60, 6), bare("rti", 0x40, 6),
    bare("brk", 0x00, 7),
];

/// Each under its commonest name. Of the opcodes that do the same, only one is here.
#[rustfmt::skip]
pub(crate) static UNDOCUMENTED: &[Mnemonic] = &[
    //                     none  #n    zp    zp,x  zp,y  abs   abs,x abs,y (abs) (zp,x)(zp),y
    row("slo", Modify,  [____, ____, 0x07, 0x17, ____, 0x0F, 0x1F, 0x1B, ____, 0x03, 0x13]),
    row("rla", Modify,  [____, ____, 0x27, 0x37, ____, 0x2F, 0x3F, 0x3B, ____, 0x23, 0x33]),
    row("sre", Modify,  [____, ____, 0x47, 0x57, ____, 0x4F, 0x5F, 0x5B, ____, 0x43, 0x53]),
    row("rra", Modify,  [____, ____, 0x67, 0x77, ____, 0x6F, 0x7F, 0x7B, ____, 0x63, 0x73]),
    row("dcp", Modify,  [____, ____, 0xC7, 0xD7, ____, 0xCF, 0xDF, 0xDB, ____, 0xC3, 0xD3]),
    row("isc", Modify,  [____, ____, 0xE7, 0xF7, ____, 0xEF, 0xFF, 0xFB, ____, 0xE3, 0xF3]),
    row("lax", Read,    [____, 0xAB, 0xA7, ____, 0xB7, 0xAF, ____, 0xBF, ____, 0xA3, 0xB3]),
    row("sax", Write,   [____, ____, 0x87, ____, 0x97, 0x8F, ____, ____, ____, 0x83, ____]),
    row("nop", Read,    [0xEA, 0x80, 0x04, 0x14, ____, 0x0C, 0x1C, ____, ____, ____, ____]),
    row("anc", Read,    [____, 0x0B, ____, ____, ____, ____, ____, ____, ____, ____, ____]),
    row("alr", Read,    [____, 0x4B, ____, ____, ____, ____, ____, ____, ____, ____, ____]),
    row("arr", Read,    [____, 0x6B, ____, ____, ____, ____, ____, ____, ____, ____, ____]),
    row("ane", Read,    [____, 0x8B, ____, ____, ____, ____, ____, ____, ____, ____, ____]),
    row("sbx", Read,    [____, 0xCB, ____, ____, ____, ____, ____, ____, ____, ____, ____]),
    row("las", Read,    [____, ____, ____, ____, ____, ____, ____, 0xBB, ____, ____, ____]),
    row("sha", Write,   [____, ____, ____, ____, ____, ____, ____, 0x9F, ____, ____, 0x93]),
    row("shx", Write,   [____, ____, ____, ____, ____, ____, ____, 0x9E, ____, ____, ____]),
    row("shy", Write,   [____, ____, ____, ____, ____, ____, 0x9C, ____, ____, ____, ____]),
    row("tas", Write,   [____, ____, ____, ____, ____, ____, ____, 0x9B, ____, ____, ____]),
    bare("jam", 0x02, 2),
];

impl Mnemonic {
    #[inline]
    pub(crate) fn opcode(&self, mode: Mode) -> Option<u8> {
        u8::try_from(self.opcodes[mode as usize]).ok()
    }

    /// The cycles with no page crossed: plain, and with a branch taken.
    pub(crate) fn cycles(&self, mode: Mode) -> (u32, u32) {
        let [read, write, modify] = MODES[mode as usize].3;
        let cycles = u32::from(match self.access {
            Jump(cycles) if mode != Mode::Indirect => cycles,
            Read | Jump(_) => read,
            Write => write,
            Modify => modify,
        });
        (cycles, cycles + u32::from(mode == Mode::Relative))
    }
}

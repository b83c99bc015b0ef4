//! The Z80's instructions, with their bytes and cycles. The undocumented ones are here too.

use crate::operand::OperandKind::{self, *};
use crate::operand::Setting;

/// Where an operand's value goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    None,
    Byte,
    Word,
    Branch,
    Displacement,
    /// Bits 3 to 5 of the opcode.
    Bit,
    Restart,
    Mode,
    /// Nowhere: it must be 0.
    Zero,
}

/// What an operand may be.
#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    /// A bit for each kind.
    pub(crate) kinds: u64,
    /// How far left the kind's code is in the opcode, and its mask there, which may be 0.
    pub(crate) shift: u8,
    pub(crate) mask: u8,
    pub(crate) slot: Slot,
    /// What messages call it.
    pub(crate) name: &'static str,
}

/// One row of the data sheet. An index register in an operand adds its own prefix.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub(crate) operands: [Pattern; 3],
    /// 0, $CB or $ED.
    pub(crate) prefix: u8,
    pub(crate) opcode: u8,
    pub(crate) cycles: u8,
    pub(crate) cycles_taken: u8,
}

pub(crate) struct Mnemonic {
    pub(crate) name: &'static str,
    pub(crate) setting: Setting,
    /// Where two fit, the first is the one assembled.
    pub(crate) forms: &'static [Form],
}

const fn any(name: &'static str, kinds: &[OperandKind]) -> Pattern {
    let mut bits = 0;
    let mut index = 0;
    while index < kinds.len() {
        bits |= kinds[index].bit();
        index += 1;
    }
    Pattern {
        kinds: bits,
        shift: 0,
        mask: 0,
        slot: Slot::None,
        name,
    }
}

impl Pattern {
    const fn at(self, shift: u8, bits: u8) -> Pattern {
        Pattern {
            shift,
            mask: ((1 << bits) - 1) << shift,
            ..self
        }
    }

    const fn to(self, slot: Slot) -> Pattern {
        Pattern { slot, ..self }
    }
}

/// `code` is the opcode, with its prefix if it has one.
const fn form(patterns: &[Pattern], code: u16, cycles: u8) -> Form {
    let mut operands = [any("", &[Nothing]); 3];
    let mut index = 0;
    while index < patterns.len() {
        operands[index] = patterns[index];
        index += 1;
    }
    Form {
        operands,
        prefix: (code >> 8) as u8,
        opcode: code as u8,
        cycles,
        cycles_taken: cycles,
    }
}

impl Form {
    const fn taken(self, cycles_taken: u8) -> Form {
        Form {
            cycles_taken,
            ..self
        }
    }
}

const REG: Pattern = any("r", &[B, C, D, E, H, L, A]).at(0, 3);
const REG_3: Pattern = REG.at(3, 3);
const HALF: Pattern = any("ixh", &[Ixh, Ixl, Iyh, Iyl]).at(0, 3);
const HALF_3: Pattern = HALF.at(3, 3);
/// What may go with a half of IX or IY.
const NOT_HL: Pattern = any("a|b|c|d|e|ixl", &[B, C, D, E, A, Ixh, Ixl, Iyh, Iyl]).at(0, 3);
const PAIR: Pattern = any("rr", &[Bc, De, Hl, Sp]).at(4, 2);
const STACKED: Pattern = any("af|bc|de|hl", &[Bc, De, Hl, Af]).at(4, 2);
const INDEX_PAIR: Pattern = any("bc|de|ix|sp", &[Bc, De, Ix, Iy, Sp]).at(4, 2);
const INDEX: Pattern = any("ix", &[Ix, Iy]);
const INDEXED: Pattern = any("(ix+d)", &[AtIx, AtIy]).to(Slot::Displacement);
const AT_PAIR: Pattern = any("(bc)|(de)", &[AtBc, AtDe]).at(4, 1);
const WHEN: Pattern = any("cc", &[Nz, Z, Nc, Carry, Po, Pe, P, M]).at(3, 3);
const WHEN_NEAR: Pattern = any("nz|z|nc|c", &[Nz, Z, Nc, Carry]).at(3, 2);
const N: Pattern = any("n", &[Number]).to(Slot::Byte);
const NN: Pattern = any("nn", &[Number]).to(Slot::Word);
const NEAR: Pattern = any("label", &[Number]).to(Slot::Branch);
const BIT: Pattern = any("0-7", &[Number]).at(3, 3).to(Slot::Bit);
const PORT: Pattern = any("(n)", &[AtNumber]).to(Slot::Byte);
const AT_NN: Pattern = any("(nn)", &[AtNumber]).to(Slot::Word);
const ACC: Pattern = any("a", &[A]);
const HL: Pattern = any("hl", &[Hl]);
const SP: Pattern = any("sp", &[Sp]);
const AT_HL: Pattern = any("(hl)", &[AtHl]);
const AT_SP: Pattern = any("(sp)", &[AtSp]);
const AT_C: Pattern = any("(c)", &[AtC]);

const LD: &[Form] = &[
    form(&[REG_3, REG], 0x40, 4),
    form(&[REG_3, N], 0x06, 7),
    form(&[PAIR, NN], 0x01, 10),
    form(&[REG_3, AT_HL], 0x46, 7),
    form(&[AT_HL, REG], 0x70, 7),
    form(&[ACC, AT_NN], 0x3A, 13),
    form(&[AT_NN, ACC], 0x32, 13),
    form(&[REG_3, INDEXED], 0x46, 19),
    form(&[INDEXED, REG], 0x70, 19),
    form(&[AT_HL, N], 0x36, 10),
    form(&[ACC, AT_PAIR], 0x0A, 7),
    form(&[AT_PAIR, ACC], 0x02, 7),
    form(&[HL, AT_NN], 0x2A, 16),
    form(&[AT_NN, HL], 0x22, 16),
    form(&[PAIR, AT_NN], 0xED4B, 20),
    form(&[AT_NN, PAIR], 0xED43, 20),
    form(&[INDEXED, N], 0x36, 19),
    form(&[INDEX, NN], 0x21, 14),
    form(&[INDEX, AT_NN], 0x2A, 20),
    form(&[AT_NN, INDEX], 0x22, 20),
    form(&[SP, HL], 0xF9, 6),
    form(&[SP, INDEX], 0xF9, 10),
    form(&[HALF_3, NOT_HL], 0x40, 8),
    form(&[NOT_HL.at(3, 3), HALF], 0x40, 8),
    form(&[HALF_3, N], 0x06, 11),
    form(&[ACC, any("i", &[I])], 0xED57, 9),
    form(&[ACC, any("r", &[R])], 0xED5F, 9),
    form(&[any("i", &[I]), ACC], 0xED47, 9),
    form(&[any("r", &[R]), ACC], 0xED4F, 9),
];

/// The forms of an operation on A, with and without its name, and then `more`.
macro_rules! arithmetic {
    ($code:expr, [$($first:expr)?], [$($second:expr)?] $(, $more:expr)*) => {
        &[
            form(&[$($first,)? REG], $code, 4),
            form(&[$($first,)? N], $code + 0x46, 7),
            $($more,)*
            form(&[$($first,)? AT_HL], $code + 6, 7),
            form(&[$($first,)? INDEXED], $code + 6, 19),
            form(&[$($first,)? HALF], $code, 8),
            form(&[$($second,)? REG], $code, 4),
            form(&[$($second,)? N], $code + 0x46, 7),
            form(&[$($second,)? AT_HL], $code + 6, 7),
            form(&[$($second,)? INDEXED], $code + 6, 19),
            form(&[$($second,)? HALF], $code, 8),
        ]
    };
}

const fn counting(code: u16, pair_code: u16) -> [Form; 6] {
    [
        form(&[PAIR], pair_code, 6),
        form(&[REG_3], code, 4),
        form(&[AT_HL], code + 0x30, 11),
        form(&[INDEXED], code + 0x30, 23),
        form(&[INDEX], pair_code + 0x20, 10),
        form(&[HALF_3], code, 8),
    ]
}

const fn shifting(code: u16) -> [Form; 4] {
    [
        form(&[REG], code, 8),
        form(&[AT_HL], code + 6, 15),
        form(&[INDEXED], code + 6, 23),
        form(&[INDEXED, REG], code, 23),
    ]
}

const fn setting(code: u16) -> [Form; 4] {
    [
        form(&[BIT, REG], code, 8),
        form(&[BIT, AT_HL], code + 6, 15),
        form(&[BIT, INDEXED], code + 6, 23),
        form(&[BIT, INDEXED, REG], code, 23),
    ]
}

const fn plain(name: &'static str, forms: &'static [Form]) -> Mnemonic {
    Mnemonic {
        name,
        setting: Setting::Plain,
        forms,
    }
}

macro_rules! bare {
    ($name:literal, $code:literal, $cycles:literal $(/ $taken:literal)?) => {
        plain($name, &[form(&[], $code, $cycles)$(.taken($taken))?])
    };
}

#[rustfmt::skip]
pub(crate) static MNEMONICS: &[Mnemonic] = &[
    plain("ld", LD),
    plain("push", &[form(&[STACKED], 0xC5, 11), form(&[INDEX], 0xE5, 15)]),
    plain("pop", &[form(&[STACKED], 0xC1, 10), form(&[INDEX], 0xE1, 14)]),
    plain("ex", &[
        form(&[any("de", &[De]), HL], 0xEB, 4),
        form(&[any("af", &[Af]), any("af'", &[OtherAf])], 0x08, 4),
        form(&[AT_SP, HL], 0xE3, 19),
        form(&[AT_SP, INDEX], 0xE3, 23),
    ]),
    plain("add", arithmetic!(0x80, [ACC], [], form(&[HL, PAIR], 0x09, 11), form(&[INDEX, INDEX_PAIR], 0x09, 15))),
    plain("adc", arithmetic!(0x88, [ACC], [], form(&[HL, PAIR], 0xED4A, 15))),
    plain("sbc", arithmetic!(0x98, [ACC], [], form(&[HL, PAIR], 0xED42, 15))),
    plain("sub", arithmetic!(0x90, [], [ACC])),
    plain("and", arithmetic!(0xA0, [], [ACC])),
    plain("xor", arithmetic!(0xA8, [], [ACC])),
    plain("or", arithmetic!(0xB0, [], [ACC])),
    plain("cp", arithmetic!(0xB8, [], [ACC])),
    plain("inc", &counting(0x04, 0x03)),
    plain("dec", &counting(0x05, 0x0B)),
    plain("rlc", &shifting(0xCB00)),
    plain("rrc", &shifting(0xCB08)),
    plain("rl", &shifting(0xCB10)),
    plain("rr", &shifting(0xCB18)),
    plain("sla", &shifting(0xCB20)),
    plain("sra", &shifting(0xCB28)),
    plain("sll", &shifting(0xCB30)),
    plain("srl", &shifting(0xCB38)),
    plain("bit", &[form(&[BIT, REG], 0xCB40, 8), form(&[BIT, AT_HL], 0xCB46, 12), form(&[BIT, INDEXED], 0xCB46, 20)]),
    plain("res", &setting(0xCB80)),
    plain("set", &setting(0xCBC0)),
    Mnemonic { name: "jp", setting: Setting::Jump, forms: &[
        form(&[NN], 0xC3, 10),
        form(&[WHEN, NN], 0xC2, 10),
        form(&[AT_HL], 0xE9, 4),
        form(&[any("(ix)", &[AtIx, AtIy]).to(Slot::Zero)], 0xE9, 8),
    ] },
    Mnemonic { name: "jr", setting: Setting::Jump, forms: &[
        form(&[NEAR], 0x18, 12),
        form(&[WHEN_NEAR, NEAR], 0x20, 7).taken(12),
    ] },
    Mnemonic { name: "djnz", setting: Setting::Jump, forms: &[form(&[NEAR], 0x10, 8).taken(13)] },
    Mnemonic { name: "call", setting: Setting::Jump, forms: &[
        form(&[NN], 0xCD, 17),
        form(&[WHEN, NN], 0xC4, 10).taken(17),
    ] },
    Mnemonic { name: "ret", setting: Setting::Return, forms: &[form(&[], 0xC9, 10), form(&[WHEN], 0xC0, 5).taken(11)] },
    plain("rst", &[form(&[any("n", &[Number]).at(3, 3).to(Slot::Restart)], 0xC7, 11)]),
    plain("im", &[form(&[any("0-2", &[Number]).at(3, 2).to(Slot::Mode)], 0xED46, 8)]),
    Mnemonic { name: "in", setting: Setting::Port, forms: &[
        form(&[ACC, PORT], 0xDB, 11),
        form(&[REG_3, AT_C], 0xED40, 12),
        form(&[any("f", &[F]), AT_C], 0xED70, 12),
        form(&[AT_C], 0xED70, 12),
    ] },
    Mnemonic { name: "out", setting: Setting::Port, forms: &[
        form(&[PORT, ACC], 0xD3, 11),
        form(&[AT_C, REG_3], 0xED41, 12),
        form(&[AT_C, any("0", &[Number]).to(Slot::Zero)], 0xED71, 12),
    ] },
    bare!("nop", 0x00, 4),    bare!("halt", 0x76, 4),   bare!("di", 0xF3, 4),     bare!("ei", 0xFB, 4),
    bare!("rlca", 0x07, 4),   bare!("rrca", 0x0F, 4),   bare!("rla", 0x17, 4),    bare!("rra", 0x1F, 4),
    bare!("daa", 0x27, 4),    bare!("cpl", 0x2F, 4),    bare!("scf", 0x37, 4),    bare!("ccf", 0x3F, 4),
    bare!("exx", 0xD9, 4),    bare!("neg", 0xED44, 8),  bare!("retn", 0xED45, 14), bare!("reti", 0xED4D, 14),
    bare!("rrd", 0xED67, 18), bare!("rld", 0xED6F, 18),
    bare!("ldi", 0xEDA0, 16), bare!("cpi", 0xEDA1, 16), bare!("ini", 0xEDA2, 16), bare!("outi", 0xEDA3, 16),
    bare!("ldd", 0xEDA8, 16), bare!("cpd", 0xEDA9, 16), bare!("ind", 0xEDAA, 16), bare!("outd", 0xEDAB, 16),
    bare!("ldir", 0xEDB0, 16 / 21), bare!("cpir", 0xEDB1, 16 / 21), bare!("inir", 0xEDB2, 16 / 21), bare!("otir", 0xEDB3, 16 / 21),
    bare!("lddr", 0xEDB8, 16 / 21), bare!("cpdr", 0xEDB9, 16 / 21), bare!("indr", 0xEDBA, 16 / 21), bare!("otdr", 0xEDBB, 16 / 21),
];

impl Mnemonic {
    /// The form for these operands, and their index prefix or 0.
    #[inline]
    pub(crate) fn find(&self, kinds: [OperandKind; 3]) -> Option<(&'static Form, u8)> {
        let [a, b, c] = kinds.map(OperandKind::bit);
        let fits = |form: &&Form| {
            let [first, second, third] = &form.operands;
            first.kinds & a != 0 && second.kinds & b != 0 && third.kinds & c != 0
        };
        let [first, second, _] = kinds.map(OperandKind::prefix);
        let mixes_ix_and_iy = first != second && first != 0 && second != 0;
        self.forms
            .iter()
            .find(fits)
            .filter(|_| !mixes_ix_and_iy)
            .map(|form| (form, first | second))
    }
}

impl Form {
    /// Its size, not counting an index prefix.
    pub(crate) fn length(&self) -> usize {
        let sizes = self.operands.iter().map(|pattern| match pattern.slot {
            Slot::Byte | Slot::Branch | Slot::Displacement => 1,
            Slot::Word => 2,
            _ => 0,
        });
        1 + usize::from(self.prefix != 0) + sizes.sum::<usize>()
    }
}

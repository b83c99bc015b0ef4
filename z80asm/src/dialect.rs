//! The three dialects, as data.

use tapesmith_asm_core::engine::Binary::*;
use tapesmith_asm_core::engine::Word::{Defined, Empty, Exists, Infix, Prefix, SizeOf};
use tapesmith_asm_core::engine::{CharSet, Escapes, Family, Output, Syntax, Unary, precedences};
use tapesmith_machine::Cpu;

/// Whose syntax the source is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// sjasmplus's syntax without its traps.
    #[default]
    Z80,
    /// sjasmplus 1.23's bytes. Each trap gets a warning.
    Sjasmplus,
    /// pasmo 0.5's bytes.
    Pasmo,
}

impl Dialect {
    pub(crate) const ALL: [Dialect; 3] = [Dialect::Z80, Dialect::Sjasmplus, Dialect::Pasmo];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Dialect::Z80 => "z80",
            Dialect::Sjasmplus => "sjasmplus",
            Dialect::Pasmo => "pasmo",
        }
    }

    pub(crate) fn of(syntax: &Syntax) -> Dialect {
        let mut all = Dialect::ALL.into_iter();
        let found = all.find(|dialect| std::ptr::eq(dialect.syntax(), syntax));
        found.unwrap_or_default()
    }

    pub(crate) fn syntax(self) -> &'static Syntax {
        match self {
            Dialect::Z80 => &Z80,
            Dialect::Sjasmplus => &SJASMPLUS,
            Dialect::Pasmo => &PASMO,
        }
    }
}

static Z80: Syntax = Syntax {
    strict: true,
    strict_bytes: true,
    output: Output::Image,
    constants: &[],
    texts: &[],
    ..SJASMPLUS
};

static SJASMPLUS: Syntax = Syntax {
    cpu: Cpu::Z80,
    family: Family::Sjasmplus,
    name_start: CharSet::LETTERS.with(b".@"),
    name: CharSet::WORD.with(b".?!#@"),
    escapes: Escapes::Letters,
    precedence: precedences(&[
        &[Either],
        &[Both],
        &[Or],
        &[Xor],
        &[And],
        &[Equal, Unequal],
        &[Less, Greater, AtMost, AtLeast],
        &[Min, Max],
        &[ShiftLeft, ShiftRight, ShiftUnsigned],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder],
    ]),
    sign_reach: u8::MAX,
    byte_reach: u8::MAX,
    words: &[
        ("low", Prefix(Unary::Low)),
        ("high", Prefix(Unary::High)),
        ("not", Prefix(Unary::Not)),
        ("abs", Prefix(Unary::Abs)),
        ("norel", Prefix(Unary::Plus)),
        ("exist", Exists),
        ("sizeof", SizeOf),
        ("and", Infix(And)),
        ("or", Infix(Or)),
        ("xor", Infix(Xor)),
        ("mod", Infix(Remainder)),
        ("shl", Infix(ShiftLeft)),
        ("shr", Infix(ShiftRight)),
    ],
    constants: &[
        ("__SJASMPLUS__", 0x01_17_01),
        ("_SJASMPLUS", 1),
        ("_RELEASE", 0),
        ("__PASS__", 3),
        ("__ERRORS__", 0),
        ("_ERRORS", 0),
        ("__WARNINGS__", 0),
        ("_WARNINGS", 0),
    ],
    texts: &[
        ("__VERSION__", "1.23.1"),
        ("_VERSION", "1.23.1"),
        ("__DATE__", "1982-04-23"),
        ("__TIME__", "00:00:00"),
    ],
    truth: -1,
    mask: -1,
    strict_bytes: false,
    strict: false,
    output: Output::Joined,
    origin: 0,
    disassemble: crate::disassemble,
};

static PASMO: Syntax = Syntax {
    family: Family::Pasmo,
    name_start: CharSet::LETTERS.with(b".@?"),
    name: CharSet::WORD.with(b".?@$"),
    escapes: Escapes::Numbers,
    precedence: precedences(&[
        &[Then],
        &[Either],
        &[Both],
        &[Or, Xor],
        &[And],
        &[Equal, Unequal, Less, Greater, AtMost, AtLeast],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder, ShiftLeft, ShiftRight],
    ]),
    // So `-1+2` is -3, and `high $1234+$100` is $13.
    sign_reach: 5,
    byte_reach: 1,
    words: &[
        ("low", Prefix(Unary::Low)),
        ("high", Prefix(Unary::High)),
        ("not", Prefix(Unary::Complement)),
        ("defined", Defined),
        ("nul", Empty),
        ("and", Infix(And)),
        ("or", Infix(Or)),
        ("xor", Infix(Xor)),
        ("mod", Infix(Remainder)),
        ("shl", Infix(ShiftLeft)),
        ("shr", Infix(ShiftRight)),
        ("eq", Infix(Equal)),
        ("ne", Infix(Unequal)),
        ("lt", Infix(Less)),
        ("le", Infix(AtMost)),
        ("gt", Infix(Greater)),
        ("ge", Infix(AtLeast)),
    ],
    constants: &[],
    texts: &[],
    mask: 0xFFFF,
    output: Output::Image,
    ..SJASMPLUS
};

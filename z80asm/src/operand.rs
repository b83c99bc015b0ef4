//! Registers, conditions and the other things that an operand can be.

use tapesmith_asm_core::engine::{Assembler, CharSet, Cursor, Step, Unary, Value, is_one_case};

/// What an operand is. `At` means the memory or port that it points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum OperandKind {
    B, C, D, E, H, L, AtHl, A,
    Bc, De, Hl, Sp, Af, OtherAf,
    Ixh, Ixl, Ix, AtIx, Iyh, Iyl, Iy, AtIy,
    Nz, Z, Nc, Carry, Po, Pe, P, M,
    I, R, F, AtBc, AtDe, AtSp, AtC,
    Number, AtNumber, Nothing,
}

use OperandKind::*;

/// For each kind in order: its text, its bits in an opcode, and its index prefix.
#[rustfmt::skip]
pub(crate) static KINDS: [(OperandKind, &str, u8, u8); Nothing as usize + 1] = [
    (B, "b", 0, 0), (C, "c", 1, 0), (D, "d", 2, 0), (E, "e", 3, 0),
    (H, "h", 4, 0), (L, "l", 5, 0), (AtHl, "(hl)", 6, 0), (A, "a", 7, 0),
    (Bc, "bc", 0, 0), (De, "de", 1, 0), (Hl, "hl", 2, 0), (Sp, "sp", 3, 0), (Af, "af", 3, 0), (OtherAf, "af'", 0, 0),
    (Ixh, "ixh", 4, 0xDD), (Ixl, "ixl", 5, 0xDD), (Ix, "ix", 2, 0xDD), (AtIx, "(ix)", 6, 0xDD),
    (Iyh, "iyh", 4, 0xFD), (Iyl, "iyl", 5, 0xFD), (Iy, "iy", 2, 0xFD), (AtIy, "(iy)", 6, 0xFD),
    (Nz, "nz", 0, 0), (Z, "z", 1, 0), (Nc, "nc", 2, 0), (Carry, "c", 3, 0),
    (Po, "po", 4, 0), (Pe, "pe", 5, 0), (P, "p", 6, 0), (M, "m", 7, 0),
    (I, "i", 0, 0), (R, "r", 0, 0), (F, "f", 0, 0),
    (AtBc, "(bc)", 0, 0), (AtDe, "(de)", 1, 0), (AtSp, "(sp)", 0, 0), (AtC, "(c)", 0, 0),
    (Number, "n", 0, 0), (AtNumber, "(n)", 0, 0), (Nothing, "", 0, 0),
];

impl OperandKind {
    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self as u8
    }

    pub(crate) fn text(self) -> &'static str {
        KINDS[self as usize].1
    }

    #[inline(always)]
    pub(crate) fn code(self) -> u8 {
        KINDS[self as usize].2
    }

    #[inline(always)]
    pub(crate) fn prefix(self) -> u8 {
        KINDS[self as usize].3
    }

    /// The high and the low half of a pair.
    pub(crate) fn halves(self) -> Option<(OperandKind, OperandKind)> {
        match self {
            Bc => Some((B, C)),
            De => Some((D, E)),
            Hl => Some((H, L)),
            Ix => Some((Ixh, Ixl)),
            Iy => Some((Iyh, Iyl)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub(crate) kind: OperandKind,
    /// The number, address or displacement.
    pub(crate) value: Value,
    /// It is a value in round brackets, which some dialects let stand for the value itself.
    pub(crate) is_round: bool,
}

impl From<OperandKind> for Operand {
    #[inline]
    fn from(kind: OperandKind) -> Operand {
        Operand {
            kind,
            value: 0.into(),
            is_round: false,
        }
    }
}

/// Which of the short names are reserved after a mnemonic. Elsewhere they may be labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Plain,
    /// Conditions are, before a comma.
    Jump,
    /// Conditions are.
    Return,
    /// `f` and `(c)` are.
    Port,
}

/// Reads a name of up to three letters, in lower case.
#[inline(always)]
fn short_name(cursor: &mut Cursor, needs_one_case: bool) -> Option<[u8; 3]> {
    let length = (0..4).position(|at| !cursor.at(at).is_ascii_alphabetic())?;
    match *cursor.advance(length) {
        [a] => Some([a | 0x20, 0, 0]),
        [a, b] | [a, b, _] if (a ^ b) & 0x20 != 0 && needs_one_case => None,
        [a, b] => Some([a | 0x20, b | 0x20, 0]),
        [a, b, c] => Some([a | 0x20, b | 0x20, c | 0x20]),
        _ => None,
    }
}

#[inline(always)]
fn register(name: [u8; 3]) -> Option<OperandKind> {
    static SINGLE: [Option<OperandKind>; 32] = {
        let mut table = [None; 32];
        let kinds = [A, B, C, D, E, H, L, I, R];
        let mut index = 0;
        while index < kinds.len() {
            table[(b"abcdehlir"[index] % 32) as usize] = Some(kinds[index]);
            index += 1;
        }
        table
    };
    Some(match &name {
        [letter, 0, 0] => return SINGLE[usize::from(letter % 32)],
        b"hl\0" => Hl,
        b"de\0" => De,
        b"bc\0" => Bc,
        b"af\0" => Af,
        b"sp\0" => Sp,
        b"ix\0" => Ix,
        b"iy\0" => Iy,
        b"ixh" => Ixh,
        b"ixl" => Ixl,
        b"iyh" => Iyh,
        b"iyl" => Iyl,
        _ => return None,
    })
}

/// sjasmplus's other names for the halves of IX and IY.
fn alias(name: [u8; 3]) -> Option<OperandKind> {
    Some(match &name {
        b"xh\0" | b"hx\0" => Ixh,
        b"xl\0" | b"lx\0" => Ixl,
        b"yh\0" | b"hy\0" => Iyh,
        b"yl\0" | b"ly\0" => Iyl,
        _ => return None,
    })
}

fn condition(name: [u8; 3]) -> Option<OperandKind> {
    Some(match &name {
        b"nz\0" => Nz,
        b"z\0\0" => Z,
        b"nc\0" => Nc,
        b"c\0\0" => Carry,
        b"po\0" => Po,
        b"pe\0" => Pe,
        b"p\0\0" | b"ns\0" => P,
        b"m\0\0" | b"s\0\0" => M,
        _ => return None,
    })
}

/// Reads an operand that is not an expression. It stops before the sign of a displacement.
#[inline(always)]
pub(crate) fn fixed(
    cursor: &mut Cursor,
    setting: Setting,
    has_aliases: bool,
    needs_one_case: bool,
) -> Option<OperandKind> {
    let mut ahead = *cursor;
    let kind = if let open @ (b'(' | b'[') = ahead.peek() {
        ahead.advance(1);
        ahead.peek();
        let kind = match register(short_name(&mut ahead, needs_one_case)?)? {
            Hl => AtHl,
            De => AtDe,
            Bc => AtBc,
            Sp => AtSp,
            Ix => AtIx,
            Iy => AtIy,
            C if setting == Setting::Port => AtC,
            _ => return None,
        };
        let has_displacement = kind.prefix() != 0 && matches!(ahead.peek(), b'+' | b'-');
        (has_displacement || ahead.eat(closer(open))).then_some(kind)?
    } else {
        let name = short_name(&mut ahead, needs_one_case)?;
        match (ahead.peek(), setting) {
            (b',', Setting::Jump | Setting::Return) | (0, Setting::Return) => condition(name)?,
            (b',', Setting::Port) if name == *b"f\0\0" => F,
            (b',' | 0, _) => register(name).or_else(|| {
                alias(name).filter(|_| has_aliases && is_one_case(ahead.since(*cursor)))
            })?,
            (b'\'', _) if name == *b"af\0" && ahead.eat(b'\'') => OtherAf,
            _ => return None,
        }
    };
    *cursor = ahead;
    Some(kind)
}

fn closer(open: u8) -> u8 {
    if open == b'(' { b')' } else { b']' }
}

/// `high bc` is B, and `low bc` is C.
fn half_of_pair(cursor: &mut Cursor) -> Option<OperandKind> {
    let mut ahead = *cursor;
    let is_high = ahead.eat_word("high");
    (is_high || ahead.eat_word("low")).then_some(())?;
    let is_bracketed = ahead.eat(b'(');
    let name = ahead.word(&CharSet::WORD);
    let (high, low) = match fixed(&mut Cursor::new(name), Setting::Plain, false, false)? {
        Af if is_high => (A, A),
        pair => pair.halves()?,
    };
    (!is_bracketed || ahead.eat(b')')).then_some(())?;
    *cursor = ahead;
    Some(if is_high { high } else { low })
}

/// Reads any operand.
#[inline(always)]
pub(crate) fn operand(
    asm: &mut Assembler,
    cursor: &mut Cursor,
    setting: Setting,
    is_sjasmplus: bool,
    needs_one_case: bool,
) -> Step<Operand> {
    let open = cursor.peek();
    if let Some(kind) = fixed(cursor, setting, is_sjasmplus, needs_one_case) {
        let mut operand = Operand::from(kind);
        if matches!(kind, AtIx | AtIy) && matches!(cursor.at(0), b'+' | b'-') {
            // To pasmo the sign is of all that follows, as in `(ix-1 or 2)`.
            let is_negated = !is_sjasmplus && cursor.eat(b'-');
            let value = asm.expression(cursor)?;
            operand.value = if is_negated {
                asm.unary(Unary::Negate, value)
            } else {
                value
            };
            asm.expect(cursor, closer(open))?;
        }
        return Ok(operand);
    }
    if !matches!(open, b'(' | b'[') {
        if matches!(open | 0x20, b'h' | b'l')
            && is_sjasmplus
            && let Some(half) = half_of_pair(cursor)
        {
            return Ok(half.into());
        }
        return Ok(Operand {
            kind: Number,
            value: asm.expression(cursor)?,
            is_round: false,
        });
    }
    cursor.advance(1);
    let value = asm.expression(cursor)?;
    asm.expect(cursor, closer(open))?;
    if open == b'[' || matches!(cursor.peek(), 0 | b',') {
        return Ok(Operand {
            kind: AtNumber,
            value,
            is_round: open == b'(',
        });
    }
    Ok(Operand {
        kind: Number,
        value: asm.expression_from(cursor, value)?,
        is_round: false,
    })
}

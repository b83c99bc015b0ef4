//! Numbers and strings.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take, take_while_m_n};
use nom::combinator::opt;
use nom::sequence::preceded;
use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::cursor::{CharSet, Cursor, lossy};
use crate::problems::Step;
use crate::syntax::{Escapes, Family};
use crate::value::Value;
use crate::warnings::Warning;

/// Each byte's value as a digit; 36 for the rest of a word, and 99 for what ends one.
static DIGITS: [u8; 256] = {
    let mut table = [99; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => byte - b'0',
            b'a'..=b'z' => byte - b'a' + 10,
            b'A'..=b'Z' => byte - b'A' + 10,
            b'_' | b'\'' | b'$' | b'.' => 36,
            _ => 99,
        };
        byte += 1;
    }
    table
};

/// Bare digits that make a 16-bit number, which is nearly every number in real source.
#[inline(always)]
pub(crate) fn plain_number(input: &[u8], radix: u32) -> nom::IResult<&[u8], i32, ()> {
    let mut value = 0u32;
    let mut rest = input;
    while let [byte, after @ ..] = rest {
        let digit = u32::from(DIGITS[usize::from(*byte)]);
        if digit >= radix {
            if digit == 99 {
                break;
            }
            return Err(nom::Err::Error(()));
        }
        value = value.wrapping_mul(radix).wrapping_add(digit);
        rest = after;
    }
    let length = input.len() - rest.len();
    if length == 0 || length > 8 || value > 0xFFFF {
        Err(nom::Err::Error(()))
    } else {
        Ok((rest, value as i32))
    }
}

/// A byte as tables write it, and what follows: two hexadecimal digits, eight bits, or a decimal
/// number.
#[inline(always)]
pub(crate) fn plain_byte(text: &[u8], has_hash: bool) -> Option<(u8, &[u8])> {
    let digit = |byte: u8| DIGITS[usize::from(byte)];
    let pair = |high, low| (digit(high) | digit(low) < 16).then(|| digit(high) << 4 | digit(low));
    match *text {
        [mark, high, low, ref rest @ ..] if mark == b'$' || mark == b'#' && has_hash => {
            pair(high, low).map(|byte| (byte, rest))
        }
        [b'0', b'x', high, low, ref rest @ ..] => pair(high, low).map(|byte| (byte, rest)),
        [b'%', ref rest @ ..] => {
            let (bits, rest) = rest.split_first_chunk()?;
            let bits = u64::from_le_bytes(*bits) ^ u64::from_le_bytes(*b"00000000");
            // The product gathers the lowest bit of each byte into the top one, first digit
            // highest.
            (bits & !0x0101_0101_0101_0101 == 0)
                .then_some(((bits.wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8, rest))
        }
        [first, second, third, ..] if first.is_ascii_digit() => {
            // How many digits there are is too random to branch on.
            let [first, second, third] =
                [first, second, third].map(|byte| u32::from(byte.wrapping_sub(b'0')));
            let length = 1 + usize::from(second < 10) + usize::from((second < 10) & (third < 10));
            let value = [
                first,
                first * 10 + second,
                first * 100 + second * 10 + third,
            ][length - 1];
            Some((u8::try_from(value).ok()?, &text[length..]))
        }
        _ => None,
    }
}

/// The value of digits among separators; more than 32 bits reads as `u64::MAX`.
fn value_of(digits: &[u8], radix: u32) -> Option<u64> {
    let mut digits = digits
        .iter()
        .filter(|byte| !matches!(byte, b'_' | b'\'' | b'$'))
        .peekable();
    digits.peek()?;
    digits.try_fold(0u64, |value, &byte| {
        Some(
            value
                .saturating_mul(radix.into())
                .saturating_add(char::from(byte).to_digit(radix)?.into()),
        )
    })
}

fn any_number(text: &[u8], family: Family) -> Option<u64> {
    let (digits, radix) = match text {
        [b'$' | b'#', digits @ ..] | [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'%', digits @ ..] => (digits, 2),
        [b'&', digits @ ..] if family == Family::Xa => (digits, 8),
        [b'&', b'o' | b'O', digits @ ..] => (digits, 8),
        // As on the Amstrad, though pasmo's manual says that it is hexadecimal.
        [b'&', b'x' | b'X', digits @ ..] => (digits, 2),
        [b'&', b'h' | b'H', digits @ ..] | [b'&', digits @ ..] => (digits, 16),
        digits if family == Family::Xa => (digits, 10),
        [digits @ .., b'h' | b'H'] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] if !digits.is_empty() => (digits, 2),
        [b'0', b'q' | b'Q', digits @ ..] if !digits.is_empty() => (digits, 8),
        [digits @ .., b'b' | b'B'] => (digits, 2),
        [digits @ .., b'o' | b'O' | b'q' | b'Q'] => (digits, 8),
        [digits @ .., b'd' | b'D'] | digits => (digits, 10),
    };
    value_of(digits, radix)
}

/// The byte that an escape stands for, from after its backslash.
fn escape(cursor: &mut Cursor, escapes: Escapes) -> Option<u8> {
    if escapes == Escapes::Letters {
        const MEANINGS: &[u8; 14] = b"\\?'\"\0\x07\x08\x7F\x1B\x0C\n\r\t\x0B";
        let letter = |text: &[u8]| {
            b"\\?'\"0abdefnrtv"
                .iter()
                .position(|&c| c == text[0].to_ascii_lowercase())
        };
        return cursor
            .parse(take(1usize).map_opt(letter))
            .map(|index| MEANINGS[index]);
    }
    let digits = |most, radix: u32| {
        take_while_m_n(1, most, move |byte| char::from(byte).is_digit(radix))
            .map_opt(move |digits| Some(value_of(digits, radix)? as u8))
    };
    let letter = take(1usize).map(|text: &[u8]| match text[0] {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'a' => 7,
        other => other,
    });
    let hexadecimal = preceded(tag_no_case("x"), opt(digits(2, 16))).map(Option::unwrap_or_default);
    cursor.parse(alt((hexadecimal, digits(3, 8), letter)))
}

impl Assembler<'_> {
    /// Any number that is not plain, or a numbered label such as `1b`.
    pub(crate) fn unusual_number(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let start = *cursor;
        let family = self.syntax.family;
        cursor.advance(1);
        loop {
            cursor.span(&CharSet::WORD);
            match (family, cursor.at(0)) {
                (Family::Sjasmplus, b'\'') | (Family::Pasmo, b'$')
                    if cursor.at(1).is_ascii_alphanumeric() => {}
                _ => break,
            }
            cursor.advance(1);
        }
        let text = cursor.since(start);
        let number = any_number(text, family);
        if family == Family::Sjasmplus {
            if let Some(label) = self.numbered_reference(text, number.is_some()) {
                return label;
            }
            // sjasmplus drops a fraction, such as Lua writes after a whole number.
            let takes_fractions = !self.syntax.strict || self.is_from_script();
            if cursor.at(0) == b'.' && cursor.at(1).is_ascii_digit() && takes_fractions {
                cursor.advance(1);
                cursor.span(&CharSet::WORD);
            }
        }
        let problem = match number {
            Some(number) if number <= u64::from(self.syntax.mask as u32) => {
                return Ok((number as i32).into());
            }
            // pasmo keeps the low bits, which source relies on in `ds 65536-$`.
            Some(number @ ..=0xFFFF_FFFF) => {
                let message = format!(
                    "`{}` does not fit in 16 bits, so it is taken as {}",
                    lossy(text),
                    number as u16
                );
                self.warn_on(Warning::RANGE, text, Diagnostic::warning(message));
                return Ok(i32::from(number as u16).into());
            }
            Some(_) => {
                let bits = self.syntax.mask.count_ones();
                Diagnostic::error(format!("`{}` does not fit in {bits} bits", lossy(text)))
            }
            None => Diagnostic::error(format!("`{}` is not a number", lossy(text)))
                .help("write a number as 200, $C8 or %11001000"),
        };
        Err(self.report_on(text, problem))
    }

    /// Reads the string at the cursor, which is on its quote, onto the end of `text`.
    pub fn string(&mut self, cursor: &mut Cursor, text: &mut Vec<u8>) -> Step {
        let start = *cursor;
        let quote = cursor.advance(1)[0];
        let escapes = if quote == b'"' {
            self.syntax.escapes
        } else {
            Escapes::None
        };
        let first = text.len();
        loop {
            let Some(&[byte]) = cursor.parse(take(1usize)) else {
                // xa ends it with the line.
                let is_allowed = self.syntax.family == Family::Xa;
                let problem = if is_allowed {
                    Diagnostic::warning
                } else {
                    Diagnostic::error
                }("this string is never closed");
                let failed = self.warn_on(
                    Warning::UNCLOSED,
                    start.rest,
                    problem.help(format!(
                        "end it with {} on the same line",
                        char::from(quote)
                    )),
                );
                return if is_allowed { Ok(()) } else { Err(failed) };
            };
            match byte {
                b'\'' if quote == b'\'' && cursor.at(0) == b'\'' => text.push(cursor.advance(1)[0]),
                b'\\' if escapes != Escapes::None => {
                    text.push(escape(cursor, escapes).unwrap_or_else(|| {
                        let problem =
                            Diagnostic::warning("this backslash starts no escape, so it is kept");
                        self.warn_on(
                            Warning::BACKSLASH,
                            cursor.since(start),
                            problem.help("write \\\\, or give the byte as a number"),
                        );
                        b'\\'
                    }))
                }
                _ if byte == quote => break,
                // xa turns every tab into a space as it reads a line.
                b'\t' if self.syntax.family == Family::Xa => text.push(b' '),
                _ => text.push(byte),
            }
        }
        if let Some(set) = self.characters.filter(|_| !text[first..].is_ascii()) {
            self.recode(set, text, first)?;
        }
        if self.syntax.family != Family::Sjasmplus {
            return Ok(());
        }
        if !CharSet::WORD.has(cursor.at(1)) {
            match (cursor.at(0), text[first..].last_mut()) {
                (b'Z', _) => text.push(0),
                (b'C', Some(last)) => *last |= 0x80,
                _ => return Ok(()),
            }
            cursor.advance(1);
        }
        Ok(())
    }

    /// Reads a string, and any that `..` joins to it.
    pub fn joined_strings(&mut self, cursor: &mut Cursor, text: &mut Vec<u8>) -> Step {
        loop {
            self.string(cursor, text)?;
            let mut ahead = *cursor;
            if !(ahead.eat(b'.') && ahead.eat(b'.') && matches!(ahead.peek(), b'"' | b'\'')) {
                return Ok(());
            }
            *cursor = ahead;
        }
    }

    /// A short string as a number, with its first character highest.
    pub(crate) fn character_constant(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let start = *cursor;
        let mut text = Vec::new();
        self.joined_strings(cursor, &mut text)?;
        let most = if self.syntax.family == Family::Sjasmplus {
            4
        } else {
            1
        };
        if text.is_empty() || text.len() > most {
            let message = format!(
                "a string of {} bytes cannot be used as a number",
                text.len()
            );
            if most == 1 || self.syntax.strict {
                return Err(self.report_on(
                    cursor.since(start),
                    Diagnostic::error(message).help("use one character"),
                ));
            }
            let note = if text.is_empty() {
                "it counts as 0"
            } else {
                "only its last four count"
            };
            self.warn_on(
                Warning::RANGE,
                cursor.since(start),
                Diagnostic::warning(message).note(note),
            );
        }
        Ok(text
            .iter()
            .fold(0, |value, &byte| value << 8 | i32::from(byte))
            .into())
    }
}

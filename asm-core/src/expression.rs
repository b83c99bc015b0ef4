//! Expressions, by precedence climbing. What is known is computed as it is read.

use nom::bytes::complete::take;
use nom::sequence::preceded;
use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::cursor::{CharSet, Cursor, is_one_case, lossy};
use crate::frames::Role;
use crate::literals::plain_number;
use crate::probes::Question;
use crate::problems::{Failed, Step};
use crate::syntax::{Family, Word};
use crate::value::{Binary, Unary, Value};

const MAX_DEPTH: u32 = 100;

/// The bytes after a term that can start no operator.
static ENDS: CharSet = CharSet::of(b"\0,):]}");

impl Assembler<'_> {
    /// Reads an expression.
    #[inline]
    pub fn expression(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let first = self.term(cursor)?;
        if ENDS.has(cursor.peek()) {
            Ok(first)
        } else {
            self.operators(cursor, first, 0)
        }
    }

    /// Reads an expression whose value is needed at once. See [`Assembler::now`].
    pub fn number(&mut self, cursor: &mut Cursor) -> Step<i32> {
        let value = self.expression(cursor)?;
        self.now(value)
    }

    /// Reads a comma and a [number](Assembler::number), if there is a comma.
    pub fn next_number(&mut self, cursor: &mut Cursor) -> Step<Option<i32>> {
        cursor.eat(b',').then(|| self.number(cursor)).transpose()
    }

    /// Goes on with an expression whose first term has been read.
    pub fn expression_from(&mut self, cursor: &mut Cursor, first: Value) -> Step<Value> {
        self.operators(cursor, first, 0)
    }

    fn nested(&mut self, cursor: &mut Cursor, reach: u8) -> Step<Value> {
        if self.flow.depth == MAX_DEPTH {
            let message = format!("this expression is nested more than {MAX_DEPTH} deep");
            return Err(self.report(Diagnostic::error(message).help("give a part of it a name")));
        }
        // An operator takes about as long as a short statement.
        self.flow.work += 1;
        self.flow.depth += 1;
        let value = self
            .term(cursor)
            .and_then(|first| self.operators(cursor, first, reach));
        self.flow.depth -= 1;
        value
    }

    /// Takes in the operators that bind more tightly than `reach`.
    fn operators(&mut self, cursor: &mut Cursor, mut left: Value, reach: u8) -> Step<Value> {
        while !ENDS.has(cursor.peek()) {
            let Some((operator, length)) = self.operator(*cursor) else {
                break;
            };
            let precedence = self.syntax.precedence[operator as usize];
            if precedence <= reach {
                break;
            }
            cursor.advance(length);
            // In `jp table+10b`, `10b` is a binary number again.
            self.in_jump = false;
            left = if operator == Binary::Then {
                self.choice(cursor, left)?
            } else {
                let right = self.nested(cursor, precedence)?;
                self.binary(operator, left, right)
            };
        }
        Ok(left)
    }

    fn choice(&mut self, cursor: &mut Cursor, condition: Value) -> Step<Value> {
        let first = self.nested(cursor, 0)?;
        self.expect(cursor, b':')?;
        let second = self.nested(cursor, 0)?;
        let opposite = self.unary(Unary::Not, condition);
        let first = self.binary(Binary::Then, condition, first);
        let second = self.binary(Binary::Then, opposite, second);
        Ok(self.binary(Binary::Or, first, second))
    }

    #[inline]
    fn operator(&self, mut cursor: Cursor) -> Option<(Binary, usize)> {
        let has = |operator: Binary| self.syntax.precedence[operator as usize] != 0;
        Some(match (cursor.at(0), cursor.at(1)) {
            (b'+', _) => (Binary::Add, 1),
            (b'-', _) => (Binary::Subtract, 1),
            (b'*', _) => (Binary::Multiply, 1),
            (b'/', _) => (Binary::Divide, 1),
            (b'%', _) => (Binary::Remainder, 1),
            (b'&', b'&') => (Binary::Both, 2),
            (b'&', _) => (Binary::And, 1),
            (b'|', b'|') => (Binary::Either, 2),
            (b'|', _) => (Binary::Or, 1),
            (b'^', _) => (Binary::Xor, 1),
            (b'<', b'<') => (Binary::ShiftLeft, 2),
            (b'>', b'>') if cursor.at(2) == b'>' && has(Binary::ShiftUnsigned) => {
                (Binary::ShiftUnsigned, 3)
            }
            (b'>', b'>') => (Binary::ShiftRight, 2),
            (b'<', b'?') if has(Binary::Min) => (Binary::Min, 2),
            (b'>', b'?') if has(Binary::Max) => (Binary::Max, 2),
            (b'<', b'=') | (b'=', b'<') => (Binary::AtMost, 2),
            (b'>', b'=') | (b'=', b'>') => (Binary::AtLeast, 2),
            (b'!', b'=') | (b'<', b'>') | (b'>', b'<') => (Binary::Unequal, 2),
            (b'<', _) => (Binary::Less, 1),
            (b'>', _) => (Binary::Greater, 1),
            (b'=', b'=') => (Binary::Equal, 2),
            (b'=', _) => (Binary::Equal, 1),
            (b'?', _) => (Binary::Then, 1),
            _ => {
                let word = cursor.span(&CharSet::WORD);
                let Word::Infix(operator) = self.word(word)? else {
                    return None;
                };
                (operator, word.len())
            }
        })
    }

    fn word(&self, name: &[u8]) -> Option<Word> {
        let mut words = self.syntax.words.iter();
        words
            .find(|(word, _)| name.eq_ignore_ascii_case(word.as_bytes()))
            .map(|&(_, word)| word)
    }

    #[inline]
    fn term(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let first = cursor.peek();
        let number = match first {
            b'0' if cursor.at(1) == b'x' => {
                cursor.parse(preceded(take(2usize), |text| plain_number(text, 16)))
            }
            b'0'..=b'9' => cursor.parse(|text| plain_number(text, 10)),
            b'$' => cursor.parse(preceded(take(1usize), |text| plain_number(text, 16))),
            b'%' => cursor.parse(preceded(take(1usize), |text| plain_number(text, 2))),
            _ if self.syntax.name_start.has(first) => return self.named(cursor),
            b'#' if self.syntax.family != Family::Xa => {
                cursor.parse(preceded(take(1usize), |text| plain_number(text, 16)))
            }
            _ => None,
        };
        number.map_or_else(|| self.other_term(cursor), |number| Ok(number.into()))
    }

    #[inline]
    fn named(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let start = *cursor;
        cursor.advance(1);
        cursor.span(&self.syntax.name);
        let name = cursor.since(start);
        let adjacent = cursor.at(0);
        let next = cursor.peek();
        if (next == b'('
            || name.len() <= 7
                && !self.syntax.words.is_empty()
                && (!ENDS.has(next) || name.len() == 3))
            && let Some(value) = self.function(name, adjacent, cursor)
        {
            return value;
        }
        if name[0] == b'_'
            && let Some(number) = self.built_in(name)
        {
            return Ok(number.into());
        }
        Ok(self.reference(name))
    }

    /// The value of a name that the dialect itself defines.
    pub fn built_in(&mut self, name: &[u8]) -> Option<i32> {
        match name {
            _ if self.syntax.family != Family::Sjasmplus => None,
            b"__LINE__" => Some(self.place_of(self.site, b"").line() as i32),
            b"__INCLUDE_LEVEL__" => Some(
                self.flow
                    .frames
                    .iter()
                    .filter(|frame| frame.role == Role::File)
                    .count() as i32
                    - 1,
            ),
            b"__COUNTER__" => {
                self.flow.counter += 1;
                Some(self.flow.counter - 1)
            }
            _ => self
                .syntax
                .constants
                .iter()
                .find(|(known, _)| known.as_bytes() == name)
                .map(|&(_, value)| value),
        }
    }

    /// The value of an operator that is written as a word, if `name` is one. `adjacent` is the
    /// byte straight after it.
    fn function(&mut self, name: &[u8], adjacent: u8, cursor: &mut Cursor) -> Option<Step<Value>> {
        let is = |word: &str| name.eq_ignore_ascii_case(word.as_bytes());
        if cursor.at(0) == b'(' && (is("cycles") || is("cycles_taken")) {
            return Some(self.cycles(cursor, is("cycles_taken")));
        }
        Some(match self.word(name)? {
            Word::Empty => Ok(self.truth(cursor.take_rest().is_empty())),
            _ if ENDS.has(cursor.at(0)) => return None,
            Word::Infix(_) => return None,
            // sjasmplus reserves no word, so `High + 1` and `low+1` start with labels.
            _ if self.syntax.family == Family::Sjasmplus
                && (!is_one_case(name) && adjacent != b'('
                    || b"+-*/%&|^<>=".contains(&adjacent)) =>
            {
                return None;
            }
            Word::Prefix(operator) => self.prefixed(cursor, operator),
            word => self.name_operand(cursor).map(|name| match word {
                Word::Defined => {
                    let is_defined = self.is_defined(name);
                    self.truth(is_defined)
                }
                Word::Exists => self.ask_about(name, Question::Exists).into(),
                _ => self.ask_about(name, Question::Size).into(),
            }),
        })
    }

    fn truth(&self, holds: bool) -> Value {
        if holds {
            self.syntax.truth & self.syntax.mask
        } else {
            0
        }
        .into()
    }

    fn name_operand<'t>(&mut self, cursor: &mut Cursor<'t>) -> Step<&'t [u8]> {
        let bracketed = cursor.eat(b'(');
        let name = self.name(cursor)?;
        if bracketed {
            self.expect(cursor, b')')?;
        }
        Ok(name)
    }

    fn cycles(&mut self, cursor: &mut Cursor, taken: bool) -> Step<Value> {
        self.expect(cursor, b'(')?;
        let from = self.nested(cursor, 0)?;
        self.expect(cursor, b',')?;
        let to = self.nested(cursor, 0)?;
        self.expect(cursor, b')')?;
        Ok(self.ask(Question::Cycles { from, to, taken }).into())
    }

    fn prefixed(&mut self, cursor: &mut Cursor, operator: Unary) -> Step<Value> {
        let is_byte = matches!(operator, Unary::Low | Unary::High | Unary::Bank);
        let operand = self.nested(
            cursor,
            if is_byte {
                self.syntax.byte_reach
            } else {
                self.syntax.sign_reach
            },
        )?;
        Ok(self.unary(operator, operand))
    }

    fn other_term(&mut self, cursor: &mut Cursor) -> Step<Value> {
        let family = self.syntax.family;
        let operator = match (cursor.at(0), family) {
            (b'0'..=b'9' | b'%', _) | (b'&', Family::Pasmo | Family::Xa) => {
                return self.unusual_number(cursor);
            }
            (b'$', _) | (b'#', Family::Sjasmplus | Family::Pasmo)
                if cursor.at(1).is_ascii_alphanumeric() =>
            {
                return self.unusual_number(cursor);
            }
            (b'"' | b'\'', _) => return self.character_constant(cursor),
            (b'$', Family::Sjasmplus) if cursor.at(1) == b'$' => {
                return self.page_or_place(cursor).map(Value::from);
            }
            (b'$', Family::Sjasmplus | Family::Pasmo) | (b'*', Family::Xa) => {
                cursor.advance(1);
                return Ok(Value::from(self.statement_address() & self.syntax.mask).label_if(true));
            }
            (b'(', _) => return self.bracketed(cursor, b')'),
            (b'{', Family::Sjasmplus) => return self.memory(cursor),
            (b'+', _) => Unary::Plus,
            (b'-', _) => Unary::Negate,
            (b'~', _) => Unary::Complement,
            (b'!', _) => Unary::Not,
            (b'<', Family::Xa) => Unary::Low,
            (b'>', Family::Xa) => Unary::High,
            (b'^', Family::Xa) => Unary::Bank,
            _ => return Err(self.expected(cursor, "a value")),
        };
        cursor.advance(1);
        self.prefixed(cursor, operator)
    }

    fn bracketed(&mut self, cursor: &mut Cursor, close: u8) -> Step<Value> {
        cursor.advance(1);
        let value = self.nested(cursor, 0)?;
        self.expect(cursor, close)?;
        Ok(value)
    }

    /// `{address}` is the word assembled there, and `{b address}` the byte.
    fn memory(&mut self, cursor: &mut Cursor) -> Step<Value> {
        if self.paging().is_none() {
            return Err(self.needs_device());
        }
        cursor.advance(1);
        let size = if cursor.eat_word("b") { 1 } else { 2 };
        let address = self.nested(cursor, 0)?;
        self.expect(cursor, b'}')?;
        let address = self.now(address)?;
        let mut value = 0;
        for byte in 0..size {
            let address = address.wrapping_add(byte) & 0xFFFF;
            let page = self.layout.page_at(address);
            let before = self.layout.bytes.len();
            value |= self.ask(Question::Byte {
                address,
                page,
                before,
                at_start: self.paging().map_or(0, |paging| paging.first_byte(address)),
            }) << (8 * byte);
        }
        Ok(value.into())
    }

    /// `$$` is the page here and `$$label` a label's; `$$$` and `$$$$` are where the bytes really
    /// go.
    fn page_or_place(&mut self, cursor: &mut Cursor) -> Step<i32> {
        let dollars = cursor.span(&const { CharSet::of(b"$") }).len();
        let load_address = self.statement_address().wrapping_add(self.layout.shift);
        Ok(match dollars {
            2 | 4.. if self.paging().is_none() => return Err(self.needs_device()),
            2 if self.syntax.name_start.has(cursor.at(0)) => {
                let name = cursor.span(&self.syntax.name);
                self.ask_about(name, Question::Page)
            }
            2 => self.layout.page_here().map_or(-1, i32::from),
            3 => load_address,
            _ => self.layout.page_at(load_address).map_or(-1, i32::from),
        })
    }

    /// Reads a name.
    pub fn name<'t>(&mut self, cursor: &mut Cursor<'t>) -> Step<&'t [u8]> {
        if self.syntax.name_start.has(cursor.peek()) && self.syntax.name.has(cursor.at(0)) {
            Ok(cursor.span(&self.syntax.name))
        } else {
            Err(self.expected(cursor, "a name"))
        }
    }

    /// Reads `byte`, which must be next.
    #[inline]
    pub fn expect(&mut self, cursor: &mut Cursor, byte: u8) -> Step {
        if cursor.eat(byte) {
            Ok(())
        } else {
            Err(self.expected(cursor, &format!("`{}`", char::from(byte))))
        }
    }

    /// Reports that something else was wanted here.
    #[cold]
    pub fn expected(&mut self, cursor: &mut Cursor, wanted: &str) -> Failed {
        let mut ahead = *cursor;
        let found = match ahead.word(&CharSet::WORD) {
            [] => ahead.take_rest(),
            word => word,
        };
        let message = match found {
            [] => format!("expected {wanted} before the end of the statement"),
            _ => format!(
                "expected {wanted}, found `{}`",
                lossy(&found[..found.len().min(30)])
            ),
        };
        let problem = Diagnostic::error(message);
        let problem = match found.first() {
            Some(0x80..) => {
                problem.help("outside strings and comments, use only ASCII characters and spaces")
            }
            _ => problem,
        };
        self.report_on(found, problem)
    }
}

//! BASIC's expressions, as far as they can be known before the tape is played.

use std::collections::HashMap;
use std::f64::consts::PI;

use tapesmith_machine::spectrum::{BASIC, GRAPHICS};
use tapesmith_tape::basic::{self, Word};

use super::{Outcome, cost};

pub(super) const NONSENSE: &str = "C Nonsense in BASIC";
pub(super) const NO_MEMORY: &str = "4 Out of memory";
const NOT_FOUND: &str = "2 Variable not found";
/// The priority of a function over its argument.
const FUNCTION: u8 = 16;
const MAX_DEPTH: u32 = 64;
const MAX_TEXT: usize = 0xC000;

/// A number or a string. One that is not sure, such as RND's, is a guess that serves for timing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Value {
    pub number: f64,
    pub text: Option<Vec<u8>>,
    pub is_sure: bool,
}

impl Value {
    pub fn number(number: f64, is_sure: bool) -> Value {
        if !number.is_finite() {
            return Value::guess("");
        }
        Value {
            number,
            text: None,
            is_sure,
        }
    }

    fn text(text: Vec<u8>, is_sure: bool) -> Value {
        Value {
            number: 0.0,
            text: Some(text),
            is_sure,
        }
    }

    /// Any value of the kind that the variable or function `name` has.
    pub fn guess(name: &str) -> Value {
        if name.ends_with('$') {
            Value::text(vec![b'?'; 32], false)
        } else {
            Value::number(1.0, false)
        }
    }

    /// The nearest whole number, if it is sure.
    pub fn whole(&self) -> Option<i64> {
        self.is_sure.then_some(self.number.round() as i64)
    }
}

/// What expressions read and change.
#[derive(Default)]
pub(super) struct State {
    /// An array is here as `a(`, and each element that was set as `a([1, 2]`.
    pub variables: HashMap<String, Value>,
    /// Whether variables may have been made out of sight, as INPUT makes them.
    pub has_hidden_variables: bool,
    /// The time since the last block.
    pub seconds: f64,
    /// What a call of any FN may take.
    pub function_seconds: f64,
    /// Whether the keys or the clock were read since the last block.
    pub listens: bool,
    /// The addresses that USR has called in this statement.
    pub calls: Vec<Value>,
}

/// Reads the words of one statement.
pub(super) struct Reader<'a> {
    pub rest: &'a [Word],
    pub state: &'a mut State,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub fn new(rest: &'a [Word], state: &'a mut State) -> Reader<'a> {
        Reader {
            rest,
            state,
            depth: 0,
        }
    }

    pub fn word(&mut self) -> Outcome<&'a Word> {
        let (word, rest) = self.rest.split_first().ok_or(NONSENSE)?;
        self.rest = rest;
        Ok(word)
    }

    fn is_at(&self, wanted: &str) -> bool {
        match self.rest.first() {
            Some(Word::Keyword(keyword)) => *keyword == wanted,
            Some(Word::Sign(sign)) => wanted.chars().eq([*sign]),
            _ => false,
        }
    }

    /// Takes this keyword or sign, if it is next.
    pub fn takes(&mut self, wanted: &str) -> bool {
        self.is_at(wanted) && self.word().is_ok()
    }

    pub fn expect(&mut self, wanted: &str) -> Outcome<()> {
        self.takes(wanted).then_some(()).ok_or(NONSENSE)
    }

    pub fn value(&mut self) -> Outcome<Value> {
        self.above(0)
    }

    pub fn number(&mut self) -> Outcome<Value> {
        Some(self.value()?)
            .filter(|value| value.text.is_none())
            .ok_or(NONSENSE)
    }

    /// Values with commas between them.
    pub fn list(&mut self) -> Outcome<Vec<Value>> {
        let mut values = vec![self.value()?];
        while self.takes(",") {
            values.push(self.value()?);
        }
        Ok(values)
    }

    /// The name of the variable that is next. It is not sure if just some part of that is meant.
    pub fn target(&mut self) -> Outcome<(String, bool)> {
        let Word::Name(name) = self.word()? else {
            return Err(NONSENSE);
        };
        if !self.takes("(") {
            return Ok((name.clone(), true));
        }
        let indices = self.subscripts()?;
        Ok(
            match indices.iter().map(Value::whole).collect::<Option<Vec<_>>>() {
                _ if name.ends_with('$') => (name.clone(), false),
                Some(indices) => (format!("{name}({indices:?}"), true),
                None => (format!("{name}("), false),
            },
        )
    }

    /// The numbers up to a closing bracket.
    pub fn subscripts(&mut self) -> Outcome<Vec<Value>> {
        let mut values = Vec::new();
        while !self.takes(")") {
            if !self.takes(",") && !self.takes("TO") {
                values.push(self.value()?);
            }
        }
        Ok(values)
    }

    /// An expression whose operators all bind more tightly than `least`.
    fn above(&mut self, least: u8) -> Outcome<Value> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(NO_MEMORY);
        }
        let mut left = self.operand()?;
        while left.text.is_some() && self.takes("(") {
            left = self.slice(left)?;
        }
        while let Some((operator, priority)) = self.operator().filter(|&(_, its)| its > least) {
            self.word()?;
            let right = self.above(priority)?;
            self.state.seconds += cost::operation(operator);
            left = combine(operator, left, right)?;
        }
        self.state.seconds += left.text.as_ref().map_or(0, Vec::len) as f64 * cost::BYTE;
        self.depth -= 1;
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        #[rustfmt::skip]
        const OPERATORS: [(&str, u8); 13] = [
            ("OR", 2), ("AND", 3), ("=", 5), ("<", 5), (">", 5), ("<=", 5), (">=", 5), ("<>", 5),
            ("+", 6), ("-", 6), ("*", 8), ("/", 8), ("^", 10),
        ];
        OPERATORS
            .into_iter()
            .find(|(operator, _)| self.is_at(operator))
    }

    fn operand(&mut self) -> Outcome<Value> {
        let before = self.rest;
        match self.word()? {
            Word::Number(number) => Ok(Value::number(*number, true)),
            Word::Text(text) => Ok(Value::text(text.clone(), true)),
            Word::Sign('+') => self.above(FUNCTION),
            Word::Sign('-') => self
                .above(9)
                .map(|value| Value::number(-value.number, value.is_sure)),
            Word::Sign('(') => {
                let value = self.value()?;
                self.expect(")").map(|()| value)
            }
            Word::Sign(_) => Err(NONSENSE),
            Word::Keyword(keyword) => self.function(keyword),
            Word::Name(name) if name.ends_with('$') => self.variable(name),
            Word::Name(name) => {
                self.rest = before;
                let (key, is_sure) = self.target()?;
                if key == *name {
                    return self.variable(name);
                }
                // An element that was never set is as DIM left it.
                let array = self.variable(&format!("{name}("))?;
                let element = self.state.variables.get(&key).unwrap_or(&array);
                Ok(if is_sure && array.is_sure {
                    element.clone()
                } else {
                    Value::guess(name)
                })
            }
        }
    }

    fn variable(&self, name: &str) -> Outcome<Value> {
        match self.state.variables.get(name) {
            Some(value) => Ok(value.clone()),
            None if self.state.has_hidden_variables => Ok(Value::guess(name)),
            None => Err(NOT_FOUND),
        }
    }

    /// A part of `whole`, after the opening bracket.
    fn slice(&mut self, whole: Value) -> Outcome<Value> {
        let text = whole.text.unwrap_or_default();
        if !whole.is_sure {
            self.subscripts()?;
            return Ok(Value::text(text, false));
        }
        let mut first = Value::number(1.0, true);
        let mut last = Value::number(text.len() as f64, true);
        if !self.is_at("TO") && !self.is_at(")") {
            first = self.number()?;
            if !self.is_at("TO") {
                last = first.clone();
            }
        }
        if self.takes("TO") && !self.is_at(")") {
            last = self.number()?;
        }
        self.expect(")")?;
        let range = (first.number.round() as usize).saturating_sub(1)..last.number.round() as usize;
        let part = text.get(range).unwrap_or_default();
        Ok(Value::text(part.to_vec(), first.is_sure && last.is_sure))
    }

    fn function(&mut self, name: &str) -> Outcome<Value> {
        self.state.seconds += cost::operation(name);
        match name {
            "PI" => return Ok(Value::number(PI, true)),
            "RND" => return Ok(Value::number(0.999, false)),
            "INKEY$" => {
                if self.takes("#") {
                    self.above(FUNCTION)?;
                }
                self.state.listens = true;
                return Ok(Value::text(vec![b'1'], false));
            }
            "FN" | "POINT" | "SCREEN$" | "ATTR" => {
                let mut kind = name;
                if name == "FN" {
                    let Word::Name(own) = self.word()? else {
                        return Err(NONSENSE);
                    };
                    kind = own;
                    self.state.seconds += self.state.function_seconds;
                }
                self.expect("(")?;
                self.subscripts()?;
                return Ok(Value::guess(kind));
            }
            _ => {}
        }
        let argument = self.above(if name == "NOT" { 4 } else { FUNCTION })?;
        let Value {
            number, is_sure, ..
        } = argument;
        let result = match (name, &argument.text) {
            ("VAL" | "VAL$", Some(text)) => return Ok(self.inner(name, text, is_sure)),
            ("LEN", Some(text)) => text.len() as f64,
            ("CODE", Some(text)) => text.first().copied().unwrap_or(0).into(),
            // The graphics lie elsewhere on a 16K.
            ("USR", Some(_)) => return Ok(Value::number(GRAPHICS.into(), false)),
            (_, Some(_)) => return Err(NONSENSE),
            ("USR", _) => {
                self.state.calls.push(argument);
                return Ok(Value::guess(name));
            }
            ("PEEK" | "IN", _) => {
                // The keyboard's variables, FRAMES and PROG.
                let address = number as u32;
                self.state.listens |=
                    name == "IN" || matches!(address, 23552..=23560 | 23672..=23674);
                let program = BASIC.to_le_bytes();
                let byte = program.get(address.wrapping_sub(23635) as usize);
                return Ok(Value::number(byte.copied().unwrap_or(255).into(), false));
            }
            ("CHR$", _) => return Ok(Value::text(vec![number.round() as u8], is_sure)),
            ("STR$", _) => {
                let is_plain = number.fract() == 0.0 && number.abs() < 1e8;
                let digits = (number as f32).to_string();
                return Ok(Value::text(digits.into(), is_sure && is_plain));
            }
            ("NOT", _) => f64::from(number == 0.0),
            ("SGN", _) => f64::from(number > 0.0) - f64::from(number < 0.0),
            ("INT", _) => number.floor(),
            ("ABS", _) => number.abs(),
            ("SQR", _) => number.sqrt(),
            ("SIN", _) => number.sin(),
            ("COS", _) => number.cos(),
            ("TAN", _) => number.tan(),
            ("ASN", _) => number.asin(),
            ("ACS", _) => number.acos(),
            ("ATN", _) => number.atan(),
            ("LN", _) => number.ln(),
            ("EXP", _) => number.exp(),
            _ => return Err(NONSENSE),
        };
        Ok(Value::number(result, is_sure))
    }

    /// The value of the expression in a string.
    fn inner(&mut self, name: &str, text: &[u8], is_sure: bool) -> Value {
        self.state.seconds += text.len() as f64 * cost::DIGIT;
        let words: Vec<Word> = basic::words(text)
            .into_iter()
            .map(|(_, word)| word)
            .collect();
        let mut inner = Reader {
            rest: &words,
            state: self.state,
            depth: self.depth + MAX_DEPTH / 4,
        };
        match inner.value() {
            Ok(value) if is_sure && inner.rest.is_empty() => value,
            _ => Value::guess(name),
        }
    }
}

fn combine(operator: &str, left: Value, right: Value) -> Outcome<Value> {
    let is_sure = left.is_sure && right.is_sure;
    let (a, b) = (left.number, right.number);
    let order = match (operator, left.text, right.text) {
        ("AND", Some(text), None) => {
            return Ok(Value::text(
                if b == 0.0 { Vec::new() } else { text },
                is_sure,
            ));
        }
        ("+", Some(a), Some(b)) if a.len() + b.len() > MAX_TEXT => return Err(NO_MEMORY),
        ("+", Some(a), Some(b)) => return Ok(Value::text([a, b].concat(), is_sure)),
        (_, Some(a), Some(b)) => a.cmp(&b),
        (_, None, None) => (a - b + 0.0).total_cmp(&0.0),
        _ => return Err(NONSENSE),
    };
    let number = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if b == 0.0 && right.is_sure => return Err("6 Number too big"),
        "/" => a / b,
        "^" => a.powf(b),
        "AND" if b == 0.0 => 0.0,
        "OR" if b != 0.0 => 1.0,
        "AND" | "OR" => a,
        "=" => order.is_eq().into(),
        "<>" => order.is_ne().into(),
        "<" => order.is_lt().into(),
        ">" => order.is_gt().into(),
        "<=" => order.is_le().into(),
        _ => order.is_ge().into(),
    };
    Ok(Value::number(number, is_sure))
}

//! Values in memory and registers that a test sets, waits for or expects.

use std::ops::RangeInclusive;

use crate::{Bench, Register};
use tapesmith_asset_compiler::manifest::{Given, NamedValue};
use tapesmith_source::{Diagnostic, Place, Result, listed, parse_number};

/// What a value must be.
enum Wanted {
    Within(RangeInclusive<i64>),
    Not(i64),
    Bytes(Vec<u8>),
}

enum Subject {
    Memory(String),
    Register(Register),
}

/// One key of a table such as `memory = { lives = 3, x = ">= 100" }`.
pub struct Condition {
    subject: Subject,
    bits: u32,
    /// Whether a negative number was given, so that the value is read as signed.
    signed: bool,
    wanted: Wanted,
    /// As the user wrote it.
    text: String,
    place: Option<Place>,
}

impl Condition {
    /// A condition on the memory that `named` names.
    pub fn on_memory(named: &NamedValue, bench: &Bench) -> Result<Condition> {
        let subject = Subject::Memory(named.name.clone());
        let condition = bench
            .address(&named.name)
            .and_then(|_| Condition::new(subject, named.is_word.then_some(16), named, bench));
        condition.map_err(|error| error.or_at(named.place.clone()))
    }

    /// A condition on the register that `named` names.
    pub fn on_register(named: &NamedValue, bench: &Bench) -> Result<Condition> {
        let cpu = bench.target().cpu();
        let error = |message: String| Diagnostic::error(message).at(named.place.clone());
        let Some(register) = Register::named(cpu, &named.name) else {
            let help = format!(
                "it must be {}",
                listed(Register::all(cpu).map(Register::name))
            );
            return Err(error(format!("the {cpu} has no register `{}`", named.name))
                .help(help)
                .into());
        };
        if matches!(named.value, Given::List(_)) {
            return Err(error(format!("{register} holds one number, not a list")).into());
        }
        let condition = Condition::new(
            Subject::Register(register),
            Some(register.bits()),
            named,
            bench,
        );
        condition.map_err(|error| error.or_at(named.place.clone()))
    }

    fn new(
        subject: Subject,
        bits: Option<u32>,
        named: &NamedValue,
        bench: &Bench,
    ) -> Result<Condition> {
        let number = |value: &Given| match value {
            Given::Number(number) => Ok(*number),
            Given::Text(expression) => bench.value(expression),
            Given::List(_) => Err(Diagnostic::error("this must be a number or a symbol").into()),
        };
        let (wanted, numbers, text) = match &named.value {
            Given::List(items) => {
                let numbers = items.iter().map(number).collect::<Result<Vec<_>>>()?;
                let bytes: Vec<u8> = numbers.iter().map(|&number| number as u8).collect();
                (Wanted::Bytes(bytes.clone()), numbers, format!("{bytes:?}"))
            }
            Given::Text(text) => {
                let (wanted, numbers) = comparison(text.trim(), bench)?;
                (wanted, numbers, text.trim().into())
            }
            &Given::Number(number) => (
                Wanted::Within(number..=number),
                vec![number],
                number.to_string(),
            ),
        };
        let fits = |bits: u32, number: &i64| (-(1 << bits >> 1)..1 << bits).contains(number);
        let is_bytes =
            matches!(wanted, Wanted::Bytes(_)) || numbers.iter().all(|number| fits(8, number));
        let bits = bits.unwrap_or(if is_bytes { 8 } else { 16 });
        if let Some(number) = numbers.iter().find(|number| !fits(bits, number)) {
            return Err(Diagnostic::error(format!("{number} does not fit in {bits} bits")).into());
        }
        Ok(Condition {
            subject,
            bits,
            signed: numbers.iter().any(|&number| number < 0),
            wanted,
            text,
            place: named.place.clone(),
        })
    }

    /// The bytes of the one value that meets this, as a value to set must have.
    pub fn exact(&self) -> Result<Vec<u8>> {
        match &self.wanted {
            Wanted::Bytes(bytes) => Ok(bytes.clone()),
            Wanted::Within(range) if range.start() == range.end() => {
                Ok(range.start().to_le_bytes()[..self.bits.div_ceil(8) as usize].to_vec())
            }
            _ => Err(Diagnostic::error(format!(
                "`{}` is not one value, so it cannot be set",
                self.text
            ))
            .at(self.place.clone())
            .into()),
        }
    }

    /// Writes the value to memory, or else gives it with its register.
    pub fn apply(&self, bench: &mut Bench) -> Result<Option<(Register, u16)>> {
        let bytes = self.exact()?;
        match &self.subject {
            Subject::Memory(name) => bench.set_bytes(name, &bytes).map(|()| None),
            Subject::Register(register) => Ok(Some((
                *register,
                bytes
                    .iter()
                    .rev()
                    .fold(0, |word, &byte| word << 8 | u16::from(byte)),
            ))),
        }
    }

    /// What is there, in words, if that is not what is wanted.
    fn mismatch(&self, bench: &Bench) -> Result<Option<String>> {
        let raw = match (&self.subject, &self.wanted) {
            (Subject::Memory(name), Wanted::Bytes(wanted)) => {
                let bytes = bench.bytes(name, wanted.len())?;
                return Ok((bytes != *wanted).then(|| format!("{bytes:?}")));
            }
            (Subject::Memory(name), _) if self.bits == 8 => bench.byte(name)?.into(),
            (Subject::Memory(name), _) => bench.word(name)?,
            (Subject::Register(register), _) => bench.get(*register),
        };
        let value = i64::from(raw)
            - if self.signed && raw >> (self.bits - 1) != 0 {
                1 << self.bits
            } else {
                0
            };
        let holds = match &self.wanted {
            Wanted::Within(range) => range.contains(&value),
            Wanted::Not(other) => value != *other,
            Wanted::Bytes(_) => false,
        };
        Ok((!holds).then(|| format!("{value} (${raw:00$X})", self.bits.div_ceil(4) as usize)))
    }

    /// The error to give if this does not hold.
    pub fn failure(&self, bench: &Bench) -> Result<Option<Diagnostic>> {
        Ok(self.mismatch(bench)?.map(|actual| {
            let subject = match &self.subject {
                Subject::Memory(name) => format!("`{name}`"),
                Subject::Register(register) => register.to_string(),
            };
            let message = format!(
                "{subject} is {actual} in frame {}, and should be {}",
                bench.frame(),
                self.text
            );
            Diagnostic::error(message).at(self.place.clone())
        }))
    }
}

/// Reads `">= 10"`, `"10-20"` or an expression, and gives the numbers in it too.
fn comparison(text: &str, bench: &Bench) -> Result<(Wanted, Vec<i64>)> {
    let bounds = text
        .split_once('-')
        .and_then(|(first, last)| parse_number(first.trim()).zip(parse_number(last.trim())));
    if let Some((first, last)) = bounds {
        if first > last {
            return Err(Diagnostic::error(format!("the range {text} is empty"))
                .help("put the smaller number first")
                .into());
        }
        return Ok((Wanted::Within(first..=last), vec![first, last]));
    }
    let operand = text.trim_start_matches(['<', '>', '=', '!']);
    let number = bench.value(operand)?;
    let wanted = match &text[..text.len() - operand.len()] {
        "" | "=" | "==" => Wanted::Within(number..=number),
        "<" => Wanted::Within(i64::MIN..=number.saturating_sub(1)),
        "<=" => Wanted::Within(i64::MIN..=number),
        ">" => Wanted::Within(number.saturating_add(1)..=i64::MAX),
        ">=" => Wanted::Within(number..=i64::MAX),
        "!=" => Wanted::Not(number),
        other => {
            return Err(Diagnostic::error(format!("`{other}` is not a comparison"))
                .help("it must be <, <=, >, >= or !=")
                .into());
        }
    };
    Ok((wanted, vec![number]))
}

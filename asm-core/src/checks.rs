//! Assertions and printed messages, which wait for the final values.

use std::fmt::Write;

use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::cursor::Cursor;
use crate::problems::{Site, Step};
use crate::value::{Binary, Value};

/// A piece of a message.
pub enum Part {
    /// Text.
    Text(String),
    /// A number in decimal.
    Decimal(Value),
    /// A number in hexadecimal, after a prefix.
    Hex(&'static str, Value),
    /// A byte in binary.
    Bits(Value),
    /// A byte as a character.
    Character(Value),
}

pub(crate) struct Check {
    /// What must hold. With none, the message is only printed.
    condition: Option<Value>,
    message: Vec<Part>,
    site: Site,
}

impl Assembler<'_> {
    /// Makes it an error if `value` never gets one, even though nothing uses it.
    pub fn require(&mut self, value: Value) {
        self.deferred.required.push((value, self.site));
    }

    /// Makes it an error, with this message, if `condition` comes to zero.
    pub fn assert(&mut self, condition: Value, message: Vec<Part>) {
        if condition.known().is_none_or(|number| number == 0) {
            self.keep(Some(condition), message);
        }
    }

    /// Prints a line.
    pub fn print(&mut self, message: Vec<Part>) {
        self.flow.work += 16;
        self.keep(None, message);
    }

    /// A message is kept to the end, so its text counts for more than text that is only read.
    fn keep(&mut self, condition: Option<Value>, message: Vec<Part>) {
        let size = |part: &Part| {
            if let Part::Text(text) = part {
                text.len()
            } else {
                8
            }
        };
        self.flow.work += message.iter().map(size).sum::<usize>() as u64 / 8;
        self.deferred.checks.push(Check {
            condition,
            message,
            site: self.site,
        });
    }

    /// Reads `first[, end]`, and asserts that the bytes from `first` up to `end` or here are in one
    /// page.
    pub fn assert_in_one_page(&mut self, cursor: &mut Cursor) -> Step {
        let first = self.expression(cursor)?;
        let end = if cursor.eat(b',') {
            self.expression(cursor)?
        } else {
            self.address().into()
        };
        let size = self.binary(Binary::Subtract, end, first);
        let offset = self.binary(Binary::And, first, 0xFF.into());
        let reach = self.binary(Binary::Add, offset, size);
        let fits = self.binary(Binary::AtMost, reach, 0x100.into());
        let text = |text: &str| Part::Text(text.into());
        let message = vec![
            text("the "),
            Part::Decimal(size),
            text(" bytes at "),
            Part::Hex("$", first),
            text(" run "),
            Part::Decimal(reach.plus(-0x100)),
            text(" into the next 256-byte page"),
        ];
        self.assert(fits, message);
        Ok(())
    }

    /// Reports the assertions that fail, and gives the lines to print.
    pub(crate) fn run_checks(&mut self) -> Vec<String> {
        let mut printed = Vec::new();
        for Check {
            condition,
            message,
            site,
        } in std::mem::take(&mut self.deferred.checks)
        {
            if condition.is_some_and(|condition| self.settle(condition, site) != Some(0)) {
                continue;
            }
            let mut line = String::new();
            for part in message {
                let mut number = |value| self.settle(value, site).unwrap_or(0);
                // Writing to a string cannot fail.
                let _ = match part {
                    Part::Text(text) => line.write_str(&text),
                    Part::Decimal(value) => write!(line, "{}", number(value)),
                    Part::Hex(prefix, value) => write!(line, "{prefix}{:04X}", number(value)),
                    Part::Bits(value) => write!(line, "0b{:08b}", number(value) as u8),
                    Part::Character(value) => write!(line, "{:?}", char::from(number(value) as u8)),
                };
            }
            if condition.is_some() {
                self.report_at(site, b"", Diagnostic::error(line));
            } else {
                printed.push(line.replace(
                    |c: char| c.is_control() && c != '\t' && c != '\n',
                    "\u{FFFD}",
                ));
            }
        }
        printed
    }
}

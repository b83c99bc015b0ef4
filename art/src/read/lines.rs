//! Lines and words of a text file that remember where they stand, for messages.

use std::ops::Range;

use super::{Fault, Read};

/// A line or a part of one, with no blanks at either end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    start: usize,
}

/// Every line, blank ones too.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> {
    // DOS editors end a file with control-Z.
    let text = bytes.strip_suffix(b"\x1A").unwrap_or(bytes);
    tapesmith_source::lines(text).map(move |range| Line { text, start: 0 }.part(range))
}

impl<'a> Line<'a> {
    pub fn split(self, separator: impl Fn(&u8) -> bool) -> impl Iterator<Item = Line<'a>> {
        let mut at = 0;
        self.text.split(separator).map(move |part| {
            at += part.len() + 1;
            self.part(at - 1 - part.len()..at - 1)
        })
    }

    pub fn part(self, range: Range<usize>) -> Self {
        let text = self.text[range.clone()].trim_ascii_start();
        Self {
            start: self.start + range.end - text.len(),
            text: text.trim_ascii_end(),
        }
    }

    /// The parts between blanks and commas.
    pub fn words(self) -> impl Iterator<Item = Line<'a>> {
        self.split(|c| c.is_ascii_whitespace() || *c == b',')
            .filter(|word| !word.text.is_empty())
    }

    /// What comes before the first of some characters.
    pub fn before(self, marks: &[u8]) -> Self {
        self.part(
            0..self
                .text
                .iter()
                .position(|c| marks.contains(c))
                .unwrap_or(self.text.len()),
        )
    }

    /// What follows a word in either case, if the line starts with it.
    pub fn after(self, word: &str) -> Option<Self> {
        let found = self
            .text
            .get(..word.len())?
            .eq_ignore_ascii_case(word.as_bytes());
        found.then(|| self.part(word.len()..self.text.len()))
    }

    /// A part of the line as a range of the file.
    pub fn range(self, part: Range<usize>) -> Range<usize> {
        self.start + part.start..self.start + part.end
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(message).at(self.range(0..self.text.len()))
    }

    /// The line as a number with no sign.
    pub fn number(self, radix: u32) -> Option<u32> {
        let digit = |value: u32, &c: &u8| {
            value
                .checked_mul(radix)?
                .checked_add(char::from(c).to_digit(radix)?)
        };
        self.text
            .iter()
            .try_fold(0, digit)
            .filter(|_| !self.text.is_empty())
    }

    pub fn hex_pair(self) -> Read<u8> {
        let value = self.number(16).filter(|_| self.text.len() == 2);
        value
            .map(|value| value as u8)
            .ok_or_else(|| self.fault("expected two hex digits, such as `0F`"))
    }

    pub fn expect_length(self, length: usize, wanted: usize, what: &str) -> Read<()> {
        if length == wanted {
            return Ok(());
        }
        Err(self.fault(format!(
            "this row has {length} {what}, but should have {wanted} like the picture's first"
        )))
    }
}

//! The lines of a text file, each with its place for errors.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Place, Result, parse_number};

/// A line that is not blank, without the space at its ends.
pub struct Line {
    pub text: String,
    pub place: Place,
}

pub fn lines(file: &Arc<File>) -> impl Iterator<Item = Line> {
    tapesmith_source::lines(file.bytes()).filter_map(|range| {
        let whole = &file.bytes()[range.clone()];
        let text = whole.trim_ascii();
        let start = range.end - whole.trim_ascii_start().len();
        (!text.is_empty()).then(|| Line {
            text: String::from_utf8_lossy(text).into_owned(),
            place: file.place(start..start + text.len()),
        })
    })
}

impl Line {
    /// Whether it is this text, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place.clone())
    }

    /// Reads `text`, which is the value of `key` on this line.
    pub fn number(&self, key: &str, text: &str, range: RangeInclusive<u32>) -> Result<u32> {
        let number = parse_number(text).and_then(|number| u32::try_from(number).ok());
        let (least, most) = (range.start(), range.end());
        let wrong = || format!("`{key}` must be a number from {least} to {most}, not `{text}`");
        let number = number.filter(|number| range.contains(number));
        Ok(number.ok_or_else(|| self.error(wrong()))?)
    }
}

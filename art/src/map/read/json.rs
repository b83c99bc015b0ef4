//! The tree of values that Tiled's and LDtk's files hold, and ways to read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tapesmith_source::{Diagnostic, Error, File, Files, Result, lines, parse_number, path_under};

use crate::map::FieldValue;
use crate::map::document::Document;
use crate::settings::Size;

/// The most bytes in one of a map's files.
const MAX_FILE_SIZE: usize = 32 << 20;
/// The most levels, layers and tilesets, each.
const MAX_PARTS: usize = 1 << 14;
/// The most squares in all layers, empty or not.
const MAX_SQUARES: usize = 1 << 24;
/// The most objects and fields, together.
const MAX_FIELDS: usize = 1 << 19;
/// The most letters of a name or a text that are read.
const MAX_TEXT: usize = 255;
/// No position or size goes beyond this, so sums and products of them cannot overflow.
pub const FAR: i64 = 1 << 24;

/// Parses JSON, or Tiled's XML to the values that its JSON would have.
pub fn parse(file: &Arc<File>) -> Result<Value> {
    file.check_is_text()?;
    let text = &file.bytes()[file.text_start()..];
    if text.len() > MAX_FILE_SIZE {
        let (path, limit) = (file.path().display(), MAX_FILE_SIZE >> 20);
        let error = Diagnostic::error(format!("{path} is over the limit of {limit} MiB for a map"));
        return Err(error.help("compress its layers, or split it").into());
    }
    if text.trim_ascii_start().starts_with(b"<") {
        return super::tiled::xml::parse(file);
    }
    serde_json::from_str(&String::from_utf8_lossy(text)).map_err(|error| {
        let line = lines(file.bytes()).nth(error.line().saturating_sub(1));
        damaged(
            file,
            line.map_or(0, |line| line.start + error.column().saturating_sub(1)),
            error,
        )
    })
}

pub fn damaged(file: &Arc<File>, at: usize, how: impl std::fmt::Display) -> Error {
    let at = at.clamp(file.text_start(), file.bytes().len());
    let error = Diagnostic::error(format!("the file is damaged: {how}"));
    error
        .at(file.place(at..at))
        .help("save it again from the editor")
        .into()
}

/// The path of a file that another names.
pub fn beside(path: &Path, name: &str) -> PathBuf {
    path_under(path.parent().unwrap_or(Path::new("")), name)
}

/// Parses a file that another names, and gives its path too.
pub fn open(files: &Files, from: &Path, name: &str) -> Result<(PathBuf, Value)> {
    let path = files.find(&beside(from, name));
    let file = files.read(&path).map_err(|mut error| {
        error.diagnostics[0]
            .notes
            .push(format!("{} names it", from.display()));
        error
    })?;
    Ok((path, parse(&file)?))
}

/// Reads the members of an object. One that is absent is 0 or empty. XML has numbers as text.
pub trait Members {
    fn real(&self, key: &str) -> Option<f64>;
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Value];
    fn truth(&self, key: &str) -> Option<bool>;

    fn name(&self, key: &str) -> &str {
        shortened(self.text(key))
    }

    fn whole(&self, key: &str) -> i64 {
        rounded(self.real(key).unwrap_or(0.0))
    }

    fn count(&self, key: &str) -> usize {
        self.whole(key).max(0) as usize
    }

    /// A size, if neither side is 0.
    fn size(&self, width: &str, height: &str) -> Option<Size> {
        Some(Size(self.count(width), self.count(height))).filter(|size| size.0 > 0 && size.1 > 0)
    }

    fn opacity(&self, key: &str) -> u8 {
        (self.real(key).unwrap_or(1.0) * 255.0).round() as u8
    }
}

impl Members for Value {
    fn real(&self, key: &str) -> Option<f64> {
        let value = &self[key];
        value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok())
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn truth(&self, key: &str) -> Option<bool> {
        self[key]
            .as_bool()
            .or(self.real(key).map(|number| number != 0.0))
    }
}

/// The start of a name or a field's text, which may be copied to any number of objects.
pub fn shortened(text: &str) -> &str {
    let end = text.char_indices().nth(MAX_TEXT);
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

pub fn rounded(number: f64) -> i64 {
    (number.round() as i64).clamp(-FAR, FAR)
}

/// A number, a truth value or text. Old editors saved all of them as text.
pub fn field_value(value: &Value) -> Option<FieldValue> {
    let real = |number: f64| {
        if number.fract() == 0.0 {
            FieldValue::Number(number as i64)
        } else {
            FieldValue::Fraction(number)
        }
    };
    Some(match value {
        Value::Bool(truth) => FieldValue::Number(i64::from(*truth)),
        Value::Number(number) => real(number.as_f64()?),
        Value::String(text) => match text.trim() {
            "true" => FieldValue::Number(1),
            "false" => FieldValue::Number(0),
            text => {
                let fraction = text.parse().ok().filter(|_| text.contains('.')).map(real);
                let number = parse_number(text).map(FieldValue::Number).or(fraction);
                number.unwrap_or_else(|| FieldValue::Text(shortened(text).into()))
            }
        },
        _ => return None,
    })
}

/// Counts what a reader has made, since a small file can ask for a great deal.
#[derive(Default)]
pub struct Budget {
    pub squares: usize,
    pub fields: usize,
}

impl Budget {
    pub fn check(&self, document: &Document) -> Result<()> {
        let counts = [
            (document.levels.len(), MAX_PARTS, "levels"),
            (document.layers.len(), MAX_PARTS, "layers"),
            (document.tilesets.len(), MAX_PARTS, "tilesets"),
            (self.squares, MAX_SQUARES, "cells in all its layers"),
            (self.fields, MAX_FIELDS, "objects and fields"),
        ];
        match counts.iter().find(|(count, most, _)| count > most) {
            Some((_, most, noun)) => {
                let error = document.error(format!("it has more than the limit of {most} {noun}"));
                Err(error.help("split it into smaller maps").into())
            }
            None => Ok(()),
        }
    }
}

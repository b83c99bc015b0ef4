//! Assembly with blanks in it, from `runtime/FAMILY/generated`.

use std::fmt::Display;

use tapesmith_machine::Family;
use tapesmith_program::header::Header;

use crate::link::Piece;
use crate::runtime::{Runtime, Source};

const INDENT: &str = "        ";

/// A file of routines, and what goes in its blanks. `NAME` stands for a stem, and `{key}` for a
/// value, in which ` : ` parts instructions.
#[derive(Clone)]
pub(crate) struct Pattern {
    source: &'static Source,
    stem: String,
    values: Vec<(&'static str, String)>,
}

fn source(family: Family, file: &str) -> &'static Source {
    Runtime::of(family).source(&format!("generated/{file}"))
}

/// The headers of what a file offers to programs.
pub(crate) fn public_headers(family: Family, file: &str) -> impl Iterator<Item = &'static Header> {
    let headers = source(family, file).headers.iter();
    headers.filter(|header| header.is_public)
}

impl Pattern {
    pub fn new(family: Family, file: &str, stem: &str) -> Pattern {
        Pattern {
            source: source(family, file),
            stem: stem.into(),
            values: Vec::new(),
        }
    }

    /// Another file, with the same in its blanks.
    pub fn in_file(&self, family: Family, file: &str) -> Pattern {
        Pattern {
            source: source(family, file),
            ..self.clone()
        }
    }

    pub fn with(mut self, key: &'static str, value: impl Display) -> Pattern {
        self.values.push((key, value.to_string()));
        self
    }

    /// Gives a blank the value 1 or 0, for the assembler's `if`.
    pub fn with_truth(self, key: &'static str, value: bool) -> Pattern {
        self.with(key, u8::from(value))
    }

    /// The routine whose header has this name, with its blanks filled.
    pub fn piece(&self, name: &str) -> Piece {
        let Source { headers, text, .. } = self.source;
        let index = headers.iter().position(|header| header.name == name);
        let index = index.unwrap_or_else(|| panic!("no pattern is called `{name}`"));
        let header = &headers[index];
        // The linker puts a public routine's header before it.
        let start = if header.is_public {
            header.range.end
        } else {
            header.range.start
        };
        let end = headers
            .get(index + 1)
            .map_or(text.len(), |next| next.range.start);
        let mut filled = String::new();
        for line in text[start..end].trim_end().lines() {
            let new = self.fill(line);
            if line.is_empty() || !new.trim().is_empty() {
                filled += &new;
                filled.push('\n');
            }
        }
        Piece::source(self.fill(name), filled)
    }

    fn fill(&self, line: &str) -> String {
        let line = line.replace("NAME", &self.stem);
        let mut parts = line.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (key, rest) = part.split_once('}').expect("a blank ends with a brace");
            let value = self.values.iter().find(|(known, _)| *known == key);
            let (_, value) = value.unwrap_or_else(|| panic!("nothing fills `{key}`"));
            let instructions: Vec<_> = value.split(" : ").filter(|it| !it.is_empty()).collect();
            filled += &instructions.join(&format!("\n{INDENT}"));
            filled += rest;
        }
        filled
    }
}

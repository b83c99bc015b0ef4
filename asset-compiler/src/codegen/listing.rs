//! Tables that hold addresses, as source for either CPU.

use std::fmt::{Display, Write};

use tapesmith_machine::Cpu;

use crate::link::Piece;

/// The most numbers on a line.
const ROW: usize = 8;

/// Labels, bytes and words.
pub(crate) struct Listing {
    cpu: Cpu,
    pub text: String,
}

impl Listing {
    pub fn new(cpu: Cpu) -> Listing {
        Listing {
            cpu,
            text: String::new(),
        }
    }

    pub fn label(&mut self, label: &str) -> &mut Listing {
        _ = writeln!(self.text, "{label}");
        self
    }

    pub fn bytes(&mut self, values: impl IntoIterator<Item = impl Display>) -> &mut Listing {
        self.numbers(if self.cpu == Cpu::Z80 { "db" } else { ".byt" }, values)
    }

    pub fn words(&mut self, values: impl IntoIterator<Item = impl Display>) -> &mut Listing {
        self.numbers(if self.cpu == Cpu::Z80 { "dw" } else { ".word" }, values)
    }

    fn numbers(
        &mut self,
        directive: &str,
        values: impl IntoIterator<Item = impl Display>,
    ) -> &mut Listing {
        let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
        for row in values.chunks(ROW) {
            _ = writeln!(self.text, "        {directive} {}", row.join(","));
        }
        self
    }

    pub fn piece(&self, name: &str) -> Piece {
        Piece {
            kind: tapesmith_program::RegionKind::Data,
            ..Piece::source(name, &self.text)
        }
    }
}

/// Records of bytes under one label, with those that repeat stored once.
pub(crate) struct Records {
    label: String,
    bytes: Vec<u8>,
    known: std::collections::HashMap<Vec<u8>, usize>,
}

impl Records {
    pub fn new(label: String) -> Records {
        Records {
            label,
            bytes: Vec::new(),
            known: Default::default(),
        }
    }

    /// Gives the record's address, as an expression.
    pub fn add(&mut self, record: Vec<u8>) -> String {
        let offset = *self.known.entry(record).or_insert_with_key(|record| {
            self.bytes.extend(record);
            self.bytes.len() - record.len()
        });
        format!("{}+{offset}", self.label)
    }

    pub fn piece(self) -> Piece {
        Piece::bytes(self.label, self.bytes)
    }
}

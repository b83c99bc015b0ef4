//! Joins a program that another compiler links to the sprites, data and routines of a project.
//!
//! A [`FirstStage`] becomes a C header, calling glue for SDCC or cc65, and lists of addresses. Each
//! carries a [`Fingerprint`], by which the second stage knows a program that was compiled against
//! other addresses. [`add_symbols`] reads what the compiler's linker says of the program's
//! variables.
//!
//! Prototypes and glue follow from each routine's header, so a new routine needs nothing here.

mod call;
mod cc65;
mod fingerprint;
mod header;
mod lists;
mod sdcc;
mod symbols;

use std::ops::Range;

use tapesmith_machine::{Cpu, Target};
use tapesmith_program::{Program, Symbol};
use tapesmith_source::Diagnostic;

pub use call::call;
pub use fingerprint::Fingerprint;
pub use symbols::{add_symbols, symbols_extension, variables};

/// The name of the C header, which every first stage writes.
pub const HEADER: &str = "assets.h";

const NOTICE: &str =
    "Written by `tapesmith assets`, which will write it again. Free to use under MIT-0.";

/// What a build adds to a linked program, and what it leaves for that program.
pub struct FirstStage<'a> {
    /// The machine.
    pub target: Target,
    /// The sprites, data and routines, with their public names as symbols.
    pub program: &'a Program,
    /// The names that `uses` lists.
    pub uses: &'a [String],
    /// Names that `uses` could add.
    pub unused: Vec<&'a str>,
    /// Memory that the program must keep out of, besides the regions of `program`.
    pub taken: Vec<Range<u32>>,
    /// Where the program loads, if the manifest says.
    pub origin: Option<u16>,
}

impl<'a> FirstStage<'a> {
    /// Every file for the program's compiler, by name.
    pub fn files(&self, warnings: &mut Vec<Diagnostic>) -> Vec<(String, Vec<u8>)> {
        let names = call::declare(self, warnings);
        let mut texts = vec![(HEADER, header::write(self, &names))];
        texts.extend(match self.target.cpu() {
            Cpu::Z80 => sdcc::files(self, &names),
            Cpu::M6502 => cc65::files(self, &names),
        });
        texts.extend(lists::texts(self));
        let texts = texts
            .into_iter()
            .map(|(name, text)| (name.to_owned(), text.into_bytes()));
        texts.chain(lists::blobs(self.program)).collect()
    }

    /// The addresses and then the constants, each in order of name.
    fn symbols(&self) -> Vec<&'a Symbol> {
        let mut symbols: Vec<_> = self
            .program
            .symbols
            .iter()
            .filter(|symbol| !symbol.is_private)
            .collect();
        symbols.sort_by_key(|symbol| (!symbol.is_label, &symbol.name));
        symbols
    }

    /// The part of `within` that is left for the program: from `start`, or else the largest.
    fn room(&self, within: Range<u32>, start: Option<u16>) -> Range<u32> {
        let in_view = self
            .program
            .regions
            .iter()
            .filter(|region| region.bank.is_none());
        let taken: Vec<_> = in_view
            .map(|region| region.range())
            .chain(self.taken.iter().cloned())
            .collect();
        let from = |start: u32| {
            let above = taken
                .iter()
                .filter(|range| range.end > start)
                .map(|range| range.start);
            start..above.fold(within.end, u32::min).max(start)
        };
        let starts = taken
            .iter()
            .map(|range| range.end)
            .filter(|end| within.contains(end));
        let largest = || {
            starts
                .chain([within.start])
                .map(from)
                .max_by_key(|room| room.len())
        };
        start
            .map(|start| from(start.into()))
            .or_else(largest)
            .unwrap_or_default()
    }
}

//! Where a scroller's pieces go.

use std::collections::BTreeMap;
use std::ops::Range;

use tapesmith_machine::Cpu;
use tapesmith_program::RegionKind;

use super::{Scenery, TileCost};
use crate::codegen::code::{Code, Syntax};
use crate::link::{Entry, Library, Piece};

/// The bytes that share the high byte of their address.
pub const PAGE: usize = 0x100;

/// How many tiles a report names.
const COSTLY_TILES: usize = 3;

/// The values in one line of a table's source.
const VALUES_A_LINE: usize = 8;

pub struct Output<'a> {
    pub library: Library,
    pub entry: &'a Entry,
    scenery: &'a Scenery,
    /// For each pickup, the words that change when it goes: their addresses, and what is added.
    pub patches: Vec<Vec<(String, i32)>>,
    /// The bytes that each tile is to blame for.
    charges: BTreeMap<u16, usize>,
    pub buffer_bytes: u32,
}

/// Adds instructions, and gives their cycles if no branch is taken.
pub fn timed<S: Syntax>(code: &mut Code<S>, instructions: &str) -> u32 {
    let before = code.cycles;
    code.ops(instructions);
    code.cycles - before
}

impl<'a> Output<'a> {
    pub fn new(entry: &'a Entry, scenery: &'a Scenery) -> Output<'a> {
        Output {
            library: Library::default(),
            entry,
            scenery,
            patches: vec![Vec::new(); scenery.pickups.len()],
            charges: BTreeMap::new(),
            buffer_bytes: 0,
        }
    }

    /// The label of something that is this map's alone, and that programs do not see.
    pub fn label(&self, suffix: &str) -> String {
        self.entry.symbol(&format!("_{suffix}"))
    }

    pub fn own(&mut self, piece: Piece) {
        self.library.add(piece.owned_by(self.entry));
    }

    /// Adds a piece that other maps may use too. They have the same window, and its name must say
    /// all else that its contents depend on.
    pub fn share(&mut self, piece: Piece) {
        self.library.add(piece);
    }

    /// Adds space for the map that is on the screen, and gives its label.
    pub fn buffer(&mut self, stem: &str, size: usize) -> String {
        let label = format!("__scroll_{stem}_{size}");
        self.share(Piece::space(&label, size as u32));
        self.buffer_bytes += size as u32;
        label
    }

    /// Adds a variable that paging cannot hide, and gives its label.
    pub fn variable(&mut self, suffix: &str, start: &[u8]) -> String {
        let label = self.entry.symbol(suffix);
        let piece = Piece {
            kind: RegionKind::Buffer,
            ..Piece::bytes(&label, start.to_vec())
        };
        self.own(piece.in_view());
        label
    }

    /// A table of bytes that the linker works out.
    pub fn bytes(&self, label: &str, values: &[String]) -> Piece {
        self.table(label, ["db", ".byt"], values)
    }

    /// The same of words.
    pub fn words(&self, label: &str, values: &[String]) -> Piece {
        self.table(label, ["dw", ".word"], values)
    }

    fn table(&self, label: &str, [z80, m6502]: [&str; 2], values: &[String]) -> Piece {
        let (colon, directive) = match self.scenery.family.platform().cpu {
            Cpu::Z80 => (":", z80),
            Cpu::M6502 => ("", m6502),
        };
        let mut text = format!("{label}{colon}\n");
        for line in values.chunks(VALUES_A_LINE) {
            text += &format!("        {directive} {}\n", line.join(","));
        }
        Piece {
            kind: RegionKind::Data,
            ..Piece::source(label, text)
        }
    }

    /// Says that a table has the number of the first version of something that touches `pickups`,
    /// and that each further version is `unit` more.
    pub fn patch(&mut self, pickups: &[usize], table: &str, offset: usize, unit: i32) {
        for (bit, &pickup) in pickups.iter().enumerate() {
            self.patches[pickup].push((format!("{table}+{offset}"), unit << bit));
        }
    }

    /// Shares the blame for some bytes among the tiles in a box.
    pub fn charge(&mut self, bytes: usize, columns: Range<usize>, lines: Range<usize>) {
        let tiles = self.scenery.tiles_in(columns, lines);
        for &tile in &tiles {
            *self.charges.entry(tile).or_default() += bytes / tiles.len();
        }
    }

    pub fn costly_tiles(&self) -> Vec<TileCost> {
        let mut charges = Vec::from_iter(&self.charges);
        charges.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let cost = |(&tile, &bytes)| {
            let (column, row) = self.scenery.first_cell_of(tile);
            TileCost { column, row, bytes }
        };
        charges.into_iter().take(COSTLY_TILES).map(cost).collect()
    }
}

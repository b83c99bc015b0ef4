//! A font's routines and glyphs.
//!
//! A fixed font of one cell a glyph gets a loop of its own, which copies whole bytes. Any other is a
//! table for the routines of `runtime/FAMILY/glyphs`. Both go through those of `runtime/FAMILY/text`.

mod oric;
mod spectrum;

use std::ops::RangeInclusive;

use tapesmith_art::screen::{Font, Glyph};
use tapesmith_machine::{Cpu, Family, Target};

use super::listing::{Listing, Records};
use crate::link::{Entry, Piece};

/// The lines of a cell.
const CELL_HEIGHT: usize = 8;

/// The first byte of a glyph that the font lacks, and the mark of one that reaches back.
const LACKING: u8 = 0xFF;
const KERNED: u8 = 0x80;

/// A font, ready for a machine.
pub(crate) struct Printer<'a> {
    pub entry: &'a Entry,
    pub font: &'a Font,
    pub is_transparent: bool,
    pub target: Target,
}

impl Printer<'_> {
    /// Whether each glyph fills one cell of the screen.
    pub fn has_cells(&self) -> bool {
        self.font.fixed_width == Some(self.byte_width()) && self.font.height == CELL_HEIGHT
    }

    /// Whether printing copies whole bytes.
    fn copies_cells(&self) -> bool {
        self.has_cells() && !self.is_transparent
    }

    /// What it needs of the runtime's constants.
    pub fn demands(&self) -> Vec<(&'static str, usize)> {
        if self.copies_cells() {
            return Vec::new();
        }
        let kerns = self.font.glyphs.values().any(|glyph| glyph.kern > 0);
        vec![
            ("__glyphs_tallest", self.font.height),
            ("__glyphs_kern", kerns.into()),
            ("__glyphs_overlay", (kerns || self.is_transparent).into()),
        ]
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = match self.target.family() {
            Family::Spectrum => spectrum::pieces(self),
            Family::Oric => oric::pieces(self),
        };
        if !self.copies_cells() {
            pieces.extend(self.glyph_tables());
        }
        pieces
    }

    fn byte_width(&self) -> usize {
        self.target.platform().screen.byte_width
    }

    fn codes(&self) -> RangeInclusive<u8> {
        let last = self.font.glyphs.keys().last();
        b' '..=*last.expect("every font has a space")
    }

    /// One line of the glyph for a code, in a font of cells.
    fn cell_byte(&self, code: u8, line: usize) -> u8 {
        let glyph = self.font.glyphs.get(&code);
        glyph.map_or(0, |glyph| glyph.ink.bits(0, line, self.byte_width()))
    }

    /// A routine of this font, from instructions that are parted by ` : `. A part that ends in a
    /// colon is a label.
    fn routine(&self, suffix: &str, body: &str) -> Piece {
        let name = self.entry.symbol(suffix);
        let (colon, open, close) = match self.target.cpu() {
            Cpu::Z80 => (":", "", ""),
            Cpu::M6502 => ("", ".(\n", ".)\n"),
        };
        let line = |part: &str| match part.strip_suffix(':') {
            Some(label) => format!("{label}{colon}\n"),
            None => format!("        {part}\n"),
        };
        let lines: String = body.split(" : ").map(line).collect();
        Piece::source(&name, format!("{name}{colon}\n{open}{lines}{close}"))
    }

    /// The font and its glyphs, as `runtime/FAMILY/glyphs` describes them.
    fn glyph_tables(&self) -> [Piece; 2] {
        let label = self.entry.symbol("_font");
        let codes = self.codes();
        let head = [
            *codes.start(),
            codes.len() as u8,
            self.font.height as u8,
            if self.is_transparent { 0xFF } else { 0 },
        ];
        let mut records = Records::new(self.entry.symbol("_glyphs"));
        let mut table = Listing::new(self.target.cpu());
        table.label(&label).bytes(head).words(codes.map(|code| {
            let glyph = self.font.glyphs.get(&code);
            records.add(glyph.map_or(vec![LACKING], |glyph| self.record(glyph)))
        }));
        [table.piece(&label), records.piece()]
    }

    fn record(&self, glyph: &Glyph) -> Vec<u8> {
        let Glyph { ink, kern, advance } = glyph;
        let pixels = self.byte_width();
        let strip = |left: usize, width: usize| {
            (0..self.font.height).map(move |y| ink.bits(left as i32, y, width) << (pixels - width))
        };
        let mut bytes = vec![*advance as u8];
        if *kern > 0 {
            bytes.insert(0, KERNED | *kern as u8);
            bytes.extend(strip(0, *kern));
        }
        for left in (0..*advance).step_by(pixels) {
            bytes.extend(strip(kern + left, pixels.min(advance - left)));
        }
        bytes
    }
}

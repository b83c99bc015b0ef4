//! Converts pictures to ZX Spectrum screens, tiles and fonts, and to Oric HIRES screens, tiles, fonts
//! and split-line [`Scene`]s. The manifest and `tapesmith screen` give the same [`Table`] of settings.
//!
//! ```
//! use tapesmith_art::Image;
//! use tapesmith_program::Target;
//! use tapesmith_screen::{Kind, convert};
//! use tapesmith_source::{Files, Table};
//!
//! let files = Files::new();
//! files.insert("sky.png", Image::new(240, 200, [0, 0, 255, 255]).to_png());
//! let table = Table::flags().with("source", Some("sky.png"));
//! let screen = convert(Kind::Screen, &table, Target::Oric, &files)?;
//! assert_eq!(screen.bytes()[..3], [0x14, 0x40, 0x40]); // Blue paper, then nothing.
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! A picture is cut (`cutting`), its shades become the machine's (`palette`), and the machine's module
//! finds the nearest bytes (`spectrum::encode`, `oric::search`). An exact conversion is the nearest one
//! with no pixel changed; otherwise `faults` makes the error and its picture.
//!
//! # How to add a rule for Oric bytes
//!
//! Add a `Rule` in `oric/search.rs` and say in `advance` which bytes it offers. Give it to bytes in
//! `Scene::read`, and put its failure into words in `oric/lines.rs`. The search stays exact.

mod cutting;
mod faults;
mod fit;
mod job;
mod oric;
mod palette;
mod preview;
mod spectrum;
mod tiles;

pub use oric::Scene;
pub use preview::Preview;
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table, Value};

use crate::job::Job;

/// What to make of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// All of display memory: 6,912 bytes on the Spectrum, 8,000 on the Oric.
    Screen,
    /// Tiles, with those that repeat merged, and a map.
    Tiles,
    /// Glyphs of one colour, in the order drawn.
    Font,
}

/// The tables and measures of one picture. Each has the suffix of its label, such as `map` for `level_map`.
#[derive(Clone, Debug)]
pub struct Converted {
    /// The main table, whose suffix is empty, and then any others.
    pub tables: Vec<(String, Vec<u8>)>,
    /// Counts and sizes.
    pub constants: Vec<(String, i32)>,
    /// What the user should hear about.
    pub warnings: Vec<Diagnostic>,
    /// What it looks like.
    pub preview: Preview,
}

impl Converted {
    fn new(bytes: Vec<u8>, preview: Preview) -> Converted {
        Converted {
            tables: vec![(String::new(), bytes)],
            constants: Vec::new(),
            warnings: Vec::new(),
            preview,
        }
    }

    /// The main table.
    pub fn bytes(&self) -> &[u8] {
        &self.tables[0].1
    }
}

/// Converts a `[screens.NAME]`, `[tiles.NAME]` or `[fonts.NAME]` entry. Where the machine cannot show
/// the picture, the error has an attachment that marks every fault.
pub fn convert(kind: Kind, table: &Table, target: Target, files: &Files) -> Result<Converted> {
    let job = Job::new(table, files)?;
    match kind {
        Kind::Screen => screen(&job, target),
        Kind::Tiles | Kind::Font => tiles::convert(&job, kind, target),
    }
}

/// The screen that `key` gives: a file's name, or a table with the keys of a `[screens.NAME]` entry.
pub fn loading_screen(table: &Table, key: &str, target: Target, files: &Files) -> Result<Vec<u8>> {
    let job = match table.require(key)? {
        Value::Table(settings) => Job::new(&settings, files)?,
        _ => Job::alone(table, key, target, files)?,
    };
    Ok(screen(&job, target)?.tables.swap_remove(0).1)
}

fn screen(job: &Job, target: Target) -> Result<Converted> {
    match target {
        Target::Zx48 | Target::Zx128 => spectrum::screen(job),
        Target::Oric => oric::screen(job),
    }
}

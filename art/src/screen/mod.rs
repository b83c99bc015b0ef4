//! Converts pictures to ZX Spectrum screens, tiles and fonts, and to Oric HIRES screens, tiles,
//! fonts and split-line [`Scene`]s.
//!
//! ```
//! use tapesmith_art::Image;
//! use tapesmith_art::screen::{ScreenSettings, screen};
//! use tapesmith_machine::Target;
//! use tapesmith_source::Files;
//!
//! let files = Files::in_memory();
//! files.insert("sky.png", Image::new(240, 200, [0, 0, 255, 255]).to_png());
//! let mut settings = ScreenSettings::default();
//! settings.picture.source = "sky.png".into();
//! let screen = screen(&settings, Target::Oric, &files)?;
//! assert_eq!(screen.bytes()[..3], [0x14, 0x40, 0x40]); // Blue paper, then nothing.
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! A picture is cut (`cutting`), its shades become the machine's (`palette`), and the machine's
//! module finds the nearest bytes (`spectrum::encode`, `oric::search`). An exact conversion is the
//! nearest one with no pixel changed; otherwise `faults` makes the error and its picture.
//!
//! # How to add a rule for Oric bytes
//!
//! Add a `Rule` in `oric/search.rs` and say in `advance` which bytes it offers. Give it to bytes in
//! `Scene::read`, and put its failure into words in `oric/lines.rs`. The search stays exact.

pub(crate) mod cutting;
pub(crate) mod faults;
pub(crate) mod fit;
mod font;
pub(crate) mod job;
pub(crate) mod oric;
pub(crate) mod palette;
mod preview;
mod settings;
pub(crate) mod spectrum;
pub(crate) mod tiles;

use tapesmith_machine::{Family, Target};
use tapesmith_source::{Diagnostic, Files, Result};

pub use self::font::{Font, FontSettings, Glyph};
use self::job::Job;
pub use self::oric::Scene;
pub use self::preview::Preview;
pub use self::settings::{
    FitSettings, SceneSettings, ScreenChoice, ScreenSettings, TileColours, TileMap, TileOrder,
    TileSettings,
};

/// The tables and measures of one picture. Each has the suffix of its label, such as `map` for
/// `level_map`.
#[derive(Clone, Debug)]
#[non_exhaustive]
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

/// All of display memory: 6,912 bytes on the Spectrum, 8,000 on the Oric. Where the machine cannot
/// show the picture, the error has an attachment that marks every fault.
pub fn screen(settings: &ScreenSettings, target: Target, files: &Files) -> Result<Converted> {
    whole_screen(
        &Job::new(&settings.picture, &settings.fit, files)?,
        settings.frame,
        target,
    )
}

/// Tiles, with those that repeat merged, and a map.
pub fn tiles(settings: &TileSettings, target: Target, files: &Files) -> Result<Converted> {
    tiles::convert(settings, false, target, files)
}

/// Glyphs of one colour, in the order drawn or stored. [`Font`] has what printing needs.
pub fn font(settings: &TileSettings, target: Target, files: &Files) -> Result<Converted> {
    match font::Stored::read(settings, files)? {
        Some(stored) => Ok(stored.table(target)),
        None => tiles::convert(settings, true, target, files),
    }
}

impl ScreenChoice {
    /// The screen's bytes.
    pub fn bytes(&self, target: Target, files: &Files) -> Result<Vec<u8>> {
        let converted = match &self.named_alone {
            Some(named) => whole_screen(
                &Job::alone(&self.settings, named, target, files)?,
                None,
                target,
            )?,
            None => screen(&self.settings, target, files)?,
        };
        Ok(converted.bytes().to_vec())
    }
}

fn whole_screen(job: &Job, frame: Option<u32>, target: Target) -> Result<Converted> {
    match target.family() {
        Family::Spectrum => spectrum::screen(job, frame),
        Family::Oric => oric::screen(job, frame),
    }
}

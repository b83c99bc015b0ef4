//! What a machine's runtime gives to a build.

use std::collections::BTreeSet;
use std::sync::Arc;

use tapesmith_art::{Colours, Sheet};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Place, Result, Table};

use crate::{Entry, Library};

/// A machine's blitters and other routines.
///
/// Pieces may use any public name, any constant (`ball_width`, and those of [`Runtime::names`]),
/// `unpack` (ZX0, version 2) and, on the 6502, `__zero_page`, the first of 13 bytes.
pub trait Runtime: Sized + Sync {
    /// The machine's own keys of a `[sprites.NAME]` table.
    type Style: Clone + Send + Sync;

    /// Its blitters, the default first. `auto` tries each.
    const BLITTERS: &'static [&'static str];
    /// The values that `step` may have, the default first.
    const STEPS: &'static [u8];
    /// How art is read.
    const COLOURS: Colours;

    /// Reads the machine's own tables of the manifest, such as `[runtime]` and `[scenes]`.
    fn read(manifest: &Table, target: Target, files: &Files, warnings: &mut Vec<Diagnostic>) -> Result<Self>;

    /// Reads the machine's own keys of one sprite, and refuses art that no blitter can draw.
    fn style(&self, table: &Table, sheet: &Sheet) -> Result<Self::Style>;

    /// Refuses a sprite that its blitter cannot draw at its step. An error with no place gets the sprite's.
    fn check(&self, sprite: &Sprite<Self::Style>) -> Result<()>;

    /// Every name that a program may use, other than the sprites' measures. They must not depend on
    /// the blitter. A sprite's `_draw*`, `_erase*` and `_stamp*` are known to crash reports by those
    /// suffixes, and as taking signed positions by `_clipped`.
    fn names(&self, sprites: &[Sprite<Self::Style>]) -> Vec<Name>;

    /// One sprite's pieces, `_data` among them, with any shared ones that are made for its size.
    /// `used` is for skipping work: a piece that nothing reaches is dropped anyway.
    fn sprite(&self, sprite: &Sprite<Self::Style>, used: &Used) -> Result<(Library, Cost)>;

    /// All other pieces. The sprites' blitters may not be final yet, if they are `auto`.
    fn common(&self, sprites: &[Sprite<Self::Style>], used: &Used) -> Result<Library>;
}

/// A sprite, ready for a blitter.
#[derive(Clone)]
pub struct Sprite<Style> {
    /// Its name and placement.
    pub entry: Entry,
    /// Its frames, mirrored ones included: 256 at most.
    pub sheet: Arc<Sheet>,
    /// One of [`Runtime::BLITTERS`].
    pub blitter: &'static str,
    /// One of [`Runtime::STEPS`].
    pub step: u8,
    /// The machine's own settings.
    pub style: Style,
}

/// A name that a program may use.
#[derive(Clone, Debug)]
pub struct Name {
    /// As the program spells it.
    pub name: String,
    /// A constant's value. An address has none until it is placed.
    pub value: Option<i32>,
    /// The manifest entry that it comes from.
    pub place: Option<Place>,
}

impl Name {
    /// A label of some piece.
    pub fn address(name: impl Into<String>) -> Name {
        Name { name: name.into(), value: None, place: None }
    }

    /// A number that is known from the start.
    pub fn constant(name: impl Into<String>, value: i32) -> Name {
        Name { name: name.into(), value: Some(value), place: None }
    }

    /// Says which entry it belongs to.
    pub fn of(self, entry: &Entry) -> Name {
        Name { place: entry.place.clone(), ..self }
    }
}

/// The names that the program uses.
pub type Used = BTreeSet<String>;

/// What one sprite costs, in uncontended cycles from a routine's first instruction through its return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// `_draw`.
    pub draw: Timing,
    /// `_erase`.
    pub erase: Timing,
}

/// Cycles over every frame, x shift and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    /// The mean.
    pub mean: u32,
    /// The most.
    pub worst: u32,
}

//! `[data]`, `[screens]`, `[tiles]` and `[fonts]`: bytes under a name.

use tapesmith_art::screen::{self, Converted};
use tapesmith_machine::Target;
use tapesmith_program::RegionKind;
use tapesmith_source::{Diagnostic, Errors, Files, Origin, Result, in_parallel};
use tapesmith_zx0::Version;

use super::{Asset, Variant, read_fonts};
use crate::link::{Entry, Library, Linking, Name, Piece, Used};
use crate::manifest::{DataEntry, FontEntry, Manifest, Packing, Placing, ScreenEntry, TileEntry};

/// No table can be larger than the CPU's memory, packed or not.
const MAX_SIZE: usize = 0x10000;

/// An entry's tables, each under its own suffix, and the numbers that describe them.
#[derive(Clone)]
pub(crate) struct Data {
    pub entry: Entry,
    pub tables: Vec<(String, Vec<u8>)>,
    pub constants: Vec<(String, i32)>,
    pub warnings: Vec<Diagnostic>,
    kind: RegionKind,
}

/// What an entry's bytes are made from.
#[derive(Clone, Copy)]
enum Recipe<'a> {
    File(&'a DataEntry),
    Screen(&'a ScreenEntry),
    Tiles(&'a TileEntry),
    Font(&'a FontEntry),
}

/// Reads every such entry that has no wrong key.
pub(crate) fn read_data(manifest: &Manifest, files: &Files, errors: &mut Errors) -> Vec<Data> {
    let mut all = read_tables(manifest, files, errors);
    let fonts = read_fonts(manifest, files, errors);
    all.extend(fonts.into_iter().map(|font| font.data));
    all
}

/// The same without the fonts, which have routines too.
pub(super) fn read_tables(manifest: &Manifest, files: &Files, errors: &mut Errors) -> Vec<Data> {
    let mut recipes = Vec::new();
    recipes.extend(
        manifest
            .data
            .0
            .iter()
            .map(|(name, entry)| (name, Recipe::File(entry))),
    );
    recipes.extend(
        manifest
            .screens
            .0
            .iter()
            .map(|(name, entry)| (name, Recipe::Screen(entry))),
    );
    recipes.extend(
        manifest
            .tiles
            .0
            .iter()
            .map(|(name, entry)| (name, Recipe::Tiles(entry))),
    );
    recipes.retain(|(_, recipe)| !recipe.common_keys().0.is_faulty());
    let results = in_parallel(&recipes, |(name, recipe)| {
        recipe.make(name, manifest.target, files)
    });
    results
        .into_iter()
        .filter_map(|result| errors.keep(result))
        .collect()
}

impl<'a> Recipe<'a> {
    fn common_keys(self) -> (&'a Origin, &'a Placing, &'a Packing) {
        match self {
            Recipe::File(DataEntry {
                origin,
                placing,
                packing,
                ..
            })
            | Recipe::Screen(ScreenEntry {
                origin,
                placing,
                packing,
                ..
            })
            | Recipe::Tiles(TileEntry {
                origin,
                placing,
                packing,
                ..
            })
            | Recipe::Font(FontEntry {
                origin,
                placing,
                packing,
                ..
            }) => (origin, placing, packing),
        }
    }

    fn make(self, name: &str, target: Target, files: &Files) -> Result<Data> {
        let (origin, placing, packing) = self.common_keys();
        let mut data = Data::new(Entry::new(name, placing, target)?);
        let converted = match self {
            Recipe::File(settings) => {
                let file = origin.read("source", &settings.source, files)?;
                data.tables.push((String::new(), file.bytes().to_vec()));
                data.kind = RegionKind::File;
                return data.measured(packing.compress);
            }
            Recipe::Screen(settings) => screen::screen(&settings.screen, target, files),
            Recipe::Tiles(settings) => screen::tiles(&settings.tiles, target, files),
            Recipe::Font(settings) => screen::font(&settings.font.tiles, target, files),
        };
        let Converted {
            tables,
            constants,
            warnings,
            ..
        } = converted.map_err(|error| error.or_at(origin.place()))?;
        Data {
            tables,
            constants,
            warnings,
            ..data
        }
        .measured(packing.compress)
    }
}

impl Data {
    pub fn new(entry: Entry) -> Data {
        Data {
            entry,
            tables: Vec::new(),
            constants: Vec::new(),
            warnings: Vec::new(),
            kind: RegionKind::Data,
        }
    }

    /// A font's plain table.
    pub fn of_font(name: &str, font: &FontEntry, target: Target, files: &Files) -> Result<Data> {
        Recipe::Font(font).make(name, target, files)
    }

    /// Packs the tables if asked, and adds their sizes to the constants.
    pub fn measured(mut self, compress: bool) -> Result<Data> {
        for (suffix, bytes) in &mut self.tables {
            let mut constant = |name: &str, value: usize| {
                let name = format!("{suffix}_{name}")
                    .trim_start_matches('_')
                    .to_owned();
                self.constants.retain(|(old, _)| *old != name);
                self.constants.push((name, value as i32));
            };
            if bytes.len() > MAX_SIZE || compress && bytes.is_empty() {
                let name = self.entry.symbol(suffix);
                let message = format!(
                    "`{name}` has {} bytes, and must have 1 to {MAX_SIZE}",
                    bytes.len()
                );
                let error = Diagnostic::error(message).at(self.entry.place);
                return Err(error.help("split the file, or check its name").into());
            }
            if compress {
                constant("unpacked_size", bytes.len());
                *bytes = tapesmith_zx0::pack(bytes, Version::V2);
            }
            constant("size", bytes.len());
        }
        Ok(self)
    }

    /// The names of its tables, which are linked as `linking` says, and of its constants.
    pub fn names_with(&self, linking: Linking) -> Vec<Name> {
        let entry = &self.entry;
        let tables = self.tables.iter().map(|(suffix, _)| Name {
            linking,
            ..Name::address(entry.symbol(suffix))
        });
        let constants = self
            .constants
            .iter()
            .map(|(suffix, value)| Name::constant(entry.symbol(suffix), *value));
        let bank = Name::constant(entry.symbol("bank"), entry.bank.unwrap_or(0).into());
        tables
            .chain(constants)
            .chain([bank])
            .map(|name| name.of(entry))
            .collect()
    }

    pub fn library(&self) -> Library {
        let mut library = Library::default();
        for (suffix, bytes) in &self.tables {
            let piece = Piece::bytes(self.entry.symbol(suffix), bytes.clone())
                .owned_by(&self.entry)
                .cold();
            library.add(Piece {
                kind: self.kind,
                leads: suffix.is_empty(),
                ..piece
            });
        }
        library
    }
}

impl Asset for Data {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn names(&self) -> Vec<Name> {
        // A program may reach data at a chosen address or bank without ever naming it.
        let is_pinned = self.entry.at.is_some() || self.entry.bank.is_some();
        self.names_with(if is_pinned {
            Linking::Always
        } else {
            Linking::Usually
        })
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn as_data(&self) -> Option<&Data> {
        Some(self)
    }

    fn variant(&self, _: usize, _: &Used) -> Result<Variant> {
        Ok(Variant {
            library: self.library(),
            ..Variant::default()
        })
    }
}

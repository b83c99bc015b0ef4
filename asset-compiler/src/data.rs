//! `[data]`, `[screens]`, `[tiles]` and `[fonts]`: bytes under a name.

use tapesmith_link::{Entry, Library, Name, Piece};
use tapesmith_program::Target;
use tapesmith_screen::{Converted, Kind};
use tapesmith_source::{Diagnostic, Files, Result, Table};
use tapesmith_zx0::Version;

/// No table can be larger than the CPU's memory, packed or not.
const MAX_SIZE: usize = 0x10000;

/// An entry's tables, each under its own suffix, and the numbers that describe them.
pub(crate) struct Data {
    pub entry: Entry,
    pub tables: Vec<(String, Vec<u8>)>,
    pub constants: Vec<(String, i32)>,
}

pub(crate) fn read(
    manifest: &Table,
    target: Target,
    files: &Files,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Data>> {
    let mut all = Vec::new();
    for (heading, kind) in [
        ("data", None),
        ("screens", Some(Kind::Screen)),
        ("tiles", Some(Kind::Tiles)),
        ("fonts", Some(Kind::Font)),
    ] {
        for (name, table) in manifest.tables(heading)? {
            let entry = Entry::read(&name, &table, target)?;
            let (tables, constants) = match kind {
                None => (vec![(String::new(), table.file("source", files)?.bytes().to_vec())], Vec::new()),
                Some(kind) => {
                    let converted: Converted = tapesmith_screen::convert(kind, &table, target, files)
                        .map_err(|error| error.or_at(table.place()))?;
                    warnings.extend(converted.warnings);
                    let tables =
                        converted.tables.into_iter().map(|(suffix, bytes)| (suffix.to_string(), bytes));
                    (
                        tables.collect(),
                        converted
                            .constants
                            .into_iter()
                            .map(|(suffix, value)| (suffix.to_string(), value))
                            .collect(),
                    )
                }
            };
            let compress = table.get("compress")?.unwrap_or(false);
            all.push(Data { entry, tables, constants }.measured(compress)?);
        }
    }
    Ok(all)
}

impl Data {
    /// Packs the tables if asked, and adds their sizes to the constants.
    pub fn measured(mut self, compress: bool) -> Result<Data> {
        for (suffix, bytes) in &mut self.tables {
            let mut constant = |name: &str, value: usize| {
                let name = format!("{suffix}_{name}").trim_start_matches('_').to_owned();
                self.constants.retain(|(old, _)| *old != name);
                self.constants.push((name, value as i32));
            };
            if bytes.len() > MAX_SIZE || compress && bytes.is_empty() {
                let message = format!(
                    "`{}` has {} bytes, and must have 1 to {MAX_SIZE}",
                    self.entry.symbol(suffix),
                    bytes.len()
                );
                return Err(Diagnostic::error(message)
                    .at(self.entry.place)
                    .help("split the file, or check its name")
                    .into());
            }
            if compress {
                constant("unpacked_size", bytes.len());
                *bytes = tapesmith_zx0::pack(bytes, Version::V2);
            }
            constant("size", bytes.len());
        }
        Ok(self)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let tables = self.tables.iter().map(|(suffix, _)| Name::address(self.entry.symbol(suffix)));
        let constants =
            self.constants.iter().map(|(suffix, value)| Name::constant(self.entry.symbol(suffix), *value));
        tables.chain(constants).map(|name| name.of(&self.entry))
    }

    pub fn add_to(&self, library: &mut Library) {
        for (suffix, bytes) in &self.tables {
            library.add(Piece::bytes(self.entry.symbol(suffix), bytes.clone()).owned_by(&self.entry).cold());
        }
    }
}

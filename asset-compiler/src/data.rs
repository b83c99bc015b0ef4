//! `[data]`, `[screens]`, `[tiles]` and `[fonts]`: bytes under a name.

use tapesmith_link::{Entry, Library, Name, Piece};
use tapesmith_program::Target;
use tapesmith_screen::{Kind, convert};
use tapesmith_source::{Diagnostic, Files, Result, Table, in_parallel};
use tapesmith_zx0::Version;

/// No table can be larger than the CPU's memory, packed or not.
const MAX_SIZE: usize = 0x10000;

/// Each heading, and what its pictures are converted to. `data` takes a file as it is.
const HEADINGS: [(&str, Option<Kind>); 4] = [
    ("data", None),
    ("screens", Some(Kind::Screen)),
    ("tiles", Some(Kind::Tiles)),
    ("fonts", Some(Kind::Font)),
];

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
    let mut entries = Vec::new();
    for (heading, kind) in HEADINGS {
        entries.extend(manifest.tables(heading)?.into_iter().map(|(name, table)| (name, table, kind)));
    }
    let mut all = Vec::new();
    for result in in_parallel(&entries, |(name, table, kind)| Data::read(name, table, *kind, target, files)) {
        let (data, its_warnings) = result?;
        all.push(data);
        warnings.extend(its_warnings);
    }
    Ok(all)
}

impl Data {
    fn read(
        name: &str,
        table: &Table,
        kind: Option<Kind>,
        target: Target,
        files: &Files,
    ) -> Result<(Data, Vec<Diagnostic>)> {
        let mut data =
            Data { entry: Entry::read(name, table, target)?, tables: Vec::new(), constants: Vec::new() };
        let mut warnings = Vec::new();
        match kind {
            None => data.tables.push((String::new(), table.file("source", files)?.bytes().to_vec())),
            Some(kind) => {
                let converted =
                    convert(kind, table, target, files).map_err(|error| error.or_at(table.place()))?;
                data.tables
                    .extend(converted.tables.into_iter().map(|(suffix, bytes)| (suffix.to_string(), bytes)));
                data.constants.extend(
                    converted.constants.into_iter().map(|(suffix, value)| (suffix.to_string(), value)),
                );
                warnings = converted.warnings;
            }
        }
        Ok((data.measured(table.get("compress")?.unwrap_or(false))?, warnings))
    }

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

//! Writes the tables and pictures that `screen` and `map` make.

use std::path::{Path, PathBuf};

use tapesmith_art::Image;
use tapesmith_art::export::{self, Data, Format};
use tapesmith_source::{Diagnostic, Files, Outputs, Result, has_extension};

use crate::ui;

/// The files that the user asked for.
pub struct Destinations<'a> {
    pub outputs: &'a [PathBuf],
    pub picture: Option<&'a Path>,
}

/// What a conversion made.
pub struct Tables<'a> {
    /// What the labels start with.
    pub name: String,
    pub summary: String,
    pub format: Option<Format>,
    /// The extension of the machine's own files that hold the first table alone.
    pub native: Option<&'a str>,
    pub tables: &'a [Data],
    pub constants: &'a [(String, i32)],
    pub warnings: &'a [Diagnostic],
    pub preview: &'a dyn Fn() -> Result<Image>,
    /// What the machine will show, at its own size.
    pub picture: &'a dyn Fn() -> Result<Image>,
}

impl Destinations<'_> {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs
            .iter()
            .map(PathBuf::as_path)
            .chain(self.picture)
    }

    /// Where the pictures that explain an error go.
    pub fn folder(&self) -> &Path {
        let file = self.paths().find(|path| path.extension().is_some());
        file.and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

impl Tables<'_> {
    /// Writes every file, and tells the user.
    pub fn write(&self, destinations: &Destinations, files: &Files) -> Result<()> {
        let mut outputs = Outputs::new();
        let mut report = vec![self.summary.clone()];
        let first = &self.tables[0].bytes[..];
        for path in destinations.outputs {
            let is = |extension| has_extension(path, extension);
            // `--format` tells one assembler from another, so it leaves a .bin beside them alone.
            let format = self
                .format
                .filter(|_| !is("bin") || destinations.outputs.len() == 1);
            match format.or(Format::for_path(path)) {
                _ if is("png") => outputs.add(path, (self.preview)()?.to_png()),
                _ if self.native.is_some_and(is) => outputs.add(path, first),
                Some(format) if format.is_source() => outputs.add(
                    path,
                    export::write(format, &self.name, self.tables, self.constants)?,
                ),
                Some(Format::Binary) => {
                    // Bare bytes have no labels, so each further table gets a file of its own.
                    for table in self.tables[1..]
                        .iter()
                        .filter(|_| path.extension().is_some())
                    {
                        let other = with_suffix(path, &table.suffix);
                        report.push(format!(
                            "  {}: {} bytes",
                            other.display(),
                            table.bytes.len()
                        ));
                        outputs.add(other, table.bytes.clone());
                    }
                    outputs.add(path, first)
                }
                _ => return Err(self.unwritable(path).into()),
            };
        }
        if let Some(path) = destinations.picture {
            outputs.add(path, (self.picture)()?.to_png());
        }
        outputs.write(files)?;

        ui::warn(self.warnings);
        // An output with no extension may be the output stream itself.
        if destinations.paths().all(|path| path.extension().is_some()) {
            ui::say(report.join("\n"));
        }
        Ok(())
    }

    fn unwritable(&self, path: &Path) -> Diagnostic {
        let own = self
            .native
            .map(|extension| format!(".{extension}, "))
            .unwrap_or_default();
        Diagnostic::error(format!("cannot write this picture as {}", path.display())).help(format!(
            "end the name in {own}.bin, .asm, .s, .c, .h, .rs, .bas or .png"
        ))
    }
}

/// `level_map.bin` for `level.bin`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{suffix}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

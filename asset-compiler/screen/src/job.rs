//! One picture to convert: its file, its settings, and how to speak of both to the user.

use std::path::Path;
use std::sync::Arc;

use tapesmith_art::{Layers, Picture, Rgba, read_layers, settings};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Error, File, Files, Place, Result, Table};

use crate::fit::Fit;
use crate::oric::{hir, ula};

pub(crate) struct Job<'a> {
    pub table: Table,
    pub files: &'a Files,
    pub file: Arc<File>,
    /// Where the file is named.
    pub place: Option<Place>,
    /// For a picture that is named alone, with no table of settings: the text around a setting that
    /// would give it one.
    wrapping: Option<(String, String)>,
}

/// A file's picture, and its bytes if it is an Oric screen.
pub(crate) struct Opened {
    pub picture: Picture,
    pub hires: Option<Vec<u8>>,
}

impl<'a> Job<'a> {
    /// The picture that `source` names.
    pub fn new(table: &Table, files: &'a Files) -> Result<Job<'a>> {
        let (file, place) = (table.file("source", files)?, table.place_of("source"));
        Ok(Job { table: table.clone(), files, file, place, wrapping: None })
    }

    /// The picture that `key` names, in a table whose other keys are not about it.
    pub fn alone(table: &Table, key: &str, target: Target, files: &'a Files) -> Result<Job<'a>> {
        let (file, place, name) =
            (table.file(key, files)?, table.place_of(key), table.require::<String>(key)?);
        let (table, wrapping) = if table.name(key) == key {
            (Table::default(), (format!("{key} = {{ source = {name:?}, "), " }".into()))
        } else {
            let extension = if target == Target::Oric { "hir" } else { "scr" };
            (
                Table::flags(),
                (format!("tapesmith screen {name} --target {target} "), format!(" -o fixed.{extension}")),
            )
        };
        Ok(Job { table, files, file, place, wrapping: Some(wrapping) })
    }

    /// The same job, about another file, which `key` names.
    pub fn about(&self, file: Arc<File>, key: &str) -> Job<'a> {
        Job {
            table: self.table.clone(),
            files: self.files,
            file,
            place: self.table.place_of(key),
            wrapping: None,
        }
    }

    /// The error for two keys that rule each other out.
    pub fn both(&self, first: &str, second: &str) -> Error {
        let message = format!("give `{}` or `{}`, not both", self.table.name(first), self.table.name(second));
        self.table.error(second, message).into()
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// A setting as this user would write it, in backticks.
    pub fn spell(&self, key: &str, value: &str) -> String {
        let (before, after) = self.wrapping.clone().unwrap_or_default();
        format!("`{before}{}{after}`", self.table.spell(key, value))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place.clone())
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.table.get(key)?.unwrap_or(false))
    }

    pub fn fit(&self) -> Result<Fit> {
        Ok(match (self.flag("nearest")?, self.flag("dither")?) {
            (_, true) => Fit::Dither,
            (true, _) => Fit::Nearest,
            _ => Fit::Exact,
        })
    }

    /// The one colour that `key` gives.
    pub fn colour(&self, key: &str) -> Result<Option<Rgba>> {
        match settings::colours(&self.table, key)?[..] {
            [] => Ok(None),
            [colour] => Ok(Some(colour)),
            _ => Err(self.table.error(key, format!("`{}` takes one colour", self.table.name(key))).into()),
        }
    }

    /// Reads the picture, without the layers in `except`.
    pub fn open(&self, except: Vec<String>) -> Result<Opened> {
        let only = self.table.get("layers")?.unwrap_or_default();
        open(self.files, &self.file, &Layers { only, except })
            .map_err(|error| error.or_at(self.place.clone()))
    }
}

/// Reads a picture in any format.
pub(crate) fn open(files: &Files, file: &File, layers: &Layers) -> Result<Opened> {
    // With layers, the art reader says that this format has none.
    if !has_extension(file.path(), "hir") || !layers.only.is_empty() || !layers.except.is_empty() {
        return Ok(Opened { picture: read_layers(files, file.path(), layers)?, hires: None });
    }
    let bytes = hir::read(file)?;
    let picture = Picture { path: file.path().into(), ..Picture::new(vec![ula::show(bytes, ula::COLUMNS)]) };
    Ok(Opened { picture, hires: Some(bytes.to_vec()) })
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

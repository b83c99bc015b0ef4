//! Where settings came from, for messages.

use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, File, Files, Place, Result, Schema, Table};

/// Where each setting was written, and how its user spells it. Settings that were made in Rust have
/// an empty one.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub(super) table: Table,
    pub(super) is_faulty: bool,
}

impl Origin {
    /// Whether a key here or in a table inside was wrong. Its setting then has the default, and
    /// more errors from these settings would only mislead.
    pub fn is_faulty(&self) -> bool {
        self.is_faulty
    }

    /// Whether the settings were given as flags.
    pub fn is_flags(&self) -> bool {
        self.table.is_flags
    }

    /// The folder that paths are relative to.
    pub fn folder(&self) -> &Path {
        self.table.folder.as_deref().unwrap_or(Path::new(""))
    }

    /// Whether the user wrote `key`.
    pub fn has(&self, key: &str) -> bool {
        self.table.pair(key).is_some()
    }

    /// Where the table starts.
    pub fn place(&self) -> Option<Place> {
        self.table.place.clone()
    }

    /// Where the value of `key` is, or else the table.
    pub fn place_of(&self, key: &str) -> Option<Place> {
        let place = self
            .table
            .pair(key)
            .and_then(|pair| pair.value_place.clone());
        place.or_else(|| self.place())
    }

    /// An error at the value of `key`, or else at the table.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place_of(key))
    }

    /// `key` as this user writes it: `sprite_lines` or `--sprite-lines`.
    pub fn name(&self, key: &str) -> String {
        if self.is_flags() {
            format!("--{}", key.replace('_', "-"))
        } else {
            key.to_owned()
        }
    }

    /// A setting as this user would write it: `ink = "light"` or `--ink light`.
    pub fn spell(&self, key: &str, value: &str) -> String {
        let bare = value == "true" || value == "false" || value.parse::<i64>().is_ok();
        match (self.is_flags(), bare) {
            (true, _) if value == "true" => self.name(key),
            (true, _) if value.contains(['#', ' ', '$']) => format!("{} '{value}'", self.name(key)),
            (true, _) => format!("{} {value}", self.name(key)),
            (false, true) => format!("{key} = {value}"),
            (false, false) => format!("{key} = {value:?}"),
        }
    }

    /// Reads the file at `path`, which is the value of `key`.
    pub fn read(&self, key: &str, path: &Path, files: &Files) -> Result<Arc<File>> {
        files
            .read(files.find(path))
            .map_err(|error| error.or_at(self.place_of(key)))
    }

    /// Refuses each of `keys` that the user wrote, since it would do nothing. `reason` says where
    /// it applies.
    pub fn refuse(&self, keys: &[&str], reason: &str) -> Result<()> {
        let given = self
            .table
            .pairs
            .iter()
            .filter(|pair| keys.contains(&pair.key.as_str()));
        let errors: Vec<_> = given
            .map(|pair| {
                Diagnostic::error(format!("`{}` does not apply here", self.name(&pair.key)))
                    .at(pair.key_place.clone())
                    .help(reason)
            })
            .collect();
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors.into())
        }
    }

    /// As [`Origin::refuse`], for all the keys of `schema`.
    pub fn refuse_all(&self, schema: &'static Schema, reason: &str) -> Result<()> {
        let keys: Vec<_> = schema.all_keys().iter().map(|key| key.name).collect();
        self.refuse(&keys, reason)
    }
}

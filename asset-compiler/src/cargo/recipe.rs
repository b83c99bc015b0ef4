//! A `Builder` as a file in `OUT_DIR`, from which tests and the xtask build what the script built.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tapesmith_machine::Target;
use tapesmith_source::{Files, Result, Settings, Table, settings};

use super::{Builder, Manifest};

settings! {
    /// What a build script asked for
    struct Recipe {
        /// Its manifest, from the package's folder.
        manifest: Option<String>,
        /// The project's name, if there is no manifest.
        name: Option<String>,
        /// The machine, if there is no manifest.
        target: Option<Target>,
        /// The keys that it set.
        set: Vec<Addition>,
    }

    /// A key that a build script set
    struct Addition {
        /// The tables that lead to it, and then its name.
        key: Vec<String>,
        /// Its value.
        value: String,
    }
}

impl Builder {
    /// The builder that wrote `recipe` in the build script of the package in `folder`.
    pub fn from_recipe(recipe: &Path, folder: &Path, files: &Files) -> Result<Builder> {
        let recipe = Recipe::read(&Table::parse(&files.read(recipe)?)?, None)?;
        let manifest = match (recipe.name, recipe.target) {
            (Some(name), Some(target)) => Manifest::None { name, target },
            _ => Manifest::File(PathBuf::from(recipe.manifest.unwrap_or_default())),
        };
        let additions = recipe.set.into_iter().filter(|set| !set.key.is_empty());
        Ok(Builder {
            manifest,
            folder: folder.into(),
            additions: additions.map(|set| (set.key, set.value)).collect(),
            ..Builder::new(Target::Zx48)
        })
    }

    pub(super) fn recipe(&self) -> String {
        let mut text = match &self.manifest {
            Manifest::File(path) => format!("manifest = {}\n", quoted(&path.to_string_lossy())),
            Manifest::None { name, target } => {
                format!("name = {}\ntarget = \"{target}\"\n", quoted(name))
            }
        };
        for (key, value) in &self.additions {
            let key: Vec<_> = key.iter().map(|part| quoted(part)).collect();
            _ = writeln!(text, "\n[[set]]\nkey = [{}]", key.join(", "));
            _ = writeln!(text, "value = {}", quoted(value));
        }
        text
    }
}

/// A TOML string.
fn quoted(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() || c == '"' || c == '\\' {
            format!("\\u{:04X}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

//! The manifest's tests as `#[test]` functions, so that Cargo's own harness lists and filters them.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use tapesmith_source::Result;

use crate::{Build, Project};

/// The tests of `tapesmith.rs` are in `tapesmith_tests.rs`.
pub(super) fn path(module: &Path) -> PathBuf {
    let stem = module.file_stem().unwrap_or_default();
    module.with_file_name(format!("{}_tests.rs", stem.display()))
}

pub(super) fn write(project: &Project, build: &Build, recipe: &Path) -> Result<String> {
    let tape = build
        .outputs
        .first()
        .map_or(Path::new(""), |(path, _)| path);
    let mut text = format!(
        "/// The game that build.rs made.
#[allow(dead_code)]
static GAME: tapesmith_emulator::testing::Built = tapesmith_emulator::testing::Built::new(
    env!(\"CARGO_MANIFEST_DIR\"),
    {:?},
    {:?},
);

mod manifest {{
",
        recipe.to_string_lossy(),
        tape.to_string_lossy(),
    );
    let mut taken = HashSet::new();
    for (index, title) in project.test_names()?.iter().enumerate() {
        let mut name = function_name(title);
        while !taken.insert(name.clone()) {
            _ = write!(name, "_{}", index + 1);
        }
        _ = writeln!(
            text,
            "    #[test]
    fn r#{name}() -> Result<(), impl std::fmt::Debug> {{
        let outcome = super::GAME.test({title:?});
        println!(\"{{}}\", outcome.remarks.join(\"; \"));
        outcome.result
    }}"
        );
    }
    Ok(text + "}\n")
}

/// "The hero jumps!" is `the_hero_jumps`.
fn function_name(title: &str) -> String {
    // Rust takes all the letters of these Latin and Cyrillic blocks, but not every letter there is.
    let is_kept = |c: char| c.is_alphanumeric() && matches!(c, '0'..='z' | 'ß'..='ž' | 'а'..='џ');
    let title = title.to_lowercase();
    let words = title.split(|c| !is_kept(c)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    match name.as_str() {
        "" => "test".into(),
        // Even `r#` does not make names of these.
        "crate" | "self" | "super" => format!("test_{name}"),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("test_{name}"),
        _ => name,
    }
}

//! What the fuzz targets share. A target holds several [`Parser`]s, and the environment variable
//! `PARSER` picks one, so an input that it finds is a plain file which the command reads too.
//!
//! Inputs stay in memory. Under `cfg(fuzzing)`, `tapesmith_source::locate` keeps every name inside
//! the folder that it is given, and [`path`] gives a folder that does not exist.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tapesmith_source::{Diagnostic, Error, Files, Result};

/// One kind of input.
pub struct Parser {
    /// Its name in `PARSER`, and its folder in `corpus/`.
    pub name: &'static str,
    /// Inputs to start from, taken from the project's own tests and examples.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Reads an input, and does with it what the commands would.
    pub read: fn(&[u8]) -> Result<()>,
}

/// Makes a binary's entry from its parsers.
#[macro_export]
macro_rules! target {
    ($($parser:expr),+ $(,)?) => {
        static CHOSEN: std::sync::LazyLock<$crate::Parser> =
            std::sync::LazyLock::new(|| $crate::choose(vec![$($parser),+]));
        libfuzzer_sys::fuzz_target!(init: CHOSEN.sow(), |bytes: &[u8]| CHOSEN.run(bytes));
    };
}

/// The parser that `PARSER` names, or the only one.
pub fn choose(mut parsers: Vec<Parser>) -> Parser {
    let names: Vec<_> = parsers.iter().map(|parser| parser.name).collect();
    let wanted = env::var("PARSER").unwrap_or_default();
    match names
        .iter()
        .position(|&name| name == wanted || names.len() == 1)
    {
        Some(index) if cfg!(fuzzing) => parsers.swap_remove(index),
        _ => panic!(
            "run this with `cargo fuzz`, and with PARSER set to one of: {}",
            names.join(" ")
        ),
    }
}

impl Parser {
    /// Writes the seeds, if its corpus is empty.
    pub fn sow(&self) {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(self.name);
        fs::create_dir_all(&corpus).unwrap();
        if fs::read_dir(&corpus).unwrap().next().is_none() {
            for (index, seed) in (self.seeds)().iter().enumerate() {
                fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
            }
        }
    }

    /// Reads an input. An error is fine, but it must have a message that can be shown.
    pub fn run(&self, bytes: &[u8]) {
        if let Err(error) = (self.read)(bytes) {
            assert!(!error.to_string().is_empty());
        }
    }
}

/// Renders warnings as the command would.
pub fn show(warnings: &[Diagnostic]) {
    for warning in warnings.iter() {
        drop(Error::from(warning.clone()).to_string());
    }
}

/// The path of a file that is held in memory.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("in-memory")
        .join(name)
}

/// Files in memory, by name.
pub fn files(contents: &[(&str, &[u8])]) -> Files {
    let files = Files::in_memory();
    for &(name, bytes) in contents {
        files.insert(path(name), bytes);
    }
    files
}

/// The files under some of the project's folders whose names end in one of these ways.
pub fn ours(folders: &[&str], endings: &[&str]) -> Vec<Vec<u8>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let walk = |folder| {
        let entries = walkdir::WalkDir::new(root.join(folder))
            .sort_by_file_name()
            .into_iter();
        entries.filter_entry(|entry| {
            !["build", "target"]
                .iter()
                .any(|name| entry.file_name() == *name)
        })
    };
    let entries = folders.iter().flat_map(walk).flatten();
    entries
        .filter(|entry| {
            endings
                .iter()
                .any(|ending| entry.file_name().to_string_lossy().ends_with(ending))
        })
        .map(|entry| fs::read(entry.path()).unwrap())
        .collect()
}

/// Texts as seeds.
pub fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

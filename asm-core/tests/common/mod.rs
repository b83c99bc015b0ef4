//! What both sets of tests use.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use tapesmith_asm_core::{Assembly, Options};
use tapesmith_source::{File, Files, Result};
use tapesmith_z80asm::Dialect;

pub fn assemble_files(
    dialect: &str,
    files: &Files,
    sources: &[Arc<File>],
    options: &Options,
) -> Result<Assembly> {
    let dialect = match dialect {
        "z80" => Dialect::Z80,
        "sjasmplus" => Dialect::Sjasmplus,
        "pasmo" => Dialect::Pasmo,
        _ => return tapesmith_6502asm::assemble(files, sources, options),
    };
    tapesmith_z80asm::assemble(files, sources, dialect, options)
}

/// The default options, with some changed.
macro_rules! options {
    ($($field:ident: $value:expr),*) => {{
        let mut options = Options::default();
        $(options.$field = $value;)*
        options
    }};
}
pub(crate) use options;

/// What outside tools make of `source`. The commands read `in.asm`, and the last writes `out.bin`.
pub fn outside(commands: &[&str], source: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| Path::join(folder.path(), name);
    std::fs::write(path("in.asm"), source).unwrap();
    for command in commands {
        let words: Vec<_> = command.split(' ').collect();
        let output = Command::new(words[0])
            .args(&words[1..])
            .current_dir(&folder)
            .output()
            .expect(command);
        assert!(
            output.status.success(),
            "{command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    std::fs::read(path("out.bin")).unwrap()
}

//! The files that `-o` names.

use std::path::Path;

use tapesmith_asset_compiler::assembler::{Assembly, Contents, Saver};
use tapesmith_asset_compiler::manifest::TapeFormat;
use tapesmith_machine::spectrum::BANKS;
use tapesmith_program::{Segment, write_elf, write_hex};
use tapesmith_source::{Diagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Raw,
    Hex,
    Elf,
    /// A tape or a snapshot.
    Loadable(TapeFormat),
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

impl Format {
    /// Whether a name is surely not that of source, as .z80 may be.
    pub(super) fn is_output(path: &Path) -> bool {
        ["bin", "tap", "tzx", "wav", "sna", "hex", "ihx", "elf"].contains(&extension(path).as_str())
    }

    /// Bare bytes go by many names, such as .rom and .com, so any name that promises nothing else
    /// gets them.
    pub(super) fn of(path: &Path) -> Result<Format> {
        match extension(path).as_str() {
            "hex" | "ihx" => Ok(Format::Hex),
            "elf" => Ok(Format::Elf),
            other @ ("trd" | "scl" | "dsk" | "nex" | "szx" | "cdt" | "pzx" | "asm" | "s"
            | "lst" | "sym" | "sld") => {
                let problem = Diagnostic::error(format!("a program cannot be written as .{other}"));
                Err(problem
                    .help("end the name in .bin, .tap, .tzx, .wav, .sna, .z80, .hex or .elf")
                    .into())
            }
            other => Ok(TapeFormat::for_extension(other).map_or(Format::Raw, Format::Loadable)),
        }
    }

    /// The bytes of the file at `path`. Source that saves a tape or a snapshot has said how its own
    /// should be.
    pub(super) fn write(
        self,
        assembly: &mut Assembly,
        entry: Option<u16>,
        path: &Path,
        saver: &mut Saver,
    ) -> Result<Vec<u8>> {
        let is_alike = |contents: &&Contents| match (contents, self) {
            (Contents::Blocks(_) | Contents::Tape(_), Format::Loadable(format)) => {
                !format.is_snapshot()
            }
            (Contents::Snapshot { .. }, Format::Loadable(format)) => format.is_snapshot(),
            _ => false,
        };
        let own = assembly
            .saves
            .iter()
            .map(|save| &save.contents)
            .rfind(is_alike);
        if let Some(contents) = own.filter(|_| entry.is_none()) {
            return saver.contents(contents, path);
        }
        let program = &mut assembly.program;
        program.entry = entry.or(program.entry);
        let is_paged = |segment: &Segment| {
            segment.bank.is_some() && segment.bank != BANKS.usually_at(segment.address)
        };
        match self {
            Format::Raw => Ok(assembly.bytes.clone()),
            Format::Hex if program.segments.iter().any(is_paged) => {
                Err(Diagnostic::error("Intel HEX cannot hold banks")
                    .help("write a tape, a snapshot or .elf")
                    .into())
            }
            Format::Hex => {
                let mut started = program.clone();
                started.entry = program.start();
                Ok(write_hex(&started).into())
            }
            Format::Elf => Ok(write_elf(program)),
            Format::Loadable(format) => saver.loadable(program, path, format),
        }
    }
}

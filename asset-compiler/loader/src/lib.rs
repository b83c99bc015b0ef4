//! Turns a program into a tape that loads it and starts it, on the ZX Spectrum or the Oric.
//!
//! ```
//! use tapesmith_program::{Cpu, Program, Target};
//! use tapesmith_source::{Files, Table};
//!
//! let program = Program::from_bytes(Cpu::Z80, 0x8000, vec![0x18, 0xFE])?;
//! let settings = Table::flags().with("formats", Some("tzx"));
//! let release = tapesmith_loader::release(&program, "idle", Target::Zx48, &settings, &Files::new())?;
//! assert!(release.files[0].1.starts_with(b"ZXTape!"));
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! A tape is as plain as its program allows. Where the ROM alone cannot load it, `plan` lists the
//! steps that will and proves them by playing them over a model of memory. Each machine's module
//! finds room for a loader, and writes the steps as calls to the routines in `routines/`.
//!
//! # Adding a step
//!
//! Add it to `plan::Step`, give it its effect in `plan::prove`, and write its code in
//! `spectrum::script` and `oric::script`.

mod memory;
mod oric;
mod plan;
mod settings;
mod spectrum;

use settings::Settings;
use tapesmith_program::{Cpu, Program, Region, Target};
use tapesmith_source::{Diagnostic, File, Files, Result, Table};
use tapesmith_tape::Tape;
use tapesmith_z80asm::{Assembly, Dialect, Options};
use tapesmith_zx0::Version;

/// A program made ready to load.
#[derive(Clone, Debug)]
pub struct Release {
    /// The tape. With `turbo` it is the fast one, though a `.tap` among the files is at the ROM's speed.
    pub tape: Tape,
    /// The extension and bytes of each of the `formats`.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// Where the program starts.
    pub entry: u16,
    /// The stack that the program starts with, and what the loader uses until then.
    pub regions: Vec<Region>,
    /// What the author should know.
    pub warnings: Vec<Diagnostic>,
}

/// Makes the tape and the files that `settings` ask for: a manifest's `[tape]`, or flags.
/// The stack and the loader keep clear of the program's segments and regions.
pub fn release(
    program: &Program,
    name: &str,
    target: Target,
    settings: &Table,
    files: &Files,
) -> Result<Release> {
    let settings = Settings::read(settings, name, target, files)?;
    let image = memory::Image::new(program, target)?;
    match target {
        Target::Zx48 | Target::Zx128 => spectrum::release(&image, &settings),
        Target::Oric => oric::release(&image, &settings),
    }
}

/// The source of the routine `unpack`, in the dialect `z80` or `xa`. Its first lines say how to call it.
/// The 6502's also defines `unpack_to`, and uses page zero from the constant `__zero_page`.
pub fn unpacker(cpu: Cpu, version: Version) -> String {
    let number = if version == Version::V1 { 1 } else { 2 };
    match cpu {
        Cpu::Z80 => format!("unpack__version equ {number}\n\n{}", include_str!("../routines/z80/unpack.asm")),
        Cpu::M6502 => format!("unpack__version = {number}\n\n{}", include_str!("../routines/6502/unpack.s")),
    }
}

/// Assembles a loader's source, which has one origin.
fn assemble(cpu: Cpu, source: String) -> Result<Assembly> {
    let (files, sources, options) = (
        Files::new(),
        [File::new("the tape's loader", source)],
        Options { details: true, ..Options::default() },
    );
    match cpu {
        Cpu::Z80 => tapesmith_z80asm::assemble(&files, &sources, Dialect::Z80, &options),
        Cpu::M6502 => tapesmith_6502asm::assemble(&files, &sources, &options),
    }
}

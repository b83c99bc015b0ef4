//! `[program]`: the user's own code, as source or already linked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapesmith_asm_core::External;
use tapesmith_machine::{Cpu, Target};
use tapesmith_program::{Program, read_hex};
use tapesmith_source::{Diagnostic, Error, Errors, File, Files, Result, Settings, listed};
use tapesmith_tape::OricFile;

use crate::assembler::{Assembly, Dialect};
use crate::manifest::{AssemblerSettings, ProgramSettings};

/// The program that a manifest names.
pub(super) enum UserProgram<'a> {
    Source(Source<'a>),
    Linked(Linked<'a>),
}

/// Assembly source.
#[derive(Clone)]
pub(super) struct Source<'a> {
    settings: &'a ProgramSettings,
    files: Vec<Arc<File>>,
    dialect: Dialect,
    origin: Option<u16>,
    keeps_going: bool,
}

/// A program that another compiler links. It is read last, since the first stage comes before it
/// exists.
pub(super) struct Linked<'a> {
    settings: &'a ProgramSettings,
    format: LinkedFormat,
    path: &'a Path,
    cpu: Cpu,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LinkedFormat {
    Binary,
    Hex,
    Elf,
}

impl<'a> UserProgram<'a> {
    pub fn read(
        settings: &'a ProgramSettings,
        target: Target,
        files: &Files,
    ) -> Result<UserProgram<'a>> {
        const KEYS: [&str; 4] = ["source", "binary", "hex", "elf"];
        let origin = &settings.origin;
        let given: Vec<_> = KEYS.into_iter().filter(|key| origin.has(key)).collect();
        let linked = |format, path| {
            Linked::new(settings, format, path, target.cpu()).map(UserProgram::Linked)
        };
        match (given.len(), &settings.binary, &settings.hex, &settings.elf) {
            (1, Some(path), _, _) => linked(LinkedFormat::Binary, path),
            (1, _, Some(path), _) => linked(LinkedFormat::Hex, path),
            (1, _, _, Some(path)) => linked(LinkedFormat::Elf, path),
            (1, None, None, None) => Source::read(settings, target, files).map(UserProgram::Source),
            _ => {
                let message = format!(
                    "[program] needs one of {}",
                    listed(KEYS.map(|key| format!("`{key}`")))
                );
                let error = origin.error(given.last().unwrap_or(&""), message);
                Err(error.help("such as source = \"src/main.asm\"").into())
            }
        }
    }
}

impl ProgramSettings {
    /// Settles where the program starts: `entry` may be an address or a symbol.
    pub(super) fn entry_of(&self, program: &Program) -> Result<u16> {
        let empty = || {
            self.origin
                .error("source", "the program has no bytes")
                .help("give it some code")
        };
        let Some(entry) = &self.start.entry else {
            return Ok(program.start().ok_or_else(empty)?);
        };
        program
            .entry_at(entry)
            .map_err(|error| error.or_at(self.origin.place_of("entry")))
    }
}

impl<'a> Source<'a> {
    fn read(settings: &'a ProgramSettings, target: Target, files: &Files) -> Result<Source<'a>> {
        let origin = &settings.origin;
        let mut errors = Errors::default();
        errors.keep(origin.refuse(
            &["symbols", "fingerprint"],
            "it is for a program that is already linked",
        ));
        let dialect = errors
            .keep(settings.assembler.dialect_for(target))
            .unwrap_or_default();
        let mut sources = Vec::new();
        for path in &settings.source {
            sources.extend(errors.keep(origin.read("source", path, files)));
        }
        errors.finish()?;
        Ok(Source {
            settings,
            files: sources,
            dialect,
            origin: settings.start.address,
            keeps_going: false,
        })
    }

    /// The same, with its errors among the warnings, so that it has symbols even then.
    pub fn keeping_going(&self) -> Source<'a> {
        Source {
            keeps_going: true,
            ..self.clone()
        }
    }

    /// A part's files, with the program's settings.
    pub fn of_part(&self, files: &[Arc<File>], origin: u16) -> Source<'a> {
        Source {
            files: files.to_vec(),
            origin: Some(origin),
            ..self.keeping_going()
        }
    }

    /// Assembles it, with `externals` for the build's names, which are `offered`.
    pub fn assemble(
        &self,
        files: &Files,
        offered: &[String],
        externals: &dyn Fn(&str) -> Option<External>,
    ) -> Result<Assembly> {
        // Source that was written for another assembler expects to be run from the project's
        // folder, or its own.
        let own_folder = self.files.first().and_then(|file| file.path().parent());
        let last_resorts: Vec<_> = [self.settings.origin.folder()]
            .into_iter()
            .chain(own_folder)
            .map(PathBuf::from)
            .collect();
        let mut options = self
            .settings
            .assembler
            .options(self.dialect, &last_resorts, files);
        options.origin = self.origin;
        options.keep_going = self.keeps_going;
        options.externals = Some(externals);
        options.external_names = offered;
        options.details = true;
        options.listing = true;
        self.dialect.assemble(files, &self.files, &options)
    }
}

impl<'a> Linked<'a> {
    fn new(
        settings: &'a ProgramSettings,
        format: LinkedFormat,
        path: &'a Path,
        cpu: Cpu,
    ) -> Result<Linked<'a>> {
        let mut errors = Errors::default();
        errors.keep(settings.origin.refuse_all(
            AssemblerSettings::SCHEMA,
            "it is for a program given as `source`",
        ));
        if format != LinkedFormat::Binary {
            errors.keep(
                settings
                    .origin
                    .refuse(&["origin"], "this kind of file has its own addresses"),
            );
        }
        errors.finish()?;
        Ok(Linked {
            settings,
            format,
            path,
            cpu,
        })
    }

    /// The key that names it.
    pub fn key(&self) -> &'static str {
        match self.format {
            LinkedFormat::Binary => "binary",
            LinkedFormat::Hex => "hex",
            LinkedFormat::Elf => "elf",
        }
    }

    /// An error at that key.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.settings.origin.error(self.key(), message)
    }

    /// The program with its linker's symbols and its variables. `is_given` tells the build's own
    /// names.
    pub fn read(&self, files: &Files, is_given: &dyn Fn(&str) -> bool) -> Result<Program> {
        let origin = &self.settings.origin;
        let file = origin.read(self.key(), self.path, files).map_err(|mut error| {
            for problem in &mut error.diagnostics {
                problem.notes.push("a linked program is made first: run `tapesmith assets`, and then its compiler".into());
            }
            error
        })?;
        let here = |error: Error| error.or_at(origin.place_of(self.key()));
        let mut program = self.decode(&file).map_err(here)?;
        self.check(&program)?;

        let beside = file
            .path()
            .with_extension(crate::c::symbols_extension(self.cpu));
        let found = (self.format != LinkedFormat::Elf && files.exists(&beside)).then_some(&beside);
        if let Some(path) = self.settings.symbols.as_ref().or(found) {
            crate::c::add_symbols(
                &mut program,
                &origin.read("symbols", path, files)?,
                is_given,
            )?;
        }
        program
            .regions
            .extend(crate::c::variables(&program).map_err(here)?);
        Ok(program)
    }

    fn decode(&self, file: &Arc<File>) -> Result<Program> {
        match (self.format, self.settings.start.address) {
            (LinkedFormat::Elf, _) => read_elf(file),
            (LinkedFormat::Hex, _) => read_hex(file, self.cpu),
            _ if self.cpu == Cpu::M6502 && OricFile::starts(file.bytes()) => {
                let help = "have the linker write no header: for cc65, -t none with the assets.cfg of `tapesmith assets`";
                Err(Diagnostic::error("this is an Oric tape, not a bare binary")
                    .help(help)
                    .into())
            }
            (LinkedFormat::Binary, Some(address)) => {
                Program::from_bytes(self.cpu, address, file.bytes().to_vec())
            }
            (LinkedFormat::Binary, None) => {
                let error = Diagnostic::error("a bare binary does not say where it loads");
                Err(error
                    .help("add the address that it was linked for, such as origin = 0x8000")
                    .into())
            }
        }
    }

    fn check(&self, program: &Program) -> Result<()> {
        if program.cpu != self.cpu {
            let message = format!(
                "this program is for the {}, but the target has a {}",
                program.cpu, self.cpu
            );
            return Err(self.error(message).help("change `target`").into());
        }
        let starts_at_zero = program.segments.iter().any(|segment| segment.address == 0);
        if self.format == LinkedFormat::Hex && self.cpu == Cpu::Z80 && starts_at_zero {
            let help = "for SDCC, link with --no-std-crt0 --code-loc 0x8000 and the crt0.s of `tapesmith assets`";
            return Err(self
                .error("this program starts at $0000, in the ROM")
                .help(help)
                .into());
        }
        Ok(())
    }
}

#[cfg(feature = "elf")]
use tapesmith_program::read_elf;

#[cfg(not(feature = "elf"))]
fn read_elf(_: &File) -> Result<Program> {
    Err(Diagnostic::error("this build of Tapesmith cannot read ELF")
        .help("turn on the Cargo feature `elf`")
        .into())
}

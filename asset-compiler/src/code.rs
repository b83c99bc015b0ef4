//! `[program]`: the user's own code, as source or already linked.

use std::path::PathBuf;
use std::sync::Arc;

use tapesmith_asm_core::{Assembly, External, Options};
use tapesmith_program::{Cpu, Program, read_hex};
use tapesmith_source::{Diagnostic, Error, File, Files, Result, Table, Value, listed};
use tapesmith_z80asm::Dialect;

const KINDS: [&str; 4] = ["source", "binary", "hex", "elf"];
const Z80_DIALECTS: [(&str, Dialect); 3] =
    [("z80", Dialect::Z80), ("sjasmplus", Dialect::Sjasmplus), ("pasmo", Dialect::Pasmo)];

/// The `[program]` table.
pub(crate) struct Code {
    pub table: Table,
    pub kind: Kind,
    /// Names to link in though the program does not mention them, as a linked program cannot.
    pub uses: Option<Vec<String>>,
    /// Whether a linked program is checked against the first stage.
    pub fingerprint: bool,
    pub origin: Option<u16>,
    cpu: Cpu,
    symbols: Option<PathBuf>,
    entry: Option<String>,
}

pub(crate) enum Kind {
    Source(Source),
    /// Under this key. It is read last, since the first stage comes before it exists.
    Linked(&'static str),
}

pub(crate) struct Source {
    files: Vec<Arc<File>>,
    dialect: Dialect,
    include_dirs: Vec<PathBuf>,
    defines: Vec<(String, String)>,
}

impl Code {
    pub fn read(table: Table, cpu: Cpu, files: &Files) -> Result<Code> {
        let mut given = Vec::new();
        for key in KINDS {
            given.extend(table.get::<Value>(key)?.map(|_| key));
        }
        let kind = match given[..] {
            ["source"] => Kind::Source(Source::read(&table, cpu, files)?),
            [key] => Kind::Linked(key),
            _ => {
                let message =
                    format!("[program] needs one of {}", listed(KINDS.map(|key| format!("`{key}`"))));
                return Err(table
                    .error(given.last().unwrap_or(&""), message)
                    .help("such as source = \"src/main.asm\"")
                    .into());
            }
        };
        let origin = if matches!(given[0], "source" | "binary") { table.get("origin")? } else { None };
        let (fingerprint, symbols) = match kind {
            Kind::Linked(_) => (table.get("fingerprint")?.unwrap_or(true), table.path("symbols")?),
            Kind::Source(_) => (false, None),
        };
        Ok(Code {
            kind,
            cpu,
            origin,
            fingerprint,
            symbols,
            uses: table.get("uses")?,
            entry: table.get("entry")?,
            table,
        })
    }

    pub fn assemble(
        &self,
        source: &Source,
        files: &Files,
        offered: &[String],
        externals: &dyn Fn(&str) -> Option<External>,
    ) -> Result<Assembly> {
        let options = Options {
            include_dirs: source.include_dirs.clone(),
            defines: source.defines.clone(),
            origin: self.origin,
            externals: Some(externals),
            external_names: offered,
            details: true,
            listing: true,
            ..Options::default()
        };
        match self.cpu {
            Cpu::Z80 => tapesmith_z80asm::assemble(files, &source.files, source.dialect, &options),
            Cpu::M6502 => tapesmith_6502asm::assemble(files, &source.files, &options),
        }
    }

    /// The program with its linker's symbols and its variables. `is_given` tells the build's own names.
    pub fn read_linked(&self, key: &str, files: &Files, is_given: &dyn Fn(&str) -> bool) -> Result<Program> {
        let file = self.table.file(key, files).map_err(|mut error| {
            let stages = "a linked program is made first: run `tapesmith assets`, and then its compiler";
            error.diagnostics.iter_mut().for_each(|problem| problem.notes.push(stages.into()));
            error
        })?;
        let here = |error: Error| error.or_at(self.table.place_of(key));
        let program = match (key, self.origin) {
            ("elf", _) => read_elf(&file),
            ("hex", _) => read_hex(&file, self.cpu),
            _ if self.cpu == Cpu::M6502 && file.bytes().starts_with(b"\x16\x16\x16\x24") => {
                Err(Diagnostic::error("this is an Oric tape, not a bare binary")
                    .help("have the linker write no header: for cc65, -t none with the assets.cfg of `tapesmith assets`")
                    .into())
            }
            (_, Some(origin)) => Program::from_bytes(self.cpu, origin, file.bytes().to_vec()),
            (_, None) => Err(Diagnostic::error("a bare binary does not say where it loads")
                .help("add the address that it was linked for, such as origin = 0x8000")
                .into()),
        };
        let mut program = program.map_err(here)?;
        if program.cpu != self.cpu {
            let message =
                format!("this program is for the {}, but the target has a {}", program.cpu, self.cpu);
            return Err(self.table.error(key, message).help("change `target`").into());
        }
        if key == "hex" && self.cpu == Cpu::Z80 && program.segments.iter().any(|segment| segment.address == 0)
        {
            let help =
                "for SDCC, link with --no-std-crt0 --code-loc 0x8000 and the crt0.s of `tapesmith assets`";
            return Err(self.table.error(key, "this program starts at $0000, in the ROM").help(help).into());
        }
        let beside = file.path().with_extension(tapesmith_c::symbols_extension(self.cpu));
        if let Some(path) =
            self.symbols.as_ref().or((key != "elf" && files.exists(&beside)).then_some(&beside))
        {
            let symbols = files.read(path).map_err(|error| error.or_at(self.table.place_of("symbols")))?;
            tapesmith_c::add_symbols(&mut program, &symbols, is_given)?;
        }
        program.regions.extend(tapesmith_c::variables(&program).map_err(here)?);
        Ok(program)
    }

    /// Settles where the program starts: `entry` may be an address or a symbol.
    pub fn start(&self, program: &Program) -> Result<u16> {
        let empty = || self.table.error("source", "the program has no bytes").help("give it some code");
        let Some(entry) = &self.entry else { return Ok(program.start().ok_or_else(empty)?) };
        program.entry_at(entry).map_err(|error| error.or_at(self.table.place_of("entry")))
    }
}

impl Source {
    fn read(table: &Table, cpu: Cpu, files: &Files) -> Result<Source> {
        let read = |path| files.read(path).map_err(|error| error.or_at(table.place_of("source")));
        let sources = table.paths("source")?.into_iter().map(read).collect::<Result<_>>()?;
        let dialect = match cpu {
            Cpu::Z80 => table.choice("dialect", &Z80_DIALECTS)?,
            Cpu::M6502 => table.choice("dialect", &[("xa", ())])?.and(None),
        };
        let dialect = dialect.unwrap_or(Dialect::Z80);
        let defines = table.table("defines")?;
        let define = |name: &str| match defines.require(name)? {
            Value::Bool(truth) => Ok((name.to_owned(), if truth { dialect.truth() } else { "0" }.into())),
            _ => Ok((name.to_owned(), defines.require(name)?)),
        };
        Ok(Source {
            files: sources,
            dialect,
            // Source that was written for another assembler expects to be run from the project's folder.
            include_dirs: [table.paths("include")?, vec![table.folder().to_owned()]].concat(),
            defines: defines.keys().map(define).collect::<Result<_>>()?,
        })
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

//! `tapesmith asm`.

use std::path::{Path, PathBuf};

use tapesmith_asm_core::{Assembly, Options};
use tapesmith_source::{Files, Outputs, Result};
use tapesmith_z80asm::Dialect;

use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Source files, joined in order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The output
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Whose syntax the source is in [default: xa for .s files, otherwise z80]
    #[arg(long, value_parser = ["z80", "sjasmplus", "pasmo", "xa"])]
    dialect: Option<String>,
    /// A folder to look for included files in
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// The address of the first byte, until the source sets its own
    #[arg(long, value_name = "N", value_parser = ui::number::<u16>)]
    origin: Option<u16>,
}

pub fn run(args: Args) -> Result<()> {
    let files = Files::new();
    let sources = args.files.iter().map(|path| files.read(path)).collect::<Result<Vec<_>>>()?;
    let options =
        Options { include_dirs: args.include, origin: args.origin, raw_only: true, ..Options::default() };
    let is_xa = Path::extension(&args.files[0]).is_some_and(|extension| extension.eq_ignore_ascii_case("s"));
    let name = args.dialect.as_deref().unwrap_or(if is_xa { "xa" } else { "z80" });
    let assembly: Assembly = match Dialect::NAMES.iter().find(|(known, _)| *known == name) {
        Some(&(_, dialect)) => tapesmith_z80asm::assemble(&files, &sources, dialect, &options)?,
        None => tapesmith_6502asm::assemble(&files, &sources, &options)?,
    };
    ui::warn(&assembly.warnings);
    Outputs::new().add(args.output, assembly.bytes).write(&files)
}

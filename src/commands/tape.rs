//! `tapesmith tape`.

mod convert;
mod extract;
mod list;
mod pack;

use std::path::Path;

use tapesmith_source::{Diagnostic, Result};

const EXAMPLES: &str = "\
Examples:
  tapesmith tape pack game.bin --target zx48 --origin 32768 -o game.tap
  tapesmith tape list game.tzx
  tapesmith tape extract game.tzx -o parts
  tapesmith tape convert game.tap -o game.wav";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a tape or a snapshot from binaries, ELF or Intel HEX
    Pack(pack::Args),
    /// Show a tape's blocks, BASIC, checksums and loading time
    List(list::Args),
    /// Write each of a tape's files into a folder
    Extract(extract::Args),
    /// Write a tape or a snapshot in another format
    Convert(convert::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Pack(args) => pack::run(args),
        Command::List(args) => list::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Convert(args) => convert::run(args),
    }
}

/// In lower case; empty if there is none.
fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn output_format(path: &Path) -> Result<String> {
    Some(extension(path))
        .filter(|extension| !extension.is_empty())
        .ok_or_else(|| {
            let error = Diagnostic::error(format!(
                "{} has no extension to choose its format by",
                path.display()
            ));
            error
                .help("end it in .tap, .tzx, .wav, .sna or .z80")
                .into()
        })
}

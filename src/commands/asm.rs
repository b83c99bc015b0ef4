//! `tapesmith asm`.

mod formats;

use std::path::{Path, PathBuf};

use tapesmith_asm_core::{Options, SymbolStyle, sld_file, symbol_file};
use tapesmith_program::{Cpu, Target};
use tapesmith_source::{Diagnostic, Files, Outputs, Result};
use tapesmith_z80asm::Dialect;

use self::formats::{Format, Packer};
use crate::ui;

const EXAMPLES: &str = "\
Examples:
  tapesmith asm main.asm -o game.bin --listing game.lst
  tapesmith asm --dialect sjasmplus -D LIVES=3 main.asm -o game.tap
  tapesmith asm main.s sprites.s --origin 0x600 -o game.tap

Files that the source saves go into the first OUT's folder, or without -o into the current one.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Source files, joined in order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A .bin, .tap, .tzx, .wav, .sna, .z80, .hex or .elf file to write; may be repeated
    #[arg(short, long, value_name = "OUT")]
    output: Vec<PathBuf>,
    /// Whose syntax the source is in [default: xa for .s files, otherwise z80]
    #[arg(long, ignore_case = true, value_parser = ["z80", "sjasmplus", "pasmo", "xa"])]
    dialect: Option<String>,
    /// A folder to look for included files in
    #[arg(short = 'I', long, short_alias = 'i', alias = "inc", value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a name before the first line; its value is 1 unless given, or $FFFF for pasmo
    #[arg(short = 'D', long, short_alias = 'E', alias = "equ", value_name = "NAME=VALUE", value_parser = define)]
    define: Vec<(String, Option<String>)>,
    /// The address of the first byte, until the source sets its own
    #[arg(long, value_name = "N", value_parser = ui::number::<u16>)]
    origin: Option<u16>,
    /// Where a tape or a snapshot starts: an address or a label [default: as the source says, else `start`, else the first byte]
    #[arg(long, value_name = "N")]
    entry: Option<String>,
    /// The machine of a tape or a snapshot: zx48, zx128 or oric [default: the smallest that fits]
    #[arg(long, value_name = "T")]
    target: Option<Target>,
    /// Write each line with its address, bytes and cycles
    #[arg(long, alias = "lst", value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Write the symbols, as the dialect's own assembler does
    #[arg(long, alias = "sym", value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Write source-level debugging data for DeZog
    #[arg(long, value_name = "FILE")]
    sld: Option<PathBuf>,
    /// Take the 6502's undocumented instructions
    #[arg(long)]
    undocumented: bool,
    /// sjasmplus's or pasmo's own options, as in --opt="--dirbol --syntax=ab"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    opt: Option<String>,
}

fn define(text: &str) -> Result<(String, Option<String>), String> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if !is_name || name.contains(char::is_whitespace) || text.contains(['\n', '\r']) {
        return Err("write it as NAME or NAME=VALUE, on one line".into());
    }
    Ok((name.into(), value.map(Into::into)))
}

pub fn run(args: Args) -> Result<()> {
    let is_xa = args.files[0].extension().is_some_and(|extension| extension.eq_ignore_ascii_case("s"));
    let name = args.dialect.as_deref().unwrap_or(if is_xa { "xa" } else { "z80" });
    let dialect = Dialect::NAMES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|&(_, dialect)| dialect);
    let cpu = if dialect.is_some() { Cpu::Z80 } else { Cpu::M6502 };
    if let Some(target) = args.target.filter(|target| target.cpu() != cpu) {
        let problem = Diagnostic::error(format!(
            "the dialect {name} is for the {cpu}, and {target} has a {}",
            target.cpu()
        ));
        return Err(problem.help("choose another --dialect or --target").into());
    }
    if let Some(path) = args.files.get(1).filter(|path| args.output.is_empty() && Format::is_output(path)) {
        let problem = Diagnostic::error(format!("{} is not source", path.display()));
        return Err(problem.help("put -o before the file to write").into());
    }
    let formats = args.output.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
    let needs_program = formats.iter().any(|&format| format != Format::Raw);

    let files = Files::new();
    let sources = args.files.iter().map(|path| files.read(path)).collect::<Result<Vec<_>>>()?;
    // The original assemblers also look where they are run from, which is mostly the main file's folder.
    let last_resorts = [folder_of(&args.files[0]).into(), PathBuf::new()];
    let mut include = args.include;
    if dialect == Some(Dialect::Sjasmplus) {
        include.reverse(); // sjasmplus searches the last folder first.
    }
    let truth = dialect.map_or("1", Dialect::truth);
    let options = Options {
        include_dirs: include.into_iter().chain(last_resorts).collect(),
        defines: args.define.into_iter().map(|(name, value)| (name, value.unwrap_or(truth.into()))).collect(),
        origin: args.origin,
        details: needs_program || args.entry.is_some() || args.symbols.is_some() || args.sld.is_some(),
        listing: args.listing.is_some(),
        raw_only: !formats.is_empty() && !needs_program,
        undocumented: args.undocumented,
        opt: args.opt.unwrap_or_default(),
        ..Options::default()
    };
    let mut assembly = match dialect {
        Some(dialect) => tapesmith_z80asm::assemble(&files, &sources, dialect, &options)?,
        None => tapesmith_6502asm::assemble(&files, &sources, &options)?,
    };
    assembly.messages.iter().for_each(ui::say);
    ui::warn(&assembly.warnings);
    if !formats.is_empty() && assembly.bytes.is_empty() && assembly.saves.is_empty() {
        ui::warn(&[Diagnostic::warning("the source makes no bytes")]);
    }

    let (packer, mut outputs) = (Packer { files: &files, target: args.target }, Outputs::new());
    let folder = args.output.first().map_or(Path::new(""), |path| folder_of(path));
    let mut unsaved: Vec<_> = args.output.iter().zip(formats).collect();
    for save in &assembly.saves {
        let path = folder.join(&save.path);
        let bytes = packer.contents(&save.contents, &path);
        unsaved.retain(|(output, _)| **output != path);
        outputs
            .add_inside(folder, &save.path, bytes.map_err(|error| error.or_at(save.place.clone()))?)
            .at(save.place.clone());
    }
    let entry = args.entry.map(|entry| assembly.program.entry_at(&entry)).transpose()?;
    for (path, format) in unsaved {
        outputs.add(path, packer.output(&mut assembly, format, path, entry)?);
    }
    let program = &assembly.program;
    let style = match dialect {
        Some(Dialect::Pasmo) => SymbolStyle::Pasmo,
        Some(_) => SymbolStyle::Sjasmplus,
        None => SymbolStyle::Osdk,
    };
    if let Some(path) = &args.symbols {
        outputs.add(path, symbol_file(program, style));
    }
    if let Some(path) = &args.sld {
        outputs.add(path, sld_file(program, packer.target_of(program), Path::new("")));
    }
    if let Some(path) = &args.listing {
        outputs.add(path, assembly.listing);
    }
    if args.output.is_empty()
        && assembly.saves.is_empty()
        && args.listing.or(args.symbols).or(args.sld).is_none()
    {
        ui::warn(&[
            Diagnostic::warning("the source assembles, and nothing is written").help("name a file with -o")
        ]);
    }
    outputs.write(&files)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

//! `tapesmith tape pack`.

use std::path::{Path, PathBuf};

use tapesmith_program::{Program, Region, RegionKind, Segment, Target, read_elf, read_hex};
use tapesmith_source::{Diagnostic, Files, Outputs, Result, Table, Value, parse_number};
use tapesmith_tape::Snapshot;

use super::{extension, output_format};
use crate::ui;

const EXAMPLES: &str = "\
Examples:
  tapesmith tape pack game.bin --target zx48 --origin 32768 -o game.tap
  tapesmith tape pack game.ihx --target zx48 --screen title.png --compress --turbo -o game.tzx -o game.wav
  tapesmith tape pack game.bin@0x8000 font.bin@0x6000 --bank 1=music.bin --target zx128 -o game.tap
  tapesmith tape pack game.elf --target oric -o game.tap";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// ELF, Intel HEX (.hex, .ihx) or bare binaries; FILE@ADDRESS says where a binary loads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// zx48, zx128 or oric
    #[arg(long, value_name = "T")]
    target: Target,
    /// Where the first file loads, if it is a bare binary
    #[arg(long, value_name = "N", value_parser = ui::number::<u16>)]
    origin: Option<u16>,
    /// Where the program starts: an address, or an ELF symbol [default: the first file's entry or first byte]
    #[arg(long, value_name = "N")]
    entry: Option<String>,
    /// A binary for a 128K bank, at $C000 unless it has @ADDRESS; may be repeated
    #[arg(long, value_name = "N=FILE", value_parser = bank)]
    bank: Vec<(u8, String)>,
    /// Memory that the stack and the loader must keep out of: 0xF000-0xFFFF; may be repeated
    #[arg(long, value_name = "RANGE")]
    reserve: Vec<String>,
    /// A loading screen: a picture, or the screen's own bytes
    #[arg(long, value_name = "F")]
    screen: Option<String>,
    /// Pack everything with ZX0, to unpack itself
    #[arg(long)]
    compress: bool,
    /// Spectrum: load faster than the ROM can; for .tzx and .wav
    #[arg(long)]
    turbo: bool,
    /// The turbo speed: 2450, 2940, 3675 or 4900 [default: 4900]
    #[arg(long, value_name = "N")]
    baud: Option<String>,
    /// Spectrum: your own BASIC loader, as text
    #[arg(long, value_name = "F")]
    loader: Option<String>,
    /// Spectrum: the address just above the first stack [default: just under the program]
    #[arg(long, value_name = "N")]
    stack: Option<String>,
    /// The name on the tape [default: the first output's]
    #[arg(long)]
    name: Option<String>,
    /// A .tap, .tzx, .wav, .sna or .z80 file to write; may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
}

fn bank(text: &str) -> std::result::Result<(u8, String), String> {
    let (number, file) = text.split_once('=').ok_or("write it as 1=music.bin")?;
    Ok((ui::number(number)?, file.to_owned()))
}

pub fn run(args: Args) -> Result<()> {
    let files = Files::new();
    let program = program(&args, &files)?;
    let formats = args.output.iter().map(|path| output_format(path)).collect::<Result<Vec<_>>>()?;
    let settings = Table::flags()
        .with_value("formats", Value::List(formats.iter().cloned().map(Value::Text).collect()))
        .with("screen", args.screen)
        .with("compress", args.compress.then_some(true))
        .with("turbo", args.turbo.then_some(true))
        .with("baud", args.baud)
        .with("loader", args.loader)
        .with("stack", args.stack)
        .with("name", args.name);
    let name = args.output[0].file_stem().unwrap_or_default().to_string_lossy();
    let release = tapesmith_loader::release(&program, &name, args.target, &settings, &files)?;

    let (mut outputs, mut summary) = (Outputs::new(), Vec::new());
    for (path, format) in args.output.iter().zip(&formats) {
        for (_, bytes) in release.files.iter().filter(|(its, _)| its == format) {
            let time = match format.as_str() {
                format if Snapshot::is_extension(format) => String::new(),
                "tap" if args.turbo => ", at the ROM's speed".to_owned(),
                _ => format!(", loads in {:.0} s", release.tape.seconds()),
            };
            summary.push(format!(
                "{}: {} bytes{time}, starts at ${:04X}",
                path.display(),
                bytes.len(),
                release.entry
            ));
            outputs.add(path, bytes.clone());
        }
    }
    // A binary's variables are unknown here, so its author must be able to check this.
    let ranges = release
        .regions
        .iter()
        .map(|region| format!("{} ${:04X}-${:04X}", region.name, region.address, region.range().end - 1));
    summary.push(format!("also uses: {}", ranges.collect::<Vec<_>>().join(", ")));
    outputs.write(&files)?;
    ui::warn(&release.warnings);
    ui::say(summary.join("\n"));
    Ok(())
}

/// All the inputs as one program.
fn program(args: &Args, files: &Files) -> Result<Program> {
    let mut whole = Program::new(args.target.cpu());
    let banks = args.bank.iter().map(|(bank, file)| (file, Some(*bank), None));
    let plain =
        args.files.iter().enumerate().map(|(index, file)| (file, None, args.origin.filter(|_| index == 0)));
    for (file, bank, origin) in plain.chain(banks) {
        let part = part(file, origin, bank, args.target, files)?;
        whole.entry = whole.entry.or(part.start());
        whole.segments.extend(part.segments);
        whole.regions.extend(part.regions);
        whole.symbols.extend(part.symbols);
    }
    for text in &args.reserve {
        let range: std::ops::RangeInclusive<u16> =
            Table::flags().with("reserve", Some(text)).require("reserve")?;
        let (address, size) = (*range.start(), range.len() as u32);
        whole.regions.push(Region {
            name: "--reserve".into(),
            address,
            bank: None,
            size,
            kind: RegionKind::Reserved,
        });
    }
    if let Some(entry) = &args.entry {
        whole.entry = Some(whole.entry_at(entry)?);
    }
    Ok(whole)
}

/// One input, with a region that names it in messages.
fn part(text: &str, origin: Option<u16>, bank: Option<u8>, target: Target, files: &Files) -> Result<Program> {
    let at = text
        .rsplit_once('@')
        .and_then(|(name, address)| Some((name, parse_number(address)?.try_into().ok()?)));
    let (name, address): (&str, Option<u64>) = match (at.filter(|_| !files.exists(text)), origin) {
        (Some(_), Some(_)) => {
            return Err(Diagnostic::error(format!("{text} has an address, and so has `--origin`"))
                .help("give one")
                .into());
        }
        (Some((name, address)), None) => (name, Some(address)),
        (None, _) => (text, origin.map(u64::from)),
    };
    let (file, kind) = (files.read(name)?, extension(Path::new(name)));
    let refuse =
        |fault: &str, help: &str| Err(Diagnostic::error(format!("{name} {fault}")).help(help).into());
    let is_elf = file.bytes().starts_with(b"\x7FELF") || kind == "elf";
    let mut program = match address.or(bank.map(|_| 0xC000)) {
        _ if file.bytes().is_empty() => return refuse("is empty", "build it again, or leave it out"),
        _ if ["tap", "tzx", "sna"].contains(&kind.as_str()) => {
            return refuse("is not a bare program", "`tapesmith tape extract` writes its parts as binaries");
        }
        None if is_elf => read_elf(&file)?,
        _ if is_elf => {
            return refuse("is an ELF file, which has its own addresses", "give it no origin or bank");
        }
        address if ["hex", "ihx", "ihex"].contains(&kind.as_str()) => match address {
            None => read_hex(&file, target.cpu())?,
            Some(_) => {
                return refuse("is Intel HEX, which has its own addresses", "give it no origin or bank");
            }
        },
        None => {
            return refuse(
                "is a bare binary, with no load address",
                &format!("give it one with `--origin N`, or as {name}@N"),
            );
        }
        Some(..0xC000) if bank.is_some() => {
            return refuse("is for a bank, which is paged in at $C000", "give it an address from there up");
        }
        Some(address) => {
            let segment = Segment { bank, ..Segment::new(address, file.bytes().to_vec())? };
            Program { segments: vec![segment], ..Program::new(target.cpu()) }
        }
    };
    if program.cpu != target.cpu() {
        return refuse(
            &format!("is for the {}, and {target} has a {}", program.cpu, target.cpu()),
            "change `--target`",
        );
    }
    program.regions.extend(program.segments.iter().map(|Segment { address, bank, bytes }| Region {
        name: name.to_owned(),
        address: *address,
        bank: *bank,
        size: bytes.len() as u32,
        kind: RegionKind::Program,
    }));
    Ok(program)
}

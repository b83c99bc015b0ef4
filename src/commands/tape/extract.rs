//! `tapesmith tape extract`.

use std::path::PathBuf;

use tapesmith_source::{Diagnostic, Files, Outputs, Result};
use tapesmith_tape::{Block, FileKind, OricFile, Snapshot, Tape, basic};

use super::list::{header_of, program_text};
use crate::ui;

const EXAMPLES: &str = "\
Example:
  tapesmith tape extract game.tzx -o parts

Files are named by block number, name and load address: 04-game-8000.bin. BASIC is also written as text.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .tap, .tzx or .wav file of either machine, or a .sna or .z80 snapshot
    tape: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files of the same name that hold something else
    #[arg(long)]
    force: bool,
}

/// A file's name and bytes.
type Part = (String, Vec<u8>);

pub fn run(args: Args) -> Result<()> {
    let files = Files::new();
    let file = files.read(&args.tape)?;
    let parts = if Snapshot::is_extension(&super::extension(&args.tape)) {
        snapshot(Snapshot::read(&file)?)
    } else {
        match Tape::read(&file)? {
            Tape::Spectrum(blocks) => (0..blocks.len())
                .flat_map(|index| spectrum(&blocks, index))
                .collect(),
            Tape::Oric(all) => all.into_iter().enumerate().flat_map(oric).collect(),
        }
    };
    if parts.is_empty() {
        return Err(
            Diagnostic::error(format!("{} holds no data to extract", args.tape.display())).into(),
        );
    }
    let mut outputs = Outputs::new();
    let mut summary = Vec::new();
    for (name, bytes) in parts {
        let path = args.output.join(&name);
        summary.push(format!("{}: {} bytes", path.display(), bytes.len()));
        outputs.add_inside(&args.output, name, bytes);
    }
    if let Some(path) = outputs.first_change(&files)?.filter(|_| !args.force) {
        let message = format!("{} is there already, with other contents", path.display());
        let help = "choose another folder, or pass --force to replace it";
        return Err(Diagnostic::error(message).help(help).into());
    }
    outputs.write(&files)?;
    ui::say(summary.join("\n"));
    Ok(())
}

/// The block's number and the plain words of its name: a tape's names can hold anything.
fn stem(index: usize, name: &[u8]) -> String {
    let words = name
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8);
    let words = words.map(|word| format!("-{}", word[..word.len().min(16)].escape_ascii()));
    format!("{:02}{}", index + 1, words.collect::<String>())
}

fn spectrum(blocks: &[Block], index: usize) -> Vec<Part> {
    let Some(data) = blocks[index].data().filter(|data| data.header().is_none()) else {
        return Vec::new();
    };
    if !data.is_intact() && !data.is_rom_speed() {
        // An unknown loader's block need not have a flag or a check byte, so all of it is kept.
        return vec![(format!("{}.raw", stem(index, b"")), data.bytes.clone())];
    }
    if !data.is_intact() {
        ui::warn(&[Diagnostic::warning(format!(
            "the checksum of block {} is wrong",
            index + 1
        ))]);
    }
    let bytes = data.payload().to_vec();
    let Some(header) = header_of(blocks, index) else {
        return vec![(format!("{}.bin", stem(index, b"")), bytes)];
    };
    let stem = stem(index, &header.name);
    match (header.kind, header.start, header.length) {
        (FileKind::Program, ..) => vec![
            (format!("{stem}.bas"), program_text(&header, &bytes).into()),
            (format!("{stem}.bin"), bytes),
        ],
        (FileKind::Code, 0x4000, 6912) => vec![(format!("{stem}.scr"), bytes)],
        (FileKind::Code, address, _) => vec![(format!("{stem}-{address:04X}.bin"), bytes)],
        _ => vec![(format!("{stem}.bin"), bytes)],
    }
}

fn oric((index, file): (usize, OricFile)) -> Vec<Part> {
    let stem = stem(index, &file.name);
    let text = (file.kind == OricFile::BASIC)
        .then(|| (format!("{stem}.bas"), basic::list_oric(&file.bytes).into()));
    text.into_iter()
        .chain([(format!("{stem}-{:04X}.bin", file.address), file.bytes)])
        .collect()
}

fn snapshot(snapshot: Snapshot) -> Vec<Part> {
    let shown = snapshot
        .paging
        .map_or(0, |paging| if paging & 8 == 0 { 5 } else { 7 })
        * 0x4000;
    let mut parts = vec![(
        "screen.scr".to_owned(),
        snapshot.ram[shown..][..6912].to_vec(),
    )];
    match snapshot.paging {
        None => parts.push(("ram-4000.bin".to_owned(), snapshot.ram)),
        Some(_) => parts.extend(
            snapshot
                .ram
                .chunks(0x4000)
                .enumerate()
                .map(|(n, bank)| (format!("bank-{n}.bin"), bank.to_vec())),
        ),
    }
    parts
}

//! `tapesmith tape list`.

use std::path::PathBuf;

use tapesmith_source::{Diagnostic, Files, Result};
use tapesmith_tape::{Block, FileKind, Header, OricFile, Snapshot, Tape, basic};

use crate::ui;

/// A REM line longer than this, with bytes that are not text, holds machine code.
const LONG_LINE: usize = 160;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tapesmith tape list game.tzx\n\nThe exit status is 1 if a checksum is wrong."
)]
pub struct Args {
    /// A .tap, .tzx or .wav file of either machine, or a .sna, .z80 or .szx snapshot
    tape: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let file = Files::new().read(&args.tape)?;
    if Snapshot::is_extension(&super::extension(&args.tape)) {
        ui::say(snapshot(&Snapshot::read(&file)?));
        return Ok(());
    }
    let tape = Tape::read(&file)?;
    ui::say("  #   bytes  seconds  contents");
    let (machine, count, damaged) = match &tape {
        Tape::Spectrum(blocks) => ("ZX Spectrum tape, blocks", blocks.len(), spectrum(blocks)),
        Tape::Oric(files) => {
            for (index, file) in files.iter().enumerate() {
                oric(index, file);
            }
            ("Oric tape, files", files.len(), Vec::new())
        }
    };
    ui::say(format!(
        "{machine}: {count}, loading time: {:.1} s",
        tape.seconds()
    ));
    if damaged.is_empty() {
        Ok(())
    } else {
        Err(damaged.into())
    }
}

fn row(index: usize, size: Option<usize>, seconds: f64, contents: &str) {
    let size = size.map(|size| size.to_string()).unwrap_or_default();
    ui::say(format!(
        "{:3} {size:>7} {seconds:8.1}  {contents}",
        index + 1
    ));
}

fn listing(text: &str) {
    for line in text.lines() {
        let code = line
            .split_once("REM ")
            .filter(|(_, rest)| rest.len() > LONG_LINE && rest.contains("\\{"));
        let line = code.map_or(line.to_owned(), |(head, _)| {
            format!("{head}REM (machine code)")
        });
        ui::say(format!("{:24}{line}", ""));
    }
}

/// The header that announces the block at `index`, if there is one.
pub(super) fn header_of(blocks: &[Block], index: usize) -> Option<Header> {
    let data = blocks[index].data().filter(|data| data.flag() != Some(0))?;
    let header = blocks[..index]
        .iter()
        .rev()
        .find_map(Block::data)?
        .header()?;
    (data.payload().len() == usize::from(header.length)).then_some(header)
}

/// The BASIC in a program's block, as text.
pub(super) fn program_text(header: &Header, payload: &[u8]) -> String {
    basic::list(&payload[..payload.len().min(header.program_length.into())])
}

fn spectrum(blocks: &[Block]) -> Vec<Diagnostic> {
    let mut damaged = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let mut contents = match block {
            Block::Data(data) => match (data.header(), header_of(blocks, index), data.flag()) {
                (Some(header), ..) => describe(&header),
                (_, Some(_), _) => "  its data".to_owned(),
                (.., Some(flag)) => format!("data without a header, flag ${flag:02X}"),
                _ => "an empty block".to_owned(),
            },
            Block::Tone { pulse, count } => format!("a tone: {count} pulses of {pulse} T"),
            Block::Pulses(pulses) => format!("{} pulses", pulses.len()),
            Block::Pause(0) => "stop the tape".to_owned(),
            Block::Pause(_) => "a pause".to_owned(),
            Block::Note { id, body } => note(*id, body),
        };
        if let Some(data) = block.data() {
            if !data.is_rom_speed() {
                contents += &format!(", {} baud", data.timing.baud());
            }
            // Other people's turbo loaders check their blocks in their own ways.
            contents += match (data.is_intact(), data.is_rom_speed()) {
                (true, _) => ", checksum ok",
                (false, true) => ", CHECKSUM WRONG",
                (false, false) => ", checksum wrong or not the ROM's kind",
            };
            if !data.is_intact() && data.is_rom_speed() {
                damaged.push(Diagnostic::error(format!(
                    "the checksum of block {} is wrong, so the ROM will refuse it",
                    index + 1
                )));
            }
        }
        row(
            index,
            block.data().map(|data| data.payload().len()),
            block.seconds(),
            &contents,
        );
        if let Some(data) = block.data() {
            let program =
                header_of(blocks, index).filter(|header| header.kind == FileKind::Program);
            if let Some(header) = &program {
                listing(&program_text(header, data.payload()));
            }
        }
    }
    damaged
}

fn describe(header: &Header) -> String {
    let name = basic::text(header.name.trim_ascii_end());
    let length = header.length;
    match (header.kind, header.start) {
        (FileKind::Program, line @ ..0x8000) => {
            format!("Program \"{name}\", runs from line {line}")
        }
        (FileKind::Program, _) => format!("Program \"{name}\""),
        (FileKind::Code, address) => {
            format!("Bytes \"{name}\", {length} at {address} (${address:04X})")
        }
        (FileKind::Numbers, _) => format!("Number array \"{name}\""),
        (FileKind::Characters, _) => format!("Character array \"{name}\""),
    }
}

fn note(id: u8, body: &[u8]) -> String {
    let text = |bytes: &[u8]| {
        bytes
            .split(|&byte| byte == b'\r')
            .map(basic::text)
            .collect::<Vec<_>>()
            .join(" ")
    };
    match (id, body) {
        (0x21, [_, name @ ..]) => format!("group: {}", text(name)),
        (0x22, _) => "end of the group".to_owned(),
        (0x2A, _) => "stop the tape on a 48K".to_owned(),
        (0x30, [_, words @ ..]) | (0x31, [_, _, words @ ..]) => format!("text: {}", text(words)),
        // Each field is its kind, its length and its text.
        (0x32, [_, _, _, fields @ ..]) => {
            let mut rest = fields;
            let fields = std::iter::from_fn(|| {
                let length = rest.split_off(..2)?[1];
                rest.split_off(..usize::from(length)).map(text)
            });
            format!("about: {}", fields.collect::<Vec<_>>().join("; "))
        }
        _ => format!("information (ID ${id:02X})"),
    }
}

fn oric(index: usize, file: &OricFile) {
    let kind = match file.kind {
        OricFile::BASIC => "BASIC",
        kind if kind & 0x40 != 0 => "Array",
        _ => "Code",
    };
    let autorun = if file.autorun { ", starts itself" } else { "" };
    let signal = match file.signal.len() {
        0 => String::new(),
        count => format!(", then {count} pulses for a fast loader"),
    };
    let contents = format!(
        "{kind} \"{}\" at ${:04X}{autorun}{signal}",
        file.name.escape_ascii(),
        file.address
    );
    row(index, Some(file.bytes.len()), file.seconds(), &contents);
    if file.kind == OricFile::BASIC {
        listing(&basic::list_oric(&file.bytes));
    }
}

fn snapshot(snapshot: &Snapshot) -> String {
    let r = &snapshot.registers;
    let machine = snapshot.paging.map_or("48K".to_owned(), |paging| {
        format!("128K (bank {} paged in)", paging & 7)
    });
    let interrupts = if r.iff1 { "on" } else { "off" };
    format!(
        "ZX Spectrum {machine} snapshot: PC ${:04X}, SP ${:04X}, IM {}, interrupts {interrupts}",
        r.pc, r.sp, r.im
    )
}

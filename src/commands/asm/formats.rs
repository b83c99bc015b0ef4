//! An assembled program as the bytes of a file.

use std::path::Path;

use tapesmith_asm_core::{Assembly, Contents};
use tapesmith_program::{Cpu, Program, Target, write_elf, write_hex};
use tapesmith_source::{Diagnostic, Files, Result, Table};
use tapesmith_tape::{Block, Data, Snapshot, Tape};

use crate::ui;

/// The top of the stack in sjasmplus's snapshots, unless `device` gives another.
const STACK: u16 = 0x5D5C;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Raw,
    Hex,
    Elf,
    Tape,
    Snapshot,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Format {
    /// Whether a name is surely not that of source, as .z80 may be.
    pub(super) fn is_output(path: &Path) -> bool {
        ["bin", "tap", "tzx", "wav", "sna", "hex", "ihx", "elf"].contains(&extension(path).as_str())
    }

    /// Bare bytes go by many names, such as .rom and .com, so any name that promises nothing else gets them.
    pub(super) fn of(path: &Path) -> Result<Format> {
        Ok(match extension(path).as_str() {
            "hex" | "ihx" => Format::Hex,
            "elf" => Format::Elf,
            "tap" | "tzx" | "wav" => Format::Tape,
            "sna" | "z80" => Format::Snapshot,
            other @ ("trd" | "scl" | "dsk" | "nex" | "szx" | "cdt" | "pzx" | "asm" | "s" | "lst" | "sym"
            | "sld") => {
                let problem = Diagnostic::error(format!("a program cannot be written as .{other}"));
                return Err(problem
                    .help("end the name in .bin, .tap, .tzx, .wav, .sna, .z80, .hex or .elf")
                    .into());
            }
            _ => Format::Raw,
        })
    }
}

pub(super) struct Packer<'a> {
    pub(super) files: &'a Files,
    pub(super) target: Option<Target>,
}

impl Packer<'_> {
    pub(super) fn target_of(&self, program: &Program) -> Target {
        let mut banks = program
            .segments
            .iter()
            .map(|segment| segment.bank)
            .chain(program.lines.iter().map(|line| line.bank));
        self.target.unwrap_or_else(|| match program.cpu {
            Cpu::M6502 => Target::Oric,
            Cpu::Z80 if banks.any(|bank| bank.is_some()) => Target::Zx128,
            Cpu::Z80 => Target::Zx48,
        })
    }

    /// The file that `-o` names. Source that saves a tape or a snapshot has said how its own should be.
    pub(super) fn output(
        &self,
        assembly: &mut Assembly,
        format: Format,
        path: &Path,
        entry: Option<u16>,
    ) -> Result<Vec<u8>> {
        let mut saved = assembly.saves.iter().rev().map(|save| &save.contents);
        let own = saved.find(|contents| match contents {
            Contents::Blocks(_) | Contents::Tape(_) => format == Format::Tape,
            Contents::Snapshot { .. } => format == Format::Snapshot,
            Contents::Bytes(_) | Contents::Hex(_) => false,
        });
        if let Some(contents) = own.filter(|_| entry.is_none()) {
            return self.contents(contents, path);
        }
        let program = &mut assembly.program;
        program.entry = entry.or(program.entry);
        match format {
            Format::Raw => Ok(assembly.bytes.clone()),
            Format::Hex
                if program.segments.iter().any(|segment| segment.bank.is_some_and(|bank| bank != 0)) =>
            {
                Err(Diagnostic::error("Intel HEX cannot hold banks")
                    .help("write a tape, a snapshot or .elf")
                    .into())
            }
            Format::Hex => Ok(write_hex(&Program { entry: program.start(), ..program.clone() }).into()),
            Format::Elf => Ok(write_elf(program)),
            Format::Tape | Format::Snapshot => self.release(program, path, &extension(path)),
        }
    }

    /// A file that the source asks for.
    pub(super) fn contents(&self, contents: &Contents, path: &Path) -> Result<Vec<u8>> {
        let extension = extension(path);
        let tape_format = if matches!(Format::of(path), Ok(Format::Tape)) { &extension } else { "tap" };
        match contents {
            Contents::Bytes(bytes) => Ok(bytes.clone()),
            Contents::Hex(program) => Ok(write_hex(program).into()),
            Contents::Blocks(blocks) => {
                let blocks = blocks.iter().map(|(flag, data)| Block::Data(Data::new(*flag, data)));
                Tape::Spectrum(blocks.collect()).encode(tape_format)
            }
            Contents::Tape(program) => self.release(&in_ram(program), path, tape_format),
            Contents::Snapshot { program, paged, stack } => {
                snapshot(&in_ram(program), *paged, stack.unwrap_or(STACK))?.encode(if extension == "z80" {
                    "z80"
                } else {
                    "sna"
                })
            }
        }
    }

    fn release(&self, program: &Program, path: &Path, format: &str) -> Result<Vec<u8>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let settings = Table::flags().with("formats", Some(format));
        let release =
            tapesmith_loader::release(program, &name, self.target_of(program), &settings, self.files)?;
        ui::warn(&release.warnings);
        Ok(release.files.into_iter().flat_map(|(_, bytes)| bytes).collect())
    }
}

/// The program without what lies under the ROM, which sjasmplus leaves out too.
fn in_ram(program: &Program) -> Program {
    let mut program = program.clone();
    for segment in
        program.segments.iter_mut().filter(|segment| segment.address < 0x4000 && segment.bank.is_none())
    {
        let count = usize::from(0x4000 - segment.address).min(segment.bytes.len());
        let message =
            format!("the {count} bytes at ${:04X} lie under the ROM, and are left out", segment.address);
        ui::warn(&[Diagnostic::warning(message)]);
        (segment.address, segment.bytes) = (0x4000, segment.bytes.split_off(count));
    }
    program.segments.retain(|segment| !segment.bytes.is_empty());
    program
}

/// A machine as sjasmplus's `savesna` leaves it, with interrupts off.
fn snapshot(program: &Program, paged: Option<u8>, stack: u16) -> Result<Snapshot> {
    if let Some(bank) =
        program.segments.iter().filter_map(|segment| segment.bank).chain(paged).find(|&bank| bank > 7)
    {
        return Err(Diagnostic::error(format!(
            "a snapshot holds banks 0 to 7, and the program uses bank {bank}"
        ))
        .into());
    }
    let mut snapshot = Snapshot::fresh(paged.is_some(), program.entry.unwrap_or(0), stack);
    (snapshot.registers.iff1, snapshot.registers.iff2) = (false, false);
    for segment in &program.segments {
        snapshot.store(segment.address, segment.bank, &segment.bytes);
    }
    snapshot.paging = paged.map(|bank| 0x10 | bank);
    // A 48K .sna keeps the start address under the stack, so those two bytes must be free.
    let is_free = |top: u16| {
        let slot = u32::from(top - 2)..u32::from(top);
        program
            .segments
            .iter()
            .all(|segment| segment.range().end <= slot.start || segment.range().start >= slot.end)
    };
    if paged.is_none() && !is_free(snapshot.registers.sp) {
        snapshot.registers.sp =
            [0x4002].into_iter().chain((0x4002..=0xFFFF).rev()).find(|&top| is_free(top)).unwrap_or_else(
                || {
                    ui::warn(&[Diagnostic::warning(
                        "memory is full, so a .sna overwrites the two bytes at $4000",
                    )]);
                    0x4002
                },
            );
    }
    Ok(snapshot)
}

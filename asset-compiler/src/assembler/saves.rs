//! The tapes and snapshots that source asks for, as the bytes of their files.

use std::path::Path;

use tapesmith_asm_core::Contents;
use tapesmith_machine::spectrum::{BANKS, ROM};
use tapesmith_machine::{Bank, Target, overlaps};
use tapesmith_program::{Program, write_hex};
use tapesmith_source::{Diagnostic, Files, Result};
use tapesmith_tape::{Block, Data, Snapshot, Tape};

use crate::loader::{paging, release};
use crate::manifest::{TapeFormat, TapeSettings};

/// The stack of a 128K snapshot whose program lies over BASIC's.
const SPARE_STACK: u16 = 0x6000;
/// The lowest top of a stack that can hold an address.
const LOWEST_STACK: u16 = ROM.end as u16 + 2;

/// Makes the files of one assembly.
pub struct Saver {
    target: Option<Target>,
    /// What the user should know of the files so far.
    pub warnings: Vec<Diagnostic>,
}

impl Saver {
    /// Without a `target`, each file is for the smallest machine that fits.
    pub fn new(target: Option<Target>) -> Saver {
        Saver {
            target,
            warnings: Vec::new(),
        }
    }

    /// The machine that `program` is taken to be for.
    pub fn target_of(&self, program: &Program) -> Target {
        self.target
            .unwrap_or_else(|| Target::smallest(program.cpu, program.has_banks()))
    }

    /// A file that the source saves, in the format that the extension of `path` asks for if that
    /// suits it.
    pub fn contents(&mut self, contents: &Contents, path: &Path) -> Result<Vec<u8>> {
        let format =
            TapeFormat::for_extension(&path.extension().unwrap_or_default().to_string_lossy());
        let tape_format = format
            .filter(|format| !format.is_snapshot())
            .unwrap_or(TapeFormat::Tap);
        let snapshot_format = format
            .filter(|format| format.is_snapshot())
            .unwrap_or(TapeFormat::Sna);
        match contents {
            Contents::Bytes(bytes) => Ok(bytes.clone()),
            Contents::Hex(program) => Ok(write_hex(program).into()),
            Contents::Blocks(blocks) => {
                let blocks = blocks
                    .iter()
                    .map(|bytes| Block::Data(Data::from_bytes(bytes.clone())));
                Tape::Spectrum(blocks.collect()).encode(tape_format.name())
            }
            Contents::Tape(program) => {
                let program = self.in_ram(program);
                self.loadable(&program, path, tape_format)
            }
            Contents::Snapshot {
                program,
                paged,
                ramtop,
            } => {
                let program = self.in_ram(program);
                self.snapshot(&program, *paged, *ramtop)?
                    .encode(snapshot_format.name())
            }
        }
    }

    /// A file that loads `program` and starts it, named after `path`.
    pub fn loadable(
        &mut self,
        program: &Program,
        path: &Path,
        format: TapeFormat,
    ) -> Result<Vec<u8>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut settings = TapeSettings::default();
        settings.formats.0.push(format);
        let release = release(
            program,
            &name,
            self.target_of(program),
            &settings,
            &Files::in_memory(),
        )?;
        self.warnings.extend(release.warnings);
        Ok(release
            .files
            .into_iter()
            .flat_map(|(_, bytes)| bytes)
            .collect())
    }

    /// The program without what lies under the ROM, which sjasmplus leaves out too.
    fn in_ram(&mut self, program: &Program) -> Program {
        let mut program = program.clone();
        for segment in &mut program.segments {
            if segment.bank.is_some() || !ROM.contains(&segment.address.into()) {
                continue;
            }
            let count = (ROM.end as usize - usize::from(segment.address)).min(segment.bytes.len());
            let message = format!(
                "the {count} bytes at ${:04X} lie under the ROM, and are left out",
                segment.address
            );
            self.warnings.push(Diagnostic::warning(message));
            segment.address = ROM.end as u16;
            segment.bytes.drain(..count);
        }
        program.segments.retain(|segment| !segment.bytes.is_empty());
        program
    }

    /// A machine as sjasmplus's `savesna` leaves it, with interrupts off.
    fn snapshot(
        &mut self,
        program: &Program,
        paged: Option<Bank>,
        ramtop: Option<u16>,
    ) -> Result<Snapshot> {
        let mut banks = program
            .segments
            .iter()
            .filter_map(|segment| segment.bank)
            .chain(paged);
        if let Some(bank) = banks.find(|&bank| bank >= BANKS.count) {
            let message = format!(
                "a snapshot holds banks 0 to {}, and the program uses bank {bank}",
                BANKS.count - 1
            );
            return Err(Diagnostic::error(message).into());
        }
        let mut snapshot = Snapshot::of_device(paged.is_some(), program.entry.unwrap_or(0), ramtop);
        // A 48K .sna keeps the start address in two more bytes, under the stack.
        let sp = snapshot.registers.sp;
        let stack = if paged.is_some() { 0..4 } else { -2..4 };
        let stack_of = |snapshot: &Snapshot| -> Vec<u8> {
            let addresses = stack.clone().map(|at| sp.wrapping_add_signed(at));
            addresses.map(|address| snapshot.byte(address)).collect()
        };
        let basics_stack = stack_of(&snapshot);
        for segment in &program.segments {
            snapshot.store(segment.address, segment.bank, &segment.bytes);
        }
        let is_stack_kept = ramtop.is_some() && stack_of(&snapshot) == basics_stack;
        snapshot.paging = paged.map(|bank| paging(Some(bank)));
        if is_stack_kept {
            return Ok(snapshot);
        }

        let is_free = |top: u16| {
            let slot = u32::from(top.wrapping_sub(2))..u32::from(top);
            !program
                .segments
                .iter()
                .any(|segment| overlaps(&segment.range(), &slot))
        };
        if paged.is_some() {
            snapshot.registers.sp = SPARE_STACK;
        } else {
            let mut tops = std::iter::once(LOWEST_STACK).chain((LOWEST_STACK..=u16::MAX).rev());
            let top = tops.find(|&top| is_free(top));
            if top.is_none() {
                self.warnings.push(Diagnostic::warning(
                    "memory is full, so a .sna overwrites the two bytes at $4000",
                ));
            }
            snapshot.registers.sp = top.unwrap_or(LOWEST_STACK);
        }
        Ok(snapshot)
    }
}

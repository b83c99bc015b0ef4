//! Spectrum tapes: plain LOAD "" CODE where that is enough, and a loader in a REM line where it is
//! not.

mod layout;
mod own_basic;
mod script;

use std::ops::Range;

use tapesmith_machine::spectrum::{BANKS, BASIC, ROM, SCREEN, SYSTEM_VARIABLES};
use tapesmith_machine::{Bank, show_range};
use tapesmith_program::{Region, RegionKind};
use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::basic::{self, token};
use tapesmith_tape::{Block, Header, Snapshot, Tape};

use self::own_basic::OwnBasic;
pub(super) use self::script::entry_of;
use super::memory::{Chunk, Image};
use super::plan::Packer;
use super::{Recipe, Release};
use crate::manifest::TapeFormat;

/// The first address that a bank can be paged in at.
const PAGED: u32 = BANKS.window.start;
/// Disk interfaces and microdrives push BASIC up by no more than this.
const ADD_ONS: u32 = 1024;
/// What BASIC needs between its program and its stack's top to run a LOAD; 160 is the least that
/// works.
const BASIC_ROOM: u32 = 192;

/// What every kind of tape is made from.
struct Job<'a> {
    image: &'a Image,
    recipe: &'a Recipe,
    own_basic: Option<OwnBasic>,
    /// The memory that the program's first stack may take.
    stack: Range<u32>,
    entry_bank: Option<Bank>,
}

/// A tape, and what its loader uses.
struct Made {
    tape: Tape,
    regions: Vec<Region>,
    warnings: Vec<Diagnostic>,
}

/// What to write to the paging port for the 48K BASIC ROM with `bank`, or with the one that is
/// there at the start.
pub(crate) fn paging(bank: Option<Bank>) -> u8 {
    0x10 | bank.or(BANKS.usually_at(PAGED as u16)).unwrap_or_default() as u8
}

pub(crate) fn release(image: &Image, recipe: &Recipe) -> Result<Release> {
    image.keep_out(
        ROM,
        "the ROM",
        "load it from $4000 (16384) up; $8000 is usual",
    )?;
    let mut warnings = Vec::new();
    let mut stack = layout::stack(image, recipe.stack, recipe.origin.place_of("stack"))?;
    let own_basic = recipe
        .loader
        .as_ref()
        .map(|file| OwnBasic::read(file, stack.end - 1, image.entry))
        .transpose()?;
    if let Some((clear, place)) = own_basic.as_ref().and_then(OwnBasic::clear) {
        stack = layout::stack(image, Some(clear + 1), Some(place))?;
    }
    if stack.end <= SCREEN.end && recipe.stack.is_none() {
        let message = format!(
            "no memory is free for a stack, so the program starts with one in the screen, at {}",
            show_range(&stack)
        );
        warnings.push(Diagnostic::warning(message).help(format!(
            "set SP first, or choose a place with `{}`",
            recipe.origin.name("stack")
        )));
    }
    if image.loads(SYSTEM_VARIABLES) {
        let message =
            "the program loads over the system variables, so it starts with interrupts off";
        warnings.push(Diagnostic::warning(message).help(format!(
            "leave {} alone to start with them on",
            show_range(&SYSTEM_VARIABLES)
        )));
    }
    let job = Job {
        image,
        recipe,
        own_basic,
        stack,
        entry_bank: image.entry_bank()?,
    };

    let mut packer = Packer::new(recipe.compress);
    let Made {
        tape,
        mut regions,
        warnings: more,
    } = job.tape(recipe.turbo, &mut packer)?;
    regions.insert(
        0,
        Region::new("stack", job.stack.clone(), RegionKind::Stack),
    );
    warnings.extend(more);
    let mut files = Vec::new();
    for &format in &recipe.formats {
        let bytes = match format {
            TapeFormat::Tap if recipe.turbo.is_some() => job.tape(None, &mut packer)?.tape.to_tap(),
            _ if format.is_snapshot() => job.snapshot().encode(format.name()),
            _ => tape.encode(format.name()),
        };
        files.push((format, bytes?));
    }
    Ok(Release {
        tape,
        files,
        entry: image.entry,
        regions,
        warnings,
    })
}

impl Job<'_> {
    fn tape(&self, turbo: Option<u16>, packer: &mut Packer) -> Result<Made> {
        if let Some(own) = self.own_basic.as_ref().filter(|own| own.loads()) {
            let (chunks, warnings) = own.blocks(self)?;
            return Ok(Made {
                warnings,
                ..self.with_headers(&own.program, &chunks)
            });
        }
        let mut statements =
            [token::LOAD, b'"', b'"', token::CODE, b':'].repeat(self.image.chunks.len());
        statements.extend(
            [
                &[token::RANDOMIZE, token::USR],
                &basic::number(self.image.entry)[..],
            ]
            .concat(),
        );
        let program = self.basic(true, &statements);
        // The ROM prints each block's name over the screen, and can neither page nor unpack.
        let is_plain = turbo.is_none()
            && !self.recipe.compress
            && self.recipe.picture.is_none()
            && !self.image.has_banks()
            && !self.image.loads(SCREEN)
            && self.basic_survives(program.len());
        if is_plain {
            Ok(self.with_headers(&program, &self.image.chunks))
        } else {
            script::tape(self, turbo, packer)
        }
    }

    /// BASIC that runs the author's own lines, if any, and then `statements`.
    fn basic(&self, with_clear: bool, statements: &[u8]) -> Vec<u8> {
        let clear = [
            &[token::CLEAR],
            &basic::number((self.stack.end - 1) as u16)[..],
        ]
        .concat();
        match &self.own_basic {
            // CLEAR wipes the screen, so it comes before anything that the author prints.
            Some(own) if with_clear && own.clear().is_none() => {
                [basic::line(0, &clear), own.followed_by(statements)].concat()
            }
            Some(own) => own.followed_by(statements),
            None if with_clear => basic::line(10, &[&clear, &b":"[..], statements].concat()),
            None => basic::line(10, statements),
        }
    }

    /// Whether a BASIC program of this size, and its stack, are left whole by all that loads.
    fn basic_survives(&self, size: usize) -> bool {
        let floor = BASIC + size as u32 + BASIC_ROOM;
        self.stack.end >= floor && !self.image.loads(SCREEN.end..floor)
    }

    fn program_blocks(&self, program: &[u8]) -> Vec<Block> {
        let first_line = basic::lines(program).next().map(|(number, _)| number);
        Block::file(Header::program(&self.recipe.name, first_line), program).into()
    }

    fn with_headers(&self, program: &[u8], chunks: &[Chunk]) -> Made {
        let mut blocks = self.program_blocks(program);
        for chunk in chunks {
            blocks.extend(Block::file(
                Header::code(&self.recipe.name, chunk.address as u16),
                &chunk.bytes,
            ));
        }
        let regions = vec![Region::new(
            "BASIC loader",
            BASIC..BASIC + program.len() as u32,
            RegionKind::Loader,
        )];
        Made {
            tape: Tape::Spectrum(blocks),
            regions,
            warnings: Vec::new(),
        }
    }

    fn picture(&self) -> Option<Chunk> {
        self.recipe
            .picture
            .clone()
            .map(|bytes| Chunk::new(SCREEN.start, bytes))
    }

    /// The machine as the tape leaves it.
    fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::fresh(
            self.image.target.banks().is_some(),
            self.image.entry,
            self.stack.end as u16,
        );
        if let Some(port) = &mut snapshot.paging {
            *port |= paging(self.entry_bank);
            snapshot.store(script::BANKM, None, &[paging(self.entry_bank)]);
        }
        for chunk in self.picture().iter().chain(&self.image.chunks) {
            snapshot.store(chunk.address as u16, chunk.bank, &chunk.bytes);
        }
        let interrupts = !self.image.loads(SYSTEM_VARIABLES);
        snapshot.registers.iff1 = interrupts;
        snapshot.registers.iff2 = interrupts;
        snapshot
    }
}

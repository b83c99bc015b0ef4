//! Writes a loader's steps as source.

use std::ops::Range;

use tapesmith_machine::Family;
use tapesmith_machine::oric::{PAGE_ZERO, TEXT_SCREEN};
use tapesmith_zx0::Version;

use super::{Job, turbo};
use crate::loader::memory::Chunk;
use crate::loader::plan::{self, Step, byte_list};
use crate::loader::routine;
use crate::runtime::{Runtime, ZERO_PAGE};

/// How the blocks reach their places.
pub(super) enum Reader {
    /// As files, through the ROM.
    Rom,
    /// As a turbo signal, whose reader the script does not hold.
    Turbo,
    /// From within the loader's own file, by `move` with each of these in turn.
    Moves(Vec<String>),
}

/// A loader's source, in parts. `entry_of` knows a loader by `start` and `end`.
pub(super) struct Script {
    /// Its origin and first instruction.
    pub start: String,
    /// Its routines and data.
    pub rest: String,
    /// Its steps.
    pub code: String,
    /// The two instructions that start the program.
    pub end: String,
}

impl Script {
    /// The source of a loader in one part.
    pub fn whole(&self) -> String {
        let Script {
            start,
            rest,
            code,
            end,
        } = self;
        format!("{start} jmp main\n{rest}main\n{code}{end}")
    }
}

pub(super) fn script(job: &Job, steps: &[Step], origin: u32, reader: &Reader) -> Script {
    let image = job.image;
    let has_picture = job.recipe.picture.is_some();
    let mut code = String::new();
    let mut rest = String::new();
    if has_picture || image.loads(TEXT_SCREEN) {
        // The ROM's interrupt would blink its cursor among those bytes.
        code += " lda #2\n sta $026a\n";
    }
    if has_picture {
        code += " jsr hires\n";
        rest += routine(Family::Oric, "loader/hires");
    }
    let last_load = steps.iter().rposition(|step| step.loaded().is_some());
    match reader {
        Reader::Rom if last_load.is_none() => {}
        Reader::Rom => rest += routine(Family::Oric, "loader/load"),
        Reader::Turbo => rest += routine(Family::Oric, "loader/turbo_close"),
        Reader::Moves(_) => rest += routine(Family::Oric, "loader/move"),
    }
    if plan::unpacks(steps) {
        rest += &crate::loader::unpacker(Family::Oric, Version::V2);
    }
    for (n, step) in steps.iter().enumerate() {
        if matches!(reader, Reader::Turbo) && n == last_load.map_or(0, |last| last + 1) {
            code += " jsr turbo_close\n";
        }
        match step {
            Step::Page(_) => {}
            Step::Load(Chunk { address, bytes, .. }) => {
                let (routine, entry) = match reader {
                    Reader::Rom => {
                        let (left, sums) = (0x10000 - bytes.len(), sum_start(bytes));
                        ("load", format!(" .word {address},{left},{sums}\n"))
                    }
                    Reader::Turbo => ("load", turbo::entry(*address, bytes)),
                    // With no picture, the loads are the first steps.
                    Reader::Moves(moves) => ("move", moves[n].clone()),
                };
                code += &format!(" lda #<file{n}\n ldx #>file{n}\n jsr {routine}\n");
                rest += &format!("file{n}{entry}");
            }
            Step::Unpack {
                from: Range { start, .. },
                to,
            } => {
                code += &format!(" lda #<{to}\n sta unpack_to\n lda #>{to}\n sta unpack_to+1\n");
                code += &format!(" lda #<{start}\n ldx #>{start}\n jsr unpack\n");
            }
            // None is longer than a page: these are tails, and parts of pages 0 to 2.
            Step::Put(chunk) => {
                for (page, bytes) in chunk.bytes.chunks(256).enumerate() {
                    let name = format!("{n}_{page}");
                    let to = chunk.address as usize + 256 * page;
                    let count = bytes.len() % 256;
                    code += &format!(
                        " ldy #0\nput{name} lda bytes{name},y\n sta {to},y\n iny\n cpy #{count}\n bne put{name}\n"
                    );
                    rest += &format!("bytes{name} .byte {}\n", byte_list(bytes));
                }
            }
        }
    }
    if matches!(reader, Reader::Turbo) && last_load == Some(steps.len() - 1) {
        code += " jsr turbo_close\n";
    }
    let interrupts = if job.interrupts { "cli" } else { "sei" };
    let zero_page = PAGE_ZERO.end - Runtime::of(Family::Oric).scratch_size();
    Script {
        start: format!("{ZERO_PAGE} = {zero_page}\n *= {origin}\n sei\n"),
        rest,
        code,
        end: format!(" {interrupts}\n jmp {}\n", image.entry),
    }
}

/// The bytes that `size` lacks to be whole pages, and those pages.
pub(super) fn paged(size: usize) -> (u8, u8) {
    (size.wrapping_neg() as u8, size.div_ceil(256) as u8)
}

/// The start of the loader's sum and sum of sums that `bytes` bring to zero. The first's carry
/// joins the second.
pub(super) fn sum_start(bytes: &[u8]) -> u16 {
    let undo = |[sum, sums]: [u8; 2], byte: &u8| {
        [
            sum.wrapping_sub(*byte),
            sums.wrapping_sub(sum).wrapping_sub((sum < *byte).into()),
        ]
    };
    u16::from_le_bytes(bytes.iter().rev().fold([0, 0], undo))
}

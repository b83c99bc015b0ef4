//! Oric tapes: one file that starts itself, or a loader and the files that it reads.

use std::ops::Range;

use tapesmith_machine::oric::{
    self, BITMAP, HIRES_FONTS, PAGE_ZERO, PORTS, PROGRAM, ROM, ROM_VARIABLES, TEXT_FONTS,
    TEXT_SCREEN,
};
use tapesmith_machine::{Cpu, Family, RangeSet};
use tapesmith_program::{Region, RegionKind};
use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::{OricFile, Tape};
use tapesmith_zx0::Version;

use super::memory::{Chunk, Image};
use super::plan::{self, Packer, Step, byte_list};
use super::{Recipe, Release, routine};
use crate::runtime::{Runtime, ZERO_PAGE};

/// The first byte that the ROM can load without treading on itself.
const LOWEST: u32 = PORTS.end;
/// As much stack as the loader and the ROM take.
const STACK: Range<u32> = oric::STACK.end - 64..oric::STACK.end;
/// The bytes of the first font, which the second follows.
const FONT_SIZE: u32 = 0x400;
const SEI: u8 = 0x78;
const CLI: u8 = 0x58;
const JMP: u8 = 0x4C;

pub(crate) fn release(image: &Image, recipe: &Recipe) -> Result<Release> {
    image.keep_out(ROM, "the ROM", "end it by $BFFF")?;
    image.keep_out(PORTS, "the Oric's ports", "load it from $0400 up")?;
    image.keep_out(STACK, "the stack", "load it from $0400 up")?;
    image.entry_bank()?;
    let mut warnings = Vec::new();
    if image.loads(PAGE_ZERO) || image.loads(ROM_VARIABLES) {
        let message =
            "the program loads over the ROM's variables, so it starts with interrupts off";
        warnings
            .push(Diagnostic::warning(message).help("load it from $0400 up to start with them on"));
    }
    let mut regions = vec![Region::new("stack", STACK.clone(), RegionKind::Stack)];
    let files = match single_file(image, recipe) {
        Some(chunk) => {
            let jump = chunk.address..image.chunks[0].address;
            regions.extend(
                (!jump.is_empty())
                    .then(|| Region::new("jump to the entry", jump.clone(), RegionKind::Loader)),
            );
            vec![OricFile::code(
                &recipe.name,
                chunk.address as u16,
                chunk.bytes,
                true,
            )]
        }
        None => with_loader(image, recipe, warnings.is_empty(), &mut regions)?,
    };
    let tape = Tape::Oric(files);
    let files = recipe
        .formats
        .iter()
        .map(|&format| Ok((format, tape.encode(format.name())?)))
        .collect::<Result<_>>()?;
    Ok(Release {
        tape,
        files,
        entry: image.entry,
        regions,
        warnings,
    })
}

/// The whole program as one file, if the ROM can load it so. A file starts at its first byte.
fn single_file(image: &Image, recipe: &Recipe) -> Option<Chunk> {
    let [chunk] = &image.chunks[..] else {
        return None;
    };
    // The ROM clears the top line of text after it loads a file, and blinks a cursor in the rest.
    if recipe.compress
        || recipe.picture.is_some()
        || chunk.address < LOWEST
        || image.loads(TEXT_SCREEN)
    {
        return None;
    }
    if chunk.address == u32::from(image.entry) {
        return Some(chunk.clone());
    }
    let jump = image
        .idle()
        .within(LOWEST.max(chunk.address - 3)..chunk.address)
        .highest(3)?;
    Some(Chunk::new(
        jump.start,
        [&[JMP], &image.entry.to_le_bytes()[..], &chunk.bytes].concat(),
    ))
}

fn with_loader(
    image: &Image,
    recipe: &Recipe,
    interrupts: bool,
    regions: &mut Vec<Region>,
) -> Result<Vec<OricFile>> {
    let picture: Vec<Chunk> = recipe
        .picture
        .iter()
        .map(|bytes| Chunk::new(BITMAP.start, bytes.clone()))
        .collect();
    // The ROM needs its first pages until the tape has stopped, so the loader carries what goes
    // there.
    let (low, chunks): (Vec<Chunk>, Vec<Chunk>) = image
        .chunks
        .iter()
        .cloned()
        .partition(|chunk| chunk.address < LOWEST);
    // Past BASIC's memory lie the fonts and the screen. The second font is the least missed.
    let fonts = if picture.is_empty() {
        TEXT_FONTS
    } else {
        HIRES_FONTS
    };
    let ordinary = LOWEST..fonts.start;
    let second_font = fonts.start + FONT_SIZE..fonts.end;
    let free = image.free();
    let idle = image.idle();
    let rooms = [
        free.within(PROGRAM),
        idle.within(PROGRAM),
        idle.within(ordinary),
        idle.within(second_font),
        // Just enough for one plain block that fills all the rest.
        idle.within(oric::STACK.start..STACK.start),
    ];
    let own = RangeSet::from_iter(chunks.iter().map(Chunk::range)).within(LOWEST..PROGRAM.end);

    let mut packer = Packer::new(recipe.compress);
    let mut size = 0;
    loop {
        let found = if size == 0 {
            Some(LOWEST..LOWEST)
        } else {
            rooms.iter().find_map(|room| room.highest(size))
        };
        let Some(home) = found else {
            let error = Diagnostic::error(format!(
                "there is no room for this tape's loader, which takes {size} bytes"
            ));
            return Err(error
                .help("leave that much free below $9800, outside `reserve`")
                .into());
        };
        let scratch = [own.clone(), rooms[1].without([home.clone()])];
        let mut steps = packer.steps(&picture, &chunks, &scratch);
        steps.extend(low.iter().cloned().map(Step::Put));
        let code = crate::loader::assemble(
            Cpu::M6502,
            script(image, &steps, home.start, !picture.is_empty(), interrupts),
        )?
        .bytes;
        if code.len() as u32 > size {
            size = code.len() as u32;
            continue;
        }
        plan::prove(image.target, &steps, &[home.clone(), STACK], &image.chunks)?;
        regions.push(Region::new("loader", home.clone(), RegionKind::Loader));
        let parts = steps.into_iter().filter_map(|step| match step {
            Step::Load(chunk) => Some(OricFile::code("", chunk.address as u16, chunk.bytes, false)),
            _ => None,
        });
        return Ok(
            [OricFile::code(&recipe.name, home.start as u16, code, true)]
                .into_iter()
                .chain(parts)
                .collect(),
        );
    }
}

/// The loader's source.
fn script(
    image: &Image,
    steps: &[Step],
    origin: u32,
    has_picture: bool,
    interrupts: bool,
) -> String {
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
    if steps.iter().any(|step| matches!(step, Step::Load(_))) {
        rest += routine(Family::Oric, "loader/load");
    }
    if plan::unpacks(steps) {
        rest += &crate::loader::unpacker(Family::Oric, Version::V2);
    }
    for (n, step) in steps.iter().enumerate() {
        match step {
            Step::Page(_) => {}
            Step::Load(Chunk { address, bytes, .. }) => {
                code += &format!(" lda #<file{n}\n ldx #>file{n}\n jsr load\n");
                rest += &format!(
                    "file{n} .word {address},{},{}\n",
                    0x10000 - bytes.len(),
                    sum_start(bytes)
                );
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
    let entry = image.entry;
    // `entry_of` knows a loader by its first two instructions and its last two.
    let interrupts = if interrupts { "cli" } else { "sei" };
    let zero_page = PAGE_ZERO.end - Runtime::of(Family::Oric).scratch_size();
    format!(
        "{ZERO_PAGE} = {zero_page}\n *= {origin}\n sei\n jmp main\n{rest}main\n{code} {interrupts}\n jmp {entry}\n"
    )
}

/// The entry, if the first file is a loader that [`script`] wrote and files without names follow.
pub(super) fn entry_of(files: &[OricFile]) -> Option<u16> {
    match *files.first()?.bytes {
        [SEI, JMP, .., CLI | SEI, JMP, low, high] if files.get(1)?.name.is_empty() => {
            Some(u16::from_le_bytes([low, high]))
        }
        _ => None,
    }
}

/// The start of the loader's sum and sum of sums that `bytes` bring to zero. The first's carry
/// joins the second.
fn sum_start(bytes: &[u8]) -> u16 {
    let undo = |[sum, sums]: [u8; 2], byte: &u8| {
        [
            sum.wrapping_sub(*byte),
            sums.wrapping_sub(sum).wrapping_sub((sum < *byte).into()),
        ]
    };
    u16::from_le_bytes(bytes.iter().rev().fold([0, 0], undo))
}

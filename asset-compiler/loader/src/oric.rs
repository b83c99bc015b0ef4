//! Oric tapes: one file that starts itself, or a loader and the files that it reads.

use crate::memory::{Chunk, Image, Space, region};
use crate::plan::{self, Packer, Step, byte_list};
use crate::{Release, Settings};
use std::ops::Range;
use tapesmith_program::{Cpu, Region, RegionKind};
use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::{OricFile, Tape};
use tapesmith_zx0::Version;

/// The first byte that the ROM can load without treading on itself.
const LOWEST: u32 = 0x0400;
const ROM: Range<u32> = 0xC000..0x10000;
const HIRES: u32 = 0xA000;
/// The ROM clears its top line after it loads a file, and blinks a cursor in the rest.
const TEXT_SCREEN: Range<u32> = 0xBB80..0xBFE0;
/// The loader's variables, and as much stack as it and the ROM take.
const ZERO_PAGE: Range<u32> = 0xF3..0x100;
const STACK: Range<u32> = 0x1C0..0x200;
const JMP: u8 = 0x4C;

pub(crate) fn release(image: &Image, settings: &Settings) -> Result<Release> {
    image.keep_out(ROM, "the ROM", "end it by $BFFF")?;
    image.keep_out(0x300..LOWEST, "the Oric's ports", "load it from $0400 up")?;
    image.keep_out(STACK, "the stack", "load it from $0400 up")?;
    image.entry_bank(ROM)?;
    let mut warnings = Vec::new();
    if image.loads(0..0x100) || image.loads(0x200..0x300) {
        let message = "the program loads over the ROM's variables, so it starts with interrupts off";
        warnings.push(Diagnostic::warning(message).help("load it from $0400 up to start with them on"));
    }
    let mut regions = vec![region("stack", &STACK, RegionKind::Stack)];
    let files = match single_file(image, settings) {
        Some(chunk) => {
            let jump = chunk.address..image.chunks[0].address;
            regions
                .extend((!jump.is_empty()).then(|| region("jump to the entry", &jump, RegionKind::Loader)));
            vec![OricFile::code(&settings.name, chunk.address as u16, chunk.bytes, true)]
        }
        None => with_loader(image, settings, warnings.is_empty(), &mut regions)?,
    };
    let tape = Tape::Oric(files);
    let files =
        settings.formats.iter().map(|&format| Ok((format, tape.encode(format)?))).collect::<Result<_>>()?;
    Ok(Release { tape, files, entry: image.entry, regions, warnings })
}

/// The whole program as one file, if the ROM can load it so. A file starts at its first byte.
fn single_file(image: &Image, settings: &Settings) -> Option<Chunk> {
    let [chunk] = &image.chunks[..] else { return None };
    if settings.compress || settings.picture.is_some() || chunk.address < LOWEST || image.loads(TEXT_SCREEN) {
        return None;
    }
    if chunk.address == u32::from(image.entry) {
        return Some(chunk.clone());
    }
    let jump = image.idle().within(LOWEST.max(chunk.address - 3)..chunk.address).highest(3)?;
    Some(Chunk::new(jump.start, [&[JMP], &image.entry.to_le_bytes()[..], &chunk.bytes].concat()))
}

fn with_loader(
    image: &Image,
    settings: &Settings,
    interrupts: bool,
    regions: &mut Vec<Region>,
) -> Result<Vec<OricFile>> {
    let picture: Vec<Chunk> = settings.picture.iter().map(|bytes| Chunk::new(HIRES, bytes.clone())).collect();
    // The ROM needs its first pages until the tape has stopped, so the loader carries what goes there.
    let (low, chunks): (Vec<Chunk>, Vec<Chunk>) =
        image.chunks.iter().cloned().partition(|chunk| chunk.address < LOWEST);
    // Past BASIC's memory lie the fonts and the screen. The second font is the least missed.
    let ordinary = LOWEST..if picture.is_empty() { 0xB400 } else { 0x9800 };
    let second_font = if picture.is_empty() { 0xB800..0xBB80 } else { 0x9C00..HIRES };
    let (free, idle) = (image.free(), image.idle());
    let rooms = [
        free.within(0x500..0x9800),
        idle.within(0x500..0x9800),
        idle.within(ordinary),
        idle.within(second_font),
        // Just enough for one plain block that fills all the rest.
        idle.within(0x100..STACK.start),
    ];
    let own = Space(chunks.iter().map(Chunk::range).collect()).within(LOWEST..0x9800);

    let (mut packer, mut size) = (Packer::new(settings.compress), 0);
    loop {
        let found =
            if size == 0 { Some(LOWEST..LOWEST) } else { rooms.iter().find_map(|room| room.highest(size)) };
        let Some(home) = found else {
            let error = Diagnostic::error(format!(
                "there is no room for this tape's loader, which takes {size} bytes"
            ));
            return Err(error.help("leave that much free below $9800, outside `reserve`").into());
        };
        let scratch = [own.clone(), rooms[1].clone().without([home.clone()])];
        let mut steps = packer.steps(&picture, &chunks, &scratch);
        steps.extend(low.iter().cloned().map(Step::Put));
        let code =
            crate::assemble(Cpu::M6502, script(image, &steps, home.start, !picture.is_empty(), interrupts))?
                .bytes;
        if code.len() as u32 > size {
            size = code.len() as u32;
            continue;
        }
        plan::prove(&steps, &[home.clone(), STACK], &image.chunks)?;
        regions.push(region("loader", &home, RegionKind::Loader));
        let parts = steps.into_iter().filter_map(|step| match step {
            Step::Load(chunk) => Some(OricFile::code("", chunk.address as u16, chunk.bytes, false)),
            _ => None,
        });
        return Ok([OricFile::code(&settings.name, home.start as u16, code, true)]
            .into_iter()
            .chain(parts)
            .collect());
    }
}

/// The loader's source.
fn script(image: &Image, steps: &[Step], origin: u32, has_picture: bool, interrupts: bool) -> String {
    let mut code = String::new();
    let mut rest = String::new();
    if has_picture || image.loads(TEXT_SCREEN) {
        // The ROM's interrupt would blink its cursor among those bytes.
        code += " lda #2\n sta $026a\n";
    }
    if has_picture {
        code += " jsr hires\n";
        rest += include_str!("../routines/6502/hires.s");
    }
    if steps.iter().any(|step| matches!(step, Step::Load(_))) {
        rest += include_str!("../routines/6502/load.s");
    }
    if plan::unpacks(steps) {
        rest += &crate::unpacker(Cpu::M6502, Version::V2);
    }
    for (n, step) in steps.iter().enumerate() {
        match step {
            Step::Page(_) => {}
            Step::Load(Chunk { address, bytes, .. }) => {
                code += &format!(" lda #<file{n}\n ldx #>file{n}\n jsr load\n");
                rest += &format!("file{n} .word {address},{},{}\n", 0x10000 - bytes.len(), sum_start(bytes));
            }
            Step::Unpack { from: Range { start, .. }, to } => {
                code += &format!(" lda #<{to}\n sta unpack_to\n lda #>{to}\n sta unpack_to+1\n");
                code += &format!(" lda #<{start}\n ldx #>{start}\n jsr unpack\n");
            }
            // None is longer than a page: these are tails, and parts of pages 0 to 2.
            Step::Put(chunk) => {
                for (page, bytes) in chunk.bytes.chunks(256).enumerate() {
                    let (name, to, count) =
                        (format!("{n}_{page}"), chunk.address as usize + 256 * page, bytes.len() % 256);
                    code += &format!(
                        " ldy #0\nput{name} lda bytes{name},y\n sta {to},y\n iny\n cpy #{count}\n bne put{name}\n"
                    );
                    rest += &format!("bytes{name} .byte {}\n", byte_list(bytes));
                }
            }
        }
    }
    let entry = image.entry;
    // `Tape::entry` knows a loader by its first two instructions and its last two.
    let (zero_page, interrupts) = (ZERO_PAGE.start, if interrupts { "cli" } else { "sei" });
    format!(
        "__zero_page = {zero_page}\n *= {origin}\n sei\n jmp main\n{rest}main\n{code} {interrupts}\n jmp {entry}\n"
    )
}

/// The start of the loader's sum and sum of sums that `bytes` bring to zero. The first's carry joins the second.
fn sum_start(bytes: &[u8]) -> u16 {
    let undo = |[sum, sums]: [u8; 2], byte: &u8| {
        [sum.wrapping_sub(*byte), sums.wrapping_sub(sum).wrapping_sub((sum < *byte).into())]
    };
    u16::from_le_bytes(bytes.iter().rev().fold([0, 0], undo))
}

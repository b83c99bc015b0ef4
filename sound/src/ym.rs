//! YM, a dump of every register in every frame, versions 2 to 6, plain or packed with LHA.

use delharc::{LhaDecodeReader, Read};
use tapesmith_source::{Diagnostic, File, Result};

use crate::pitch::CLOCKS;
use crate::tune::{Frame, MAX_FRAMES, Tune, check_length, fault};

/// Versions before 5 name no clock, and are from the Atari ST.
const ATARI_CLOCK: u32 = 2_000_000;

/// Room for the longest tune with as many bytes again of samples.
const MAX_UNPACKED: usize = 2 * 16 * MAX_FRAMES;

/// In place of a shape, this leaves the envelope running.
const NO_SHAPE: u8 = 0xFF;

/// What a header says, and the bytes after it.
struct Dump<'a> {
    frames: usize,
    registers: usize,
    /// Whether all of a register's values come together, and not all of a frame's.
    is_interleaved: bool,
    clock: u32,
    rate: u32,
    loop_start: usize,
    bytes: &'a [u8],
}

pub fn is_ym(bytes: &[u8]) -> bool {
    matches!(bytes, [b'Y', b'M', _, b'!' | b'b', ..]) || is_packed(bytes)
}

fn is_packed(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, b'-', b'l', b'h', _, b'-', ..])
}

pub fn read(file: &File) -> Result<Tune> {
    let unpacked;
    let mut bytes = file.bytes();
    if is_packed(bytes) {
        unpacked = unpack(file)?;
        bytes = &unpacked;
    }
    let dump = match bytes.split_at_checked(4) {
        Some((b"YM2!" | b"YM3!", rest)) => Some(without_header(rest, 0)),
        Some((b"YM3b", rest)) => rest
            .split_last_chunk()
            .map(|(rest, start)| without_header(rest, u32::from_le_bytes(*start))),
        Some((b"YM5!" | b"YM6!", rest)) => with_header(rest),
        _ => {
            let error = fault(file, "holds no YM of version 2, 3, 5 or 6");
            return Err(error.help("export it as YM6").into());
        }
    };
    let is_whole = |dump: &Dump| dump.frames <= dump.bytes.len() / dump.registers;
    let cut_short = || fault(file, "is cut short").help("export it again");
    dump.filter(is_whole).ok_or_else(cut_short)?.tune(file)
}

fn unpack(file: &File) -> Result<Vec<u8>> {
    let damaged = || fault(file, "is packed with LHA, and damaged").help("export it again");
    let mut archive = LhaDecodeReader::new(file.bytes()).map_err(|_| damaged())?;
    let size = archive.header().original_size;
    if size > MAX_UNPACKED as u64 {
        let what = format!("unpacks to {size} bytes, and the limit is {MAX_UNPACKED}");
        return Err(fault(file, what).help("split it into tunes").into());
    }
    let mut bytes = vec![0; size as usize];
    archive.read_exact(&mut bytes).map_err(|_| damaged())?;
    archive.crc_check().map_err(|_| damaged())?;
    Ok(bytes)
}

fn without_header(bytes: &[u8], loop_start: u32) -> Dump<'_> {
    Dump {
        frames: bytes.len().div_ceil(14),
        registers: 14,
        is_interleaved: true,
        clock: ATARI_CLOCK,
        rate: 50,
        loop_start: loop_start as usize,
        bytes,
    }
}

fn with_header(bytes: &[u8]) -> Option<Dump<'_>> {
    let mut rest = bytes.strip_prefix(b"LeOnArD!")?;
    let frames = number(&mut rest, 4)?;
    let attributes = number(&mut rest, 4)?;
    let samples = number(&mut rest, 2)?;
    let clock = number(&mut rest, 4)?;
    let rate = number(&mut rest, 2)?;
    let loop_start = number(&mut rest, 4)?;
    // Further header bytes, then the samples, each with its size first.
    for width in [2].into_iter().chain((0..samples).map(|_| 4)) {
        let size = number(&mut rest, width)?;
        rest = rest.get(size as usize..)?;
    }
    // The title, the author and a comment.
    let bytes = rest.splitn(4, |&byte| byte == 0).nth(3)?;
    Some(Dump {
        frames: frames as usize,
        registers: 16,
        is_interleaved: attributes & 1 != 0,
        clock,
        rate,
        loop_start: loop_start as usize,
        bytes,
    })
}

/// Takes a big-endian number.
fn number(bytes: &mut &[u8], width: usize) -> Option<u32> {
    let digits = bytes.split_off(..width)?.iter();
    Some(digits.fold(0, |number, &byte| number << 8 | u32::from(byte)))
}

impl Dump<'_> {
    fn value(&self, frame: usize, register: usize) -> u8 {
        self.bytes[match self.is_interleaved {
            true => register * self.frames + frame,
            false => frame * self.registers + register,
        }]
    }

    fn tune(&self, file: &File) -> Result<Tune> {
        check_length(self.frames, file)?;
        if !CLOCKS.contains(&self.clock) || self.rate == 0 {
            let (clock, rate) = (self.clock, self.rate);
            let what = format!("says that it has a clock of {clock} Hz and {rate} frames a second");
            return Err(fault(file, what).help("export it again").into());
        }
        let frame = |index| {
            let registers = std::array::from_fn(|register| self.value(index, register));
            let shape = Some(self.value(index, 13)).filter(|&shape| shape != NO_SHAPE);
            Frame::from_registers(&registers, shape)
        };
        let loop_start = Some(self.loop_start).filter(|&start| start < self.frames);
        let frames = (0..self.frames).map(frame).collect();
        let mut tune = Tune::new(frames, loop_start.or(Some(0)));
        tune.clock = self.clock;

        // Spare bits of two tone registers say which channel has an effect.
        let has_effect = |index| (self.value(index, 1) | self.value(index, 3)) & 0x30 != 0;
        if self.registers == 16 && (0..self.frames).any(has_effect) {
            let path = file.path().display();
            let message = format!("{path} has samples or timer effects, which are left out");
            let note = "they need the Atari's timers, and the player runs once a frame";
            tune.warnings.push(Diagnostic::warning(message).note(note));
        }
        tune.at_frame_rate(self.rate.into(), file)
    }
}

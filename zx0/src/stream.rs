//! The bits of a ZX0 stream.
//!
//! Flag bits are gathered eight to a byte, which stands where the first of them is needed. Numbers
//! are interlaced Elias gamma codes: 0 and a digit for each digit after the leading one, then 1.

use crate::{MAX_SIZE, Match, Version};
use std::fmt;

/// The high part of an offset that ends the stream.
const END: usize = 256;

#[derive(Default)]
struct Writer {
    out: Vec<u8>,
    flags_at: usize,
    mask: u8,
    /// An offset's low byte lends its bit 0 to the number that follows.
    lent: bool,
}

impl Writer {
    fn bit(&mut self, bit: bool) {
        if std::mem::take(&mut self.lent) {
            let last = self.out.len() - 1;
            self.out[last] |= u8::from(bit);
            return;
        }
        if self.mask == 0 {
            self.flags_at = self.out.len();
            self.mask = 0x80;
            self.out.push(0);
        }
        self.out[self.flags_at] |= if bit { self.mask } else { 0 };
        self.mask >>= 1;
    }

    fn number(&mut self, value: usize, inverted: bool) {
        for digit in (0..value.ilog2()).rev() {
            self.bit(false);
            self.bit((value >> digit & 1 == 1) != inverted);
        }
        self.bit(true);
    }

    fn literals(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            // A stream starts with literals, so the first block needs no flag.
            if !self.out.is_empty() {
                self.bit(false);
            }
            self.number(bytes.len(), false);
            self.out.extend(bytes);
        }
    }
}

pub(crate) fn write(bytes: &[u8], copies: &[Match], version: Version) -> Vec<u8> {
    let mut writer = Writer::default();
    let mut at = 0;
    let mut last_offset = 1;
    for copy in copies {
        let start = copy.start as usize;
        let end = copy.end as usize;
        let offset = copy.offset as usize;
        writer.literals(&bytes[at..start]);
        let repeats = start > at && offset == last_offset;
        writer.bit(!repeats);
        if !repeats {
            writer.number((offset - 1) / 128 + 1, version == Version::V2);
            writer.out.push(((127 - (offset - 1) % 128) << 1) as u8);
            writer.lent = true;
        }
        writer.number(end - start - usize::from(!repeats), false);
        at = end;
        last_offset = offset;
    }
    writer.literals(&bytes[at..]);
    writer.bit(true);
    writer.number(END, version == Version::V2);
    writer.out
}

/// What [`unpack`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unpacked {
    /// The original bytes.
    pub bytes: Vec<u8>,
    /// To unpack in place, the packed bytes must end at least this far past the unpacked ones.
    /// Then no write lands on a byte that has yet to be read.
    pub margin: usize,
}

/// Why a stream cannot be unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// It has no end mark.
    CutShort,
    /// A copy starts before the first byte.
    BadOffset,
    /// It holds more than [`MAX_SIZE`] bytes.
    TooLong,
    /// Bytes follow the end mark.
    Trailing,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Malformed::CutShort => f.write_str("it stops before its end mark"),
            Malformed::BadOffset => f.write_str("it copies from before its first byte"),
            Malformed::TooLong => write!(f, "it unpacks to more than {MAX_SIZE} bytes"),
            Malformed::Trailing => f.write_str("it goes on after its end mark"),
        }
    }
}

impl std::error::Error for Malformed {}

struct Reader<'a> {
    rest: &'a [u8],
    flags: u8,
    mask: u8,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        self.rest.split_off(..count).ok_or(Malformed::CutShort)
    }

    fn bit(&mut self) -> Result<bool, Malformed> {
        self.mask >>= 1;
        if self.mask == 0 {
            self.flags = self.bytes(1)?[0];
            self.mask = 0x80;
        }
        Ok(self.flags & self.mask != 0)
    }

    /// Reads a number, whose first bit may have come from elsewhere.
    fn number(&mut self, first: Option<bool>, inverted: bool) -> Result<usize, Malformed> {
        let mut value = 1;
        let mut done = first.map_or_else(|| self.bit(), Ok)?;
        while !done {
            value = 2 * value + usize::from(self.bit()? != inverted);
            done = if value > MAX_SIZE {
                Err(Malformed::TooLong)
            } else {
                self.bit()
            }?;
        }
        Ok(value)
    }
}

/// Unpacks one whole stream.
pub fn unpack(packed: &[u8], version: Version) -> Result<Unpacked, Malformed> {
    let mut reader = Reader {
        rest: packed,
        flags: 0,
        mask: 0,
    };
    let mut bytes = Vec::new();
    let mut offset = 1;
    let mut reach = 0;
    let mut is_new = false;
    let mut after_literals = false;
    loop {
        after_literals = !is_new && !after_literals;
        if after_literals {
            let length = reader.number(None, false)?;
            bytes.extend(reader.bytes(length)?);
        } else {
            let mut first = None;
            if is_new {
                let high = reader.number(None, version == Version::V2)?;
                if high == END {
                    let margin = reach - bytes.len();
                    return if reader.rest.is_empty() {
                        Ok(Unpacked { bytes, margin })
                    } else {
                        Err(Malformed::Trailing)
                    };
                }
                let low = reader.bytes(1)?[0];
                offset = high * 128 - usize::from(low >> 1);
                first = Some(low & 1 == 1);
            }
            let length = reader.number(first, false)? + usize::from(is_new);
            let from = bytes
                .len()
                .checked_sub(offset)
                .ok_or(Malformed::BadOffset)?;
            for at in from..from + length {
                bytes.push(bytes[at]);
            }
        }
        if bytes.len() > MAX_SIZE {
            return Err(Malformed::TooLong);
        }
        // In place, what is still unread must lie above all that is written.
        reach = reach.max(bytes.len() + reader.rest.len());
        is_new = reader.bit()?;
    }
}

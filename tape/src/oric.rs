//! The Oric's tape files, and their signal at the ROM's fast speed.

use crate::Parsed;
use std::iter::repeat_n;

pub(crate) const CLOCK: u32 = 1_000_000;
pub(crate) const SYNC: u8 = 0x16;
const START: u8 = 0x24;
/// The half waves: a 1 is two short ones, a 0 a short and a long one.
const SHORT: u32 = 208;
const LONG: u32 = 416;
/// As many sync bytes as the ROM saves. They give a loader 1.6 s to finish with the last file.
const LEADER: usize = 259;
/// Enough for a file that a fast loader's signal follows, which is in a hurry.
const SHORT_LEADER: usize = 40;
/// Ones after the name, while ROM 1.1 prints it.
const NAME_GAP: usize = 100;
/// Ones after the data, so that the last stop bit has an edge to end on.
const TRAILER: usize = 16;

/// One file of an Oric tape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OricFile {
    /// Without the zero that ends it.
    pub name: Vec<u8>,
    /// [`OricFile::BASIC`], [`OricFile::CODE`], or $40 for an array.
    pub kind: u8,
    /// Whether it starts itself: code at its first byte.
    pub autorun: bool,
    /// Where it loads.
    pub address: u16,
    /// At least one byte.
    pub bytes: Vec<u8>,
    /// The three header bytes that only arrays use.
    pub spare: [u8; 3],
    /// What follows it on the tape in a fast loader's own format, as microseconds between edges,
    /// from a rising one. Only audio can hold it.
    pub signal: Vec<u32>,
}

impl OricFile {
    /// The kind of a BASIC program.
    pub const BASIC: u8 = 0x00;
    /// The kind of machine code or data.
    pub const CODE: u8 = 0x80;

    /// A code file. The name is cut to the 16 characters that both ROMs can take.
    pub fn code(name: &str, address: u16, bytes: Vec<u8>, autorun: bool) -> OricFile {
        OricFile {
            name: crate::tape_name(name, 16),
            kind: OricFile::CODE,
            autorun,
            address,
            bytes,
            spare: [0; 3],
            signal: Vec::new(),
        }
    }

    /// Whether `bytes` start as an Oric tape does.
    pub fn starts(bytes: &[u8]) -> bool {
        after_sync(bytes).is_some()
    }

    /// The load address of the file that `bytes` start with, and all that follows its name. Its end
    /// address is left unread, since converters of single files often write it wrongly.
    pub fn to_the_end(bytes: &[u8]) -> Option<(u16, &[u8])> {
        let (header, rest) = after_sync(bytes)?.split_first_chunk::<9>()?;
        let data = rest.splitn(2, |&byte| byte == 0).nth(1).unwrap_or_default();
        Some((load_address(header), data))
    }

    /// What follows the sync bytes, up to the data: the start mark, the header and the name.
    pub fn header(&self) -> Vec<u8> {
        let last = self
            .address
            .wrapping_add(self.bytes.len() as u16)
            .wrapping_sub(1);
        let flags = [
            START,
            self.spare[0],
            self.spare[1],
            self.kind,
            if self.autorun { 0xC7 } else { 0 },
        ];
        [
            &flags[..],
            &last.to_be_bytes(),
            &self.address.to_be_bytes(),
            &[self.spare[2]],
            &self.name,
            &[0],
        ]
        .concat()
    }

    fn bits(&self) -> impl Iterator<Item = bool> {
        let (leader, stop_bits, trailer) = if self.signal.is_empty() {
            (LEADER, 4, TRAILER)
        } else {
            (SHORT_LEADER, 3, 0)
        };
        let frame = move |byte| frame(byte, stop_bits);
        repeat_n(SYNC, leader)
            .chain(self.header())
            .flat_map(frame)
            .chain(repeat_n(true, NAME_GAP))
            .chain(self.bytes.iter().copied().flat_map(frame))
            .chain(repeat_n(true, trailer))
    }

    /// The microseconds between this file's edges, from a rising one.
    pub fn pulses(&self) -> Vec<u32> {
        let signal = self.signal.iter().copied();
        self.bits().flat_map(wave).chain(signal).collect()
    }

    /// How long this file plays.
    pub fn seconds(&self) -> f64 {
        self.pulses().into_iter().map(f64::from).sum::<f64>() / f64::from(CLOCK)
    }
}

fn wave(bit: bool) -> [u32; 2] {
    [SHORT, if bit { SHORT } else { LONG }]
}

/// A start bit, the data from bit 0, odd parity, and up to four stop bits.
fn frame(byte: u8, stop_bits: u8) -> impl Iterator<Item = bool> {
    let word =
        u16::from(byte) << 1 | u16::from(byte.count_ones().is_multiple_of(2)) << 9 | 0b1111 << 10;
    (0..10 + stop_bits).map(move |bit| word >> bit & 1 != 0)
}

/// The bytes after the start mark, if a file begins here.
pub(crate) fn after_sync(bytes: &[u8]) -> Option<&[u8]> {
    let count = bytes.iter().take_while(|&&byte| byte == SYNC).count();
    bytes[count..].strip_prefix(&[START]).filter(|_| count >= 3)
}

fn load_address(header: &[u8; 9]) -> u16 {
    u16::from_be_bytes([header[6], header[7]])
}

/// How many of `bytes` the file that they start with takes, if all of it is there.
#[cfg(feature = "wav")]
pub(crate) fn first_length(bytes: &[u8]) -> Option<usize> {
    let header = after_sync(bytes)?.first_chunk::<9>()?;
    let (address, data) = OricFile::to_the_end(bytes)?;
    let span = u16::from_be_bytes([header[4], header[5]]).checked_sub(address)?;
    let after = data.len().checked_sub(usize::from(span) + 1)?;
    Some(bytes.len() - after)
}

pub(crate) fn read(bytes: &[u8]) -> Parsed<Vec<OricFile>> {
    let mut rest = bytes;
    let mut files = Vec::new();
    // The ROM skips whatever lies between files, and many tapes have a stray byte there.
    while let Some(at) = rest
        .windows(4)
        .position(|mark| mark == [SYNC, SYNC, SYNC, START])
    {
        let number = files.len() + 1;
        if number > crate::MAX_SECONDS as usize {
            return Err(crate::too_long());
        }
        let cut = || format!("it is cut short in the header of file {number}");
        let (header, tail) = rest[at + 4..].split_first_chunk::<9>().ok_or_else(cut)?;
        let (name, tail) = tail.split_at(tail.iter().position(|&byte| byte == 0).ok_or_else(cut)?);
        let last = u16::from_be_bytes([header[4], header[5]]);
        let address = load_address(header);
        let Some(length) = last.checked_sub(address).map(|span| usize::from(span) + 1) else {
            return Err(format!(
                "file {number} ends at ${last:04X}, before its start at ${address:04X}"
            ));
        };
        // Many tools wrote the address after the last byte, which leaves the last file one short.
        let length = if length > 1 && tail.len() == length {
            length - 1
        } else {
            length
        };
        let Some((data, tail)) = tail[1..].split_at_checked(length) else {
            return Err(format!(
                "it is cut short: file {number} should have {length} bytes, and {} remain",
                tail.len() - 1
            ));
        };
        let kind = header[2];
        let autorun = header[3] != 0;
        let spare = [header[0], header[1], header[8]];
        files.push(OricFile {
            name: name.to_vec(),
            kind,
            autorun,
            address,
            bytes: data.to_vec(),
            spare,
            signal: Vec::new(),
        });
        rest = tail;
    }
    Ok(files)
}

pub(crate) fn write(files: &[OricFile]) -> Vec<u8> {
    files
        .iter()
        .flat_map(|file| [&[SYNC; 4][..], &file.header(), &file.bytes].concat())
        .collect()
}

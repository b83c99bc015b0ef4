//! The Oric's `MFM_DISK` images, which hold whole tracks as a controller formats them.

use std::ops::Range;

use tapesmith_source::{File, Result};

use crate::{Parsed, unreadable};

const MAGIC: &[u8] = b"MFM_DISK";
const HEADER: usize = 256;
const TRACK_SIZE: usize = 6400;
/// The header's number for an image that has all of side 0 first.
const SIDE_BY_SIDE: u32 = 1;
const GAP: u8 = 0x4E;
const ID_MARK: [u8; 4] = [0xA1, 0xA1, 0xA1, 0xFE];
const DATA_MARK: [u8; 4] = [0xA1, 0xA1, 0xA1, 0xFB];
/// An ID field's number for a sector of 256 bytes.
const SIZE_CODE: u8 = 1;
/// An ID field, with its mark and its CRC.
const ID_SIZE: usize = 10;
/// A controller looks no further than this past an ID field for the end of its data's mark.
const DATA_WITHIN: usize = 47;

/// A disk for a Microdisc or a Jasmin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OricDisk {
    image: Vec<u8>,
    sides: u8,
    tracks: u8,
}

/// Where a sector's bytes are in the disk that [found](OricDisk::find) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sector(usize);

impl Sector {
    /// How many bytes it holds.
    pub const SIZE: usize = 256;

    fn data(self) -> Range<usize> {
        self.0..self.0 + Sector::SIZE
    }
}

impl OricDisk {
    /// The sides of a new disk.
    pub const SIDES: u8 = 2;
    /// The tracks on each of them.
    pub const TRACKS: u8 = 42;
    /// The sectors on each of those, which count from 1.
    pub const SECTORS: u8 = 17;

    /// A disk that has been formatted, with zeros in every sector.
    pub fn blank() -> OricDisk {
        let (sides, tracks) = (OricDisk::SIDES, OricDisk::TRACKS);
        let mut image = MAGIC.to_vec();
        for number in [sides.into(), tracks.into(), SIDE_BY_SIDE] {
            image.extend(number.to_le_bytes());
        }
        image.resize(HEADER, 0);
        let data = field(DATA_MARK, &[0; Sector::SIZE]);
        for side in 0..sides {
            for track in 0..tracks {
                let end = image.len() + TRACK_SIZE;
                image.extend([GAP; 60]);
                for number in 1..=OricDisk::SECTORS {
                    image.extend(field(ID_MARK, &[track, side, number, SIZE_CODE]));
                    image.extend([GAP; 22]);
                    image.extend(&data);
                    image.extend([GAP; 38]);
                }
                image.resize(end, GAP);
            }
        }
        OricDisk {
            image,
            sides,
            tracks,
        }
    }

    /// Whether `bytes` start as such an image does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads a `.dsk` file.
    pub fn read(file: &File) -> Result<OricDisk> {
        OricDisk::parse(file.bytes()).map_err(|why| unreadable(file, "disk", &why))
    }

    /// As [`OricDisk::read`], from bare bytes. The error says what is wrong with them.
    pub fn parse(bytes: &[u8]) -> Parsed<OricDisk> {
        if !OricDisk::is_image(bytes) || bytes.len() < HEADER {
            return Err("it has no MFM_DISK header".into());
        }
        let number = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|n| bytes[at + n]));
        let (sides @ 1..=2, tracks @ 1..=128, SIDE_BY_SIDE) = (number(8), number(12), number(16))
        else {
            return Err("it must have 1 or 2 sides, 1 to 128 tracks, and the geometry 1".into());
        };
        let size = HEADER + (sides * tracks) as usize * TRACK_SIZE;
        let cut = || format!("it ends after {} of its {size} bytes", bytes.len());
        Ok(OricDisk {
            image: bytes.get(..size).ok_or_else(cut)?.to_vec(),
            sides: sides as u8,
            tracks: tracks as u8,
        })
    }

    /// The bytes of its `.dsk` file.
    pub fn bytes(&self) -> &[u8] {
        &self.image
    }

    /// Looks for a sector as a controller does, by the ID fields on its track.
    pub fn find(&self, side: u8, track: u8, number: u8) -> Option<Sector> {
        if side >= self.sides || track >= self.tracks {
            return None;
        }
        let index = usize::from(side) * usize::from(self.tracks) + usize::from(track);
        let start = HEADER + index * TRACK_SIZE;
        let bytes = &self.image[start..start + TRACK_SIZE];
        let mut at = 0;
        loop {
            at += position(bytes.get(at..)?, ID_MARK)?;
            let id = bytes.get(at..at + ID_SIZE)?;
            at += ID_SIZE;
            let Some(mark) = position(bytes.get(at..at + DATA_WITHIN)?, DATA_MARK) else {
                continue;
            };
            let data = at + mark + DATA_MARK.len();
            at = data + Sector::SIZE + 2;
            let is_wanted = [id[4], id[6], id[7]] == [track, number, SIZE_CODE];
            if is_wanted && crc(id) == 0 && at <= TRACK_SIZE {
                return Some(Sector(start + data));
            }
        }
    }

    /// A sector's bytes.
    pub fn data(&self, sector: Sector) -> &[u8] {
        &self.image[sector.data()]
    }

    /// The same, to change. The sector is then damaged until it is [sealed](OricDisk::seal).
    pub fn data_mut(&mut self, sector: Sector) -> &mut [u8] {
        &mut self.image[sector.data()]
    }

    /// Writes the CRC that follows a sector's bytes.
    pub fn seal(&mut self, sector: Sector) {
        let Range { start, end } = sector.data();
        let crc = crc(&self.image[start - DATA_MARK.len()..end]);
        self.image[end..end + 2].copy_from_slice(&crc.to_be_bytes());
    }

    /// Whether a sector's bytes agree with its CRC.
    pub fn is_intact(&self, sector: Sector) -> bool {
        let Range { start, end } = sector.data();
        crc(&self.image[start - DATA_MARK.len()..end + 2]) == 0
    }
}

fn position(bytes: &[u8], mark: [u8; 4]) -> Option<usize> {
    bytes.windows(mark.len()).position(|window| window == mark)
}

/// An ID field or a data field, from the zeros that a controller locks on to.
fn field(mark: [u8; 4], bytes: &[u8]) -> Vec<u8> {
    let body = [&mark, bytes].concat();
    [&[0; 12], &body[..], &crc(&body).to_be_bytes()].concat()
}

/// The CCITT's CRC. That of a field with its own CRC after it is 0.
fn crc(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| crc << 1 ^ if crc & 0x8000 == 0 { 0 } else { 0x1021 };
    let add = |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift);
    bytes.iter().fold(0xFFFF, add)
}

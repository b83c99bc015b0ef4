//! Where things go on a disk.
//!
//! Track 0 has the boot sectors and the driver, and tracks 1 and 2 the saved games. The parts
//! follow, and then the program, to the end of side 0 and on from the start of side 1.

use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::{OricDisk, Sector};

const SECTORS: usize = OricDisk::SECTORS as usize;
const TRACKS: usize = OricDisk::TRACKS as usize;
const FIRST_FILE: usize = 3 * SECTORS;
const END: usize = OricDisk::SIDES as usize * TRACKS * SECTORS;

/// Runs of bytes that follow each other on a disk, each from the start of a sector.
#[derive(Clone, Default)]
pub(crate) struct DiskFiles {
    bytes: Vec<u8>,
}

impl DiskFiles {
    /// Gives the track and the sector where `bytes` start, as the word that the driver takes.
    pub fn add(&mut self, bytes: &[u8]) -> u16 {
        let (side, track, number) = place(FIRST_FILE + self.bytes.len() / Sector::SIZE);
        self.bytes.extend(bytes);
        self.bytes
            .resize(self.bytes.len().next_multiple_of(Sector::SIZE), 0);
        u16::from_le_bytes([side << 7 | track, number])
    }

    /// A disk with these, and with `system` from its first sector on.
    pub(super) fn disk(&self, system: &[u8]) -> Result<OricDisk> {
        let (size, room) = (self.bytes.len(), (END - FIRST_FILE) * Sector::SIZE);
        if size > room {
            let error = Diagnostic::error(format!(
                "the program and its parts take {size} bytes, and a disk holds {room}"
            ));
            return Err(error
                .help("pack them with `compress`, or leave some out")
                .into());
        }
        let mut disk = OricDisk::blank();
        for (first, bytes) in [(0, system), (FIRST_FILE, &self.bytes)] {
            for (index, bytes) in (first..).zip(bytes.chunks(Sector::SIZE)) {
                let (side, track, number) = place(index);
                let sector = disk.find(side, track, number).expect("it is formatted");
                disk.data_mut(sector).copy_from_slice(bytes);
                disk.seal(sector);
            }
        }
        Ok(disk)
    }
}

/// The side, track and number of the sector that has `index` others before it.
fn place(index: usize) -> (u8, u8, u8) {
    let (track, number) = (index / SECTORS, index % SECTORS + 1);
    ((track / TRACKS) as u8, (track % TRACKS) as u8, number as u8)
}

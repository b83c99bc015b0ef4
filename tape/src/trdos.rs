//! The Beta 128's TR-DOS: disk images (.trd) and single files (Hobeta).

use std::ops::Range;

const SECTOR: usize = 256;
const TRACK_SECTORS: usize = 16;
/// Two sides of 80 tracks.
const DISK_SECTORS: usize = 160 * TRACK_SECTORS;
const ENTRY: usize = 16;
const MAX_FILES: usize = 128;
/// The most sectors that one file can have.
const MAX_FILE_SECTORS: usize = 255;

// The disk's own fields, at the end of the sector after the catalogue.
const FIRST_FREE: usize = 0x8E1;
const DISK_KIND: usize = 0x8E3;
const FILE_COUNT: usize = 0x8E4;
const FREE_SECTORS: usize = 0x8E5;
const SIGNATURE: usize = 0x8E7;
const PASSWORD: Range<usize> = 0x8EA..0x8F3;
const DELETED_COUNT: usize = 0x8F4;
const LABEL: Range<usize> = 0x8F5..0x8FD;
const IS_TRDOS: u8 = 0x10;
const DOUBLE_SIDED_80: u8 = 0x16;

// An entry of the catalogue, after the name's eight bytes.
const KIND: usize = 8;
const START: usize = 9;
const LENGTH: usize = 11;
const SECTORS: usize = 13;
const FIRST_SECTOR: usize = 14;
/// The first byte of a deleted file's name. A zero there ends the catalogue.
const DELETED: u8 = 1;

type Fault<T = ()> = Result<T, String>;

/// A file's name on a TR-DOS disk: eight bytes, and an extension of one or three.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrdosName(Vec<u8>);

impl TrdosName {
    /// From text such as `boot.B`. Each part is cut short or padded with spaces.
    pub fn new(text: &[u8]) -> TrdosName {
        let dot = text.iter().rposition(|&byte| byte == b'.');
        let (stem, extension) = dot.map_or((text, &[][..]), |dot| (&text[..dot], &text[dot + 1..]));
        let extension_size = if extension.len() > 1 { 3 } else { 1 };
        TrdosName([padded(stem, KIND), padded(extension, extension_size)].concat())
    }

    /// Whether it names a BASIC program.
    pub fn is_basic(&self) -> bool {
        self.0[KIND] == b'B'
    }

    /// Whether its extension is one that TR-DOS itself can load.
    pub fn is_standard(&self) -> bool {
        matches!(self.0[KIND..], [b'B' | b'C' | b'D' | b'#'])
    }
}

fn padded(text: &[u8], size: usize) -> Vec<u8> {
    let spaces = std::iter::repeat(b' ');
    text.iter().copied().chain(spaces).take(size).collect()
}

/// A file to put on a TR-DOS disk.
#[derive(Clone, Debug)]
pub struct TrdosFile<'a> {
    /// What it is called.
    pub name: TrdosName,
    /// Where it loads, unless it is BASIC.
    pub address: u16,
    /// What it holds.
    pub bytes: &'a [u8],
    /// The line at which BASIC starts.
    pub line: Option<u16>,
    /// BASIC's size without its variables, if it has any.
    pub program_length: Option<u16>,
}

impl TrdosFile<'_> {
    /// The start of its entry in a catalogue, up to the count of sectors.
    fn description(&self) -> [u8; SECTORS] {
        let length = self.bytes.len() as u16;
        let start = if self.name.is_basic() {
            length
        } else {
            self.address
        };
        let mut entry = [0; SECTORS];
        entry[START..LENGTH].copy_from_slice(&start.to_le_bytes());
        entry[LENGTH..].copy_from_slice(&self.program_length.unwrap_or(length).to_le_bytes());
        // A long extension takes the place of the address.
        let name = self.stored_name();
        entry[..name.len()].copy_from_slice(name);
        entry
    }

    /// BASIC needs the place where the rest of a long extension would go.
    fn stored_name(&self) -> &[u8] {
        let name = &self.name.0;
        if self.name.is_basic() {
            &name[..=KIND]
        } else {
            name
        }
    }

    /// The header of a Hobeta file. The file's whole sectors follow it.
    pub fn hobeta_header(&self) -> Vec<u8> {
        let short = TrdosFile {
            name: TrdosName(self.name.0[..=KIND].to_vec()),
            ..self.clone()
        };
        let mut header = short.description().to_vec();
        header.extend([0, self.bytes.len().div_ceil(SECTOR) as u8]);
        let terms = (0..).zip(&header);
        let check: u32 = terms.map(|(at, &byte)| u32::from(byte) * 257 + at).sum();
        header.extend((check as u16).to_le_bytes());
        header
    }
}

/// The image of a TR-DOS disk.
#[derive(Clone, Debug)]
pub struct TrdosDisk(Vec<u8>);

impl TrdosDisk {
    /// An empty disk with two sides of 80 tracks.
    pub fn new(label: &[u8]) -> TrdosDisk {
        let mut disk = TrdosDisk(vec![0; DISK_SECTORS * SECTOR]);
        disk.0[DISK_KIND] = DOUBLE_SIDED_80;
        disk.0[SIGNATURE] = IS_TRDOS;
        disk.0[PASSWORD].fill(b' ');
        disk.0[LABEL].copy_from_slice(&padded(label, LABEL.len()));
        disk.set_sector_at(FIRST_FREE, TRACK_SECTORS);
        disk.set_free_sectors(DISK_SECTORS - TRACK_SECTORS);
        disk
    }

    /// From the bytes of a .trd file, which may stop short of the disk's end.
    pub fn read(bytes: Vec<u8>) -> Fault<TrdosDisk> {
        if bytes.len() < 9 * SECTOR || bytes[SIGNATURE] != IS_TRDOS {
            return Err("this is not the image of a TR-DOS disk".into());
        }
        Ok(TrdosDisk(bytes))
    }

    /// The bytes of its .trd file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// Where in the image the first file of this name lies.
    pub fn find(&self, name: &TrdosName) -> Option<Range<usize>> {
        let entry = *self.entries_named(&name.0).first()?;
        let start = self.sector_at(entry + FIRST_SECTOR) * SECTOR;
        Some(start..start + self.word(entry + LENGTH))
    }

    /// Adds a file after the others, even if one has its name.
    pub fn add(&mut self, file: &TrdosFile) -> Fault {
        let mut bytes = file.bytes.to_vec();
        if let Some(line) = file.line {
            bytes.extend([0x80, 0xAA]);
            bytes.extend(line.to_le_bytes());
        }
        let count = usize::from(self.0[FILE_COUNT]);
        if count >= MAX_FILES {
            return Err(format!("the disk has {MAX_FILES} files, which is the most"));
        }
        let first = self.sector_at(FIRST_FREE);
        let sectors = self.insert(first, 0, &bytes)?;
        let entry = count * ENTRY;
        self.0[entry..entry + SECTORS].copy_from_slice(&file.description());
        self.0[entry + SECTORS] = sectors as u8;
        self.set_sector_at(entry + FIRST_SECTOR, first);
        self.0[FILE_COUNT] += 1;
        Ok(())
    }

    /// Adds a file, and deletes any that has its name. The last on the disk gives its room back.
    pub fn replace(&mut self, file: &TrdosFile) -> Fault {
        for entry in self.entries_named(file.stored_name()) {
            let first = self.sector_at(entry + FIRST_SECTOR);
            let sectors = usize::from(self.0[entry + SECTORS]);
            let is_last = entry / ENTRY + 1 == self.0[FILE_COUNT].into();
            if is_last && first + sectors == self.sector_at(FIRST_FREE) {
                self.set_sector_at(FIRST_FREE, first);
                self.set_free_sectors(self.word(FREE_SECTORS) + sectors);
                self.0[FILE_COUNT] -= 1;
            } else {
                self.delete(entry);
            }
        }
        self.add(file)
    }

    /// Adds sectors to the last file of a name, as a loader does that holds its whole program. The
    /// file's length stays as it is.
    pub fn extend(&mut self, name: &TrdosName, bytes: &[u8]) -> Fault {
        let mut entries = self.entries_named(&name.0);
        let entry = entries.pop().ok_or("the disk has no such file to add to")?;
        entries.into_iter().for_each(|other| self.delete(other));
        let had = usize::from(self.0[entry + SECTORS]);
        let end = self.sector_at(entry + FIRST_SECTOR) + had;
        let added = self.insert(end, had, bytes)?;
        self.0[entry + SECTORS] += added as u8;
        for later in self.entries_named(b"").into_iter().filter(|&it| it > entry) {
            let first = self.sector_at(later + FIRST_SECTOR);
            self.set_sector_at(later + FIRST_SECTOR, first + added);
        }
        Ok(())
    }

    /// Puts bytes in new sectors from `first` on, for a file that `had` some, and gives their count.
    fn insert(&mut self, first: usize, had: usize, bytes: &[u8]) -> Fault<usize> {
        let sectors = bytes.len().div_ceil(SECTOR);
        let free = self.word(FREE_SECTORS);
        let end = self.sector_at(FIRST_FREE);
        if had + sectors > MAX_FILE_SECTORS {
            let total = had + sectors;
            return Err(format!(
                "the file would take {total} sectors, and the most is {MAX_FILE_SECTORS}"
            ));
        }
        if sectors > free {
            return Err(format!(
                "this takes {sectors} sectors, and the disk has {free} free"
            ));
        }
        if !(TRACK_SECTORS..=end).contains(&first) {
            return Err("the disk's catalogue is damaged".into());
        }
        self.0.resize(self.0.len().max((end + sectors) * SECTOR), 0);
        self.0
            .copy_within(first * SECTOR..end * SECTOR, (first + sectors) * SECTOR);
        self.0[first * SECTOR..][..bytes.len()].copy_from_slice(bytes);
        self.set_sector_at(FIRST_FREE, end + sectors);
        self.set_free_sectors(free - sectors);
        Ok(sectors)
    }

    fn delete(&mut self, entry: usize) {
        self.0[entry] = DELETED;
        self.0[DELETED_COUNT] = self.0[DELETED_COUNT].wrapping_add(1);
    }

    /// Where the entries lie whose names start with these bytes.
    fn entries_named(&self, name: &[u8]) -> Vec<usize> {
        let entries = (0..MAX_FILES * ENTRY).step_by(ENTRY);
        entries
            .take_while(|&entry| self.0[entry] != 0)
            .filter(|&entry| self.0[entry..].starts_with(name))
            .collect()
    }

    fn word(&self, at: usize) -> usize {
        u16::from_le_bytes([self.0[at], self.0[at + 1]]).into()
    }

    fn set_free_sectors(&mut self, count: usize) {
        self.0[FREE_SECTORS..][..2].copy_from_slice(&(count as u16).to_le_bytes());
    }

    /// A sector and then its track, as a count of sectors from the start of the disk.
    fn sector_at(&self, at: usize) -> usize {
        usize::from(self.0[at]) + usize::from(self.0[at + 1]) * TRACK_SECTORS
    }

    fn set_sector_at(&mut self, at: usize, sector: usize) {
        self.0[at] = (sector % TRACK_SECTORS) as u8;
        self.0[at + 1] = (sector / TRACK_SECTORS) as u8;
    }
}

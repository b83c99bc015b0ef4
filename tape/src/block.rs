//! The blocks of a Spectrum tape, and the signal that each makes.

use std::iter::repeat_n;

pub(crate) const CLOCK: u32 = 3_500_000;
pub(crate) const MILLISECOND: u32 = CLOCK / 1000;
/// The T-states that stand for one sample at 44,100 Hz, as in a `.tzx` file's direct recordings.
pub const SAMPLE: u32 = 79;

/// One stretch of a Spectrum tape. Pulse lengths are in T-states at 3.5 MHz.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// Bytes, two pulses a bit.
    Data(Data),
    /// Pulses of one length.
    Tone {
        /// The length of each.
        pulse: u16,
        /// How many.
        count: u16,
    },
    /// Pulses of any lengths.
    Pulses(Vec<u32>),
    /// Silence, in milliseconds. 0 asks the player to stop the tape.
    Pause(u16),
    /// A `.tzx` block that makes no sound, such as a title or a group's name.
    Note {
        /// Its block ID.
        id: u8,
        /// The bytes after the ID.
        body: Vec<u8>,
    },
}

/// A block of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    /// All of them: usually a flag, the payload and a check byte.
    pub bytes: Vec<u8>,
    /// How they sound.
    pub timing: Timing,
    /// How many bits of the last byte are played, from the top: 1 to 8.
    pub last_bits: u8,
    /// The silence that follows, in milliseconds.
    pub pause: u16,
}

/// The pulse lengths of a [`Data`] block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// A pulse of the leading tone.
    pub pilot: u16,
    /// The number of pulses in the leading tone.
    pub pilot_count: u16,
    /// The two pulses that end the tone; zero where there are none.
    pub sync: [u16; 2],
    /// Each half of a 0 bit.
    pub zero: u16,
    /// Each half of a 1 bit.
    pub one: u16,
}

impl Timing {
    /// What the ROM saves, for a block with this flag byte.
    pub fn rom(flag: u8) -> Timing {
        let pilot_count = if flag < 0x80 { 8063 } else { 3223 };
        Timing {
            pilot: 2168,
            pilot_count,
            sync: [667, 735],
            zero: 855,
            one: 1710,
        }
    }

    /// Bits a second, for as many zeros as ones.
    pub fn baud(&self) -> u32 {
        CLOCK / (u32::from(self.zero) + u32::from(self.one)).max(1)
    }
}

impl Data {
    /// A block as the ROM saves it; the check byte is added.
    pub fn new(flag: u8, payload: &[u8]) -> Data {
        let check = payload.iter().fold(flag, |sum, byte| sum ^ byte);
        Data::from_bytes([&[flag], payload, &[check]].concat())
    }

    /// A block at the ROM's speed, from bytes that already have their flag and check byte.
    pub fn from_bytes(bytes: Vec<u8>) -> Data {
        let timing = Timing::rom(bytes.first().copied().unwrap_or(0xFF));
        Data {
            bytes,
            timing,
            last_bits: 8,
            pause: 1000,
        }
    }

    /// The first byte: 0 for a header, usually $FF otherwise.
    pub fn flag(&self) -> Option<u8> {
        self.bytes.first().copied()
    }

    /// The bytes between the flag and the check byte.
    pub fn payload(&self) -> &[u8] {
        match self.bytes.as_slice() {
            [_, payload @ .., _] => payload,
            _ => &[],
        }
    }

    /// Whether the check byte is right.
    pub fn is_intact(&self) -> bool {
        self.bytes.len() >= 2 && self.bytes.iter().fold(0, |sum, byte| sum ^ byte) == 0
    }

    /// Whether the pulses are near enough to the ROM's own for it to read them.
    pub fn is_rom_speed(&self) -> bool {
        let ours = self.timing;
        let rom = Timing::rom(0);
        let near = |a: u16, b: u16| a.abs_diff(b) <= b / 8;
        near(ours.pilot, rom.pilot)
            && near(ours.zero, rom.zero)
            && near(ours.one, rom.one)
            && ours.pilot_count >= 512
            && self.last_bits == 8
    }

    /// The header that this block holds, if it is one.
    pub fn header(&self) -> Option<Header> {
        let (Some(0), Ok(bytes)) = (self.flag(), <&[u8; 17]>::try_from(self.payload())) else {
            return None;
        };
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        Some(Header {
            kind: *FileKind::ALL.get(usize::from(bytes[0]))?,
            name: bytes[1..11].try_into().ok()?,
            length: word(11),
            start: word(13),
            program_length: word(15),
        })
    }

    fn bits(&self) -> impl Iterator<Item = bool> {
        let count = (8 * self.bytes.len()).saturating_sub(usize::from(8 - self.last_bits.min(8)));
        (0..count).map(|bit| self.bytes[bit / 8] << (bit % 8) & 0x80 != 0)
    }

    fn pulses(&self) -> impl Iterator<Item = u32> {
        let Timing {
            pilot,
            pilot_count,
            sync,
            zero,
            one,
        } = self.timing;
        repeat_n(pilot, pilot_count.into())
            .chain(sync.into_iter().filter(|&pulse| pulse > 0))
            .chain(
                self.bits()
                    .flat_map(move |bit| [if bit { one } else { zero }; 2]),
            )
            .map(u32::from)
            .chain(silence(self.pause))
    }
}

fn silence(milliseconds: u16) -> Option<u32> {
    (milliseconds > 0).then_some(u32::from(milliseconds) * MILLISECOND)
}

impl Block {
    /// A header and its data, as SAVE writes them. The header's lengths are filled in.
    pub fn file(mut header: Header, payload: &[u8]) -> [Block; 2] {
        header.length = payload.len() as u16;
        if header.kind == FileKind::Program {
            header.program_length = header.program_length.min(header.length);
        }
        [
            Block::Data(Data::new(0, &header.to_bytes())),
            Block::Data(Data::new(0xFF, payload)),
        ]
    }

    /// The bytes, if this block has any.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Block::Data(data) => Some(data),
            _ => None,
        }
    }

    /// Whether it is a recording: many short pulses, each a whole number of [`SAMPLE`]s.
    pub(crate) fn is_sampled(&self) -> bool {
        let is_whole =
            |pulse: &u32| pulse.is_multiple_of(SAMPLE) && (1..64).contains(&(pulse / SAMPLE));
        matches!(self, Block::Pulses(pulses) if pulses.len() > 255 && pulses.iter().all(is_whole))
    }

    /// The T-states between this block's edges. A pause is one long pulse.
    pub fn pulses(&self) -> Vec<u32> {
        match self {
            Block::Data(data) => data.pulses().collect(),
            Block::Tone { pulse, count } => vec![u32::from(*pulse); usize::from(*count)],
            Block::Pulses(pulses) => pulses.clone(),
            Block::Pause(milliseconds) => silence(*milliseconds).into_iter().collect(),
            Block::Note { .. } => Vec::new(),
        }
    }

    /// How long this block plays, with its pause.
    pub fn seconds(&self) -> f64 {
        let ticks: u64 = match self {
            Block::Data(data) => data.pulses().map(u64::from).sum(),
            _ => self.pulses().into_iter().map(u64::from).sum(),
        };
        ticks as f64 / f64::from(CLOCK)
    }
}

/// What a [`Header`] announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// BASIC and its variables.
    Program,
    /// An array of numbers.
    Numbers,
    /// An array of characters.
    Characters,
    /// Bytes for an address.
    Code,
}

impl FileKind {
    /// Each kind, by its number in a header.
    pub const ALL: [FileKind; 4] = [
        FileKind::Program,
        FileKind::Numbers,
        FileKind::Characters,
        FileKind::Code,
    ];
}

/// The 17 bytes that tell the ROM about the next block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// What follows.
    pub kind: FileKind,
    /// Padded with spaces.
    pub name: [u8; 10],
    /// The size of the next block's payload.
    pub length: u16,
    /// Code's address, or the line that a program starts at (32768 and up for none).
    pub start: u16,
    /// A program's size without its variables.
    pub program_length: u16,
}

impl Header {
    /// For bytes that load at `address`.
    pub fn code(name: &str, address: u16) -> Header {
        let mut padded = crate::tape_name(name, 10);
        padded.resize(10, b' ');
        let name = std::array::from_fn(|at| padded[at]);
        Header {
            kind: FileKind::Code,
            name,
            length: 0,
            start: address,
            program_length: 0x8000,
        }
    }

    /// For BASIC without variables, which runs from `line` if there is one.
    pub fn program(name: &str, line: Option<u16>) -> Header {
        Header {
            kind: FileKind::Program,
            program_length: u16::MAX,
            ..Header::code(name, line.unwrap_or(0x8000))
        }
    }

    /// The 128 bytes that stand before a file on a +3's disk. They hold no name.
    pub fn to_plus3_bytes(self) -> Vec<u8> {
        const SIZE: usize = 128;
        let file_size = SIZE as u32 + u32::from(self.length);
        let mut bytes = [
            &b"PLUS3DOS\x1A\x01\x00"[..],
            &file_size.to_le_bytes(),
            &[self.kind as u8],
        ]
        .concat();
        bytes.extend(
            [self.length, self.start, self.program_length]
                .map(u16::to_le_bytes)
                .as_flattened(),
        );
        bytes.resize(SIZE - 1, 0);
        bytes.push(bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte)));
        bytes
    }

    /// The 17 bytes of its block, between the flag and the check byte.
    pub fn to_bytes(self) -> Vec<u8> {
        let words = [self.length, self.start, self.program_length].map(u16::to_le_bytes);
        [&[self.kind as u8], &self.name[..], words.as_flattened()].concat()
    }
}

//! The Spectrums' ROMs, and how to use them.

use tapesmith_machine::{Address, Model};
use tapesmith_source::Diagnostic;

use crate::Rom;
use crate::memory::PAGE;

// Amstrad have kindly given their permission for the redistribution of their copyrighted material
// but retain that copyright.
static ROM_48K: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/zx48.rom"));
static ROM_128K: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/zx128.rom"));

/// A set of ROMs.
pub struct Firmware {
    /// Those that are built in.
    image: &'static [u8],
    /// The number of the first of them.
    first: usize,
    /// How long it takes from power-on to wait for a key.
    pub boot_frames: u64,
    /// The keys that load a tape.
    pub load_command: &'static [u8],
    /// The RAM in which it runs code of its own.
    pub workspace: &'static [(Address, u32)],
}

/// The RAM test takes 82 frames. $EF is the keyword LOAD.
static ZX48: Firmware = Firmware {
    image: ROM_48K,
    first: 0,
    boot_frames: 90,
    load_command: b"\xEF\"\"\r",
    workspace: &[],
};

/// The menu is up after 55 frames, and starts on "Tape Loader". The paging routines and the editor
/// run in RAM.
static ZX128: Firmware = Firmware {
    image: ROM_128K,
    first: 0,
    boot_frames: 64,
    load_command: b"\r",
    workspace: &[
        (Address::plain(0x5B00), 0x58),
        (Address::in_bank(0xF700, 7), 0x900),
    ],
};

/// The 128K's pair as a +3's last two, so that 48K BASIC is where programs look for it.
static PLUS3_STAND_IN: Firmware = Firmware { first: 2, ..ZX128 };

/// The +3's own, which the user brings. Its menu starts on "Loader". It pages, and +3DOS calls
/// between its ROMs, through RAM.
static PLUS3: Firmware = Firmware {
    image: &[],
    first: 0,
    boot_frames: 200,
    load_command: b"\r",
    workspace: &[
        (Address::plain(0x5B00), 0x58),
        (Address::in_bank(0xDB00, 7), 0x2500),
    ],
};

impl Firmware {
    pub fn of(model: &Model, rom: &Rom) -> &'static Firmware {
        match (model.roms, rom) {
            (1, _) => &ZX48,
            (2, _) => &ZX128,
            (_, Rom::Image(_)) => &PLUS3,
            _ => &PLUS3_STAND_IN,
        }
    }

    /// One ROM: the user's, or else ours if we have it.
    pub fn image<'a>(&self, rom: &'a Rom, number: usize) -> Option<&'a [u8]> {
        match rom {
            Rom::Image(image) => image.chunks(PAGE).nth(number),
            _ => self.image.chunks(PAGE).nth(number.checked_sub(self.first)?),
        }
    }

    pub fn lacks_lower_roms(&self) -> bool {
        self.first > 0
    }
}

/// The error for running a ROM that nothing stands in for.
pub fn lacks(number: usize, address: u16) -> Diagnostic {
    Diagnostic::error(format!(
        "the program runs the +3's ROM {number} at ${address:04X}, and that ROM is not built in"
    ))
    .note("48K BASIC is ROM 3: set bit 2 of port $1FFD and bit 4 of port $7FFD")
    .help(
        "give the four ROMs as one file with `--rom FILE`, or with `rom` in the manifest's \
         `[emulator]`; for `run` and `play`, TAPESMITH_ROM_PLUS3 names one for all projects",
    )
}

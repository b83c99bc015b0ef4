//! What every ZX Spectrum has.

use std::ops::Range;

use crate::palette::hues;
use crate::{Area, Banks, Cpu, Family, Keyboard, Palette, Platform, Register, RomHandler, Screen};

/// The ROM.
pub const ROM: Range<u32> = 0..0x4000;
/// The main screen's pixels.
pub const BITMAP: Range<u32> = 0x4000..0x5800;
/// Its colours.
pub const ATTRIBUTES: Range<u32> = 0x5800..0x5B00;
/// Both.
pub const SCREEN: Range<u32> = BITMAP.start..ATTRIBUTES.end;
/// The 48K's printer buffer, where the 128K keeps variables of its own.
pub const PRINTER_BUFFER: Range<u32> = 0x5B00..0x5C00;
/// The variables of every model's ROM.
pub const SYSTEM_VARIABLES: Range<u32> = 0x5C00..0x5CB6;
/// Where BASIC's program starts on a machine without add-ons.
pub const BASIC: u32 = 0x5CCB;
/// Below this, BASIC and its stack need the room while a tape loads.
pub const ABOVE_BASIC: u32 = 0x6000;
/// The memory that the ULA shares with the CPU.
pub const CONTENDED: Range<u32> = 0x4000..0x8000;
/// From here up, games keep interrupt tables and stacks.
pub const INTERRUPT_TABLES: u32 = 0xFD00;
/// The user-defined graphics. BASIC's stack starts just under them.
pub const GRAPHICS: u32 = 0xFF58;

/// The port that pages [`BANKS`].
pub const PAGING_PORT: u16 = 0x7FFD;
/// The port of the +2A and +3 that chooses a pair of ROMs, or one of [`Banks::all_ram`].
pub const SECOND_PAGING_PORT: u16 = 0x1FFD;

/// The paging of the 128K and the machines that follow it, through port $7FFD.
pub const BANKS: Banks = Banks {
    count: 8,
    slots: [None, Some(5), Some(2), Some(0)],
    window: 0xC000..0x10000,
    screens: [5, 7],
    contended: &[1, 3, 5, 7],
    port_lines: 0x8002,
    pages_on_read: true,
    all_ram: &[],
};

/// The Spectrum family.
pub static PLATFORM: Platform = Platform {
    name: "Spectrum",
    family: Family::Spectrum,
    cpu: Cpu::Z80,
    rom: ROM,
    ram: ROM.end..0x10000,
    system_end: BASIC,
    areas: &[
        Area::new("ROM", ROM),
        Area::new("screen", SCREEN),
        Area::new("system variables", SCREEN.end..BASIC),
        Area::new("BASIC", BASIC..ABOVE_BASIC),
    ],
    rom_handler: RomHandler {
        entries: &[0x0038],
        base: Some((Register::IY, 0x5C3A)),
        // KSTATE and LAST_K, FLAGS, and FRAMES.
        writes: &[0x5C00..0x5C09, 0x5C3B..0x5C3C, 0x5C78..0x5C7B],
    },
    screen: Screen {
        width: 256,
        height: 192,
        byte_width: 8,
        memory: SCREEN,
        extension: "scr",
    },
    palette: Palette {
        names: [
            "black", "blue", "red", "magenta", "green", "cyan", "yellow", "white",
        ],
        colours: &hues::<16>([1, 2, 0], &[0xD7, 0xFF]),
    },
    keyboard: Keyboard {
        rows: [
            "shift z x c v",
            "a s d f g",
            "q w e r t",
            "1 2 3 4 5",
            "0 9 8 7 6",
            "p o i u y",
            "enter l k j h",
            "space symbol m n b",
        ],
        joystick: "joy_right joy_left joy_down joy_up joy_fire",
        pairs: &[
            ("left", "shift+5"),
            ("down", "shift+6"),
            ("up", "shift+7"),
            ("right", "shift+8"),
            ("delete", "shift+0"),
            ("break", "shift+space"),
            ("comma", "symbol+n"),
            ("period", "symbol+m"),
            ("semicolon", "symbol+o"),
            ("quote", "symbol+p"),
        ],
    },
};

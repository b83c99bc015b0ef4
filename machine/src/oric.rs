//! What the Oric-1 and the Atmos have.

use std::ops::Range;

use crate::palette::hues;
use crate::{Area, Cpu, Family, Keyboard, Palette, Platform, RomHandler, Screen};

/// The 6502's page zero.
pub const PAGE_ZERO: Range<u32> = 0..0x100;
/// Its stack.
pub const STACK: Range<u32> = 0x100..0x200;
/// The ROM's variables and vectors.
pub const ROM_VARIABLES: Range<u32> = 0x200..0x300;
/// The VIA and other ports.
pub const PORTS: Range<u32> = 0x300..0x400;
/// What lies between the page of disk systems and the memory of HIRES.
pub const PROGRAM: Range<u32> = 0x500..HIRES_FONTS.start;
/// Where the two fonts are in HIRES.
pub const HIRES_FONTS: Range<u32> = 0x9800..0xA000;
/// The HIRES bitmap.
pub const BITMAP: Range<u32> = 0xA000..0xBF40;
/// Where the two fonts are in TEXT.
pub const TEXT_FONTS: Range<u32> = 0xB400..0xBB80;
/// The first of them, which goes to the start of [`HIRES_FONTS`] when the mode changes.
pub const TEXT_FONT: Range<u32> = 0xB400..0xB800;
/// The TEXT screen. Its last three rows show in HIRES too.
pub const TEXT_SCREEN: Range<u32> = 0xBB80..0xBFE0;
/// The ROM.
pub const ROM: Range<u32> = 0xC000..0x10000;

/// The Oric family.
pub static PLATFORM: Platform = Platform {
    name: "Oric",
    family: Family::Oric,
    cpu: Cpu::M6502,
    rom: ROM,
    ram: PORTS.end..ROM.start,
    system_end: PORTS.end,
    areas: &[
        Area::new("page zero", PAGE_ZERO),
        Area::new("stack", STACK),
        Area::new("ROM variables", ROM_VARIABLES),
        Area::new("I/O", PORTS),
        Area {
            caution: Some("disk systems use this page"),
            ..Area::new("free without a disk system", PORTS.end..PROGRAM.start)
        },
        Area::new("HIRES fonts", HIRES_FONTS),
        Area::new("screen", BITMAP.start..ROM.start),
        Area::new("ROM", ROM),
    ],
    rom_handler: RomHandler {
        entries: &[0xEC03, 0xEE22],
        base: None,
        // The keys that are down, three timers, and the last key.
        writes: &[0x208..0x20A, 0x272..0x278, 0x2DF..0x2E0],
    },
    screen: Screen {
        width: 240,
        height: 200,
        byte_width: 6,
        memory: BITMAP,
        extension: "hir",
    },
    palette: Palette {
        names: [
            "black", "red", "green", "yellow", "blue", "magenta", "cyan", "white",
        ],
        colours: &hues::<8>([0, 1, 2], &[0xFF]),
    },
    keyboard: Keyboard {
        rows: [
            "7 n 5 v _ 1 x 3",
            "j t r f _ escape q d",
            "m 6 b 4 ctrl z 2 c",
            "k 9 semicolon minus _ _ backslash quote",
            "space comma period up shift left down right",
            "u i o p funct delete right_bracket left_bracket",
            "y h g e _ a s w",
            "8 l 0 slash right_shift enter _ equals",
        ],
        joystick: "joy_right joy_left joy_fire joy_down joy_up",
        pairs: &[],
    },
};

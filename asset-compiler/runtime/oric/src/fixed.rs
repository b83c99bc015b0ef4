//! The pieces that are the same in every build: the files in `routines/`, and look-up tables.

use tapesmith_link::{Library, Piece};
use tapesmith_program::RegionKind;

use crate::code::routine;
use crate::shape::Look;
use crate::{erase, moved};

/// In each file, a line `;;; name` starts a piece.
const FILES: [&str; 4] = [
    include_str!("../routines/background.s"),
    include_str!("../routines/clip.s"),
    include_str!("../routines/input.s"),
    include_str!("../routines/machine.s"),
];

/// Those of their labels that a program may use.
pub const NAMES: [&str; 16] = [
    "background",
    "background_capture",
    "background_capture_box",
    "background_restore_box",
    "frame_pace",
    "frame_ticks",
    "frame_wait",
    "hires_enter",
    "joystick_read",
    "keys_down",
    "keys_read",
    "sentinels_ceiling",
    "sentinels_floor",
    "sentinels_scan",
    "sprite_x",
    "sprite_y",
];

/// The pieces that a program may write to.
const VARIABLES: [&str; 3] = ["sprite_x", "frame_ticks", "keys_down"];

/// The bytes of a HIRES screen.
pub const SCREEN_BYTES: usize = 8000;

pub fn library() -> Library {
    let mut library = Library::default();
    for section in FILES.iter().flat_map(|file| file.split("\n;;; ").skip(1)) {
        let (name, text) = section.split_once('\n').unwrap_or_default();
        let mut piece = routine(name, text);
        if VARIABLES.contains(&name) {
            piece.kind = RegionKind::Buffer;
        }
        library.add(piece);
    }
    library.pieces.extend(erase::ladder());
    for look in Look::ALL {
        library.pieces.extend([true, false].map(|split| moved::shared_loop(split, look)));
    }
    library.add(Piece::source("__nothing", "__nothing\n        rts\n"));
    library.add(Piece::space("background", SCREEN_BYTES as u32).aligned(256));
    library.add(Piece::space("sentinels_ceiling", 40));
    library.add(Piece::space("sentinels_floor", 40));

    // By x: its column, and which of a frame's shifts it needs.
    library.add(Piece::bytes("__columns", (0..240).map(|x| x / 6).collect()));
    for shifts in [2, 3, 6] {
        library
            .add(Piece::bytes(format!("__shifts{shifts}"), (0..240).map(|x| x % 6 * shifts / 6).collect()));
    }
    // By half of y: the address of the even line.
    for (name, half) in [("__pair_low", 0), ("__pair_high", 1)] {
        let bytes = (0..100).map(|pair: u16| (0xA000 + 80 * pair).to_le_bytes()[half]);
        library.add(Piece::bytes(name, bytes.collect()));
    }
    library
}

//! The shared pieces that are worked out: loops for each look, and look-up tables.

use tapesmith_machine::oric::{BITMAP, PLATFORM};

use super::code::Code;
use super::shape::Look;
use super::{LINE_BYTES, erase, moved};
use crate::link::{Library, Piece};

pub fn library() -> Library {
    let mut library = Library::default();
    library.pieces.extend(erase::ladder());
    for look in Look::ALL {
        library
            .pieces
            .extend([true, false].map(|split| moved::shared_loop(split, look).0));
    }
    library.add(nothing().piece());

    // By x: its column, and which of a frame's shifts it needs.
    let across = 0..PLATFORM.screen.width as u8;
    library.add(Piece::bytes(
        "__columns",
        across.clone().map(|x| x / 6).collect(),
    ));
    library.alias("screen_columns", "__columns");
    for shifts in [2, 3, 6] {
        library.add(Piece::bytes(
            format!("__shifts{shifts}"),
            across.clone().map(|x| x % 6 * shifts / 6).collect(),
        ));
    }
    // By half of y: the address of the even line.
    for (name, half) in [("__pair_low", 0), ("__pair_high", 1)] {
        let addresses = BITMAP.step_by(2 * LINE_BYTES);
        library.add(Piece::bytes(
            name,
            addresses
                .map(|address| address.to_le_bytes()[half])
                .collect(),
        ));
    }
    library
}

/// Every routine of a sprite that is wholly clear.
pub fn nothing() -> Code {
    let mut code = Code::at("__nothing");
    code.ops("rts");
    code
}

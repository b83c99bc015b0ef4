//! The routine that shows a scene.

use std::ops::Range;

use tapesmith_machine::oric::BITMAP;

use super::code::{Code, ops};
use crate::link::Piece;

/// `lines` labels the scene's bytes, which lack the even lines within `half`. If they are packed,
/// they unpack to `unpacked_size` bytes.
pub fn show_scene(
    label: &str,
    lines: &str,
    half: &Range<usize>,
    unpacked_size: Option<usize>,
) -> Piece {
    let mut code = Code::at(label);
    let mut source = lines.to_owned();
    if let Some(size) = unpacked_size {
        // Spreading the lines out from the background's end never overtakes those still to be read.
        source = format!("(background+{})", BITMAP.len() - size);
        ops!(
            code,
            "lda #<{source} : sta unpack_to : lda #>{source} : sta unpack_to+1"
        );
        ops!(code, "lda #<{lines} : ldx #>{lines} : jsr unpack");
    }
    ops!(
        code,
        "lda #<{source} : sta __table : lda #>{source} : sta __table+1"
    );
    ops!(
        code,
        "ldx #{} : ldy #{} : jmp __scene_show",
        half.start,
        half.end
    );
    code.piece()
}

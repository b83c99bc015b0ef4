//! What the Oric's ULA shows for HIRES bytes. Blink and changes of mode are left out.

use tapesmith_machine::oric::PLATFORM;

use crate::Image;
use crate::colour::oric_rgba;

pub(crate) const COLUMNS: usize = PLATFORM.screen.width / PLATFORM.screen.byte_width;
pub(crate) const LINES: usize = PLATFORM.screen.height;

/// Six pixels of paper.
pub(crate) const BLANK: u8 = 0x40;
/// The bit that shows a byte's colours XOR 7.
pub(crate) const INVERSE: u8 = 0x80;
/// The attribute for black paper; the other colours follow it.
pub(crate) const PAPER: u8 = 0x10;

/// The picture that lines of `columns` bytes show.
pub(crate) fn show(bytes: &[u8], columns: usize) -> Image {
    let mut pixels = Vec::with_capacity(6 * bytes.len());
    for line in bytes.chunks(columns) {
        let mut ink = 7;
        let mut paper = 0;
        for &byte in line {
            match byte & 0x78 {
                0 => ink = byte & 7,
                PAPER => paper = byte & 7,
                _ => {}
            }
            let bits = if byte & 0x60 == 0 { 0 } else { byte };
            let flip = if byte & INVERSE == 0 { 0 } else { 7 };
            for bit in (0..6).rev() {
                pixels.push(oric_rgba(
                    flip ^ if bits >> bit & 1 == 1 { ink } else { paper },
                ));
            }
        }
    }
    Image::from_pixels(6 * columns, bytes.len() / columns, pixels)
}

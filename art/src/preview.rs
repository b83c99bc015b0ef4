//! Pictures of a sheet as the machine will draw it, to look at before any code is written.

use tapesmith_source::{Diagnostic, Result};

use crate::colour::{oric_rgba, vga_palette};
use crate::{Colours, Frame, Image, MAX_PIXELS, Rgba, Rows, Sheet};

pub(crate) const PAGE: Rgba = [0x28, 0x28, 0x30, 255];
const PATTERN: [Rgba; 2] = [[0x4C, 0x66, 0x8C, 255], [0x66, 0x84, 0xAE, 255]];
const MASK: [Rgba; 2] = [[0x10, 0x10, 0x14, 255], [0xB4, 0xB4, 0xBC, 255]];
/// The digits, 3 pixels by 5, in reading order from bit 14.
pub(crate) const DIGITS: [u16; 10] = [
    0x7B6F, 0x2C97, 0x73E7, 0x73CF, 0x5BC9, 0x79CF, 0x79EF, 0x7249, 0x7BEF, 0x7BCF,
];

/// A frame beside its mask, under its number.
struct Card<'a> {
    sheet: &'a Sheet,
    palette: Vec<Rgba>,
    scale: usize,
    width: usize,
    height: usize,
    /// The room above for the number; none on sheets too large to enlarge.
    heading: usize,
}

impl<'a> Card<'a> {
    /// The largest cards of which `count` make a picture that still suits a screen.
    fn new(sheet: &'a Sheet, count: usize) -> Result<Self> {
        let pixels = (2 * sheet.width + 3) * (sheet.height + 2);
        let scale = (2..=8)
            .rev()
            .find(|scale| count * pixels * scale * scale <= 3 << 20)
            .unwrap_or(1);
        let heading = if scale > 1 { 14 } else { 0 };
        let width = ((2 * sheet.width + 3) * scale).max(heading * 3);
        let height = (sheet.height + 2) * scale + heading;
        if width * height * sheet.frames.len() > 4 * MAX_PIXELS || width.max(height) > 0xFFFF {
            let error =
                Diagnostic::error("the preview would be over the limit of 8192x8192 pixels in all");
            return Err(error.help("choose fewer `--frames`").into());
        }
        let palette = match sheet.colours {
            Colours::Indexed if sheet.source.palette.is_empty() => vga_palette(),
            Colours::Indexed => sheet.source.palette.clone(),
            _ => (0..=255).map(oric_rgba).collect(),
        };
        Ok(Self {
            sheet,
            palette,
            scale,
            width,
            height,
            heading,
        })
    }

    fn draw(&self, image: &mut Image, left: usize, top: usize, index: usize) {
        let mut square = |x: usize, y: usize, size: usize, colour| {
            for at in 0..size * size {
                image.set(left + x + at % size, top + y + at / size, colour);
            }
        };
        let Sheet {
            width,
            height,
            frames,
            ..
        } = self.sheet;
        let scale = self.scale;
        for (x, y) in (0..*height).flat_map(|y| (0..*width).map(move |x| (x, y))) {
            let (picture, mask) = self.pixel(&frames[index], x, y);
            square(
                (1 + x) * scale,
                self.heading + (1 + y) * scale,
                scale,
                picture,
            );
            square(
                (2 + width + x) * scale,
                self.heading + (1 + y) * scale,
                scale,
                mask,
            );
        }
        for (place, digit) in index
            .to_string()
            .bytes()
            .enumerate()
            .filter(|_| self.heading > 0)
        {
            for dot in
                (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 != 0)
            {
                square(
                    scale + (place * 4 + dot % 3) * 2,
                    scale + 2 + dot / 3 * 2,
                    2,
                    MASK[1],
                );
            }
        }
    }

    /// What a pixel shows over the pattern, and in the mask.
    fn pixel(&self, frame: &Frame, x: usize, y: usize) -> (Rgba, Rgba) {
        let own = self.palette[usize::from(frame.colour(x, y))];
        match frame.solid.get(x, y) {
            // A split line's sprite rows have no background to mask.
            _ if self.sheet.colours == Colours::Oric
                && self.sheet.rows != Rows::All
                && y % 2 == 1 =>
            {
                (own, PAGE)
            }
            true => (own, MASK[0]),
            false => (PATTERN[(x / 2 + y / 2) % 2], MASK[1]),
        }
    }
}

impl Sheet {
    /// Every frame, numbered and enlarged, over a pattern and beside its mask (light keeps the
    /// background).
    pub fn preview(&self) -> Result<Image> {
        let count = self.frames.len().max(1);
        let card = Card::new(self, count)?;
        let columns = (count * card.height * 2 / card.width)
            .isqrt()
            .clamp(1, count);
        let mut image = Image::new(
            columns * card.width,
            count.div_ceil(columns) * card.height,
            PAGE,
        );
        for index in 0..self.frames.len() {
            card.draw(
                &mut image,
                index % columns * card.width,
                index / columns * card.height,
                index,
            );
        }
        Ok(image)
    }

    /// The frames of [`Sheet::preview`] one after another, as a GIF file that keeps their
    /// durations.
    #[cfg(feature = "gif")]
    pub fn preview_gif(&self) -> Result<Vec<u8>> {
        let card = Card::new(self, self.frames.len().div_ceil(16))?;
        let frames = (0..self.frames.len()).map(|index| {
            let mut image = Image::new(card.width, card.height, PAGE);
            card.draw(&mut image, 0, 0, index);
            (image, self.durations.get(index).copied().unwrap_or(150))
        });
        crate::write::gif(card.width, card.height, frames)
            .map_err(|error| Diagnostic::error(format!("cannot make the GIF: {error}")).into())
    }
}

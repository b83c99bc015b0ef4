//! A picture of the screen.

mod reference;

use tapesmith_art::IndexedImage;
use tapesmith_art::settings::Rect;
use tapesmith_emulator_core::Picture;
use tapesmith_machine::{Family, Palette, Rgb, Target};

/// What a machine shows: 320x240 with the border on a Spectrum, 240x224 on an Oric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Rows of the machine's colour numbers. On a Spectrum, 8 is added for bright colours other
    /// than black.
    pub pixels: Vec<u8>,
    /// How each number looks.
    pub palette: &'static [Rgb],
    /// The part that the bitmap covers.
    bitmap: Rect,
    family: Family,
}

impl Screen {
    pub(crate) fn new(picture: Picture, target: Target) -> Screen {
        let Picture {
            width,
            height,
            pixels,
            bitmap_left,
            bitmap_top,
            ..
        } = picture;
        let platform = target.platform();
        let bitmap = Rect {
            x: bitmap_left,
            y: bitmap_top,
            width: platform.screen.width,
            height: platform.screen.height,
        };
        Screen {
            width,
            height,
            pixels,
            palette: platform.palette.colours,
            bitmap,
            family: platform.family,
        }
    }

    /// The colour number at a pixel.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    /// The part that a bitmap covers: without a Spectrum's border or an Oric's three last rows of
    /// text.
    pub fn bitmap(&self) -> Screen {
        let IndexedImage {
            width,
            height,
            pixels,
            ..
        } = self.image().cropped(self.bitmap);
        Screen {
            width,
            height,
            pixels,
            bitmap: Rect {
                x: 0,
                y: 0,
                width,
                height,
            },
            ..*self
        }
    }

    /// The same picture, to enlarge or to add to an [`Animation`](crate::Animation).
    pub fn image(&self) -> IndexedImage {
        IndexedImage {
            width: self.width,
            height: self.height,
            pixels: self.pixels.clone(),
            palette: self.palette.to_vec(),
        }
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.image().to_png()
    }

    fn machine_palette(&self) -> &'static Palette {
        &self.family.platform().palette
    }
}

//! The plain value that every reader gives.

use std::path::PathBuf;

use crate::Bitmap;

/// Red, green, blue and alpha. Alpha under 128 is clear, whatever colour it hides.
pub type Rgba = [u8; 4];

/// What an art file holds, whatever its format.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// The file that it came from, for messages.
    pub path: PathBuf,
    /// The width of every frame.
    pub width: usize,
    /// The height of every frame.
    pub height: usize,
    /// One image for a still picture or a sheet; several for an animation. Never empty.
    pub frames: Vec<Image>,
    /// Named runs of frames.
    pub tags: Vec<Tag>,
    /// Milliseconds for each frame, or nothing if the format has no timing.
    pub durations: Vec<u32>,
}

/// One rectangle of pixels, with whatever else its format stores about them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The width in pixels.
    pub width: usize,
    /// The height in pixels.
    pub height: usize,
    /// The colours as the artist saw them, row after row from the top.
    pub pixels: Vec<Rgba>,
    /// Which pixels are ink, where the format says so (.scr, .zxp, .sev, text).
    pub ink: Option<Bitmap>,
    /// Which pixels are solid, where the format stores a mask (.sev, text).
    pub solid: Option<Bitmap>,
    /// The Spectrum attributes, where the format stores them.
    pub attributes: Option<Attributes>,
    /// Each pixel's palette index, where the format has a palette.
    pub indices: Option<Vec<u8>>,
}

/// Spectrum attribute bytes for cells 8 pixels wide, left to right and then down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attributes {
    /// 8, except in multicolour .zxp files.
    pub cell_height: usize,
    /// `width.div_ceil(8)` bytes for each row of cells.
    pub bytes: Vec<u8>,
}

/// A named run of frames.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag {
    /// The name as the artist typed it. [`Sheet::constants`](crate::Sheet::constants) makes labels
    /// of it.
    pub name: String,
    /// The first frame, from 0.
    pub first: usize,
    /// The last frame, inclusive.
    pub last: usize,
    /// How it plays: 0 forward, 1 reverse, 2 ping-pong, 3 ping-pong from the end.
    pub direction: u8,
    /// How many times it plays, or 0 for ever. Each way of a ping-pong counts as one.
    pub repeat: usize,
}

impl Picture {
    /// A picture of equal-sized frames, with no name, tags or timing.
    pub fn new(frames: Vec<Image>) -> Self {
        let (width, height) = frames
            .first()
            .map_or((0, 0), |image| (image.width, image.height));
        Self {
            width,
            height,
            frames,
            ..Self::default()
        }
    }
}

impl Image {
    /// An image of one colour.
    pub fn new(width: usize, height: usize, colour: Rgba) -> Self {
        Self::from_pixels(width, height, vec![colour; width * height])
    }

    /// An image of `width * height` pixels in reading order.
    pub fn from_pixels(width: usize, height: usize, pixels: Vec<Rgba>) -> Self {
        Self {
            width,
            height,
            pixels,
            ..Self::default()
        }
    }

    /// An image whose pixels are `pixel(x, y)`.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> Rgba,
    ) -> Self {
        Self::from_pixels(
            width,
            height,
            (0..width * height)
                .map(|i| pixel(i % width, i / width))
                .collect(),
        )
    }

    /// The pixel at a place inside the image.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Rgba {
        self.pixels[y * self.width + x]
    }

    /// Paints a pixel. One outside the image is ignored.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, colour: Rgba) {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x] = colour;
        }
    }

    /// The colours alone, each pixel `scale` times as wide and as high.
    pub fn enlarged(&self, scale: usize) -> Self {
        Self::from_fn(self.width * scale, self.height * scale, |x, y| {
            self.get(x / scale, y / scale)
        })
    }
}

//! Pictures as PNG and GIF files.

#[cfg(feature = "gif")]
mod gif;

use tapesmith_machine::Rgb;

#[cfg(feature = "gif")]
pub use self::gif::{Animation, gif};
use crate::Image;
use crate::settings::Rect;

/// A picture whose pixels are numbers in a palette.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexedImage {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Row after row.
    pub pixels: Vec<u8>,
    /// How each number looks.
    pub palette: Vec<Rgb>,
}

impl IndexedImage {
    /// The number at a pixel.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    /// A part of it.
    pub fn cropped(
        &self,
        Rect {
            x,
            y,
            width,
            height,
        }: Rect,
    ) -> IndexedImage {
        let rows = self.pixels.chunks(self.width).skip(y).take(height);
        let pixels = rows.flat_map(|row| &row[x..x + width]).copied().collect();
        IndexedImage {
            width,
            height,
            pixels,
            palette: self.palette.clone(),
        }
    }

    /// The same with each pixel `scale` times as wide and high.
    pub fn enlarged(&self, scale: usize) -> IndexedImage {
        let mut pixels = Vec::with_capacity(self.pixels.len() * scale * scale);
        for row in self.pixels.chunks(self.width) {
            let wide: Vec<u8> = row
                .iter()
                .flat_map(|&pixel| std::iter::repeat_n(pixel, scale))
                .collect();
            pixels.extend(wide.repeat(scale));
        }
        IndexedImage {
            width: self.width * scale,
            height: self.height * scale,
            pixels,
            palette: self.palette.clone(),
        }
    }

    /// The bytes of a PNG file.
    ///
    /// # Panics
    /// If it has no pixels, or not as many as its size says.
    pub fn to_png(&self) -> Vec<u8> {
        png(self.width, self.height, &self.pixels, |encoder| {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(self.palette.concat());
            encoder.set_filter(png::Filter::NoFilter);
        })
    }
}

impl Image {
    /// The bytes of a PNG file.
    ///
    /// # Panics
    /// If it has no pixels, or not as many as its size says.
    pub fn to_png(&self) -> Vec<u8> {
        png(
            self.width,
            self.height,
            self.pixels.as_flattened(),
            |encoder| {
                encoder.set_color(png::ColorType::Rgba);
                // Enlarged pixel art repeats its rows, so this filter does as well as a search for
                // the best.
                encoder.set_filter(png::Filter::Up);
            },
        )
    }
}

fn png(
    width: usize,
    height: usize,
    samples: &[u8],
    set_up: impl Fn(&mut png::Encoder<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    set_up(&mut encoder);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(samples));
    written.expect("a picture has as many pixels as its size says, and at least one");
    bytes
}

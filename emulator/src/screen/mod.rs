//! A picture of the screen.

mod animation;
mod reference;

pub use animation::Animation;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// What a machine shows: 320x240 with the border on a Spectrum, 240x224 on an Oric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Rows of the machine's colour numbers. On a Spectrum, 8 is added for bright colours other than black.
    pub pixels: Vec<u8>,
    /// How each number looks.
    pub palette: &'static [Rgb],
    /// The left, top, width and height of the bitmap: 256x192 inside the border, or the Oric's 240x200.
    pub(crate) bitmap: [usize; 4],
}

impl Screen {
    /// The colour number at a pixel.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    /// The part that a bitmap covers: without a Spectrum's border or an Oric's three last rows of text.
    pub fn bitmap(&self) -> Screen {
        let [left, top, width, height] = self.bitmap;
        let rows = self.pixels.chunks(self.width).skip(top).take(height);
        let pixels = rows.flat_map(|row| &row[left..left + width]).copied().collect();
        Screen { width, height, pixels, palette: self.palette, bitmap: [0, 0, width, height] }
    }

    /// The same with each pixel `scale` times as wide and high.
    pub fn enlarged(&self, scale: usize) -> Screen {
        let mut pixels = Vec::with_capacity(self.pixels.len() * scale * scale);
        for row in self.pixels.chunks(self.width) {
            let wide: Vec<u8> = row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, scale)).collect();
            pixels.extend(wide.repeat(scale));
        }
        let (width, height, bitmap) =
            (self.width * scale, self.height * scale, self.bitmap.map(|n| n * scale));
        Screen { width, height, pixels, palette: self.palette, bitmap }
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        indexed_png(self.width, self.palette, &self.pixels)
    }
}

fn indexed_png(width: usize, palette: &[Rgb], pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("a screen has a valid size and palette");
    bytes
}

//! Pictures as files.

use crate::Image;

impl Image {
    /// The image as a PNG file. An image with no pixels gives no bytes.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        // Enlarged pixel art repeats its rows, so this filter does as well as a search for the best.
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        if written.is_ok() { bytes } else { Vec::new() }
    }
}

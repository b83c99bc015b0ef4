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

/// An endless animation of opaque images, each with its milliseconds.
#[cfg(feature = "gif")]
pub fn gif(
    width: usize,
    height: usize,
    frames: impl Iterator<Item = (Image, u32)>,
) -> Result<Vec<u8>, gif::EncodingError> {
    let (width, height) = (width as u16, height as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for (image, milliseconds) in frames {
        let (mut palette, mut indices) = (Vec::new(), Vec::with_capacity(image.pixels.len()));
        for run in image.pixels.chunk_by(|a, b| a == b) {
            if palette.len() < 256 && !palette.contains(&run[0]) {
                palette.push(run[0]);
            }
            let index =
                (0..palette.len()).min_by_key(|&index| crate::colour::distance(palette[index], run[0]));
            indices.resize(indices.len() + run.len(), index.unwrap_or(0) as u8);
        }
        let palette: Vec<u8> = palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette, None);
        // Viewers slow down anything under two hundredths of a second.
        frame.delay = (milliseconds / 10).clamp(2, 0xFFFF) as u16;
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()
}

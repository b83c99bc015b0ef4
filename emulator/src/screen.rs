//! A picture of the screen, and pictures as PNG and GIF files.

use std::io::Cursor;

use tapesmith_source::{Diagnostic, File, Result};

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

    /// Compares with a PNG file of the whole screen or of its [bitmap](Screen::bitmap). The file's colours are
    /// taken as the nearest of the machine's, so a picture from another emulator or a paint program will do.
    ///
    /// If they differ, the error carries a picture named `difference.png`: the file, the screen and the pixels
    /// that differ, side by side.
    pub fn compare(&self, file: &File) -> Result<()> {
        let path = file.path().display();
        let (actual, expected) = self
            .read_like(file.bytes())
            .map_err(|why| Diagnostic::error(format!("cannot compare the screen with {path}: {why}")))?;
        let differs = |at: &usize| expected[*at] != actual.pixels[*at];
        let Some(first) = (0..expected.len()).find(differs) else { return Ok(()) };
        let count = (first..expected.len()).filter(differs).count();
        let (x, y) = (first % actual.width, first / actual.width);
        let error = Diagnostic::error(format!(
            "the screen differs from {path} in {count} pixels, first at x {x}, y {y}"
        ));
        Err(tapesmith_source::Error::from(error).attach("difference.png", actual.beside(&expected)))
    }

    /// This screen or its bitmap, whichever has the size of `png`, and that picture's colour numbers.
    fn read_like(&self, png: &[u8]) -> Result<(Screen, Vec<u8>), String> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| format!("it is not a PNG file ({error})"))?;
        let (width, height) = reader.info().size();
        let actual = [self.clone(), self.bitmap()]
            .into_iter()
            .find(|screen| (screen.width, screen.height) == (width as usize, height as usize))
            .ok_or_else(|| {
                let [.., bitmap_width, bitmap_height] = self.bitmap;
                format!(
                    "it is {width}x{height}, not {}x{} or {bitmap_width}x{bitmap_height}",
                    self.width, self.height
                )
            })?;
        let mut samples = vec![0; 4 * actual.pixels.len()];
        let frame = reader.next_frame(&mut samples).map_err(|error| error.to_string())?;
        let mut last = ([0; 3], 0);
        let expected = samples.chunks(frame.color_type.samples()).take(actual.pixels.len()).map(|pixel| {
            let colour = if let [red, green, blue, ..] = *pixel { [red, green, blue] } else { [pixel[0]; 3] };
            if colour != last.0 {
                last = (colour, self.nearest(colour));
            }
            last.1
        });
        let expected = expected.collect();
        Ok((actual, expected))
    }

    fn nearest(&self, colour: Rgb) -> u8 {
        let distance =
            |other: &Rgb| other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>();
        (0..).zip(self.palette).min_by_key(|(_, other)| distance(other)).map_or(0, |(number, _)| number)
    }

    fn beside(&self, expected: &[u8]) -> Vec<u8> {
        const GAP: usize = 8;
        let [grey, dark, light, marked] = [0, 1, 2, 3].map(|extra| self.palette.len() as u8 + extra);
        let palette = [self.palette, &[[128; 3], [24; 3], [72; 3], [255, 48, 48]]].concat();
        let mut pixels = Vec::new();
        for (expected, actual) in expected.chunks(self.width).zip(self.pixels.chunks(self.width)) {
            pixels.extend([expected, &[grey; GAP], actual, &[grey; GAP]].concat());
            pixels.extend(expected.iter().zip(actual).map(|(expected, &actual)| match actual {
                _ if actual != *expected => marked,
                0..=3 => dark,
                _ => light,
            }));
        }
        indexed_png(3 * self.width + 2 * GAP, &palette, &pixels)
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

/// An animated GIF, made from a screen for each 50 Hz frame. It stores only what changes.
#[derive(Default)]
pub struct Animation {
    encoder: Option<gif::Encoder<Vec<u8>>>,
    shown: Vec<u8>,
    /// The last picture, which is written once its duration is known.
    pending: Option<gif::Frame<'static>>,
}

impl Animation {
    const FRAME_DELAY: u16 = 2;

    /// An animation with no frames.
    pub fn new() -> Animation {
        Animation::default()
    }

    /// Adds a frame, of the same size as any before.
    pub fn add(&mut self, screen: &Screen) {
        if let Some(pending) = &mut self.pending
            && self.shown == screen.pixels
            && let Some(delay) = pending.delay.checked_add(Self::FRAME_DELAY)
        {
            pending.delay = delay;
            return;
        }
        self.flush();
        self.encoder.get_or_insert_with(|| {
            let (width, height) = (screen.width as u16, screen.height as u16);
            let encoder = gif::Encoder::new(Vec::new(), width, height, screen.palette.as_flattened());
            let mut encoder = encoder.expect("a screen has a valid palette");
            encoder.set_repeat(gif::Repeat::Infinite).expect("memory can be written");
            encoder
        });
        let [mut left, mut top, mut right, mut bottom] = [screen.width, screen.height, 0, 0];
        for (y, (row, shown)) in
            screen.pixels.chunks(screen.width).zip(self.shown.chunks(screen.width)).enumerate()
        {
            if row != shown {
                let same = |(a, b): &(&u8, &u8)| a == b;
                left = left.min(row.iter().zip(shown).take_while(same).count());
                right = right.max(screen.width - row.iter().zip(shown).rev().take_while(same).count());
                (top, bottom) = (top.min(y), y + 1);
            }
        }
        if bottom == 0 {
            [left, top, right, bottom] = [0, 0, screen.width, screen.height];
        }
        let changed = Screen { bitmap: [left, top, right - left, bottom - top], ..screen.clone() }.bitmap();
        let frame = gif::Frame::from_indexed_pixels(
            changed.width as u16,
            changed.height as u16,
            changed.pixels,
            None,
        );
        self.pending =
            Some(gif::Frame { left: left as u16, top: top as u16, delay: Self::FRAME_DELAY, ..frame });
        self.shown.clone_from(&screen.pixels);
    }

    fn flush(&mut self) {
        if let (Some(encoder), Some(frame)) = (&mut self.encoder, self.pending.take()) {
            encoder.write_frame(&frame).expect("memory can be written");
        }
    }

    /// The bytes of the GIF file; none if no frame was added.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.encoder.map_or(Vec::new(), |encoder| encoder.into_inner().expect("memory can be written"))
    }
}

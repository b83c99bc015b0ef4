//! Comparing a screen with a reference picture.

use std::io::Cursor;
use std::path::Path;

use tapesmith_source::{Diagnostic, File, Files, Outputs, Result};

use super::{Rgb, Screen, indexed_png};

impl Screen {
    /// Checks this against the reference picture at `path`, and tells whether that was written.
    ///
    /// A missing reference is written, and is an error unless `update` is set. A reference that differs is
    /// replaced if `update` is set; otherwise the two and their difference are written to `difference`.
    pub fn expect(&self, path: &Path, difference: &Path, update: bool) -> Result<bool> {
        let files = Files::new();
        let exists = path.exists();
        let compared = if exists { self.compare(&*files.read(path)?) } else { Ok(()) };
        match compared {
            Ok(()) if exists => Ok(false),
            // A file that is no picture of a screen was named by mistake, and is not replaced.
            Err(error) if error.attachments.is_empty() => Err(error),
            Err(mut error) if !update => {
                Outputs::new().add(difference, error.attachments.remove(0).bytes).write(&files)?;
                let note =
                    format!("expected, actual and difference are side by side in {}", difference.display());
                Err(error.diagnostics.remove(0).note(note).into())
            }
            _ => {
                Outputs::new().add(path, self.to_png()).write(&Files::new())?;
                let message = format!(
                    "there was no reference picture, so the screen was written to {}",
                    path.display()
                );
                if update {
                    Ok(true)
                } else {
                    Err(Diagnostic::error(message).help("look at it, and keep it if it is right").into())
                }
            }
        }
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

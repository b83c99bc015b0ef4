//! Comparing a screen with a reference picture.

use std::path::Path;

use tapesmith_art::{IndexedImage, colour, read_picture};
use tapesmith_source::{Diagnostic, File, Files, Outputs, Result};

use super::Screen;

impl Screen {
    /// Checks this against the reference picture at `path`, and tells whether that was written.
    ///
    /// A missing reference is written, and is an error unless `update` is set. A reference that
    /// differs is replaced if `update` is set; otherwise the two and their difference are written
    /// to `difference`.
    pub fn expect(&self, path: &Path, difference: &Path, update: bool) -> Result<bool> {
        let files = Files::new();
        let exists = path.exists();
        let compared = if exists {
            self.compare(&*files.read(path)?)
        } else {
            Ok(())
        };
        match compared {
            Ok(()) if exists => Ok(false),
            // A file that is no picture of a screen was named by mistake, and is not replaced.
            Err(error) if error.attachments.is_empty() => Err(error),
            Err(mut error) if !update => {
                Outputs::new()
                    .add(difference, error.attachments.remove(0).bytes)
                    .write(&files)?;
                let note = format!(
                    "expected, actual and difference are side by side in {}",
                    difference.display()
                );
                Err(error.diagnostics.remove(0).note(note).into())
            }
            _ => {
                Outputs::new()
                    .add(path, self.to_png())
                    .write(&Files::new())?;
                let message = format!(
                    "there was no reference picture, so the screen was written to {}",
                    path.display()
                );
                if update {
                    Ok(true)
                } else {
                    Err(Diagnostic::error(message)
                        .help("look at it, and keep it if it is right")
                        .into())
                }
            }
        }
    }

    /// Compares with a PNG file of the whole screen or of its [bitmap](Screen::bitmap). The file's
    /// colours are taken as the nearest of the machine's, so a picture from another emulator or a
    /// paint program will do.
    ///
    /// If they differ, the error carries a picture named `difference.png`: the file, the screen and
    /// the pixels that differ, side by side.
    pub fn compare(&self, file: &File) -> Result<()> {
        let path = file.path().display();
        let (actual, expected) = self.read_like(file).map_err(|why| {
            Diagnostic::error(format!("cannot compare the screen with {path}: {why}"))
        })?;
        let differs = |at: &usize| expected[*at] != actual.pixels[*at];
        let Some(first) = (0..expected.len()).find(differs) else {
            return Ok(());
        };
        let count = (first..expected.len()).filter(differs).count();
        let x = first % actual.width;
        let y = first / actual.width;
        let error = Diagnostic::error(format!(
            "the screen differs from {path} in {count} pixels, first at x {x}, y {y}"
        ));
        Err(tapesmith_source::Error::from(error).attach("difference.png", actual.beside(&expected)))
    }

    /// This screen or its bitmap, whichever has the size of `file`, and that picture's colour
    /// numbers.
    fn read_like(&self, file: &File) -> Result<(Screen, Vec<u8>), String> {
        // Only a PNG file may be replaced by one.
        if !file.bytes().starts_with(b"\x89PNG") {
            return Err("it is not a PNG file".into());
        }
        let files = Files::in_memory();
        files.insert(file.path(), file.bytes());
        let picture = read_picture(&files, file.path())
            .map_err(|mut error| error.diagnostics.remove(0).message)?;
        let fits =
            |screen: &Screen| screen.width == picture.width && screen.height == picture.height;
        let actual = [self.clone(), self.bitmap()]
            .into_iter()
            .find(fits)
            .ok_or_else(|| {
                let whole = format!("{}x{}", self.width, self.height);
                let bitmap = format!("{}x{}", self.bitmap.width, self.bitmap.height);
                format!(
                    "it is {}x{}, not {whole} or {bitmap}",
                    picture.width, picture.height
                )
            })?;
        let palette = self.machine_palette();
        let mut pixels = picture.frames[0].pixels.clone();
        let bright = colour::Brightness::of(palette, &pixels).level;
        colour::restate_bright(palette, &mut pixels, bright);
        let mut expected = Vec::new();
        for run in pixels.chunk_by(|a, b| a == b) {
            expected.extend(std::iter::repeat_n(
                colour::closest(palette, run[0]),
                run.len(),
            ));
        }
        Ok((actual, expected))
    }

    fn beside(&self, expected: &[u8]) -> Vec<u8> {
        const GAP: usize = 8;
        let [grey, dark, light, marked] =
            [0, 1, 2, 3].map(|extra| self.palette.len() as u8 + extra);
        let palette = [self.palette, &[[128; 3], [24; 3], [72; 3], [255, 48, 48]]].concat();
        let mut pixels = Vec::new();
        for (expected, actual) in expected
            .chunks(self.width)
            .zip(self.pixels.chunks(self.width))
        {
            pixels.extend([expected, &[grey; GAP], actual, &[grey; GAP]].concat());
            pixels.extend(
                expected
                    .iter()
                    .zip(actual)
                    .map(|(expected, &actual)| match actual {
                        _ if actual != *expected => marked,
                        0..=3 => dark,
                        _ => light,
                    }),
            );
        }
        IndexedImage {
            width: 3 * self.width + 2 * GAP,
            height: self.height,
            pixels,
            palette,
        }
        .to_png()
    }
}

//! Pictures of a map for people: as the machine shows it, and with its rooms, flags and objects.

use std::collections::BTreeSet;

use tapesmith_source::{Diagnostic, Result};

use super::Map;
use crate::colour::over;
use crate::preview::{DIGITS, PAGE};
use crate::screen::oric::ula;
use crate::settings::Size;
use crate::{Image, MAX_PIXELS, Rgba};

// Neither machine has these colours.
const ROOM: Rgba = [150, 150, 170, 255];
const OBJECT: Rgba = [255, 128, 0, 255];
const FLAGS: [Rgba; 8] = [
    [110, 210, 255, 255],
    [140, 230, 110, 255],
    [255, 110, 140, 255],
    [170, 130, 255, 255],
    [240, 220, 120, 255],
    [70, 170, 150, 255],
    [200, 140, 100, 255],
    [255, 190, 230, 255],
];
/// How strongly a flag's colour lies over its cell, of 255.
const WASH: u8 = 70;

/// A to Z in the form of the digits: each octal figure is a row.
const LETTERS: [u16; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
    0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
];
/// The most letters of a name that are written.
const MAX_LABEL: usize = 20;
/// The height of a line of the key to the flags.
const KEY_LINE: usize = 16;

impl Map {
    /// The whole map as the machine shows it, pixel for pixel.
    pub fn picture(&self) -> Result<Image> {
        let (width, height) = (self.width(), self.height());
        if width * height > 4 * MAX_PIXELS {
            let message =
                format!("a picture of {width}x{height} is over the limit of 8192x8192 in all");
            return Err(Diagnostic::error(message)
                .help("choose a part with `--rect`")
                .into());
        }
        let Size(across, down) = self.tile_size;
        let mut pixels = Vec::with_capacity(width * height);
        // An Oric's tile takes its colours from what is to its left in the room.
        if self.has_serial_attributes() {
            let span = self.tile_span();
            for y in 0..height {
                let line: Vec<_> = (0..self.columns * span)
                    .map(|x| self.byte_at(x, y))
                    .collect();
                pixels.extend(ula::show(&line, self.room_size.0 * span).pixels);
            }
            return Ok(Image::from_pixels(width, height, pixels));
        }
        for (y, column) in (0..height).flat_map(|y| (0..self.columns).map(move |at| (y, at))) {
            pixels.extend(
                &self.tile_at(column, y / down).shown.pixels[y % down * across..][..across],
            );
        }
        Ok(Image::from_pixels(width, height, pixels))
    }

    /// The map enlarged, with its rooms numbered, its flags in colour and a box around each object.
    /// A key to the flags is under it.
    pub fn preview(&self) -> Result<Image> {
        let fits = |scale: &usize| self.width() * self.height() * scale * scale <= MAX_PIXELS / 2;
        let scale = (2..=3).rev().find(fits).unwrap_or(1);
        let mut canvas = Canvas(self.picture()?.enlarged(scale));
        self.mark_flags(&mut canvas, scale);
        for room in (0..self.room_count()).filter(|_| self.room_count() > 1) {
            let rect = self.room_rect(room);
            let corner = ((rect.x * scale) as i64, (rect.y * scale) as i64);
            canvas.outline(
                corner,
                ((rect.width * scale) as i64, (rect.height * scale) as i64),
                ROOM,
            );
            canvas.label(corner, &room.to_string(), scale, ROOM);
        }
        let scaled = |length: i32| i64::from(length) * scale as i64;
        for object in &self.objects {
            let (x, y) = (scaled(object.x), scaled(object.y));
            let size = (scaled(object.width).max(3), scaled(object.height).max(3));
            canvas.outline((x, y), size, OBJECT);
            let text_scale = scale.div_ceil(2);
            canvas.label(
                (x, (y - 7 * text_scale as i64).max(0)),
                &object.kind,
                text_scale,
                OBJECT,
            );
        }
        self.add_key(&mut canvas);
        Ok(canvas.0)
    }

    fn mark_flags(&self, canvas: &mut Canvas, scale: usize) {
        let (width, height) = (
            (self.tile_size.0 * scale) as i64,
            (self.tile_size.1 * scale) as i64,
        );
        for (cell, &flag) in self
            .flags
            .iter()
            .enumerate()
            .filter(|(_, flag)| **flag != 0)
        {
            let x = (cell % self.columns) as i64 * width;
            let y = (cell / self.columns) as i64 * height;
            canvas.fill((x, y), (width, height), self.flag_colour(flag), WASH);
            if width >= 16 && height >= 16 {
                canvas.label(
                    (x, y + height - 7),
                    &flag.to_string(),
                    1,
                    self.flag_colour(flag),
                );
            }
        }
    }

    /// Bits are coloured by the highest that is set.
    fn flag_colour(&self, flag: u8) -> Rgba {
        let number = if self.flags_are_bits {
            flag.ilog2() as u8
        } else {
            flag - 1
        };
        FLAGS[usize::from(number) % FLAGS.len()]
    }

    fn add_key(&self, canvas: &mut Canvas) {
        let used: BTreeSet<u8> = self
            .flags
            .iter()
            .copied()
            .filter(|&flag| flag != 0)
            .collect();
        let mut corner = (canvas.0.width as i64, 0);
        for flag in used {
            let has = |value: u8| value == flag || self.flags_are_bits && value & flag != 0;
            let names = self.flag_names.iter().filter(|(_, value)| has(*value));
            let text = names.fold(flag.to_string(), |text, (name, _)| format!("{text} {name}"));
            let width = 8 * text.chars().count().min(MAX_LABEL) as i64 + 12;
            if corner.0 + width > canvas.0.width as i64 {
                corner = (2, canvas.0.height as i64 + 1);
                canvas.0.height += KEY_LINE;
                canvas
                    .0
                    .pixels
                    .resize(canvas.0.width * canvas.0.height, PAGE);
            }
            canvas.label(corner, &text, 2, self.flag_colour(flag));
            corner.0 += width;
        }
    }
}

/// An image to draw on. What falls outside it is cut off.
struct Canvas(Image);

impl Canvas {
    fn fill(&mut self, (x, y): (i64, i64), (width, height): (i64, i64), colour: Rgba, opacity: u8) {
        let image = &mut self.0;
        for y in y.max(0)..(y + height).min(image.height as i64) {
            for x in x.max(0)..(x + width).min(image.width as i64) {
                let pixel = &mut image.pixels[y as usize * image.width + x as usize];
                *pixel = over(*pixel, colour, opacity);
            }
        }
    }

    fn outline(&mut self, (x, y): (i64, i64), (width, height): (i64, i64), colour: Rgba) {
        self.fill((x, y), (width, 1), colour, 255);
        self.fill((x, y + height - 1), (width, 1), colour, 255);
        self.fill((x, y), (1, height), colour, 255);
        self.fill((x + width - 1, y), (1, height), colour, 255);
    }

    /// Writes the letters and digits of some text, dark on a colour.
    fn label(&mut self, (x, y): (i64, i64), text: &str, scale: usize, colour: Rgba) {
        let scale = scale as i64;
        let letters = || text.chars().take(MAX_LABEL);
        self.fill(
            (x, y),
            ((4 * letters().count() as i64 + 1) * scale, 7 * scale),
            colour,
            255,
        );
        for (place, letter) in (0..).zip(letters()) {
            let glyph = letter
                .to_digit(36)
                .and_then(|at| DIGITS.iter().chain(&LETTERS).nth(at as usize));
            for bit in (0..15).filter(|bit| glyph.is_some_and(|glyph| glyph & 0x4000 >> bit != 0)) {
                let corner = (
                    x + (4 * place + 1 + bit % 3) * scale,
                    y + (1 + bit / 3) * scale,
                );
                self.fill(corner, (scale, scale), PAGE, 255);
            }
        }
    }
}

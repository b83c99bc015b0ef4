//! Fonts that come as bytes, and not as a picture: .ch8 and .fzx.

use tapesmith_machine::{Family, Target};
use tapesmith_source::{Diagnostic, Files, Result, Settings, has_extension};

use super::{Glyph, fzx, inked_width};
use crate::screen::oric::ula;
use crate::screen::palette::{BLACK, WHITE};
use crate::screen::{Converted, FitSettings, Preview, TileSettings};
use crate::settings::{ShapeSettings, Size};
use crate::{Bitmap, Image};

/// The codes from the space to 255.
const MAX_GLYPHS: usize = 224;

/// The glyphs in a row of the preview.
const PREVIEW_COLUMNS: usize = 16;

/// The glyphs of such a file, from the space on. There is at least one.
pub(in crate::screen) struct Stored {
    pub glyphs: Vec<Glyph>,
    /// Whether each has an advance of its own.
    pub has_widths: bool,
}

impl Stored {
    /// Neither format has a signature, so they are told by their names.
    pub fn is_named(settings: &TileSettings) -> bool {
        let path = &settings.picture.source;
        has_extension(path, "ch8") || has_extension(path, "fzx")
    }

    /// `None` if the source is a picture.
    pub fn read(settings: &TileSettings, files: &Files) -> Result<Option<Stored>> {
        if !Stored::is_named(settings) {
            return Ok(None);
        }
        const REASON: &str = "it is for a font that is a picture";
        let origin = &settings.origin;
        let cutting = ["layers", "scale", "rect", "margin", "gap", "scan", "frames"];
        origin.refuse(&cutting, REASON)?;
        origin.refuse(&["attributes", "order", "merge", "map"], REASON)?;
        origin.refuse_all(ShapeSettings::SCHEMA, REASON)?;
        origin.refuse_all(FitSettings::SCHEMA, REASON)?;

        let file = origin.read("source", &settings.picture.source, files)?;
        let has_widths = has_extension(&settings.picture.source, "fzx");
        let glyphs = if has_widths {
            origin.refuse(&["size"], "a .fzx font has its own sizes")?;
            fzx::read(file.bytes())
        } else {
            ch8(file.bytes())
        };
        let mut glyphs = glyphs.map_err(|why| {
            let message = format!("{} cannot be read: {why}", file.path().display());
            origin.error("source", message)
        })?;
        if let Some(size) = settings.grid.size {
            crop(&mut glyphs, size).map_err(|error| error.or_at(origin.place_of("size")))?;
        }
        Ok(Some(Stored { glyphs, has_widths }))
    }

    /// The table that a sheet of these glyphs would give, in cells that fit the widest.
    pub fn table(&self, target: Target) -> Converted {
        let Stored { glyphs, .. } = self;
        let pixels = target.platform().screen.byte_width;
        let always = match target.family() {
            Family::Spectrum => 0,
            Family::Oric => ula::BLANK,
        };
        let height = glyphs[0].ink.height();
        let widths = glyphs.iter().map(|glyph| glyph.ink.width());
        let width = widths.max().unwrap_or(1);
        let mut bytes = Vec::new();
        for Glyph { ink, .. } in glyphs {
            for y in 0..height {
                let lefts = (0..width as i32).step_by(pixels);
                bytes.extend(lefts.map(|left| always | ink.bits(left, y, pixels)));
            }
        }
        let rows = glyphs.len().div_ceil(PREVIEW_COLUMNS);
        let shown = Image::from_fn(PREVIEW_COLUMNS * width, rows * height, |x, y| match glyphs
            .get(y / height * PREVIEW_COLUMNS + x / width)
        {
            Some(glyph) if glyph.ink.get(x % width, y % height) => WHITE,
            _ => BLACK,
        });
        let constants = [
            ("count", glyphs.len()),
            ("width", width),
            ("height", height),
            ("stride", bytes.len() / glyphs.len()),
        ];
        Converted {
            constants: constants
                .map(|(name, value)| (name.into(), value as i32))
                .into(),
            ..Converted::new(bytes, Preview::new(shown, None))
        }
    }
}

/// Eight bytes for each glyph, as in the Spectrum's ROM.
fn ch8(bytes: &[u8]) -> Result<Vec<Glyph>, String> {
    // A file of all 256 codes starts with the control codes.
    let bytes = match bytes.len() {
        2048 => &bytes[2048 - 8 * MAX_GLYPHS..],
        _ => bytes,
    };
    if !bytes.len().is_multiple_of(8) || !(1..=MAX_GLYPHS).contains(&(bytes.len() / 8)) {
        return Err(format!(
            "a .ch8 font has 8 bytes for each of 1 to {MAX_GLYPHS} glyphs, usually 768 in all, and this has {}",
            bytes.len()
        ));
    }
    let glyph = |rows: &[u8]| Glyph {
        ink: Bitmap::from_fn(8, 8, |x, y| rows[y] << x & 0x80 != 0),
        kern: 0,
        advance: 8,
    };
    Ok(bytes.chunks(8).map(glyph).collect())
}

/// Keeps the top left of each glyph, which must hold all of its ink.
fn crop(glyphs: &mut [Glyph], Size(width, height): Size) -> Result<()> {
    if width > 8 || height > 8 {
        let message = format!("a .ch8 font's glyphs are at most 8x8, not {width}x{height}");
        return Err(Diagnostic::error(message).into());
    }
    for (code, glyph) in (b' '..=u8::MAX).zip(glyphs) {
        let ink = Bitmap::from_fn(width, height, |x, y| glyph.ink.get(x, y));
        if ink.count() != glyph.ink.count() {
            let character = char::from(code);
            let message = format!("the glyph for {character:?} has ink outside {width}x{height}");
            let note = format!("it is {} pixels wide", inked_width(&glyph.ink).unwrap_or(0));
            let error = Diagnostic::error(message).note(note);
            return Err(error.help("give a larger `size`, or none").into());
        }
        glyph.ink = ink;
        glyph.advance = width;
    }
    Ok(())
}

//! The Spectrum's own formats: .scr, SevenuP's .sev and ZX-Paintbrush's .zxp.

use super::binary::Fields;
use super::lines::{Line, lines};
use super::{Fault, Read, check_size};
use crate::colour::{CLEAR, spectrum_rgba};
use crate::{Attributes, Bitmap, Image, Picture};

/// A whole screen or its top one or two thirds, with or without attributes.
pub fn scr(bytes: &[u8]) -> Read<Picture> {
    let bytes = without_plus3dos_header(bytes);
    let Some(thirds) = (1..=3).find(|thirds| [2048 * thirds, 2304 * thirds].contains(&bytes.len()))
    else {
        return Err(Fault::new(format!("a Spectrum screen cannot be {} bytes long", bytes.len())).help(
            "a screen is 6912 bytes, or 6144 without attributes; one or two thirds of one are read too",
        ));
    };
    let (bitmap, attributes) = bytes.split_at(2048 * thirds);
    let ink = Bitmap::from_fn(256, 64 * thirds, |x, y| {
        bitmap[(y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | x >> 3] << (x % 8) >= 0x80
    });
    let attributes = (!attributes.is_empty()).then(|| Attributes {
        cell_height: 8,
        bytes: attributes.to_vec(),
    });
    Ok(Picture::new(vec![shown(ink, None, attributes)]))
}

fn without_plus3dos_header(bytes: &[u8]) -> &[u8] {
    if bytes.starts_with(b"PLUS3DOS\x1A") {
        bytes.get(128..).unwrap_or(bytes)
    } else {
        bytes
    }
}

pub fn sev(bytes: &[u8]) -> Read<Picture> {
    let mut fields = Fields(bytes);
    fields.take(4)?;
    let version = (fields.u8()?, fields.u8()?);
    let kind = fields.u16()?;
    let last = fields.u16()?;
    let width = fields.u16()?;
    let height = fields.u16()?;
    let (masked, count) = match (version, kind) {
        ((0, 0), _) => (false, 1),
        ((0, 6 | 8), 1 | 2) => (kind == 2, last + 1),
        _ => {
            return Err(Fault::damaged(format!(
                "version {}.{}, kind {kind}, is unknown",
                version.0, version.1
            )));
        }
    };
    check_size(width, height, count)?;
    let columns = width.div_ceil(8);
    let cells = columns * height.div_ceil(8);
    let plane = |data: &[u8], cell_size: usize| {
        Bitmap::from_fn(width, height, |x, y| {
            data[(y / 8 * columns + x / 8) * cell_size + y % 8] << (x % 8) >= 0x80
        })
    };
    let mut frames = Vec::new();
    for _ in 0..count {
        let data = fields.take(cells * 9)?;
        let solid = if masked {
            Some(plane(fields.take(cells * 8)?, 8).inverted())
        } else {
            None
        };
        let attributes = Attributes {
            cell_height: 8,
            bytes: data.chunks(9).map(|cell| cell[8]).collect(),
        };
        frames.push(shown(plane(data, 9), solid, Some(attributes)));
    }
    if !fields.0.is_empty() {
        return Err(Fault::damaged(format!(
            "{} bytes follow its last frame",
            fields.0.len()
        )));
    }
    Ok(Picture::new(frames))
}

pub fn zxp(bytes: &[u8]) -> Read<Picture> {
    let mut lines = lines(bytes)
        .filter(|line| !line.text.is_empty())
        .skip(1)
        .peekable();
    // A row of an 8-pixel picture has one attribute, with no space to tell it by.
    let is_pixels =
        |line: &Line| line.text.len() > 2 && !line.text.iter().any(u8::is_ascii_whitespace);
    let rows: Vec<Line> = std::iter::from_fn(|| lines.next_if(is_pixels)).collect();
    let width = rows.first().map_or(0, |row| row.text.len());
    let height = rows.len();
    check_size(width, height, 1)?;
    for row in &rows {
        row.expect_length(row.text.len(), width, "pixels")?;
        if let Some(x) = row.text.iter().position(|c| !b"01*".contains(c)) {
            return Err(Fault::new("a pixel must be `0`, `1` or `*`").at(row.range(x..x + 1)));
        }
    }
    let ink = Bitmap::from_fn(width, height, |x, y| rows[y].text[x] == b'1');
    let solid = Bitmap::from_fn(width, height, |x, y| rows[y].text[x] != b'*');
    let solid = (solid.count() < width * height).then_some(solid);

    let columns = width.div_ceil(8);
    let mut attributes = Vec::new();
    for line in lines {
        let row = line
            .words()
            .map(|word| word.hex_pair())
            .collect::<Read<Vec<u8>>>()?;
        if row.len() == 64 && columns != 64 {
            break; // A ULAplus palette.
        }
        line.expect_length(row.len(), columns, "attributes")?;
        attributes.extend(row);
    }
    let count = attributes.len() / columns;
    let attributes = match [8, 4, 2, 1]
        .into_iter()
        .find(|&cell| height.div_ceil(cell) == count)
    {
        Some(cell_height) => Some(Attributes {
            cell_height,
            bytes: attributes,
        }),
        None => {
            return Err(Fault::damaged(format!(
                "{count} rows of attributes do not fit {height} of pixels"
            )));
        }
    };
    Ok(Picture::new(vec![shown(ink, solid, attributes)]))
}

/// The image as a Spectrum shows it; white on black if it has no attributes.
fn shown(ink: Bitmap, solid: Option<Bitmap>, attributes: Option<Attributes>) -> Image {
    let columns = ink.width().div_ceil(8);
    let image = Image::from_fn(ink.width(), ink.height(), |x, y| {
        let attribute = attributes
            .as_ref()
            .map_or(7, |a| a.bytes[y / a.cell_height * columns + x / 8]);
        match (ink.get(x, y), &solid) {
            (false, Some(solid)) if !solid.get(x, y) => CLEAR,
            (on, _) => spectrum_rgba(
                attribute >> if on { 0 } else { 3 } & 7,
                attribute & 0x40 != 0,
            ),
        }
    });
    Image {
        ink: Some(ink),
        solid,
        attributes,
        ..image
    }
}

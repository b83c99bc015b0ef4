//! Windows and OS/2 BMP: 1 to 32 bits a pixel, bit fields and run lengths.
//!
//! Read here since the decoders on offer drop the palette indices, which byte-per-pixel sprites
//! need.

use super::binary::{Fields, unpack};
use super::{Fault, Read, check_size, indexed};
use crate::{Image, Picture, Rgba};

struct Header {
    width: usize,
    height: usize,
    top_down: bool,
    depth: usize,
    run_lengths: bool,
    /// The bits of red, green, blue and alpha in a pixel.
    masks: [u32; 4],
    palette: Vec<Rgba>,
}

pub fn read(bytes: &[u8]) -> Read<Picture> {
    let mut fields = Fields(bytes);
    fields.take(10)?;
    let start = fields.u32()?;
    let mut data = Fields(bytes);
    let header = header(&mut Fields(data.take(start)?.get(14..).unwrap_or_default()))?;
    let Header {
        width,
        height,
        depth,
        ..
    } = header;
    let (depth, stride) = if header.run_lengths {
        (8, width)
    } else {
        (depth, (width * depth).div_ceil(32) * 4)
    };
    let expanded = if header.run_lengths {
        expand(&mut data, &header)?
    } else {
        Vec::new()
    };
    let stored = if header.run_lengths {
        &expanded
    } else {
        data.take(stride * height)?
    };
    let rows =
        (0..height).map(|y| &stored[if header.top_down { y } else { height - 1 - y } * stride..]);
    if depth <= 8 {
        let indices = rows.flat_map(|row| unpack(row, depth, width)).collect();
        return Ok(Picture::new(vec![indexed(
            width,
            height,
            indices,
            &header.palette,
        )?]));
    }
    let pixel = |bytes: &[u8]| {
        let value = bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u32::from(byte));
        header.masks.map(|mask| {
            (u64::from(value & mask) * 255)
                .checked_div(mask.into())
                .unwrap_or(0) as u8
        })
    };
    let mut pixels: Vec<Rgba> = rows
        .flat_map(|row| row.chunks(depth / 8).take(width).map(pixel))
        .collect();
    // Most writers leave the fourth byte zero; it is alpha only if something uses it.
    if pixels.iter().all(|pixel| pixel[3] == 0) {
        for pixel in &mut pixels {
            pixel[3] = 255;
        }
    }
    Ok(Picture::new(vec![Image::from_pixels(
        width, height, pixels,
    )]))
}

/// Reads what lies between the file header and the pixels.
fn header(fields: &mut Fields) -> Read<Header> {
    let size = fields.u32()?;
    let os2 = size == 12;
    let (width, height) = if os2 {
        (fields.u16()?, fields.u16()?)
    } else {
        (fields.u32()?, fields.u32()?)
    };
    let top_down = (height as i32) < 0;
    let height = (height as i32).unsigned_abs() as usize;
    check_size(width, height, 1)?;
    fields.take(2)?;
    let depth = fields.u16()?;
    let mut rest = Fields(fields.take(size.saturating_sub(if os2 { 12 } else { 16 }))?);
    let compression = rest.u32().unwrap_or(0);
    let mut masks = if depth == 16 {
        [0x7C00, 0x3E0, 0x1F, 0]
    } else {
        [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]
    };
    match (compression, depth) {
        (0, 1 | 2 | 4 | 8 | 16 | 24 | 32) | (1, 8) | (2, 4) => {}
        (3 | 6, 16 | 32) => {
            rest.take(20)?;
            // The oldest header is followed by the masks; later ones include them.
            let from = if size == 40 { &mut *fields } else { &mut rest };
            masks = [
                from.u32()?,
                from.u32()?,
                from.u32()?,
                from.u32().unwrap_or(0),
            ]
            .map(|mask| mask as u32);
        }
        _ => {
            return Err(Fault::new(format!(
                "compression {compression} at {depth} bits a pixel is not supported"
            ))
            .help("save it as a plain BMP or as a PNG"));
        }
    }
    let palette = fields
        .0
        .chunks_exact(if os2 { 3 } else { 4 })
        .take(256)
        .map(|c| [c[2], c[1], c[0], 255]);
    let run_lengths = matches!(compression, 1 | 2);
    Ok(Header {
        width,
        height,
        top_down,
        depth,
        run_lengths,
        masks,
        palette: palette.collect(),
    })
}

/// Expands run lengths to a byte a pixel, in the file's order of rows.
fn expand(
    data: &mut Fields,
    &Header {
        width,
        height,
        depth,
        ..
    }: &Header,
) -> Read<Vec<u8>> {
    let mut indices = vec![0; width * height];
    let mut x = 0;
    let mut y = 0;
    while y < height {
        let count = usize::from(data.u8()?);
        let value = data.u8()?;
        let repeated;
        let (run, count) = match (count, usize::from(value)) {
            (0, 0) => {
                x = 0;
                y += 1;
                continue;
            }
            (0, 1) => break,
            (0, 2) => {
                x += usize::from(data.u8()?);
                y += usize::from(data.u8()?);
                continue;
            }
            (0, count) => (data.take((count * depth).div_ceil(16) * 2)?, count),
            _ => {
                repeated = [value; 255];
                (&repeated[..], count)
            }
        };
        // Some writers encode a row's padding too.
        let row = &mut indices[y * width..][x.min(width)..width];
        for (pixel, index) in row.iter_mut().zip(unpack(run, depth, count)) {
            *pixel = index;
        }
        x += count;
    }
    Ok(indices)
}

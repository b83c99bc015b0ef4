//! JPEG, turned the way up that the camera recorded. Colour profiles are ignored.

use exif::{In, Tag};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Fault, Read, check_size};
use crate::{Image, Picture};

pub fn read(bytes: &[u8]) -> Read<Picture> {
    // Unless it is strict, the decoder makes up what a damaged file lacks.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width, height, 1).map_err(|fault| fault.help("make it smaller in an editor"))?;
    let levels = decoder.decode().map_err(damaged)?;
    if levels.len() != 3 * width * height {
        return Err(damaged("its colours are of an unknown kind"));
    }
    let pixels = levels.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]);
    let image = Image::from_pixels(width, height, pixels.collect());
    let orientation = decoder.exif().and_then(|exif| orientation(exif));
    Ok(Picture::new(vec![upright(image, orientation.unwrap_or(1))]))
}

fn orientation(exif: &[u8]) -> Option<u32> {
    let exif = exif::Reader::new().read_raw(exif.to_vec()).ok()?;
    let field = exif.get_field(Tag::Orientation, In::PRIMARY)?;
    field.value.get_uint(0)
}

fn upright(image: Image, orientation: u32) -> Image {
    let Image { width, height, .. } = image;
    let right = width - 1;
    let bottom = height - 1;
    match orientation {
        2 => Image::from_fn(width, height, |x, y| image.get(right - x, y)),
        3 => Image::from_fn(width, height, |x, y| image.get(right - x, bottom - y)),
        4 => Image::from_fn(width, height, |x, y| image.get(x, bottom - y)),
        5 => Image::from_fn(height, width, |x, y| image.get(y, x)),
        6 => Image::from_fn(height, width, |x, y| image.get(y, bottom - x)),
        7 => Image::from_fn(height, width, |x, y| image.get(right - y, bottom - x)),
        8 => Image::from_fn(height, width, |x, y| image.get(right - y, x)),
        _ => image,
    }
}

fn damaged(why: impl std::fmt::Display) -> Fault {
    let why = why.to_string();
    Fault::new(format!(
        "it is damaged, or a rare kind of JPEG: {}",
        why.trim()
    ))
    .help("open it in an editor, and save it as PNG")
}

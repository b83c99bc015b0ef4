//! Photographs.

use jpeg_encoder::{ColorType, Encoder};

use crate::*;

/// Blocks of 8x8 pixels, which JPEG keeps nearly exactly.
fn blocks(rows: &str) -> Image {
    let mut image = paint(rows).enlarged(8);
    image.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
    image
}

fn jpeg(image: &Image, kind: ColorType, is_progressive: bool, orientation: u8) -> Vec<u8> {
    let levels = |&[r, g, b, _]: &Rgba| match kind {
        ColorType::Luma => vec![g],
        ColorType::Cmyk => vec![!r, !g, !b, 0],
        _ => vec![r, g, b],
    };
    let levels: Vec<_> = image.pixels.iter().flat_map(levels).collect();
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 100);
    encoder.set_progressive(is_progressive);
    let exif = [
        &b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..],
        &[orientation],
        &[0; 7],
    ];
    encoder.add_app_segment(1, &exif.concat()).unwrap();
    encoder
        .encode(&levels, image.width as u16, image.height as u16, kind)
        .unwrap();
    bytes
}

#[track_caller]
fn assert_shows(bytes: &[u8], rows: &str) {
    let image = &read("a.jpg", bytes).unwrap().frames[0];
    let wanted = blocks(rows);
    assert_eq!((image.width, image.height), (wanted.width, wanted.height));
    for (got, wanted) in image
        .pixels
        .as_flattened()
        .iter()
        .zip(wanted.pixels.as_flattened())
    {
        assert!(got.abs_diff(*wanted) <= 4, "{rows}: {got} for {wanted}");
    }
}

#[test]
fn every_kind_of_jpeg_gives_its_colours() {
    for (kind, rows) in [
        (ColorType::Rgb, "rgb/wko"),
        (ColorType::Cmyk, "rgb/wko"),
        (ColorType::Luma, "wek/kew"),
    ] {
        for is_progressive in [false, true] {
            assert_shows(&jpeg(&blocks(rows), kind, is_progressive, 1), rows);
        }
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    let upright = [
        "rgb/wko", "bgr/okw", "okw/bgr", "wko/rgb", "rw/gk/bo", "wr/kg/ob", "ob/kg/wr", "bo/gk/rw",
    ];
    for (orientation, rows) in (1..).zip(upright) {
        assert_shows(
            &jpeg(&blocks("rgb/wko"), ColorType::Rgb, false, orientation),
            rows,
        );
    }
}

#[test]
fn a_damaged_jpeg_is_refused_without_a_panic() {
    let mut rng = Rng::with_seed(2);
    let noise = Image::from_fn(16, 16, |_, _| [rng.u8(..), rng.u8(..), 0, 255]);
    for is_progressive in [false, true] {
        let bytes = jpeg(&noise, ColorType::Rgb, is_progressive, 1);
        let whole = read("a.jpg", &bytes[..]).unwrap();
        for length in (0..bytes.len()).step_by(7) {
            let cut = read("a.jpg", &bytes[..length]);
            assert!(
                cut.ok().is_none_or(|picture| picture == whole),
                "cut to {length}"
            );
        }
        let mut refused = 0;
        for _ in 0..100 {
            let mut bytes = bytes.clone();
            let at = rng.usize(..bytes.len());
            bytes[at] ^= 1 << rng.u8(..8);
            refused += usize::from(read("a.jpg", bytes).is_err());
        }
        assert!(refused > 0);
    }
}

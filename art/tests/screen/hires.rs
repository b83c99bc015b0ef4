use fastrand::Rng;
use tapesmith_art::colour::{distance, oric_rgba};

use super::*;

fn screen(image: &Image, keys: &str) -> Result<Converted> {
    convert_image(Product::Screen, Target::Oric, image, keys)
}

fn hir(bytes: Vec<u8>) -> Result<Converted> {
    convert_file(Product::Screen, Target::Oric, "a.hir", bytes, "")
}

/// Any bytes but blink and changes of mode. `attributes` in 8 are attributes, beside those that
/// chance gives.
fn random_screen(seed: u64, attributes: u8) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let bytes = std::iter::repeat_with(|| {
        if rng.u8(..8) < attributes {
            rng.u8(..) & 0x9F
        } else {
            rng.u8(..)
        }
    });
    bytes
        .filter(|byte| !matches!(byte & 0x7F, 0x0C..=0x0F | 0x18..=0x1F))
        .take(8000)
        .collect()
}

#[test]
fn any_screen_converts_back_to_its_picture() {
    for seed in 0..8 {
        let picture = oric_picture(&random_screen(seed, seed as u8));
        let converted = screen(&picture, "").unwrap();
        assert!(oric_picture(converted.bytes()) == picture, "seed {seed}");
        assert!(*converted.preview.picture() == picture);
        assert!(
            converted
                .bytes()
                .iter()
                .all(|byte| matches!(byte & 0x7F, 0..=7 | 0x10..=0x17 | 0x40..))
        );
    }
}

#[test]
fn an_early_byte_is_chosen_for_what_comes_later() {
    // A yellow byte could as well be yellow paper, but only inverse blue paper leaves white on blue
    // after it.
    let image = oric_picture(&[&[0x94, 0x55][..], &[0x6A; 38]].concat().repeat(200));
    let converted = screen(&image, "").unwrap();
    assert_eq!(converted.bytes()[..2], [0x94, 0x55]);
    assert!(oric_picture(converted.bytes()) == image);
}

/// Every encoding of three bytes is tried, apart from the pixel bits, each of which is free.
#[test]
fn the_nearest_line_is_the_best_of_all_encodings() {
    fn best(pixels: &[Rgba], ink: u8, paper: u8) -> u32 {
        let Some((cell, rest)) = pixels.split_at_checked(6) else {
            return 0;
        };
        let error = |a: u8, b: u8| {
            let nearer = |pixel, flip: u8| {
                distance(pixel, oric_rgba(a ^ flip)).min(distance(pixel, oric_rgba(b ^ flip)))
            };
            [0, 7]
                .map(|flip| cell.iter().map(|&pixel| nearer(pixel, flip)).sum::<u32>())
                .into_iter()
                .min()
                .unwrap()
        };
        let attributes = (0..8).flat_map(|n| {
            [
                error(paper, paper) + best(rest, n, paper),
                error(n, n) + best(rest, ink, n),
            ]
        });
        attributes
            .min()
            .unwrap()
            .min(error(ink, paper) + best(rest, ink, paper))
    }
    let mut rng = Rng::with_seed(1);
    let mut pair = [0; 2];
    let image = Image::from_fn(18, 60, |x, _| {
        if x % 6 == 0 {
            pair = [rng.u8(..8), rng.u8(..8)];
        }
        oric_rgba(pair[usize::from(rng.u8(..4) == 0)])
    });
    let keys = "size = '18x60'\nattributes = 'inline'\nnearest = true";
    let converted = convert_image(Product::Tiles, Target::Oric, &image, keys).unwrap();
    for (pixels, line) in image.pixels.chunks(18).zip(converted.bytes().chunks(3)) {
        let error: u32 = pixels
            .iter()
            .zip(oric_line(line))
            .map(|(&pixel, n)| distance(pixel, oric_rgba(n)))
            .sum();
        assert_eq!(error, best(pixels, 7, 0));
    }
}

#[test]
fn plain_art_gets_plain_bytes() {
    let mut image = Image::new(240, 200, BLACK);
    fill(&mut image, (14, 0, 10, 1), WHITE);
    fill(&mut image, (14, 1, 10, 1), RED);
    let bytes = screen(&image, "").unwrap().tables.remove(0).1;
    assert_eq!(bytes[..5], [0x40, 0x40, 0x4F, 0x7F, 0x40]);
    assert_eq!(bytes[42..45], [0x4F, 0x7F, 0x40]);
    assert!(bytes[40..42].contains(&0x01) && bytes[80..].iter().all(|&byte| byte == 0x40));
}

#[test]
fn an_impossible_line_names_its_first_impossible_pixel() {
    let mut image = Image::new(240, 200, BLACK);
    image.set(62, 37, RED);
    image.set(69, 37, GREEN);
    assert_says(
        screen(&image, ""),
        &["line 37", "pixel (69, 37)", "green", "nearest = true"],
    );
    let converted = screen(&image, "nearest = true").unwrap();
    assert_eq!(converted.preview.changed_pixels(), 1);
    assert!(*converted.preview.picture() == oric_picture(converted.bytes()));

    image.set(64, 37, BLUE);
    assert_says(
        screen(&image, ""),
        &["pixel (64, 37)", "black, red and blue"],
    );
    assert_eq!(
        screen(&image, "").unwrap_err().attachments[0].name,
        "art-faults.png"
    );
}

#[test]
fn a_dithered_photograph_is_a_legal_picture() {
    let converted = screen(&gradient(240, 200), "dither = true").unwrap();
    assert!(*converted.preview.picture() == oric_picture(converted.bytes()));
    assert_says(
        screen(&gradient(240, 200), ""),
        &["no colour of the Oric", "dither = true"],
    );
}

#[test]
fn dither_leaves_a_legal_picture_alone() {
    let picture = oric_picture(&random_screen(11, 2));
    assert!(oric_picture(screen(&picture, "dither = true").unwrap().bytes()) == picture);
}

#[test]
fn hir_files_are_read_bare_or_from_tape() {
    let mut bytes = random_screen(2, 1);
    bytes[..4].copy_from_slice(&[0x16, 0x16, 0x16, 0x24]);
    assert_eq!(hir(bytes.clone()).unwrap().bytes(), bytes);
    for (sync, extra) in [(3, 0), (4, 1), (259, 160)] {
        let header = [0x24, 0, 0, 0x80, 0, 0xBF, 0x40, 0xA0, 0, 0, b'A', 0];
        let tape = [&vec![0x16; sync], &header[..], &bytes, &vec![0; extra]].concat();
        assert_eq!(hir(tape.clone()).unwrap().bytes(), bytes);
        for length in (0..30).chain([4000, 7999]) {
            assert_says(hir(tape[..length].into()), &["a.hir", "8000 bytes"]);
        }
    }
    assert_says(hir(b"LZ77....".into()), &["packed"]);
}

#[test]
fn a_stored_byte_that_leaves_hires_gets_a_warning() {
    let mut bytes = vec![0x40; 8000];
    assert!(hir(bytes.clone()).unwrap().warnings.is_empty());
    bytes[82] = 0x1C;
    assert!(
        hir(bytes).unwrap().warnings[0]
            .message
            .contains("$1C at pixel (12, 2)")
    );
}

use fastrand::Rng;
use tapesmith_art::read_picture;
use tapesmith_art::screen::ScreenChoice;
use tapesmith_source::settings;

use super::*;

const LEVELS: [u8; 3] = [0, 0xD7, 0xFF];
const DIM_BLUE: Rgba = [0, 0, 0xCD, 255];

fn screen(image: &Image, keys: &str) -> Result<Converted> {
    convert_image(Product::Screen, Target::Zx48, image, keys)
}

fn random_screen(seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    (0..6912)
        .map(|_| [0, 0xFF, rng.u8(..), rng.u8(..)][rng.usize(..4)])
        .collect()
}

#[test]
fn any_screen_converts_back_to_its_picture() {
    for seed in 0..4 {
        let picture = spectrum_picture(&random_screen(seed), LEVELS);
        let converted = screen(&picture, "").unwrap();
        assert!(
            spectrum_picture(converted.bytes(), LEVELS) == picture,
            "seed {seed}"
        );
        assert!(*converted.preview.picture() == picture);
        assert!(
            converted.bytes()[6144..]
                .iter()
                .all(|&attribute| attribute < 0x80)
        );
    }
}

#[test]
fn every_editors_palette_gives_the_same_bytes() {
    let bytes = random_screen(9);
    let with = |levels| {
        screen(&spectrum_picture(&bytes, levels), "")
            .unwrap()
            .tables
    };
    let wanted = with([0, 0xCD, 0xFF]);
    for levels in [
        [0, 0xD7, 0xFF],
        [0, 0xC0, 0xFF],
        [0, 0xBF, 0xF0],
        [0x1C, 0xC8, 0xF8],
        [0, 0xDB, 0xF6],
        [0, 0xD7, 0xEF],
        [0, 0xC0, 0xEE],
        [0, 0xB0, 0xE0],
    ] {
        assert!(with(levels) == wanted, "{levels:x?}");
    }
}

#[test]
fn a_stored_screen_is_taken_at_its_word() {
    let bytes = random_screen(3);
    let convert = |bytes: &[u8]| {
        convert_file(Product::Screen, Target::Zx128, "a.SCR", bytes.into(), "").unwrap()
    };
    assert_eq!(convert(&bytes).bytes(), bytes);
    assert_eq!(
        convert(&bytes[..6144]).bytes(),
        [&bytes[..6144], &[7; 768]].concat()
    );
}

#[test]
fn a_new_paper_leaves_flashing_cells_alone() {
    let bytes = random_screen(3);
    let converted = convert_file(
        Product::Screen,
        Target::Zx48,
        "a.scr",
        bytes.clone(),
        "paper = 'red'",
    )
    .unwrap();
    assert!(spectrum_picture(converted.bytes(), LEVELS) == spectrum_picture(&bytes, LEVELS));
    assert!((6144..6912).all(|at| bytes[at] < 0x80 || converted.bytes()[at] == bytes[at]));
    assert_ne!(converted.bytes(), bytes);
}

#[test]
fn dim_and_bright_cannot_share_a_cell() {
    let mut image = Image::new(256, 192, BLACK);
    fill(&mut image, (24, 16, 8, 8), DIM_BLUE);
    image.set(25, 17, YELLOW);
    assert_says(
        screen(&image, ""),
        &[
            "cell (3, 2)",
            "pixel (24, 16)",
            "#0000cd",
            "#ffff00",
            "dim and bright",
        ],
    );
}

#[test]
fn the_errors_picture_marks_every_clash_and_nothing_else() {
    let mut image = Image::new(256, 192, BLACK);
    let clashes: Vec<_> = (0..20).map(|n| (n * 5 % 32, n)).collect();
    for &(column, row) in &clashes {
        image.set(8 * column, 8 * row, RED);
        image.set(8 * column + 1, 8 * row, GREEN);
    }
    let error = screen(&image, "").unwrap_err();
    let files = Files::new();
    let file = files.insert(
        &error.attachments[0].name,
        error.attachments[0].bytes.clone(),
    );
    let marked = &read_picture(&files, file.path()).unwrap().frames[0];
    for (column, row) in (0..768).map(|cell| (cell % 32, cell / 32)) {
        let is_left_as_painted = marked.get(24 * column + 12, 24 * row + 12) == BLACK;
        assert_eq!(is_left_as_painted, clashes.contains(&(column, row)));
    }
    assert_eq!(marked.get(12, 24), ORANGE);
    assert_says::<()>(
        Err(error),
        &[
            "bright red",
            "bright green",
            "black",
            "20 such cells",
            "nearest = true",
        ],
    );
}

#[test]
fn the_commonest_colour_is_paper_in_every_cell() {
    let mut image = Image::new(256, 192, YELLOW);
    fill(&mut image, (8, 8, 15, 15), BLUE);
    fill(&mut image, (64, 64, 8, 8), RED);
    let bytes = screen(&image, "").unwrap().tables.remove(0).1;
    assert!(
        bytes[6144..]
            .iter()
            .all(|attribute| attribute >> 3 & 7 == 6 && attribute & 7 != 6)
    );
    assert_eq!(bytes[6144], 0x71, "a blank cell has the usual ink");
    assert!(spectrum_picture(&bytes, LEVELS) == image);

    let bytes = screen(&image, "paper = 'blue'").unwrap().tables.remove(0).1;
    assert!(
        bytes[6144..]
            .iter()
            .all(|attribute| attribute >> 3 & 7 == 1)
    );
    assert!(spectrum_picture(&bytes, LEVELS) == image);
}

#[test]
fn sprites_show_on_a_blank_screen() {
    for (colour, attribute) in [
        (BLACK, 0x07),
        ([0xD7, 0xD7, 0xD7, 255], 0x38),
        (CLEAR, 0x07),
    ] {
        let converted = screen(&Image::new(256, 192, colour), "").unwrap();
        assert_eq!(
            converted.bytes(),
            [&[0; 6144][..], &[attribute; 768]].concat()
        );
    }
}

#[test]
fn no_colour_changes_unasked() {
    let mut image = Image::new(256, 192, [0xB0, 0xB0, 0xB0, 255]);
    for (colour, words) in [
        (ORANGE, "#ff8000, which is no colour"),
        ([0x80, 0x80, 0x80, 255], "#808080, which is no colour"),
        ([0xD8, 0xD8, 0xD8, 255], "has one dim white"),
    ] {
        image.set(70, 9, colour);
        assert_says(screen(&image, ""), &["pixel (70, 9)", words]);
    }
}

#[test]
fn nearest_changes_only_what_it_must() {
    let legal = spectrum_picture(&random_screen(5), LEVELS);
    let mut image = legal.clone();
    fill(&mut image, (0, 0, 8, 8), RED);
    fill(&mut image, (0, 0, 8, 3), BLUE);
    let mut wanted = image.clone();
    image.set(4, 5, YELLOW);
    wanted.set(4, 5, RED);
    let converted = screen(&image, "nearest = true").unwrap();
    assert!(spectrum_picture(converted.bytes(), LEVELS) == wanted);
    assert_eq!(converted.preview.changed_pixels(), 1);
    assert_eq!(
        converted.preview.enlarged().get(3 * (258 + 4), 3 * 5),
        ORANGE
    );
}

#[test]
fn dither_keeps_a_shades_level() {
    let converted = screen(&Image::new(256, 192, [0, 100, 0, 255]), "dither = true").unwrap();
    let shown = spectrum_picture(converted.bytes(), LEVELS);
    let mean = shown
        .pixels
        .iter()
        .map(|pixel| usize::from(pixel[1]))
        .sum::<usize>()
        / shown.pixels.len();
    assert!((90..110).contains(&mean), "{mean}");
    let photo = screen(&gradient(256, 192), "dither = true").unwrap();
    assert_eq!(
        screen(photo.preview.picture(), "")
            .unwrap()
            .preview
            .picture(),
        photo.preview.picture()
    );
}

#[test]
fn a_picture_of_another_size_is_told_the_way_out() {
    let mut bordered = Image::new(320, 240, ORANGE);
    fill(&mut bordered, (32, 24, 256, 192), BLACK);
    assert_says(
        screen(&bordered, ""),
        &["320x240", "rect = \"32,24,256x192\""],
    );
    bordered.set(40, 30, ORANGE);
    assert_says(
        screen(&bordered, "rect = '32,24,256x192'"),
        &["pixel (40, 30)"],
    );
    assert_says(screen(&gradient(512, 384), ""), &["resize it to 256x192"]);
    assert_says(screen(&Image::new(16, 16, BLACK), ""), &["tiles"]);
}

settings! {
    /// A tape
    struct Tape {
        /// Not used.
        source: String,
        /// Its screen.
        screen: Option<ScreenChoice>,
    }
}

#[test]
fn a_loading_screen_is_a_name_or_a_table() {
    let load = |keys: &str| {
        with_entry(
            Target::Zx48,
            &[("a.png", gradient(256, 192).to_png())],
            keys,
            |tape: &Tape, files| tape.screen.as_ref().unwrap().bytes(Target::Zx48, files),
        )
    };
    assert_says(
        load("screen = 'a.png'"),
        &["screen = { source = \"a.png\", nearest = true }"],
    );
    assert_eq!(
        load("screen = { source = 'a.png', nearest = true }")
            .unwrap()
            .len(),
        6912
    );
}

#[test]
fn an_enlarged_screen_is_read_at_its_own_size() {
    let picture = spectrum_picture(&random_screen(5), LEVELS);
    let wanted = screen(&picture, "").unwrap().tables;
    assert!(screen(&picture.enlarged(2), "").unwrap().tables == wanted);
    let bordered = Image::from_fn(320, 240, |x, y| match (x, y) {
        (32..288, 24..216) => picture.get(x - 32, y - 24),
        _ => RED,
    });
    let screenshot = bordered.enlarged(2);
    assert_says(screen(&screenshot, ""), &["scale = 2"]);
    assert!(
        screen(&screenshot, "scale = 2\nrect = '32,24,256x192'")
            .unwrap()
            .tables
            == wanted
    );
}

#[test]
fn a_level_just_under_bright_is_judged_by_the_others() {
    let convert = |shades: &[Rgba], keys| {
        let mut image = Image::new(256, 192, BLACK);
        for (column, &shade) in shades.iter().enumerate() {
            image.set(8 * column, 0, shade);
        }
        let converted = screen(&image, keys).unwrap();
        (
            converted.bytes()[6144] & 0x40 != 0,
            converted.warnings.len(),
        )
    };
    let red = |level| [level, 0, 0, 255];
    assert_eq!(convert(&[red(0xEE), DIM_BLUE], ""), (true, 0));
    assert_eq!(convert(&[red(0xEE), red(0xD7), BLUE], ""), (true, 0));
    assert_eq!(convert(&[red(0xEE), BLUE], ""), (false, 0));
    assert_eq!(convert(&[red(0xE0), DIM_BLUE], ""), (false, 0));
    assert_eq!(convert(&[red(0xEE)], ""), (false, 1));
    assert_eq!(convert(&[red(0xEE)], "bright = 0xEE"), (true, 0));
    assert_eq!(convert(&[red(0xEE), DIM_BLUE], "bright = 0xF0"), (false, 0));
}

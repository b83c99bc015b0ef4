use fastrand::Rng;

use super::*;

fn table<'a>(converted: &'a Converted, suffix: &str) -> &'a [u8] {
    &converted
        .tables
        .iter()
        .find(|table| table.0 == suffix)
        .unwrap()
        .1
}

fn constant(converted: &Converted, suffix: &str) -> usize {
    converted
        .constants
        .iter()
        .find(|constant| constant.0 == suffix)
        .unwrap()
        .1 as usize
}

fn tiles(image: &Image, keys: &str) -> Result<Converted> {
    convert_image(Product::Tiles, Target::Zx48, image, keys)
}

/// A screen made of five different 16x16 tiles.
fn level() -> Image {
    let mut rng = Rng::with_seed(4);
    let bytes: Vec<u8> = (0..6912).map(|_| rng.u8(..)).collect();
    let set = spectrum_picture(&bytes, [0, 0xD7, 0xFF]);
    let map: Vec<usize> = (0..192).map(|_| rng.usize(..5)).collect();
    Image::from_fn(256, 192, |x, y| {
        set.get(map[y / 16 * 16 + x / 16] * 16 + x % 16, y % 16)
    })
}

#[test]
fn every_layout_draws_the_picture_again() {
    let image = level();
    for (order, place) in [
        ("cells", "separate"),
        ("cells", "after"),
        ("cells", "inline"),
        ("rows", "separate"),
        ("rows", "after"),
        ("columns", "separate"),
        ("columns", "inline"),
    ] {
        let converted = tiles(
            &image,
            &format!("size = 16\norder = '{order}'\nattributes = '{place}'"),
        )
        .unwrap();
        let measures = ["count", "map_width", "map_height"].map(|name| constant(&converted, name));
        assert_eq!(measures, [5, 16, 12]);
        let mut screen = vec![0; 6912];
        for (column, row) in (0..768).map(|cell| (cell % 32, cell / 32)) {
            let number = usize::from(table(&converted, "map")[row / 2 * 16 + column / 2]);
            let tile = &converted.bytes()[number * constant(&converted, "stride")..];
            let cell = if order == "columns" {
                column % 2 * 2 + row % 2
            } else {
                row % 2 * 2 + column % 2
            };
            for line in 0..8 {
                screen[row / 8 * 2048 + line * 256 + row % 8 * 32 + column] = match (order, place) {
                    ("rows", _) => tile[(row % 2 * 8 + line) * 2 + column % 2],
                    (_, "inline") => tile[9 * cell + line],
                    _ => tile[8 * cell + line],
                };
            }
            screen[6144 + row * 32 + column] = match place {
                "separate" => table(&converted, "attributes")[4 * number + cell],
                "after" => tile[32 + cell],
                _ => tile[9 * cell + 8],
            };
        }
        assert!(
            spectrum_picture(&screen, [0, 0xD7, 0xFF]) == image,
            "{order}, {place}"
        );
    }
}

#[test]
fn tiles_merge_only_if_their_colours_match_too() {
    let image = Image::from_fn(24, 8, |x, y| {
        if x % 8 == y {
            [RED, GREEN, RED][x / 8]
        } else {
            BLACK
        }
    });
    let merged = tiles(&image, "").unwrap();
    assert_eq!(
        (table(&merged, "map"), table(&merged, "attributes")),
        (&[0, 1, 0][..], &[0x42, 0x44][..])
    );
    let all = tiles(&image, "merge = false").unwrap();
    assert_eq!((all.bytes().len(), all.tables.len()), (24, 2));
    assert_eq!(tiles(&image, "map = 'none'").unwrap().tables, all.tables);
    assert_eq!(
        tiles(&image, "ink = 'red,green'").unwrap().bytes(),
        [128, 64, 32, 16, 8, 4, 2, 1]
    );
}

#[test]
fn a_map_never_wraps() {
    let image = Image::from_fn(8 * 300, 8, |x, y| {
        if y == 0 && x % 8 < 1 || (x / 8) >> (y + x % 8 / 4 * 8) & 1 == 1 && x % 4 == 1 {
            WHITE
        } else {
            BLACK
        }
    });
    assert_says(tiles(&image, ""), &["300 tiles", "map = \"words\""]);
    assert_eq!(
        table(&tiles(&image, "map = 'words'").unwrap(), "map")[598..],
        [0x2B, 0x01]
    );
}

#[test]
fn a_clash_is_named_where_the_artist_sees_it() {
    let mut image = Image::new(17, 17, ORANGE);
    for (x, y) in [(0, 0), (9, 0), (0, 9), (9, 9)] {
        fill(&mut image, (x, y, 8, 8), BLACK);
    }
    assert_eq!(table(&tiles(&image, "gap = 1").unwrap(), "map"), [0; 4]);
    image.set(10, 10, RED);
    image.set(11, 10, BLUE);
    assert_says(tiles(&image, "gap = 1"), &["pixel (9, 9)", "bright red"]);
    assert_says(
        tiles(&image, "size = 17"),
        &["whole cells", "attributes = \"none\""],
    );
}

#[test]
fn black_art_on_a_clear_ground_does_not_vanish() {
    let converted = tiles(
        &Image::from_fn(8, 8, |x, _| if x < 6 { BLACK } else { CLEAR }),
        "",
    )
    .unwrap();
    assert_eq!(
        (converted.bytes(), table(&converted, "attributes")),
        (&[0xFC; 8][..], &[0x78][..])
    );
}

#[test]
fn stored_tiles_keep_their_flash_and_their_ink() {
    let cells = [
        [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFE, 0x8A],
        [1, 2, 3, 4, 5, 6, 7, 8, 0x49],
    ]
    .concat();
    let file = [b"Sev\0\0\x08\x01\0\x01\0\x08\0\x08\0", &cells[..]].concat();
    let converted = convert_file(
        Product::Tiles,
        Target::Zx48,
        "a.sev",
        file,
        "attributes = 'inline'",
    )
    .unwrap();
    assert_eq!(converted.bytes(), cells);
}

#[test]
fn a_font_keeps_every_glyph_in_order() {
    for (target, width, always) in [(Target::Zx48, 8, 0), (Target::Oric, 6, 0x40)] {
        let is_ink = |x: usize, y: usize| x / width % 2 == 1 && x % width == 1 && y == 3;
        for (ink, paper) in [(BLACK, WHITE), (YELLOW, BLUE), (BLACK, CLEAR)] {
            let image = Image::from_fn(4 * width, 8, |x, y| if is_ink(x, y) { ink } else { paper });
            let font = convert_image(Product::Font, target, &image, "").unwrap();
            let mut wanted = [always; 32];
            for at in [11, 27] {
                wanted[at] |= 1 << (width - 2);
            }
            assert_eq!(font.tables, [(String::new(), wanted.to_vec())]);
            assert_eq!(
                (constant(&font, "count"), constant(&font, "stride")),
                (4, 8)
            );
        }
    }
}

#[test]
fn oric_tiles_in_colour_draw_the_picture_along_their_map() {
    let line = [[0x03, 0x55, 0x6A, 0x40], [0x14, 0xD5, 0x6A, 0x01]]
        .concat()
        .repeat(5);
    let image = oric_picture(&line.repeat(16));
    let converted = convert_image(
        Product::Tiles,
        Target::Oric,
        &image,
        "size = '12x8'\nattributes = 'inline'",
    )
    .unwrap();
    let byte = |at: usize| {
        let number = usize::from(table(&converted, "map")[at / 320 * 20 + at % 40 / 2]);
        converted.bytes()[16 * number + at / 40 % 8 * 2 + at % 2]
    };
    assert!(oric_picture(&(0..640).map(byte).collect::<Vec<_>>()) == image);
    assert!(constant(&converted, "count") <= 20);
}

#[test]
fn a_large_picture_of_noise_is_refused_from_its_top() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Image::from_fn(1032, 1024, |_, y| {
        if y < 128 && rng.bool() { WHITE } else { BLACK }
    });
    let convert = |image| convert_image(Product::Tiles, Target::Zx48, image, "");
    assert_says(convert(&noise), &["at least 2064 tiles", "words"]);
    let mut stray = noise.clone();
    stray.set(3, 4, ORANGE);
    assert_says(convert(&stray), &["pixel (3, 4)", "first 128 lines"]);
}

#[test]
fn enlarged_tiles_need_their_scale_and_plain_blocks_do_not() {
    let mut rng = fastrand::Rng::with_seed(1);
    let art = Image::from_fn(16, 8, |_, _| if rng.bool() { WHITE } else { BLACK });
    let convert =
        |scale, keys: &str| convert_image(Product::Tiles, Target::Zx48, &art.enlarged(scale), keys);
    for keys in ["", "ink = 'light'"] {
        assert_says(convert(2, keys), &["2 times enlarged", "scale = 2"]);
        let reduced = convert(2, &format!("scale = 2\n{keys}")).unwrap();
        assert_eq!(reduced.tables, convert(1, keys).unwrap().tables);
        assert!(convert(8, keys).unwrap().warnings.is_empty());
    }
}

//! Each machine's bytes and colours.

use tapesmith_art::colour::{CLEAR, oric_rgba, spectrum_rgba};

use super::*;
use crate::assert_error;

/// A map of two image layers, `back` and `front`, with Oric tiles of 12x2.
fn oric(back: &Image, front: &Image, keys: &str) -> Result<Map> {
    let layer =
        |name| format!("<imagelayer name='{name}'><image source='{name}.png'/></imagelayer>");
    let map = format!(
        "<map orientation='orthogonal' width='2' height='1' tilewidth='12' tileheight='2'>{}{}</map>",
        layer("back"),
        layer("front")
    );
    let files = files(&[
        ("a.tmx", map.as_bytes()),
        ("back.png", &back.to_png()),
        ("front.png", &front.to_png()),
    ]);
    Map::read(
        &settings("a.tmx", &format!("layers = 'back'\nsize = '12x2'\n{keys}")),
        Target::Oric,
        &files,
    )
}

fn lines(map: &Map) -> [[u8; 4]; 2] {
    [0, 1].map(|y| [0, 1, 2, 3].map(|x| map.byte_at(x, y)))
}

/// Stripes in a colour, from `left` on.
fn stripes(colour: u8, left: usize) -> Image {
    Image::from_fn(24, 2, |x, _| {
        oric_rgba(if x >= left && x % 2 == 0 { colour } else { 0 })
    })
}

#[test]
fn the_orics_colours_run_along_a_room() {
    let none = Image::new(1, 1, CLEAR);
    let white = oric(&stripes(7, 0), &none, "").unwrap();
    assert_eq!((lines(&white), white.tiles.len()), ([[0x6A; 4]; 2], 1));
    assert!(!white.has_serial_attributes());
    let red = oric(&stripes(1, 6), &none, "").unwrap();
    assert_eq!(lines(&red), [[0x01, 0x6A, 0x6A, 0x6A]; 2]);
    assert!(red.has_serial_attributes() && red.picture().unwrap() == stripes(1, 6));
    // Two tiles of the same bytes, on different paper.
    let sky = Image::from_fn(48, 2, |x, _| oric_rgba(if x < 24 { 0 } else { 4 }));
    let files = files(&[("sky.png", &sky.to_png())]);
    let map = Map::read(&settings("sky.png", "size = '12x2'"), Target::Oric, &files).unwrap();
    assert!(map.tiles.len() == 2 && map.picture().unwrap() == sky);
    // The second room starts in white again, with no byte to spare for a change.
    assert_error(
        oric(&stripes(1, 6), &none, "room = '1x1'"),
        &["cell (1, 0)", "red"],
    );
    assert_eq!(
        lines(&oric(&stripes(1, 0), &none, "ink = 'light'").unwrap()),
        lines(&white)
    );
}

#[test]
fn oric_tiles_with_a_byte_to_spare_set_their_own_inks() {
    let none = Image::new(1, 1, CLEAR);
    let art = Image::from_fn(24, 2, |x, y| match (x % 12, x / 12, y) {
        (..6, ..) | (11, ..) => BLACK,
        (_, 1, 1) => oric_rgba(7),
        _ => oric_rgba(2),
    });
    let map = oric(&art, &none, "").unwrap();
    assert_eq!(lines(&map), [[2, 0x7E, 2, 0x7E], [2, 0x7E, 7, 0x7E]]);
    assert!(map.has_independent_tiles());
    assert!(
        !oric(&stripes(1, 6), &none, "")
            .unwrap()
            .has_independent_tiles()
    );
    let front = Image::from_fn(24, 2, |x, _| oric_rgba(if x % 12 == 11 { 1 } else { 7 }));
    let map = oric(&none, &front, "thin = true\nforeground = 'front'").unwrap();
    assert_eq!(lines(&map), [[0x40; 4], [0x86, 0xC1, 0x86, 0xC1]]);
}

#[test]
fn split_line_scenery_has_blank_even_lines_and_inverse_foreground() {
    let post = |width: usize| {
        Image::from_fn(24, 2, |x, _| {
            if (6..6 + width).contains(&x) {
                [255; 4]
            } else {
                CLEAR
            }
        })
    };
    let keys = "thin = true\nforeground = 'front'";
    let map = oric(&stripes(7, 0), &post(6), keys).unwrap();
    assert_eq!(lines(&map), [[0x40; 4], [0x6A, 0xC0, 0x6A, 0x6A]]);
    let green = oric(&stripes(2, 12), &post(6), keys).unwrap();
    assert_eq!(lines(&green)[1].map(|byte| byte & 0x80), [0, 0x80, 0, 0]);
    assert_eq!(green.picture().unwrap().get(12, 1), oric_rgba(2));
    assert_error(
        oric(&stripes(7, 0), &post(5), keys),
        &["pixel (11, 1)", "whole bytes"],
    );
    assert_error(
        oric(&stripes(7, 0), &post(6), "split_line = true"),
        &["only odd lines", "thin = true"],
    );
}

#[test]
fn the_spectrums_foreground_and_spare_tiles() {
    let map = tmx(&(layer("name='a'", &[1; 8]) + &layer("name='b'", &[0, 1, 0, 0, 0, 0, 0, 0])));
    let files = files(&[("a.tmx", map.as_bytes())]);
    let read = |spares| {
        Map::read_with_tiles(
            &settings("a.tmx", "foreground = 'b'"),
            spares,
            Target::Zx48,
            &files,
        )
    };
    let map = read(&[3, 0]).unwrap();
    assert_eq!(
        (&map.cells[..3], &map.spare_tiles[..]),
        (&[0, 1, 0][..], &[2, 0][..])
    );
    assert_eq!(
        [&map.tiles[0].foreground[..], &map.tiles[1].foreground],
        [[[0; 8]], [[0xFF; 8]]]
    );
    assert!(map.tiles[2].shown == painted(1, &[4]));
    assert_error(read(&[4]), &["has no tile 4"]);
}

#[test]
fn a_clash_names_the_layer_and_the_cell() {
    let mut tiles = samples::tiles();
    tiles.set(9, 9, spectrum_rgba(2, true));
    let more = [("tiles.png", &tiles.to_png()[..])];
    assert_error(
        text(samples::TMX, "", &more),
        &["cell (3, 0) of layer \"back\"", "bright red"],
    );
    text(samples::TMX, "nearest = true", &more).unwrap();
    // A tile that is not used does not matter.
    text(&samples::TMX.replace("3,4,", "3,3,"), "", &more).unwrap();
}

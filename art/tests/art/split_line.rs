//! The Oric's split-line blocks.

use tapesmith_art::{split_line_block, split_line_table};

use crate::*;

fn oric(art: &str, keys: &str) -> Result<Sheet> {
    load_files(
        &[("a.sprite", art.replace('/', "\n").as_bytes())],
        keys,
        Colours::Oric,
    )
}

/// The colours that the ULA shows for a line, on black paper.
fn ula(line: &[u8]) -> Vec<u8> {
    let mut ink = 0xFF;
    let byte = |&byte: &u8| {
        assert!(
            byte < 8 || byte > 0x40 && byte < 0x80,
            "a blank byte holds the ink"
        );
        ink = if byte < 8 { byte } else { ink };
        [5, 4, 3, 2, 1, 0].map(|bit| {
            if byte >= 0x40 && byte >> bit & 1 == 1 {
                ink
            } else {
                0
            }
        })
    };
    line.iter().flat_map(byte).collect()
}

#[test]
fn a_block_has_the_bytes_of_the_technique() {
    let sheet = oric("-----......./-rr--......./.......-....", "").unwrap();
    let block = split_line_block(&sheet, 0, 0).unwrap();
    assert_eq!(
        block,
        [
            [0x7F, 0x41, 0x7F],
            [1, 0x58, 1],
            [0x7F, 0x7F, 0x6F],
            [7, 7, 7]
        ]
    );
    assert_eq!(split_line_table(&sheet, 3).unwrap().len(), 4 * 3 + 4 * 4);
    let constants = crate::lay_out("step = 3", &sheet).unwrap().constants;
    assert!(
        constants.contains(&("s3_offset".into(), 12))
            && constants.contains(&("frame_stride".into(), 28))
    );
}

#[test]
fn blocks_decode_to_the_art_at_every_shift() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..60 {
        let width = rng.usize(1..50);
        let height = rng.usize(1..6);
        let mut row = || {
            let mut row = String::new();
            while row.len() < width {
                let colour = rng.choice(['r', 'g', 'y', 'b', 'm', 'c', 'w']).unwrap();
                row.extend((0..rng.usize(..10)).map(|_| [colour, '-', '.'][rng.usize(..3)]));
                row += "...........";
            }
            row[..width].to_owned()
        };
        let art: Vec<String> = (0..height).map(|_| row()).collect();
        let sheet = oric(&art.join("/"), "rows = 'double'\nmirror = true").unwrap();
        for (index, shift) in (0..2).flat_map(|index| (0..6).map(move |shift| (index, shift))) {
            let block = split_line_block(&sheet, index, shift).unwrap();
            assert_eq!(
                (block.len(), block[0].len()),
                (2 * height, 1 + (width + shift).div_ceil(6))
            );
            for (pair, row) in block.chunks(2).zip(&art) {
                for (at, colour) in ula(&pair[1]).into_iter().enumerate() {
                    let x = at.wrapping_sub(6 + shift);
                    let x = if index == 1 {
                        (width - 1).wrapping_sub(x)
                    } else {
                        x
                    };
                    let letter = *row.as_bytes().get(x).unwrap_or(&b'.');
                    assert_eq!(
                        usize::from(colour),
                        b"-rgybmcw".iter().position(|&c| c == letter).unwrap_or(0)
                    );
                    assert_eq!(pair[0][at / 6] >> (5 - at % 6) & 1 == 1, letter == b'.');
                }
            }
        }
    }
}

#[test]
fn a_change_of_ink_with_no_blank_byte_names_the_pixel() {
    let sheet = oric("............../.....r......g.", "").unwrap();
    assert_eq!(
        split_line_block(&sheet, 0, 0).unwrap()[1],
        [1, 0x41, 2, 0x60]
    );
    assert_error(
        split_line_block(&sheet, 0, 1),
        &[
            "a.sprite, frame 0, pixel (12, 1)",
            "red to green",
            "shifted by 1",
        ],
    );
    let second = oric("..../..rg", "size = '2x2'\nmirror = true\npad = 2").unwrap();
    assert_error(
        split_line_block(&second, 3, 0),
        &["frame 1 (mirrored), pixel (2, 1)"],
    );
    assert_eq!(
        show(&oric("..../rrg.", "ink = 'nearest'").unwrap()),
        "..../rrr."
    );
}

#[test]
fn rows_says_what_becomes_of_ink_on_a_mask_row() {
    let art = "-r./.-r/g..";
    assert_error(
        oric(art, ""),
        &[
            "frame 0, pixel (1, 0)",
            "mask row",
            "rows = \"pairs\"",
            "rows = \"double\"",
        ],
    );
    let with = |rows| show(&oric(art, &format!("rows = '{rows}'")).unwrap());
    assert_eq!(with("pairs"), "--./.-r/-..");
    assert_eq!(with("merge"), "--./.rr/-../g..");
    assert_eq!(with("double"), "--./-r./.--/.-r/-../g..");
    assert_eq!(with("all"), art);
}

#[test]
fn rows_that_lose_a_colour_say_so() {
    let merged = oric("g./.r", "rows = 'merge'").unwrap();
    assert_eq!(show(&merged), "-./rr");
    assert!(merged.warnings[0].message.contains("pixel (0, 0)"));
    assert!(
        oric("g./.r", "rows = 'all'").unwrap().warnings[0]
            .message
            .contains("keeps no colours")
    );
    assert!(oric("g./.g", "rows = 'all'").unwrap().warnings.is_empty());
}

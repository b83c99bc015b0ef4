//! Each layout, read back by a decoder that finds bytes as its engine does.

use tapesmith_art::export::Format;
use tapesmith_art::real_table;

use crate::*;

/// Where a byte belongs, and the measures that an engine is told.
#[derive(Clone, Copy)]
struct At {
    frame: usize,
    column: usize,
    y: usize,
    frames: usize,
    columns: usize,
    rows: usize,
}

/// The offsets of a byte's ink and, if the layout has one, of its mask.
type Decoder = fn(At) -> (usize, Option<usize>);

fn real(at: At) -> (usize, Option<usize>) {
    let pair = 2 * ((at.frame * at.rows + at.y) * at.columns + at.column);
    (pair + 1, Some(pair))
}

fn sp1_row(at: At) -> usize {
    7 + (at.column * at.frames + at.frame) * (at.rows.next_multiple_of(8) + 8) + at.y
}

const DECODERS: [(&str, Decoder); 11] = [
    ("layout = 'real'", real),
    ("layout = 'sp1'", |at| {
        (2 * sp1_row(at) + 1, Some(2 * sp1_row(at)))
    }),
    ("layout = 'sp1-unmasked'", |at| (sp1_row(at), None)),
    ("layout = 'mk1'", |at| {
        let pair = 2
            * (8 + (at.frame * (at.columns + 1) + at.column) * (at.rows.next_multiple_of(8) + 8)
                + at.y);
        (pair, Some(pair + 1))
    }),
    ("layout = 'boriel'", |at| {
        (
            (at.frame * at.columns + at.column) * at.rows.next_multiple_of(8) + at.y,
            None,
        )
    }),
    ("layout = 'udg'", |at| {
        (
            8 * ((at.frame * at.rows.div_ceil(8) + at.y / 8) * at.columns + at.column) + at.y % 8,
            None,
        )
    }),
    ("layout = 'oric'", real),
    ("zigzag = true", |at| {
        real(At {
            column: if at.y % 2 == 1 {
                at.columns - 1 - at.column
            } else {
                at.column
            },
            ..at
        })
    }),
    ("order = 'row,plane,byte'", |at| {
        let mask = 2 * (at.frame * at.rows + at.y) * at.columns + at.column;
        (mask + at.columns, Some(mask))
    }),
    (
        "order = 'plane,frame,row,byte'\nplanes = 'ink,mask'",
        |at| {
            let ink = (at.frame * at.rows + at.y) * at.columns + at.column;
            (ink, Some(ink + at.frames * at.rows * at.columns))
        },
    ),
    ("lead_rows = 1\nblank_rows = 2\nblank_columns = 1", |at| {
        let (ink, _) = real(At {
            rows: at.rows + 2,
            columns: at.columns + 1,
            ..at
        });
        (ink + 2, Some(ink + 1))
    }),
];

#[test]
fn every_layout_decodes_to_the_frames_at_every_shift() {
    let mut rng = Rng::with_seed(11);
    for (keys, decode) in DECODERS.iter().cycle().take(11 * 16) {
        let width = rng.usize(1..30);
        let height = rng.usize(1..20);
        let sheet = random_sheet(&mut rng, width, height);
        let pixels = if keys.contains("oric") { 6 } else { 8 };
        let step = [1, 2, 3, 4, pixels][rng.usize(..5)];
        let shifts: Vec<usize> = (0..pixels).step_by(step).collect();
        let bytes = crate::lay_out(&format!("{keys}\nstep = {step}"), &sheet)
            .unwrap()
            .bytes;
        let frames = sheet.frames.len() * shifts.len();
        let columns = (width + shifts.last().unwrap()).div_ceil(pixels);
        let mut unread = vec![true; bytes.len()];
        for (frame, (art, &shift)) in sheet
            .frames
            .iter()
            .flat_map(|art| shifts.iter().map(move |s| (art, s)))
            .enumerate()
        {
            for (x, y) in (0..columns * pixels).flat_map(|x| (0..height).map(move |y| (x, y))) {
                let (ink, mask) = decode(At {
                    frame,
                    column: x / pixels,
                    y,
                    frames,
                    columns,
                    rows: height,
                });
                let mut bit = |offset: usize| {
                    unread[offset] = false;
                    assert!(pixels == 8 || bytes[offset] >> 6 == 1);
                    bytes[offset] >> (pixels - 1 - x % pixels) & 1 == 1
                };
                assert_eq!(bit(ink), art.ink.get(x.wrapping_sub(shift), y), "{keys}");
                assert!(
                    mask.is_none_or(|mask| bit(mask) != art.solid.get(x.wrapping_sub(shift), y)),
                    "{keys}"
                );
            }
        }
        // What no frame owns is blank: ink of zeros, and as many masks of ones if there is a mask.
        let rest = |value| {
            bytes
                .iter()
                .zip(&unread)
                .filter(|&(&byte, &unread)| unread && byte == value)
                .count()
        };
        assert_eq!(
            rest(0) + rest(0xFF),
            unread.iter().filter(|&&unread| unread).count(),
            "{keys}"
        );
        assert!(rest(0xFF) == rest(0) || rest(0xFF) == 0, "{keys}");
    }
}

#[test]
fn agd_rotates_each_row_within_sixteen_bits() {
    let sheet = random_sheet(&mut Rng::with_seed(2), 16, 16);
    let bytes = crate::lay_out("layout = 'agd'\nstep = 2", &sheet)
        .unwrap()
        .bytes;
    assert_eq!(bytes.len(), 128 * sheet.frames.len());
    for (at, &pair) in bytes.as_chunks().0.iter().enumerate() {
        let row = u16::from_be_bytes(pair).rotate_left(at as u32 / 16 % 4 * 2);
        assert!((0..16).all(|x| (row << x >= 0x8000) == sheet.frames[at / 64].ink.get(x, at % 16)));
    }
    let plain = crate::lay_out("layout = 'agd'", &sheet).unwrap();
    let script = String::from_utf8(plain.export(&sheet, Format::Agd, "a").unwrap()).unwrap();
    let numbers: Vec<u8> = script
        .split_whitespace()
        .skip(1)
        .map(|word| word.parse().unwrap())
        .collect();
    assert_eq!(
        numbers,
        [&[sheet.frames.len() as u8], &plain.bytes[..]].concat()
    );
    assert_error(
        crate::lay_out(
            "layout = 'agd'",
            &random_sheet(&mut Rng::with_seed(2), 8, 8),
        ),
        &["16x16"],
    );
}

fn text(art: &str) -> Sheet {
    load_files(&[("a.sprite", art.as_bytes())], "", Colours::Mono).unwrap()
}

#[test]
fn a_full_row_gives_the_right_two_bytes_at_each_shift() {
    let expected = (0..8)
        .flat_map(|shift| (0xFF00_u16 >> shift).to_be_bytes())
        .flat_map(|ink| [!ink, ink]);
    assert_eq!(
        real_table(&text("########"), 1),
        expected.collect::<Vec<_>>()
    );
}

#[test]
fn the_mask_keeps_the_background_with_ones_unless_inverted() {
    let bytes = |keys| crate::lay_out(keys, &text("##--....")).unwrap().bytes;
    assert_eq!(
        [bytes(""), bytes("invert = 'mask'"), bytes("invert = 'ink'")],
        [[0x0F, 0xC0], [0xF0, 0xC0], [0x0F, 0x3F]]
    );
}

#[test]
fn labels_and_strides_point_at_the_first_real_row() {
    let full = Bitmap::new(16, 16).inverted();
    let sheet = Sheet::new(vec![Frame::new(full.clone(), full); 4]);
    let check = |layout: &str, blank: [u8; 2], size, lines: &[&str]| {
        let table = crate::lay_out(&format!("layout = '{layout}'"), &sheet).unwrap();
        assert_eq!(
            (
                table.bytes.len(),
                &table.bytes[..2],
                &table.bytes[size - 2..]
            ),
            (size, &blank[..], &blank[..])
        );
        let source = String::from_utf8(table.export(&sheet, Format::C, "a").unwrap()).unwrap();
        for line in lines.iter() {
            assert!(source.contains(&format!("#define {line}\n")), "{line}");
        }
    };
    let sp1 = [
        "a_f0 (a_data + 14)",
        "a_f1_c0 (a_data + 62)",
        "a_f0_c1 (a_data + 206)",
        "A_FRAME_STRIDE 48",
        "A_COLUMN_STRIDE 192",
    ];
    check("sp1", [0xFF, 0], 398, &sp1);
    check(
        "mk1",
        [0, 0xFF],
        16 + 4 * 144,
        &[
            "a_f0 (a_data + 16)",
            "a_f1_c2 (a_data + 256)",
            "A_FRAME_STRIDE 144",
        ],
    );
}

#[test]
fn and_then_xor_draws_a_byte_per_pixel_sprite() {
    let mut rng = Rng::with_seed(13);
    for (width, height) in [(8, 8), (3, 3), (5, 2), (1, 1)] {
        let pixels: Vec<u8> = (0..width * height)
            .map(|_| if rng.bool() { rng.u8(..) } else { 0 })
            .collect();
        let rows = pixels.chunks(width).map(|row| {
            row.iter()
                .map(|pixel| format!("{pixel:02X} "))
                .collect::<String>()
                + "\n"
        });
        let sheet = load_files(
            &[("a.txt", rows.collect::<String>().as_bytes())],
            "",
            Colours::Indexed,
        )
        .unwrap();
        let background: Vec<u8> = pixels.iter().map(|_| rng.u8(..)).collect();
        let wanted: Vec<u8> = pixels
            .iter()
            .zip(&background)
            .map(|(&top, &back)| if top == 0 { back } else { top })
            .collect();
        let draw = |sprite: &[u8], mask: &[u8]| {
            (0..pixels.len())
                .map(|i| (background[i] & mask[i]) ^ sprite[i])
                .collect::<Vec<_>>()
        };

        let bare = crate::lay_out("layout = 'bytes'", &sheet).unwrap().bytes;
        assert_eq!(draw(&bare, &bare[bare.len() / 2..]), wanted);

        let arrays = crate::lay_out("layout = 'qbasic'", &sheet).unwrap();
        let (sprite, mask) = arrays.bytes.split_at(4 + pixels.len().next_multiple_of(2));
        assert_eq!(
            (&sprite[..4], &mask[..4], mask.len()),
            (
                &[width as u8 * 8, 0, height as u8, 0][..],
                &sprite[..4],
                sprite.len()
            )
        );
        assert_eq!(draw(&sprite[4..], &mask[4..]), wanted);

        let saved = arrays.export(&sheet, Format::Bsave, "a").unwrap();
        assert_eq!(
            (saved[0], usize::from(saved[5]), &saved[7..]),
            (0xFD, arrays.bytes.len(), &arrays.bytes[..])
        );
        let listing =
            String::from_utf8(arrays.export(&sheet, Format::QBasic, "a").unwrap()).unwrap();
        let words = listing
            .split("\r\n")
            .filter_map(|line| line.strip_prefix("DATA "))
            .flat_map(|line| line.split(','));
        assert_eq!(
            words
                .flat_map(|word| word.parse::<i16>().unwrap().to_le_bytes())
                .collect::<Vec<_>>(),
            arrays.bytes
        );

        let lines = crate::lay_out("planes = 'ink'", &sheet)
            .unwrap()
            .export(&sheet, Format::QBasic, "a")
            .unwrap();
        assert_eq!(
            load_files(&[("a.bas", &lines)], "", Colours::Indexed)
                .unwrap()
                .frames,
            sheet.frames
        );
    }
}

#[test]
fn wrong_layout_settings_name_the_fix() {
    for (keys, part) in [
        ("step = 0", "from 1 to 8"),
        ("layout = 'split-line'\nstep = 8", "from 1 to 6"),
        ("order = 'row,byte'", "needs `plane`"),
        ("order = 'cell,byte,plane'", "both `cell` and `line`"),
        ("order = 'row,row'", "twice"),
        ("planes = 'gfx'", "\"mask,ink\""),
    ] {
        assert_error(crate::lay_out(keys, &text("#")), &[part]);
    }
    assert_error(
        crate::lay_out("", &text("#"))
            .unwrap()
            .export(&text("#"), Format::Z80, "a b"),
        &["label"],
    );
}

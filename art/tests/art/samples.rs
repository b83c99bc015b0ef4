//! A small file of each format. Most show [`PICTURE`], whose indices are [`INDICES`].

use png::{BitDepth, ColorType};

pub const PICTURE: &str = ".-#/#..";
const INDICES: [[u8; 3]; 2] = [[0, 1, 2], [2, 0, 0]];
const PALETTE: [u8; 9] = [255, 0, 255, 0, 0, 0, 255, 255, 255];

/// Packs values of any depth into whole bytes, the first in the highest bits.
fn pack(values: impl IntoIterator<Item = u16>, depth: usize) -> Vec<u8> {
    let bits: Vec<u8> = values
        .into_iter()
        .flat_map(|v| (0..depth).rev().map(move |bit| (v >> bit & 1) as u8))
        .collect();
    bits.chunks(8)
        .map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit) << (8 - bits.len()))
        .collect()
}

/// `samples` gives the channels of each of the three indices.
pub fn png(kind: ColorType, depth: usize, samples: [&[u16]; 3], transparent: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(kind);
    encoder.set_depth(BitDepth::from_u8(depth as u8).unwrap());
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    if kind == ColorType::Indexed {
        encoder.set_palette(&PALETTE[..]);
    }
    if !transparent.is_empty() {
        encoder.set_trns(transparent);
    }
    let rows = INDICES.map(|row| {
        pack(
            row.iter()
                .flat_map(|&index| samples[usize::from(index)].to_vec()),
            depth,
        )
    });
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&rows.concat())
        .unwrap();
    bytes
}

pub fn png_indexed(depth: usize) -> Vec<u8> {
    png(ColorType::Indexed, depth, [&[0], &[1], &[2]], &[0])
}

/// White and clear; then a black patch laid on the right.
pub fn animated_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(ColorType::GrayscaleAlpha);
    encoder.set_animated(2, 0).unwrap();
    encoder.set_frame_delay(1, 25).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[255, 255, 0, 0]).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.write_image_data(&[0, 255]).unwrap();
    writer.finish().unwrap();
    bytes
}

/// The picture; then a patch that is undone; then one that is cleared; then nothing new.
#[cfg(feature = "gif")]
pub fn gif() -> Vec<u8> {
    use gif::DisposalMethod::{Background, Keep, Previous};
    let mut encoder = gif::Encoder::new(Vec::new(), 3, 2, &PALETTE).unwrap();
    let patches: [(u16, u16, &[u8], _); 4] = [
        (0, 3, INDICES.as_flattened(), Keep),
        (0, 2, &[2, 0], Previous),
        (2, 1, &[1], Background),
        (0, 1, &[0], Keep),
    ];
    for (left, width, pixels, dispose) in patches {
        let frame =
            gif::Frame::from_indexed_pixels(width, pixels.len() as u16 / width, pixels, Some(0));
        encoder
            .write_frame(&gif::Frame {
                left,
                dispose,
                delay: 8,
                ..frame
            })
            .unwrap();
    }
    encoder.into_inner().unwrap()
}

pub fn words(values: &[u32], size: usize) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes()[..size].to_vec())
        .collect()
}

/// Magenta stands for clear.
pub fn bmp(depth: usize, compression: u32, top_down: bool) -> Vec<u8> {
    let extra = match (depth, compression) {
        (..=8, _) => words(&[0xFF00FF, 0, 0xFFFFFF], 4),
        (_, 3) => words(&[0xF800, 0x7E0, 0x1F], 4),
        _ => Vec::new(),
    };
    let row = |row: [u8; 3]| {
        let colours = if depth == 16 {
            [0xF81F, 0, 0xFFFF]
        } else {
            [0xFF00FF, 0, 0xFFFFFF]
        };
        let mut bytes = match depth {
            ..=8 => pack(row.map(u16::from), depth),
            _ => words(&row.map(|index| colours[usize::from(index)]), depth / 8),
        };
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    };
    let pixels = match compression {
        1 => vec![1, 2, 2, 0, 0, 0, 0, 3, 0, 1, 2, 0, 0, 1],
        2 => vec![2, 0x20, 0, 0, 0, 3, 0x01, 0x20, 0, 1],
        _ => if top_down {
            INDICES
        } else {
            [INDICES[1], INDICES[0]]
        }
        .map(row)
        .concat(),
    };
    let start = 54 + extra.len() as u32;
    let height = if top_down { -2_i32 } else { 2 } as u32;
    let header = [
        start + pixels.len() as u32,
        0,
        start,
        40,
        3,
        height,
        1 | (depth as u32) << 16,
        compression,
        0,
        0,
        0,
        0,
        0,
    ];
    [b"BM".to_vec(), words(&header, 4), extra, pixels].concat()
}

/// A block of an Aseprite file, after its size.
#[cfg(feature = "aseprite")]
pub fn sized(body: Vec<u8>) -> Vec<u8> {
    [words(&[body.len() as u32 + 4], 4), body].concat()
}

#[cfg(feature = "aseprite")]
pub fn chunk(kind: u32, parts: &[&[u8]]) -> Vec<u8> {
    sized([words(&[kind], 2), parts.concat()].concat())
}

/// Two indexed frames. The layers are a packed `body`, linked in frame 1; a hidden group with a
/// child that fills the frame; and a `hat` made of a flipped tile, in frame 1 alone.
#[cfg(feature = "aseprite")]
pub fn aseprite() -> Vec<u8> {
    let text = |text: &str| [&words(&[text.len() as u32], 2), text.as_bytes()].concat();
    let zlib = |bytes: &[u8]| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6);
    let layer = |flags, kind, depth, name| {
        chunk(
            0x2004,
            &[
                &words(&[flags, kind, depth, 0, 0, 0, 255, 0], 2),
                &text(name),
                &[0; 4],
            ],
        )
    };
    let cel = |layer, x: i16, kind, rest: &[&[u8]]| {
        chunk(
            0x2005,
            &[
                &words(&[layer, x as u32, 0], 2),
                &[255, kind],
                &[0; 8],
                &rest.concat(),
            ],
        )
    };
    let frame = |ms, chunks: &[Vec<u8>]| {
        sized(
            [
                words(&[0xF1FA, chunks.len() as u32, ms, 0, 0, 0], 2),
                chunks.concat(),
            ]
            .concat(),
        )
    };
    let first = [
        chunk(0x0004, &[&[1, 0, 0, 3], &PALETTE]),
        chunk(
            0x2023,
            &[
                &words(&[0, 2, 2, 0x1_0002], 4),
                &[0; 16],
                &text(""),
                &[0; 4],
                &zlib(&[0, 0, 0, 1]),
            ],
        ),
        layer(1, 0, 0, "body"),
        layer(0, 1, 0, "guides"),
        layer(1, 0, 1, "grid"),
        layer(1, 2, 0, "hat"),
        chunk(
            0x2018,
            &[
                &words(&[1, 0, 0, 0, 0, 1, 9], 2),
                &[2],
                &[0; 12],
                &text("wave"),
            ],
        ),
        cel(0, -1, 2, &[&[4, 0, 2, 0], &zlib(&[2, 0, 1, 2, 2, 2, 0, 0])]),
        cel(2, 0, 0, &[&[3, 0, 2, 0], &[2; 6]]),
    ];
    let masks = words(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29], 4);
    let hat = cel(
        3,
        0,
        3,
        &[
            &[1, 0, 1, 0, 32, 0],
            &masks,
            &[0; 10],
            &zlib(&[1, 0, 0, 0x80]),
        ],
    );
    let mut header = words(&[0xA5E0, 2, 3, 2, 8, 1], 2);
    header.resize(124, 0);
    sized(
        [
            header,
            frame(100, &first),
            frame(300, &[cel(0, -1, 1, &[&[0, 0]]), hat]),
        ]
        .concat(),
    )
}

/// Cuts the picture's columns in two, the second trimmed, under names that sort the wrong way.
pub const SHEET_JSON: &str = r#"{"frames": {
  "x 9": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": 50},
  "x 10": {"frame": {"x": 2, "y": 0, "w": 1, "h": 1}, "trimmed": true, "duration": 70,
    "spriteSourceSize": {"x": 1, "y": 1, "w": 1, "h": 1}, "sourceSize": {"w": 2, "h": 2}}},
  "meta": {"image": "C:\\art\\old name.png", "frameTags": [{"name": "a", "from": 1, "to": 1, "direction": "reverse"}]}}"#;

/// 3x2 in bright red on blue, with a mask.
pub fn sev(mask: [u8; 2]) -> Vec<u8> {
    [
        &b"Sev\0\0\x08"[..],
        &words(&[2, 0, 3, 2], 2),
        &[0x20, 0x80, 0, 0, 0, 0, 0, 0, 0x4A],
        &mask,
        &[0; 6],
    ]
    .concat()
}

pub const ZXP: &str =
    "ZX-Paintbrush extended image\r\n\r\n*01*****\r\n1*******\r\n\r\n07\r\nC2\r\n";

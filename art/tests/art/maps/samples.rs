//! A small cave as each editor saves it.

use tapesmith_art::Image;

pub const TMX: &str = include_str!("files/cave.tmx");
pub const TSX: &str = include_str!("files/cave.tsx");
/// The same map in JSON, in forms both old and new.
pub const TMJ: &str = include_str!("files/cave.tmj");
pub const LDTK: &str = include_str!("files/world.ldtk");
/// The project's second level, in the form of before LDtk 0.8.
pub const LDTKL: &str = r#"{ "identifier": "Deep", "layerInstances": [
  { "__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8, "__cWid": 2, "layerDefUid": 1,
    "__tilesetDefUid": 2, "intGrid": [{ "coordId": 1, "v": 0 }],
    "autoLayerTiles": [{ "px": [8, 0], "src": [0, 8] }] }] }"#;

/// Four tiles of white noise on black, 8x8 each.
pub fn tiles() -> Image {
    let mut rng = fastrand::Rng::with_seed(1);
    Image::from_fn(
        16,
        16,
        |_, _| if rng.bool() { [255; 4] } else { [0, 0, 0, 255] },
    )
}

/// An Aseprite file of 16x8 with a tilemap, `rock`, whose second cell has this tile, mirrored.
#[cfg(feature = "aseprite")]
pub fn aseprite(tile: &[u8]) -> Vec<u8> {
    use crate::samples::{chunk, sized, words};

    let zlib = |bytes: &[u8]| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6);
    let tiles = zlib(&[&[0; 256], tile].concat());
    let masks = words(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29], 4);
    let cells = zlib(&words(&[1 | 1 << 31], 4));
    let frame = [
        words(&[0xF1FA, 3, 100, 0, 0, 0], 2),
        chunk(0x2023, &[&words(&[0, 2, 2, 0x8_0008], 4), &[0; 22], &tiles]),
        chunk(
            0x2004,
            &[&words(&[1, 2, 0, 0, 0, 0, 255, 0, 4], 2), b"rock", &[0; 4]],
        ),
        chunk(
            0x2005,
            &[
                &words(&[0, 8, 0, 0x3FF, 0, 0, 0, 0, 1, 1, 32], 2),
                &masks,
                &[0; 10],
                &cells,
            ],
        ),
    ];
    let mut header = words(&[0xA5E0, 1, 16, 8, 32, 1], 2);
    header.resize(124, 0);
    sized([header, sized(frame.concat())].concat())
}

/// The cave's first layer, as Python's libraries and the program `zstd` pack it.
pub const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAIAAAADAAAABAAAAAAAAAAAAAAAAgAAAAEAAAA="),
    ("zlib", "eJxjZGBgYAJiZiBmYUAAkBgjEAMAASQADg=="),
    (
        "gzip",
        "H4sIAAAAAAACA2NkYGBgAmJmIGZhQACQGCMQAwBUiNEHIAAAAA==",
    ),
    (
        "zstd",
        "KLUv/QRY5QAAsAEAAAACAAAAAwAAAAQAAgAAAAEAAAABABtQAoK5sNU=",
    ),
];

//! Maps in each format, read and then made into tables and a preview.
#![no_main]

#[allow(dead_code)]
#[path = "../../../art/tests/art/maps/samples.rs"]
mod maps;
#[allow(dead_code)]
#[path = "../../../art/tests/art/samples.rs"]
mod samples;

use tapesmith_art::map::{Map, MapTableSettings};
use tapesmith_fuzz::{Parser, files, path, show, target, texts};
use tapesmith_machine::Target;
use tapesmith_source::{Result, Settings, Table};

target![
    Parser {
        name: "tmx",
        seeds: tmx_seeds,
        read: |bytes| map("cave.tmx", "cave.tmx", bytes)
    },
    Parser {
        name: "tsx",
        seeds: || texts(&[maps::TSX]),
        read: |bytes| map("cave.tmx", "cave.tsx", bytes)
    },
    Parser {
        name: "tmj",
        seeds: || texts(&[maps::TMJ]),
        read: |bytes| map("a.tmj", "a.tmj", bytes)
    },
    Parser {
        name: "ldtk",
        seeds: || texts(&[maps::LDTK]),
        read: |bytes| map("a.ldtk", "a.ldtk", bytes)
    },
    Parser {
        name: "tilemap",
        seeds: || vec![maps::aseprite(&[255; 256])],
        read: |bytes| map("a.ase", "a.ase", bytes)
    },
];

fn tmx_seeds() -> Vec<Vec<u8>> {
    let with_data = |data: String| {
        let head =
            "<map orientation='orthogonal' width='4' height='2' tilewidth='8' tileheight='8'";
        format!(
            "{head} infinite='1'><tileset firstgid='1' source='cave.tsx'/><layer name='walls'>{data}</layer></map>"
        )
    };
    let packed = maps::PACKED.map(|(how, text)| {
        let chunk = format!("<chunk x='-4' y='0' width='4' height='2'>{text}</chunk>");
        with_data(format!(
            "<data encoding='base64' compression='{how}'>{chunk}</data>"
        ))
    });
    packed
        .into_iter()
        .chain([maps::TMX.into()])
        .map(String::into_bytes)
        .collect()
}

/// Converts `source`, with `bytes` in the file `name`.
fn map(source: &str, name: &str, bytes: &[u8]) -> Result<()> {
    let files = files(&[
        ("cave.tmx", maps::TMX.as_bytes()),
        ("cave.tsx", maps::TSX.as_bytes()),
        ("world/Deep.ldtkl", maps::LDTKL.as_bytes()),
        ("tiles.png", &maps::tiles().to_png()),
        (name, bytes),
    ]);
    let sum = bytes.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    let (target, keys): (_, &[_]) = match sum % 6 {
        0 => (Target::Zx48, &[("flags", "walls"), ("room", "2x1")]),
        1 => (Target::Zx48, &[("flags", "traits"), ("nearest", "true")]),
        2 => (Target::Zx48, &[("object_tiles", "1"), ("ink", "light")]),
        3 => (
            Target::Oric,
            &[("size", "6x8"), ("nearest", "true"), ("thin", "true")],
        ),
        4 => (Target::Zx48, &[("flags", "rock")]),
        _ => (Target::Zx48, &[]),
    };
    let table = Table::flags().with("source", path(source).display());
    let table = keys
        .iter()
        .fold(table, |table, (key, value)| table.with(key, value));
    let settings = MapTableSettings::read(&table, None)?;
    let map = Map::read(&settings.map, target, &files)?;
    show(&map.tables(&settings)?.warnings);
    // A preview takes time by the pixel, and a few bytes can ask for millions.
    if map.width() * map.height() <= 64 * 64 {
        map.preview()?;
    }
    Ok(())
}

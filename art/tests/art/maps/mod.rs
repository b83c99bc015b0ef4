//! Maps from every editor, compared with a plain painting of the same tiles.

mod flags_and_objects;
mod machines;
mod readers;
mod samples;

use tapesmith_art::Image;
use tapesmith_art::map::{Map, MapSettings};
use tapesmith_machine::Target;
use tapesmith_source::{Files, Result, Settings};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

/// The samples, and then some more files.
fn files(more: &[(&str, &[u8])]) -> Files {
    let files = Files::in_memory();
    files.insert("cave.tmx", samples::TMX);
    files.insert("cave.tsx", samples::TSX);
    files.insert("cave.tmj", samples::TMJ);
    files.insert("world.ldtk", samples::LDTK);
    files.insert("world/Deep.ldtkl", samples::LDTKL);
    files.insert("tiles.png", samples::tiles().to_png());
    for &(name, bytes) in more {
        files.insert(name, bytes);
    }
    files
}

fn settings(source: &str, keys: &str) -> MapSettings {
    MapSettings::read(&crate::table(&format!("source = '{source}'\n{keys}")), None).unwrap()
}

fn sample(source: &str, keys: &str) -> Result<Map> {
    Map::read(&settings(source, keys), Target::Zx48, &files(&[]))
}

/// Reads a map of this text, beside the samples.
fn text(map: &str, keys: &str, more: &[(&str, &[u8])]) -> Result<Map> {
    let files = files(more);
    files.insert("a.tmx", map);
    Map::read(&settings("a.tmx", keys), Target::Zx48, &files)
}

/// A map of 4x2 cells that has the sample's tileset.
fn tmx(body: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='4' height='2' tilewidth='8' tileheight='8'>\
         <tileset firstgid='1' source='cave.tsx'/>{body}</map>"
    )
}

fn layer(attributes: &str, cells: &[u32]) -> String {
    let cells: Vec<_> = cells.iter().map(u32::to_string).collect();
    format!(
        "<layer {attributes}><data encoding='csv'>{}</data></layer>",
        cells.join(",")
    )
}

/// The sample's tiles in rows of `columns`, by Tiled's numbers.
fn painted(columns: usize, cells: &[u32]) -> Image {
    let tiles = samples::tiles();
    Image::from_fn(8 * columns, 8 * cells.len() / columns, |x, y| {
        let cell = cells[y / 8 * columns + x / 8];
        let flip = |bit: u32, at: usize| if cell & bit == 0 { at % 8 } else { 7 - at % 8 };
        let (x, y) = (flip(FLIP_X, x), flip(FLIP_Y, y));
        let (x, y) = if cell & DIAGONAL == 0 { (x, y) } else { (y, x) };
        match (cell as usize & 0xFF).checked_sub(1) {
            Some(tile) => tiles.get(tile % 2 * 8 + x, tile / 2 * 8 + y),
            None => BLACK,
        }
    })
}

/// Compares a white-on-black map's bytes with a picture.
#[track_caller]
fn assert_shows(map: &Map, wanted: &Image) {
    let shown = Image::from_fn(map.width(), map.height(), |x, y| {
        if map.byte_at(x / 8, y) << (x % 8) & 0x80 == 0 {
            BLACK
        } else {
            [255; 4]
        }
    });
    let attributes = map.tiles.iter().flat_map(|tile| &tile.attributes);
    assert!(attributes.into_iter().all(|&attribute| attribute == 0x47));
    assert!(shown == *wanted, "the bytes differ");
    assert!(map.picture().unwrap() == *wanted, "the picture differs");
}

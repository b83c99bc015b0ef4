//! The Oric's tiles, and the routine that draws one.
//!
//! Each byte of a tile has its own table, which the tile's number indexes. A byte that is the same
//! in all tiles, as on the even lines of split-line scenery, needs none.

use tapesmith_art::map::Tile;
use tapesmith_machine::oric::BITMAP;

use super::draw::GROUP;
use super::pattern::Pattern;
use super::{View, merged};
use crate::codegen::oric::LINE_BYTES;
use crate::link::{Library, Piece};

/// The tiles and what draws them, and the pattern with the Oric's own blanks filled.
pub(super) fn tiles(view: &View, tiles: &[&Tile], pattern: Pattern) -> (Pattern, Library) {
    let left = view.across.start / view.family().platform().screen.byte_width;
    let corner = BITMAP.start as usize + view.down.start * LINE_BYTES + left;
    let pattern = pattern
        .with("screen_corner", format!("${corner:04X}"))
        .with("index", format!("{}__index", view.flags_stem()));

    let mut library = Library::default();
    let mut loads = Vec::new();
    for (index, group) in tiles.chunks(GROUP).enumerate() {
        let label = view.private(&format!("tiles_{index}"));
        let (bytes, its_loads) = tables(&label, group);
        library.add(Piece::bytes(label, bytes));
        loads.push(its_loads);
    }
    let pointers = ["__screen", "__other"];
    for (place, pointers) in [("screen", &pointers[..1]), ("both", &pointers[..])] {
        let put = pattern
            .clone()
            .with("where", place)
            .with_truth("has_background", pointers.len() > 1)
            .with("stores", stores(&loads, view.map.tile_span(), pointers));
        library.add(put.piece("NAME__put_on_{where}"));
    }
    let [alone, both] = ["put_on_screen", "put_on_both"].map(|suffix| view.private(suffix));
    library.alias_if(view.private("put"), "background", both, alone);
    library.add(pattern.piece("NAME__cell"));
    (pattern, library)
}

/// The tables of up to 256 tiles, and the instruction that loads each byte of the tile in X.
fn tables(label: &str, tiles: &[&Tile]) -> (Vec<u8>, Vec<String>) {
    let table = |at: usize| -> Vec<u8> { tiles.iter().map(|tile| tile.bytes[at]).collect() };
    let all: Vec<_> = (0..tiles[0].bytes.len()).map(table).collect();
    let varies = |table: &Vec<u8>| table.iter().any(|&byte| byte != table[0]);
    let (bytes, places) = merged(all.iter().filter(|table| varies(table)).cloned());
    let mut places = places.into_iter();
    let load = |table: &Vec<u8>| match varies(table).then(|| places.next()).flatten() {
        Some(place) => format!("lda {label}+{place},x"),
        None => format!("lda #${:02X}", table[0]),
    };
    let loads = all.iter().map(load).collect();
    (bytes, loads)
}

/// Instructions that choose a group of tiles by Y, and store its tile X through each of `pointers`.
fn stores(groups: &[Vec<String>], span: usize, pointers: &[&str]) -> String {
    let mut steps = Vec::new();
    for (index, loads) in groups.iter().enumerate() {
        let is_last = index + 1 == groups.len();
        if !is_last {
            steps.push(format!("dey : bmi *+5 : jmp after{index}"));
        }
        steps.extend(store_tile(loads, span, pointers));
        if !is_last {
            steps.push(format!("after{index}"));
        }
    }
    steps.join(" : ")
}

fn store_tile(loads: &[String], span: usize, pointers: &[&str]) -> Vec<String> {
    let mut steps = Vec::new();
    let mut page = 0;
    for (at, load) in loads.iter().enumerate() {
        let offset = at / span * LINE_BYTES + at % span;
        if offset >> 8 > page {
            page += 1;
            steps.extend(pointers.iter().map(|pointer| format!("inc {pointer}+1")));
        }
        steps.push(match at % span {
            0 => format!("ldy #{}", offset & 0xFF),
            _ => "iny".into(),
        });
        if at == 0 || *load != loads[at - 1] {
            steps.push(load.clone());
        }
        steps.extend(pointers.iter().map(|pointer| format!("sta ({pointer}),y")));
    }
    steps.push(format!("{}rts", "dec __screen+1 : ".repeat(page)));
    steps
}

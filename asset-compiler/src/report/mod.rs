//! What a build tells its user: a summary, a memory map, symbols and a listing.

mod map;
mod parts;
mod scrollers;
mod summary;
mod svg;

use std::path::Path;

use tapesmith_asm_core::{SymbolStyle, sld_file, symbol_file};
use tapesmith_machine::Cpu;

use crate::Build;

/// The text files beside the tape, by extension. Paths in them are relative to `folder`.
pub(crate) fn files(
    build: &Build,
    listing: Option<String>,
    folder: &Path,
) -> Vec<(&'static str, String)> {
    let map = map::Map::new(build);
    let mut files = vec![("map", map.text()), ("map.svg", svg::draw(&map))];
    let is_z80 = build.program.cpu == Cpu::Z80;
    files.push(("sym", symbol_file(&build.program, SymbolStyle::Sjasmplus)));
    files.extend(is_z80.then(|| ("sld", sld_file(&build.program, build.target, folder))));
    files.extend(listing.map(|listing| ("lst", listing)));
    files
}

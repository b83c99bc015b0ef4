//! Files for debuggers: symbol lists, and the source-level data that DeZog reads.

use std::path::Path;

use tapesmith_program::{Program, Target};
use tapesmith_source::Place;

/// Whose way of writing a symbol file to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolStyle {
    /// `name: EQU 0x00008000`, which Spectrum emulators read.
    Sjasmplus,
    /// `name<tab>EQU 08000H`.
    Pasmo,
    /// `8000 name`, as the OSDK writes and Oricutron reads.
    Osdk,
}

/// A program's symbols, one a line: by name, or for the OSDK's style by value.
pub fn symbol_file(program: &Program, style: SymbolStyle) -> String {
    let mut symbols: Vec<_> = program.symbols.iter().map(|symbol| (&symbol.name, symbol.value)).collect();
    symbols.sort_by_key(|&(name, value)| ((style == SymbolStyle::Osdk).then_some(value as u16), name));
    let line = |(name, value): (&String, i32)| match style {
        SymbolStyle::Sjasmplus => format!("{name}: EQU 0x{value:08X}\n"),
        SymbolStyle::Pasmo => format!("{name}\tEQU 0{:04X}H\n", value as u16),
        SymbolStyle::Osdk => format!("{:04x} {name}\n", value as u16),
    };
    symbols.into_iter().map(line).collect()
}

/// Source-level debugging data, in version 1 of sjasmplus's format. Paths are given from `folder`,
/// which should be where the debugger runs.
pub fn sld_file(program: &Program, target: Target, folder: &Path) -> String {
    let is_banked = target == Target::Zx128;
    let page = |address: u16, bank: Option<u8>| match is_banked {
        true => i32::from(bank.unwrap_or([7, 5, 2, 0][usize::from(address >> 14)])),
        false => i32::from(address >> 14),
    };
    // The format has no way to quote its separators.
    let plain = |text: &str| text.replace(['|', '\n', '\r'], "_");
    let source = |place: &Place| {
        let path = place.file.path();
        let path = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        format!("{}|{}||0", plain(&path), place.line())
    };
    let mut text = String::from("|SLD.data.version|1\n");
    if let Some(first) = program.lines.first() {
        let pages = if is_banked { 8 } else { 4 };
        let model =
            format!("pages.size:16384,pages.count:{pages},slots.count:4,slots.adr:0,16384,32768,49152");
        text += &format!("{}|-1|-1|Z|{model}\n", source(&first.place));
    }
    for (symbol, place) in program.symbols.iter().filter_map(|symbol| Some((symbol, symbol.place.as_ref()?)))
    {
        let name = plain(&symbol.name).replace(',', "_");
        let (page, traits) =
            if symbol.is_label { (page(symbol.value as u16, symbol.bank), "") } else { (-1, ",+equ") };
        text += &format!("{}|{page}|{}|L|,{name},{traits}\n", source(place), symbol.value);
    }
    for line in program.lines.iter().filter(|line| line.is_code) {
        text += &format!("{}|{}|{}|T|\n", source(&line.place), page(line.address, line.bank), line.address);
    }
    text
}

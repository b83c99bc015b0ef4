//! Files for debuggers: symbol lists, and the source-level data that DeZog reads.

use std::path::Path;
use std::sync::Arc;

use tapesmith_machine::Target;
use tapesmith_program::{Pages, Program};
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
    let mut symbols: Vec<_> = program
        .symbols
        .iter()
        .map(|symbol| (&symbol.name, symbol.value))
        .collect();
    symbols
        .sort_by_key(|&(name, value)| ((style == SymbolStyle::Osdk).then_some(value as u16), name));
    let line = |(name, value): (&String, i32)| match style {
        SymbolStyle::Sjasmplus => format!("{name}: EQU 0x{value:08X}\n"),
        SymbolStyle::Pasmo => format!("{name}\tEQU 0{:04X}H\n", value as u16),
        SymbolStyle::Osdk => format!("{:04x} {name}\n", value as u16),
    };
    symbols.into_iter().map(line).collect()
}

/// SourceFile-level debugging data, in version 1 of sjasmplus's format. Paths are given from
/// `folder`, which should be where the debugger runs.
pub fn sld_file(program: &Program, target: Target, folder: &Path) -> String {
    let usual = if target.banks().is_some() {
        Pages::spectrum()
    } else {
        Pages::flat()
    };
    let pages = program.pages.as_ref().unwrap_or(&usual);
    // The format has no way to quote its separators.
    let plain = |text: &str| text.replace(['|', '\n', '\r'], "_");
    // Nearly every record is in the same file as the one before.
    let mut last_file = None;
    let mut path = String::new();
    let mut source = |place: &Place| {
        if last_file != Some(Arc::as_ptr(&place.file)) {
            last_file = Some(Arc::as_ptr(&place.file));
            let whole = place.file.path();
            let relative = whole.strip_prefix(folder).unwrap_or(whole);
            path = plain(&relative.to_string_lossy().replace('\\', "/"));
        }
        format!("{path}|{}||0", place.line())
    };
    let mut text = String::from("|SLD.data.version|1\n");
    if let Some(first) = program.lines.first() {
        let Pages { size, count, slots } = pages;
        let starts: Vec<_> = (0..slots.len() as u32)
            .map(|slot| (slot * size).to_string())
            .collect();
        let model = format!(
            "pages.size:{size},pages.count:{count},slots.count:{},slots.adr:{}",
            slots.len(),
            starts.join(",")
        );
        text += &format!("{}|-1|-1|Z|{model}\n", source(&first.place));
    }
    for (symbol, place) in program
        .symbols
        .iter()
        .filter_map(|symbol| Some((symbol, symbol.place.as_ref()?)))
    {
        let name = plain(&symbol.name).replace(',', "_");
        let (page, traits) = if symbol.is_label {
            (i32::from(pages.page_of(symbol.at())), "")
        } else {
            (-1, ",+equ")
        };
        text += &format!(
            "{}|{page}|{}|L|,{name},{traits}\n",
            source(place),
            symbol.value
        );
    }
    for line in program.lines.iter().filter(|line| line.is_code) {
        text += &format!(
            "{}|{}|{}|T|\n",
            source(&line.place),
            pages.page_of(line.at()),
            line.address
        );
    }
    text
}

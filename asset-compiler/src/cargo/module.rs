//! The Rust module that a build script leaves in `OUT_DIR`. It needs nothing but `core`.

use std::collections::BTreeMap;
use std::fmt::Write;

use tapesmith_art::export::{self, Format};
use tapesmith_source::{Diagnostic, Errors, Result, Settings};

use crate::assets::{Data, list_sprites, read_data};
use crate::link::{Entry, identifier};
use crate::manifest::{Acting, Drawing, FontEntry};
use crate::{Build, Project};

/// The tables that mean nothing without a program.
const NEED_A_PROGRAM: &[&str] = &[
    "effects",
    "foregrounds",
    "maps",
    "memory",
    "music",
    "parts",
    "runtime",
    "scenes",
    "tape",
];

/// The data entries of a project that has no program. Keys that only a program has a use for are
/// refused.
pub(super) fn data_alone(project: &Project) -> Result<Vec<Data>> {
    const REASON: &str = "it is for a project with a [program]";
    let manifest = &project.manifest;
    let mut errors = project.errors();
    errors.keep(manifest.origin.refuse(NEED_A_PROGRAM, REASON));
    for (_, sprite) in &manifest.sprites.0 {
        errors.keep(sprite.origin.refuse_all(Drawing::SCHEMA, REASON));
        errors.keep(sprite.origin.refuse_all(Acting::SCHEMA, REASON));
        errors.keep(
            sprite
                .sheet
                .check_alone(sprite.layout_colours(project.target)),
        );
    }
    for (_, font) in &manifest.fonts.0 {
        errors.keep(font.origin.refuse(&FontEntry::printing_keys(), REASON));
    }
    let data = read_data(manifest, &project.files, &mut errors);
    errors.finish()?;
    Ok(data)
}

/// Each sprite as `tapesmith sprite -o NAME.rs` would write it, then each data entry; and their
/// warnings.
pub(super) fn assets(project: &Project, data: &[Data]) -> Result<(String, Vec<Diagnostic>)> {
    let stem = |entry: &Entry| identifier(entry.name.trim_start_matches('_'));
    let mut errors = Errors::default();
    let sprites = list_sprites(&project.manifest, &project.files, &mut errors);
    errors.finish()?;
    let mut parts = Vec::new();
    let mut warnings = Vec::new();
    for (name, settings) in sprites {
        let entry = Entry::new(&name, &settings.placing, project.target)?;
        let (sheet, table) = settings.lay_out(project.target, &project.files)?;
        let source = settings.sheet.picture.source.display().to_string();
        parts.push((
            table.export(&sheet, Format::Rust, &stem(&entry))?,
            source,
            entry,
        ));
        warnings.extend(sheet.warnings);
    }
    for data @ Data {
        entry, constants, ..
    } in data
    {
        let tables: Vec<_> = data
            .tables
            .iter()
            .map(|(suffix, bytes)| export::Data::new(suffix, bytes.clone()))
            .collect();
        parts.push((
            export::write(Format::Rust, &stem(entry), &tables, constants)?,
            entry.name.clone(),
            entry.clone(),
        ));
        warnings.extend_from_slice(&data.warnings);
    }

    let mut module = String::new();
    let mut owners = BTreeMap::new();
    for (text, source, entry) in &parts {
        let text = String::from_utf8_lossy(text);
        let mut is_documented = false;
        for line in text.lines() {
            let declared = line.strip_prefix("pub ");
            if let Some(item) = declared.and_then(|rest| rest.split([' ', ':']).nth(1)) {
                if let Some((first, place)) =
                    owners.insert(item.to_owned(), (source, entry.place.clone()))
                {
                    return Err(Diagnostic::error(format!(
                        "`{first}` and `{source}` both give the Rust name `{item}`"
                    ))
                    .at(entry.place.clone())
                    .also(place, "the first")
                    .help("rename one of them")
                    .into());
                }
                if !is_documented {
                    _ = writeln!(module, "/// Made from the entry `{}`.", stem(entry));
                }
            }
            is_documented = line.starts_with("/// ") || is_documented && line.starts_with("#[");
            _ = writeln!(module, "{line}");
        }
        module.push('\n');
    }
    Ok((module, warnings))
}

/// The tape, the program's bytes and its symbols.
pub(super) fn program(build: &Build, warnings: &mut Vec<Diagnostic>) -> String {
    let tape = build.outputs.first().map_or(&[][..], |(_, bytes)| bytes);
    let mut text = format!(
        "/// The tape file.\npub static TAPE: [u8; {}] = *b\"{}\";\n\n",
        tape.len(),
        tape.escape_ascii()
    );
    _ = writeln!(
        text,
        "/// Where the program starts.\npub const ENTRY: u16 = {:#06X};\n",
        build.program.entry.unwrap_or(0)
    );
    text += "/// What the tape loads: an address, a 128K bank if one was chosen, and the bytes.\n";
    _ = writeln!(
        text,
        "pub static SEGMENTS: [(u16, Option<u8>, &[u8]); {}] = [",
        build.program.segments.len()
    );
    for segment in &build.program.segments {
        _ = writeln!(
            text,
            "    ({:#06X}, {:?}, b\"{}\"),",
            segment.address,
            segment.bank,
            segment.bytes.escape_ascii()
        );
    }
    text +=
        "];\n\n/// The program's labels and constants.\n#[allow(dead_code)]\npub mod symbols {\n";

    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for symbol in build
        .program
        .symbols
        .iter()
        .filter(|symbol| !symbol.is_private)
    {
        by_name
            .entry(identifier(&symbol.name).to_uppercase())
            .or_default()
            .push(symbol);
    }
    for (name, symbols) in by_name {
        // A label such as `draw.next` is nearly always local, and gives way to `draw_next`.
        let plain: Vec<_> = symbols
            .iter()
            .filter(|symbol| symbols.len() == 1 || identifier(&symbol.name) == symbol.name)
            .collect();
        match plain[..] {
            [symbol] => {
                let value = match u16::try_from(symbol.value) {
                    Ok(value) => format!("u16 = {value:#06X}"),
                    Err(_) => format!("i32 = {}", symbol.value),
                };
                let kind = if symbol.is_label { "label" } else { "constant" };
                _ = writeln!(text, "    /// The {kind} `{}`.", symbol.name.escape_debug());
                _ = writeln!(text, "    pub const {name}: {value};");
            }
            [first, second, ..] if first.name != second.name => warnings.push(
                Diagnostic::warning(format!(
                    "`{}` and `{}` would both be `symbols::{name}`, so neither is",
                    first.name, second.name
                ))
                .at(second.place.clone())
                .help("rename one of them"),
            ),
            _ => {}
        }
    }
    text + "}\n"
}

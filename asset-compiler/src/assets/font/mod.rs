//! `[fonts.NAME]`: a table of glyphs, the routines that print with them, and texts.

mod literals;

use tapesmith_art::screen::Font;
use tapesmith_machine::Target;
use tapesmith_program::Program;
use tapesmith_program::header::{Header, Type};
use tapesmith_source::{Diagnostic, Error, Errors, Files, Result, in_parallel};

use super::{Asset, Data, Variant, generated_name};
use crate::codegen::text::Printer;
use crate::link::{Entry, Layout, Name, Piece, Used, identifier};
use crate::manifest::{FontEntry, Manifest};
use crate::runtime::Runtime;

/// The variable that a program names if it wants its text coloured.
const COLOUR: &str = "text_colour";

/// The routines that only a font of whole cells has, and that only one with every digit has.
const INSTALL: &str = "install";
const PRINT_NUMBER: &str = "print_number";

pub(super) struct FontAsset {
    pub data: Data,
    /// An entry may be only a table for the program's own routines, so a font that cannot be
    /// printed with is an error only if the program tries.
    font: Result<Font>,
    strings: Vec<(String, Vec<u8>)>,
    is_transparent: bool,
    target: Target,
}

/// Reads every font that has no wrong key.
pub(super) fn read_fonts(
    manifest: &Manifest,
    files: &Files,
    errors: &mut Errors,
) -> Vec<FontAsset> {
    let all = manifest.fonts.0.iter();
    let sound: Vec<_> = all.filter(|(_, font)| !font.origin.is_faulty()).collect();
    let read = in_parallel(&sound, |(name, settings)| {
        FontAsset::read(name, settings, manifest.target, files)
    });
    read.into_iter()
        .filter_map(|font| errors.keep(font))
        .collect()
}

impl FontAsset {
    fn read(name: &str, settings: &FontEntry, target: Target, files: &Files) -> Result<FontAsset> {
        let origin = &settings.origin;
        let data = Data::of_font(name, settings, target, files)?;
        let mut font =
            Font::read(&settings.font, target, files).map_err(|error| error.or_at(origin.place()));
        if FontEntry::printing_keys().iter().any(|key| origin.has(key)) {
            font = Ok(font?);
        }
        let mut errors = Errors::default();
        let mut strings = Vec::new();
        if let Ok(font) = &font {
            for (key, text) in &settings.strings.0 {
                let codes = font.encode(&text.text);
                let codes = errors.keep(codes.map_err(|error| error.or_at(text.place.clone())));
                let label = identifier(&format!("{}_{key}", data.entry.name));
                strings.extend(codes.map(|codes| (label, [codes, vec![0]].concat())));
            }
        }
        errors.finish()?;
        Ok(FontAsset {
            data,
            font,
            strings,
            is_transparent: settings.font.transparent,
            target,
        })
    }

    fn routines(&self) -> impl Iterator<Item = (&'static Header, Name)> {
        let source = Runtime::of(self.target.family()).source("generated/font");
        let named = |header| (header, generated_name(header, self.entry()).giving_way());
        source.headers.iter().map(named)
    }

    /// `None` if the program names none of its routines.
    fn printer(&self, used: &Used) -> Result<Option<Printer<'_>>> {
        if !self.routines().any(|(_, name)| used.contains(&name.name)) {
            return Ok(None);
        }
        Ok(Some(Printer {
            entry: self.entry(),
            font: self.font.as_ref().map_err(Error::clone)?,
            is_transparent: self.is_transparent,
            target: self.target,
        }))
    }

    /// Refuses the use of a routine that this font cannot serve.
    fn check_serves(&self, printer: &Printer, used: &Used) -> Result<()> {
        let [install, print_number] = [INSTALL, PRINT_NUMBER].map(|it| self.entry().symbol(it));
        if used.contains(&install) && !printer.has_cells() {
            let message = format!("`{install}` needs a fixed font of 6x8, as the text rows do");
            let help = "print this font in HIRES, or give the text rows another";
            return Err(Diagnostic::error(message).help(help).into());
        }
        let lacking = (b'0'..=b'9').find(|digit| !printer.font.glyphs.contains_key(digit));
        if let Some(digit) = lacking.filter(|_| used.contains(&print_number)) {
            let error = printer.font.lacks(digit.into());
            return Err(error.note(format!("`{print_number}` needs it")).into());
        }
        Ok(())
    }
}

impl Asset for FontAsset {
    fn entry(&self) -> &Entry {
        &self.data.entry
    }

    fn names(&self) -> Vec<Name> {
        let mut names = self.data.names();
        names.extend(self.routines().map(|(_, name)| name));
        let strings = self.strings.iter();
        names.extend(strings.map(|(label, _)| Name::address(label).of(self.entry())));
        names
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.data.warnings
    }

    fn demands(&self, used: &Used) -> Vec<(&'static str, usize)> {
        let Ok(Some(printer)) = self.printer(used) else {
            return Vec::new();
        };
        let mut demands = printer.demands();
        demands.push(("__text_colours", used.contains(COLOUR).into()));
        demands
    }

    fn as_data(&self) -> Option<&Data> {
        Some(&self.data)
    }

    fn variant(&self, index: usize, used: &Used) -> Result<Variant> {
        let entry = self.entry();
        let mut variant = self.data.variant(index, used)?;
        let strings = self.strings.iter().cloned();
        let mut pieces: Vec<_> = strings
            .map(|(label, codes)| Piece::bytes(label, codes).cold())
            .collect();
        if let Some(printer) = self.printer(used)? {
            self.check_serves(&printer, used)
                .map_err(|error| error.or_at(entry.place.clone()))?;
            pieces.extend(printer.pieces());
        }
        for piece in pieces {
            variant.library.add(piece.owned_by(entry));
        }
        Ok(variant)
    }

    fn check_program(&self, program: &Program, layout: &Layout) -> Result<()> {
        // Another bank may have other code at the same address.
        let (Ok(font), None) = (&self.font, self.entry().bank) else {
            return Ok(());
        };
        let mut errors = Errors::default();
        for (header, Name { name, .. }) in self.routines() {
            let mut inputs = header.inputs.iter().filter_map(|input| input.passing);
            if let Some(text) = inputs.find(|input| input.of == Type::Source)
                && let Some(routine) = layout.labels.get(&name)
            {
                for call in literals::calls(program, layout, routine.cpu, text.holder) {
                    errors.keep(call.check(program, font, &name));
                }
            }
        }
        errors.finish()
    }
}

//! Linking: what the program uses, and where it goes.

use std::ops::Range;

use tapesmith_link::{Layout, Library, Piece, Runtime, Used};
use tapesmith_program::Region;
use tapesmith_source::{Diagnostic, Result};
use tapesmith_zx0::Version;

use super::{Linked, Pipeline, first_options, own_regions};
use crate::choose::{Chooser, Chosen};
use crate::code::Source;
use crate::data::Data;
use crate::names::{FREE_END, FREE_START, free_symbols};

/// A program whose size depends on where the build's additions go is given this many tries to settle.
const MAX_LINKS: usize = 4;

impl<R: Runtime> Pipeline<'_, R> {
    /// Assembles the program with no addresses, to learn what it uses and where it lies; places
    /// those things; then assembles it with them.
    pub(super) fn link_source(&self, source: &Source) -> Result<(Linked<R::Style>, Vec<Diagnostic>)> {
        let offered: Vec<_> = self.names.all().map(|name| name.name.clone()).collect();
        let assemble = |address: &dyn Fn(&str) -> Option<u16>| {
            self.code
                .assemble(source, &self.project.files, &offered, &|name| self.names.external(name, address))
        };
        let mut trial = assemble(&|_| None)?;
        self.names.check_unused_by(&trial.program)?;
        for _ in 0..MAX_LINKS {
            let (used, regions): (Used, _) =
                (trial.externals_used.iter().cloned().collect(), own_regions(&trial.program));
            let chosen = self.link(used.clone(), &regions)?;
            let free = if used.contains(FREE_START) || used.contains(FREE_END) {
                Some(self.largest_free(&chosen.layout, &regions)?)
            } else {
                None
            };
            if used.iter().any(|name| self.names.get(name).is_some_and(|name| name.value.is_none())) {
                let free_ends: Vec<_> = free.iter().flat_map(free_symbols).collect();
                trial = assemble(&|name| match free_ends.iter().find(|symbol| symbol.name == name) {
                    Some(symbol) => Some(symbol.value as u16),
                    None => chosen.layout.labels.get(name).map(|&(address, _)| address),
                })?;
            }
            if own_regions(&trial.program) == regions
                && trial.externals_used.iter().all(|name| used.contains(name))
            {
                self.memory.check_references(&chosen.layout, &trial.program)?;
                return Ok((
                    Linked { program: trial.program, listing: Some(trial.listing), chosen, free },
                    trial.warnings,
                ));
            }
        }
        let error = self
            .code
            .table
            .error("source", "the program's size depends on where the build puts things, and never settles");
        Err(error
            .help(
                "keep the build's addresses out of `org`, `ds` and `if`; name buffers with `equ free_start`",
            )
            .into())
    }

    /// Links for a program that is already linked, whose variables may lie anywhere.
    pub(super) fn link_alone(&self) -> Result<Chosen<R::Style>> {
        let mut used = Used::new();
        if self.code.uses.is_none() {
            let sprite_routines = self
                .sprites
                .iter()
                .flat_map(|wanted| ["draw", "erase"].map(|suffix| wanted.options[0].entry.symbol(suffix)));
            let usual = ["background_capture", "frame_wait", "hires_enter"]
                .iter()
                .filter(|_| !self.sprites.is_empty());
            used.extend(
                sprite_routines
                    .chain(usual.map(|&name| name.to_owned()))
                    .filter(|name| self.names.is_label(name)),
            );
            used.extend(self.data.iter().flat_map(Data::names).map(|name| name.name));
        }
        let chosen = self.link(used, &[])?;
        match chosen.layout.pieces.iter().find(|piece| !piece.is_fixed && piece.bank.is_none() && !self.memory.is_given()) {
            None => Ok(chosen),
            Some(piece) => Err(Diagnostic::error(format!("there is no known room for `{}`", piece.object.piece.title()))
                .at(piece.object.piece.owner.as_ref().and_then(|owner| owner.place.clone()))
                .note("the program is already linked, and its variables may lie beyond its last byte")
                .help("say what it leaves alone with free = [\"$C000-$FCFF\"] under [memory], or give a data entry an `at`")
                .into()),
        }
    }

    fn link(&self, mut used: Used, program: &[Region]) -> Result<Chosen<R::Style>> {
        for name in self.code.uses.iter().flatten() {
            if self.names.get(name).is_none() {
                let error = self.code.table.error("uses", format!("the build gives no name `{name}`"));
                return Err(error.suggest(name, self.names.all().map(|known| &known.name[..])).into());
            }
            used.insert(name.clone());
        }
        // A program may reach data at a chosen address or bank without ever naming it.
        let pinned = self.data.iter().filter(|data| data.entry.at.is_some() || data.entry.bank.is_some());
        used.extend(pinned.flat_map(Data::names).map(|name| name.name));

        let roots: Vec<_> =
            used.iter().map(String::as_str).filter(|name| self.names.is_label(name)).collect();
        let mut common = Library::default();
        if !roots.is_empty() {
            common = self.runtime.common(&first_options(&self.sprites), &used)?;
            common.add(Piece::source(
                "unpack",
                tapesmith_loader::unpacker(self.project.target.cpu(), Version::V2),
            ));
            self.entries().for_each(|data| data.add_to(&mut common));
        }
        Chooser {
            runtime: &self.runtime,
            linker: &self.linker,
            memory: &self.memory,
            budget: self.budget.map(|budget| (budget, self.memory_table.place_of("budget"))),
            sprites: &self.sprites,
            common: self.linker.measure(common)?,
            used: &used,
            roots,
            program,
        }
        .choose()
    }

    fn largest_free(&self, layout: &Layout, program: &[Region]) -> Result<Range<u32>> {
        let used: Vec<_> =
            program.iter().cloned().chain(layout.pieces.iter().map(|piece| piece.region())).collect();
        let none = || {
            Diagnostic::error("the program uses `free_start` or `free_end`, but no memory is left")
                .help("give the build more room with `free` under [memory]")
        };
        Ok(self.memory.free(&used).into_iter().max_by_key(|range| range.len()).ok_or_else(none)?)
    }
}

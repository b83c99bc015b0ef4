//! The two stages of a program that another compiler links.

use tapesmith_c::{Fingerprint, FirstStage};
use tapesmith_link::{Runtime, show};
use tapesmith_program::{Program, RegionKind};
use tapesmith_source::{Diagnostic, Result};

use super::{Linked, Pipeline, ZERO_PAGE_SIZE, own_regions};
use crate::Assets;
use crate::choose::Chosen;
use crate::code::Kind;

impl<R: Runtime> Pipeline<'_, R> {
    pub fn assets(mut self) -> Result<Assets> {
        self.project.settings().without("tape").finish()?;
        if matches!(self.code.kind, Kind::Source(_)) {
            let error = self.code.table.error("source", "a program given as source is linked in one stage");
            return Err(error.help("run `tapesmith build`, or name a `binary`, `hex` or `elf`").into());
        }
        let chosen = self.link_alone()?;
        let (program, source) = self.emit(&chosen)?;
        let (program, mut warnings) = (self.public(program), std::mem::take(&mut self.warnings));
        let files = self.first_stage(&program).files(&mut warnings).into_iter();
        let mut outputs: Vec<_> =
            files.map(|(name, bytes)| (self.project.out_dir.join(name), bytes)).collect();
        outputs.push((source.path().to_owned(), source.bytes().to_vec()));
        let (sprites, files) = (self.reports(&chosen), self.project.files.clone());
        Ok(Assets { program, source, sprites, warnings, outputs, files })
    }

    /// Reads the program under `key`, and places the rest as the first stage did.
    pub(super) fn join(&self, key: &str) -> Result<Linked<R::Style>> {
        let chosen = self.link_alone()?;
        let program =
            self.code.read_linked(key, &self.project.files, &|name| self.names.get(name).is_some())?;
        Ok(Linked { program, listing: None, chosen, free: None })
    }

    /// Refuses a program that was compiled against another first stage, or that lies over this one.
    pub(super) fn check_joined(
        &mut self,
        key: &str,
        program: &Program,
        chosen: &Chosen<R::Style>,
        added: &Program,
    ) -> Result<()> {
        let regions = own_regions(program);
        if self.code.fingerprint {
            self.check_fingerprints(key, program, chosen, added)?;
        }
        self.memory.check_overlaps(&chosen.layout.pieces, &regions)?;
        let ours = u32::from(self.zero_page)..u32::from(self.zero_page + ZERO_PAGE_SIZE);
        let is_used =
            added.regions.iter().any(|region| region.kind == RegionKind::Buffer && region.range() == ours);
        let mut theirs = regions.iter().map(|region| region.range());
        match theirs.find(|theirs| is_used && theirs.start < ours.end && ours.start < theirs.end) {
            None => Ok(()),
            Some(theirs) => {
                let message = format!(
                    "the program's page zero at {} overlaps the runtime's at {}",
                    show(&theirs),
                    show(&ours)
                );
                let help = "link with the assets.cfg that `tapesmith assets` writes, or move the runtime's with `zero_page` under [memory]";
                Err(self.code.table.error(key, message).help(help).into())
            }
        }
    }

    fn check_fingerprints(
        &mut self,
        key: &str,
        program: &Program,
        chosen: &Chosen<R::Style>,
        added: &Program,
    ) -> Result<()> {
        let current = self.first_stage(&self.public(added.clone())).fingerprint();
        let (found, place) = (Fingerprint::find(program), self.code.table.place_of(key));
        if let Some((address, _)) = found.iter().find(|(_, fingerprint)| *fingerprint != current) {
            let what = if found.iter().any(|(_, other)| *other == current) {
                "a part of this program"
            } else {
                "this program"
            };
            return Err(Diagnostic::error(format!("{what} was compiled against old addresses or measures"))
                .at(place)
                .note(format!("the art, the manifest or Tapesmith has changed since: the fingerprint at ${address:04X} is not today's"))
                .help("run `tapesmith assets`, and compile every file that includes its output again")
                .into());
        }
        // What has an `at` cannot move. Where there has been no first stage, the program may use none.
        if found.is_empty() && chosen.layout.pieces.iter().any(|piece| !piece.is_fixed) {
            let has_first_stage = self.project.out_dir.join(tapesmith_c::HEADER).exists();
            let report = if has_first_stage { Diagnostic::error } else { Diagnostic::warning };
            let report = report("this program has no fingerprint, so it may have been compiled against old addresses")
                .at(place)
                .help("include the assets.h of `tapesmith assets`, or put the words `tapesmith_1` to `tapesmith_4` of assets.inc in the program")
                .note("fingerprint = false under [program] builds it unchecked");
            if has_first_stage {
                return Err(report.into());
            }
            self.warnings.push(report);
        }
        Ok(())
    }

    fn public(&self, mut added: Program) -> Program {
        added.symbols.retain(|symbol| self.names.get(&symbol.name).is_some() && !symbol.name.contains("__"));
        added
    }

    fn first_stage<'s>(&'s self, added: &'s Program) -> FirstStage<'s> {
        let names = self.names.all().map(|name| name.name.as_str());
        let free = if self.memory.is_given() { self.memory.free(&[]) } else { Vec::new() };
        FirstStage {
            unused: names.filter(|name| self.names.is_label(name) && added.symbol(name).is_none()).collect(),
            taken: free.into_iter().chain(self.memory.reserved().map(|region| region.range())).collect(),
            origin: self.code.origin,
            ..FirstStage::new(self.project.target, added)
        }
    }
}

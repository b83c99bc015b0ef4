//! Giving up early on a build that is far too large, before code is made for all of it.

use tapesmith_machine::PAGE_SIZE;
use tapesmith_source::{Diagnostic, Result};

use super::{Candidate, Chooser};

/// How many assets are made between checks. A build with no more always gets the full advice.
pub(super) const BATCH: usize = 128;

impl Chooser<'_> {
    /// Refuses the build if the assets that were `made`, of `total`, are more than all the RAM.
    pub(super) fn check_has_hope(&self, made: &[Vec<Candidate>], total: usize) -> Result<()> {
        let target = self.memory.target;
        let ram = match target.banks() {
            Some(banks) => u32::from(banks.count) * PAGE_SIZE,
            None => self.memory.ram().len() as u32,
        };
        let smallest = |of: &Vec<Candidate>| of.iter().map(|one| self.own_bytes(one)).min();
        let least: u32 = made.iter().filter_map(smallest).sum();
        if least <= ram {
            return Ok(());
        }
        let count = made.len();
        let message = format!(
            "the build does not fit in memory: {count} of its {total} entries take {least} bytes"
        );
        Err(Diagnostic::error(message)
            .note(format!("the {target} has {ram} bytes of RAM in all"))
            .help("give sprites a larger `step` or `blitter = \"auto\"`, or leave some out")
            .into())
    }

    /// The bytes of a candidate's own pieces that the program reaches directly.
    fn own_bytes(&self, candidate: &Candidate) -> u32 {
        let own = &candidate.objects;
        let labels = own.objects.iter().flat_map(|object| &object.labels);
        let names = labels.map(|(name, _)| name).chain(own.aliases.keys());
        let roots = names.filter(|name| self.used.contains(*name));
        let mut all = self.shared.clone();
        all.extend(own);
        // One that needs another asset's pieces counts for nothing, which only makes this lenient.
        let reached = all.reach(roots.map(String::as_str)).unwrap_or_default();
        reached.size(|piece| {
            piece
                .owner
                .as_ref()
                .is_some_and(|owner| owner.part.is_none())
        })
    }
}

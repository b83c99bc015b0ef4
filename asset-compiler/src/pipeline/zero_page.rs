//! Sharing the 6502's page zero between the program and the runtime.

use std::ops::Range;

use tapesmith_machine::oric::PAGE_ZERO;
use tapesmith_machine::{RangeSet, overlaps, show_range};
use tapesmith_program::Program;
use tapesmith_source::{Diagnostic, Place, Result};

use super::choose::Chosen;
use super::program::UserProgram;
use super::{Pipeline, own_regions};
use crate::manifest::MemorySettings;
use crate::runtime::ZERO_PAGE;

/// Where the runtime's `size` bytes are, going by the manifest alone.
pub(super) fn usual(settings: &MemorySettings, size: u32) -> Result<Range<u32>> {
    let highest = PAGE_ZERO.end - size;
    let Some(range) = &settings.zero_page else {
        return Ok(highest..PAGE_ZERO.end);
    };
    let start = u32::from(*range.start());
    if start > highest || (2..size as usize).contains(&range.len()) {
        let error = settings.origin.error(
            "zero_page",
            format!("the runtime needs {size} bytes of page zero in a row"),
        );
        return Err(error
            .help(format!("give the first, from $00 to ${highest:02X}"))
            .into());
    }
    Ok(start..start + size)
}

impl Pipeline<'_> {
    /// The bytes that the runtime gets beside `program`: the highest that it leaves alone, unless
    /// the manifest chooses.
    pub(super) fn zero_page_for(&self, program: &Program) -> Range<u32> {
        let is_pinned = self.project.manifest.memory.zero_page.is_some();
        if is_pinned || self.zero_page.is_empty() {
            return self.zero_page.clone();
        }
        self.zero_page_room(program)
            .unwrap_or(self.zero_page.clone())
    }

    fn zero_page_room(&self, program: &Program) -> Option<Range<u32>> {
        let reserved = self.memory.reserved().map(|region| region.range());
        let used = uses(program).map(|(range, _)| range);
        let free = RangeSet::from(PAGE_ZERO).without(used.chain(reserved));
        free.highest(self.zero_page.len() as u32)
    }

    /// The bytes that it got, if it has a use for any.
    pub(super) fn zero_page_of(&self, chosen: &Chosen) -> Option<Range<u32>> {
        let start = *chosen.linker.constants.get(ZERO_PAGE)? as u32;
        let range = start..start + self.zero_page.len() as u32;
        chosen.has_routines().then_some(range)
    }

    /// Refuses a program that uses those bytes too.
    pub(super) fn check_zero_page(&self, program: &Program, chosen: &Chosen) -> Result<()> {
        let Some(ours) = self.zero_page_of(chosen) else {
            return Ok(());
        };
        let Some((theirs, place)) = uses(program).find(|(range, _)| overlaps(range, &ours)) else {
            return Ok(());
        };
        let message = format!(
            "the program's page zero at {} overlaps the runtime's at {}",
            show_range(&theirs),
            show_range(&ours)
        );
        if let UserProgram::Linked(linked) = &self.program {
            let help = "link with the assets.cfg that `tapesmith assets` writes, or move the runtime's with \
                        `zero_page` under [memory]";
            return Err(linked.error(message).help(help).into());
        }
        let origin = &self.project.manifest.memory.origin;
        let pin = origin
            .place_of("zero_page")
            .filter(|_| origin.has("zero_page"));
        let help = match self.zero_page_room(program) {
            Some(room) => format!(
                "take `zero_page` out of [memory], and the runtime will use {}",
                show_range(&room)
            ),
            None => format!("leave {} bytes of page zero in a row unused", ours.len()),
        };
        let error = Diagnostic::error(message).at(place);
        Err(error.also(pin, "the runtime's").help(help).into())
    }
}

/// The memory that the program's instructions address, with each one's place, and the memory that
/// it sets aside.
fn uses(program: &Program) -> impl Iterator<Item = (Range<u32>, Option<Place>)> {
    let addressed = program.references.iter().map(|reference| {
        let start = u32::from(reference.address);
        let range = start..start + u32::from(reference.size);
        (range, Some(reference.place.clone()))
    });
    let regions = own_regions(program)
        .into_iter()
        .map(|region| region.range());
    let displaced = program.displaced.iter().map(|run| run.range.clone());
    addressed.chain(regions.chain(displaced).map(|range| (range, None)))
}

//! Which memory a build may use. Ranges here are of [locations](tapesmith_machine::Model::locate).

use std::ops::{Range, RangeInclusive};

use tapesmith_machine::spectrum::INTERRUPT_TABLES;
use tapesmith_machine::{Address, Bank, RangeSet, Target, show_range};
use tapesmith_program::{Region, RegionKind};
use tapesmith_source::{Errors, Origin, Result};

use crate::manifest::MemorySettings;

/// Placing takes time by the square of this.
const MAX_RANGES: usize = 256;

/// A machine's memory, with what `free` and `reserve` say of it.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The machine whose memory it is.
    pub target: Target,
    free: Option<RangeSet>,
    reserved: Vec<Range<u32>>,
}

impl Memory {
    pub fn new(settings: &MemorySettings, target: Target) -> Result<Memory> {
        let origin = &settings.origin;
        let ram = &target.platform().ram;
        let mut errors = Errors::default();
        let free = settings
            .free
            .as_ref()
            .and_then(|ranges| errors.keep(spans(ranges, "free", origin)));
        let reserved = errors
            .keep(spans(&settings.reserve, "reserve", origin))
            .unwrap_or_default();
        for outside in free
            .iter()
            .flatten()
            .filter(|span| span.start < ram.start || span.end > ram.end)
        {
            let message = format!(
                "{} is not all within the {target}'s RAM",
                show_range(outside)
            );
            errors.add(
                origin
                    .error("free", message)
                    .help(format!("keep within {}", show_range(ram))),
            );
        }
        errors.finish()?;
        Ok(Memory {
            target,
            free: free.map(RangeSet::from_iter),
            reserved,
        })
    }

    /// Whether the manifest says which memory is free.
    pub fn is_given(&self) -> bool {
        self.free.is_some()
    }

    /// The reserved ranges.
    pub fn reserved(&self) -> impl Iterator<Item = Region> {
        self.reserved
            .iter()
            .map(|span| Region::new("reserved", span.clone(), RegionKind::Reserved))
    }

    /// What is left for the build in `bank`, or outside the banks, once `taken` is gone.
    pub(super) fn gaps(
        &self,
        bank: Option<Bank>,
        taken: impl Iterator<Item = Range<u32>>,
    ) -> RangeSet {
        let model = self.target.model();
        let in_view = self
            .free
            .clone()
            .unwrap_or_else(|| model.usual_free.clone().into());
        let allowed = match model.banks.as_ref().zip(bank) {
            None => in_view,
            Some((banks, bank)) if banks.is_always_in_view(bank) => {
                in_view.within(banks.span_of(bank))
            }
            Some((banks, bank)) if banks.span_of(bank) == banks.window => {
                (banks.window.start..INTERRUPT_TABLES).into()
            }
            Some((banks, bank)) => banks.span_of(bank).into(),
        };
        allowed.without(taken.chain(self.reserved.iter().cloned()))
    }

    /// What nothing uses outside the banks, given the regions that are in use.
    pub fn free(&self, used: &[Region]) -> RangeSet {
        self.gaps(
            None,
            used.iter()
                .map(|region| self.span(region.at(), region.size)),
        )
    }

    pub(super) fn span(&self, address: Address, size: u32) -> Range<u32> {
        self.target.model().span(address, size)
    }

    /// Some locations as the addresses that the CPU sees them at.
    pub fn show(&self, span: &Range<u32>) -> String {
        let start = self
            .target
            .model()
            .address_of(span.start)
            .map_or(span.start, |address| address.cpu.into());
        show_range(&(start..start + span.len() as u32))
    }
}

fn spans(ranges: &[RangeInclusive<u16>], key: &str, origin: &Origin) -> Result<Vec<Range<u32>>> {
    if ranges.len() > MAX_RANGES {
        let message = format!(
            "`{key}` has {} ranges, and the limit is {MAX_RANGES}",
            ranges.len()
        );
        return Err(origin
            .error(key, message)
            .help("join those that lie close together")
            .into());
    }
    Ok(ranges
        .iter()
        .map(|range| u32::from(*range.start())..u32::from(*range.end()) + 1)
        .collect())
}

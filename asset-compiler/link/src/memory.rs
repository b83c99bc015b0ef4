//! Which memory a build may use.

use std::ops::{Range, RangeInclusive};

use tapesmith_program::{Region, RegionKind, Target};
use tapesmith_source::{Result, Table};

/// A range of *linear* addresses, in which each byte of RAM has one number: memory as the program
/// first sees it is 0 to $FFFF, and the 128K's other banks follow, far enough apart never to touch.
pub(crate) type Span = Range<u32>;

/// Where uncontended memory starts on a Spectrum.
const UNCONTENDED: u32 = 0x8000;
/// Below this BASIC and its stack need the room while the tape loads.
const SPECTRUM_FLOOR: u32 = 0x6000;
/// From here up, games keep interrupt tables and stacks.
const SPECTRUM_CEILING: u32 = 0xFD00;
const PAGED: u32 = 0xC000;
/// Placing takes time by the square of this.
const MAX_RANGES: usize = 256;

/// The `free` and `reserve` keys of `[memory]`.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The machine whose memory it is.
    pub target: Target,
    free: Option<Vec<Span>>,
    reserved: Vec<Span>,
}

impl Memory {
    /// Reads them from the `[memory]` table.
    pub fn read(table: &Table, target: Target) -> Result<Memory> {
        let spans = |key: &str| -> Result<Option<Vec<Span>>> {
            let ranges = table.get::<Vec<RangeInclusive<u16>>>(key)?;
            if let Some(count) = ranges.as_ref().map(Vec::len).filter(|&count| count > MAX_RANGES) {
                let message = format!("`{key}` has {count} ranges, and the limit is {MAX_RANGES}");
                return Err(table.error(key, message).help("join those that lie close together").into());
            }
            let span = |range: &RangeInclusive<u16>| u32::from(*range.start())..u32::from(*range.end()) + 1;
            Ok(ranges.map(|ranges| ranges.iter().map(span).collect()))
        };
        let (free, reserved, ram) = (spans("free")?, spans("reserve")?.unwrap_or_default(), ram(target));
        if let Some(outside) = free.iter().flatten().find(|span| span.start < ram.start || span.end > ram.end)
        {
            let message = format!("{} is not all within the {target}'s RAM", show(outside));
            return Err(table.error("free", message).help(format!("keep within {}", show(&ram))).into());
        }
        Ok(Memory { target, free, reserved })
    }

    /// Whether the manifest says which memory is free.
    pub fn is_given(&self) -> bool {
        self.free.is_some()
    }

    /// The reserved ranges.
    pub fn reserved(&self) -> impl Iterator<Item = Region> {
        self.reserved.iter().map(|span| Region {
            name: "reserved".into(),
            address: span.start as u16,
            bank: None,
            size: span.len() as u32,
            kind: RegionKind::Reserved,
        })
    }

    /// What is left for the build in `bank`, or outside the banks, once `taken` is gone. Sorted.
    pub(crate) fn gaps(&self, bank: Option<u8>, taken: &[Span]) -> Vec<Span> {
        let usual = match self.target {
            Target::Zx48 => SPECTRUM_FLOOR..SPECTRUM_CEILING,
            Target::Zx128 => SPECTRUM_FLOOR..PAGED,
            Target::Oric => 0x0500..0x9800,
        };
        let unbanked = self.free.clone().unwrap_or_else(|| vec![usual]);
        let allowed = match bank {
            None => unbanked,
            // These two are always in view, so the same limits hold for them.
            Some(2 | 5) => {
                unbanked.iter().map(|span| overlap(span, &self.span(0xC000, bank, 0x4000))).collect()
            }
            Some(0) => vec![self.span(0xC000, bank, SPECTRUM_CEILING - PAGED)],
            Some(_) => vec![self.span(0xC000, bank, 0x4000)],
        };
        // Going by way of the complement also merges `free` ranges that touch or overlap.
        complement(&[&complement(&allowed), taken, &self.reserved].concat())
    }

    /// What nothing uses outside the banks, as CPU addresses, given the regions that are in use.
    pub fn free(&self, used: &[Region]) -> Vec<Range<u32>> {
        let taken: Vec<_> =
            used.iter().map(|region| self.span(region.address, region.bank, region.size)).collect();
        self.gaps(None, &taken)
    }

    /// `gaps`, cut where contention ends, as the fast ones and the slow ones.
    pub(crate) fn by_speed(&self, gaps: &[Span]) -> [Vec<Span>; 2] {
        let slow = if self.target == Target::Oric { 0..0 } else { 0..UNCONTENDED };
        let part =
            |range: Span| gaps.iter().map(|gap| overlap(gap, &range)).filter(|gap| !gap.is_empty()).collect();
        [part(slow.end..u32::MAX), part(slow)]
    }

    pub(crate) fn span(&self, address: u16, bank: Option<u8>, size: u32) -> Span {
        let start = match self.target.physical(address, bank) {
            (None, address) => address.into(),
            (Some(bank), offset) => {
                u32::from(offset)
                    + match bank {
                        5 => 0x4000,
                        2 => 0x8000,
                        0 => PAGED,
                        _ => u32::from(bank) << 16 | PAGED,
                    }
            }
        };
        start..start + size
    }
}

/// The RAM that a tape can load into.
pub(crate) fn ram(target: Target) -> Span {
    match target {
        Target::Zx48 | Target::Zx128 => 0x4000..0x10000,
        Target::Oric => 0x0400..0xC000,
    }
}

pub(crate) fn overlap(a: &Span, b: &Span) -> Span {
    a.start.max(b.start)..a.end.min(b.end)
}

/// All that `spans` leave out, sorted.
fn complement(spans: &[Span]) -> Vec<Span> {
    let mut spans: Vec<_> = spans.iter().filter(|span| !span.is_empty()).collect();
    spans.sort_by_key(|span| span.start);
    let (mut gaps, mut from) = (Vec::new(), 0);
    for span in spans {
        gaps.push(from..span.start);
        from = from.max(span.end);
    }
    gaps.push(from..u32::MAX);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// `$8000-$80FF`, as the manifest writes a range.
pub fn show(span: &Range<u32>) -> String {
    format!("${:04X}-${:04X}", span.start & 0xFFFF, (span.end.max(span.start + 1) - 1) & 0xFFFF)
}

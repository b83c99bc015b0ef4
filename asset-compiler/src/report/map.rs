//! The memory map: what lies where, and what is free.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use tapesmith_link::show;
use tapesmith_program::{Region, RegionKind, Target};

use crate::Build;

/// What a machine keeps for itself.
const SPECTRUM: [(Range<u32>, &str); 4] = [
    (0..0x4000, "ROM"),
    (0x4000..0x5B00, "screen"),
    (0x5B00..0x5CCB, "system variables"),
    (0x5CCB..0x6000, "BASIC"),
];
const ORIC: [(Range<u32>, &str); 8] = [
    (0..0x100, "page zero"),
    (0x100..0x200, "stack"),
    (0x200..0x300, "ROM variables"),
    (0x300..0x400, "I/O"),
    (0x400..0x500, "free without a disk system"),
    (0x9800..0xA000, "HIRES fonts"),
    (0xA000..0xC000, "screen"),
    (0xC000..0x10000, "ROM"),
];

/// Memory as the program first sees it, then each other bank that is used.
pub(super) struct Map {
    pub title: String,
    pub sections: Vec<Section>,
}

pub(super) struct Section {
    pub title: String,
    pub rows: Vec<Row>,
}

/// A range with one use.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub range: Range<u32>,
    pub name: String,
    pub usage: Usage,
    pub is_contended: bool,
    pub remark: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Region(RegionKind),
    Machine,
    Free,
}

impl Usage {
    pub fn name(self) -> &'static str {
        match self {
            Usage::Region(RegionKind::Program) => "program",
            Usage::Region(RegionKind::Variables) => "variables",
            Usage::Region(RegionKind::Reserved) => "reserved",
            Usage::Region(RegionKind::Runtime) => "runtime",
            Usage::Region(RegionKind::Data) => "data",
            Usage::Region(RegionKind::Buffer) => "buffer",
            Usage::Region(RegionKind::Stack) => "stack",
            Usage::Region(RegionKind::Loader) => "loader",
            Usage::Machine => "machine",
            Usage::Free => "free",
        }
    }
}

impl Map {
    pub fn new(build: &Build) -> Map {
        let (target, regions) = (build.target, &build.program.regions);
        // Banks 5, 2 and 0 are in view at the start, so they are shown where the CPU sees them.
        let seen = |region: &Region| match target.physical(region.address, region.bank) {
            (Some(5), offset) => (None, 0x4000 + offset),
            (Some(2), offset) => (None, 0x8000 + offset),
            (Some(0), offset) => (None, 0xC000 + offset),
            (Some(bank), offset) => (Some(bank), 0xC000 + offset),
            unbanked => unbanked,
        };
        let regions: Vec<_> = regions
            .iter()
            .map(|region| Region { bank: seen(region).0, address: seen(region).1, ..region.clone() })
            .collect();
        let banks: BTreeSet<_> = regions.iter().map(|region| region.bank).chain([None]).collect();
        let section = |bank: Option<u8>| Section {
            title: match (bank, target) {
                (Some(bank), _) => format!("bank {bank}"),
                (None, Target::Zx128) => "memory, with banks 5, 2 and 0".into(),
                (None, _) => "memory".into(),
            },
            rows: rows(
                target,
                bank,
                &regions.iter().filter(|region| region.bank == bank).collect::<Vec<_>>(),
            ),
        };
        let title =
            format!("{} for the {target}, starting at ${:04X}", build.name, build.program.entry.unwrap_or(0));
        Map { title, sections: banks.into_iter().map(section).collect() }
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}\n", self.title);
        for section in &self.sections {
            _ = writeln!(text, "\n{}\nrange        bytes  use        name", section.title);
            for row in &section.rows {
                let line = format!(
                    "{}  {:5}  {:9}  {:28} {}",
                    show(&row.range),
                    row.range.len(),
                    row.usage.name(),
                    row.name,
                    row.notes()
                );
                _ = writeln!(text, "{}", line.trim_end());
            }
        }
        text
    }
}

impl Row {
    pub fn notes(&self) -> String {
        let notes = [if self.is_contended { "contended" } else { "" }, &self.remark];
        notes.into_iter().filter(|note| !note.is_empty()).collect::<Vec<_>>().join("; ")
    }
}

fn rows(target: Target, bank: Option<u8>, regions: &[&Region]) -> Vec<Row> {
    let is_oric = target == Target::Oric;
    let machine: &[_] = if is_oric { &ORIC } else { &SPECTRUM };
    let whole = if bank.is_some() { 0xC000..0x10000 } else { 0..0x10000 };
    let contended = match bank {
        _ if is_oric => 0..0,
        Some(bank) if bank % 2 == 1 => whole.clone(),
        _ => 0x4000..0x8000,
    };
    let ranges =
        regions.iter().map(|region| region.range()).chain(machine.iter().map(|(range, _)| range.clone()));
    let cuts = ranges.chain([whole.clone(), contended.clone()]).flat_map(|range| [range.start, range.end]);
    let cuts: Vec<_> = cuts
        .filter(|cut| (whole.start..=whole.end).contains(cut))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut rows: Vec<Row> = Vec::new();
    for pair in cuts.windows(2) {
        let here = regions.iter().filter(|region| region.range().contains(&pair[0]));
        let region =
            here.min_by_key(|region| matches!(region.kind, RegionKind::Reserved | RegionKind::Loader));
        let (usage, name) = match (region, machine.iter().find(|(range, _)| range.contains(&pair[0]))) {
            (Some(region), _) => (Usage::Region(region.kind), &region.name[..]),
            (None, Some((_, name))) => (Usage::Machine, *name),
            (None, None) => (Usage::Free, ""),
        };
        let remark = match usage {
            Usage::Region(RegionKind::Loader) => "free once the program starts",
            Usage::Region(_) if is_oric && (0x400..0x500).contains(&pair[0]) => "disk systems use this page",
            _ => "",
        };
        let name = if name == usage.name() { "" } else { name };
        let row = Row {
            range: pair[0]..pair[1],
            name: name.into(),
            usage,
            is_contended: contended.contains(&pair[0]),
            remark: remark.into(),
        };
        match rows.last_mut().filter(|last| **last == Row { range: last.range.clone(), ..row.clone() }) {
            Some(last) => last.range.end = row.range.end,
            None => rows.push(row),
        }
    }
    let is_small_piece = |row: &Row| {
        let is_added =
            matches!(row.usage, Usage::Region(RegionKind::Runtime | RegionKind::Data | RegionKind::Buffer));
        (is_added && row.range.len() < 1024) || (row.usage == Usage::Free && row.range.len() < 16)
    };
    rows.chunk_by(|a, b| is_small_piece(a) && is_small_piece(b) && a.notes() == b.notes())
        .flat_map(folded)
        .collect()
}

/// Routines fill the gaps between tables that must each lie in one page. Where that makes the same few names
/// come round again and again, one row stands for them all.
fn folded(run: &[Row]) -> Vec<Row> {
    let names: BTreeSet<_> = run.iter().map(|row| &row.name).collect();
    if run.len() < 16 || run.len() < 2 * names.len() {
        return run.to_vec();
    }
    vec![Row {
        range: run[0].range.start..run[run.len() - 1].range.end,
        name: format!("{} interleaved pieces", run.len()),
        usage: Usage::Region(RegionKind::Runtime),
        ..run[0].clone()
    }]
}

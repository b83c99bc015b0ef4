//! The memory map: what lies where, and what is free.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use tapesmith_machine::show_range;
use tapesmith_machine::{Address, Bank, Banks, Target};
use tapesmith_program::{Region, RegionKind};

use crate::Build;
use crate::loader::disk::has_overlay;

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
            Usage::Region(kind) => kind.name(),
            Usage::Machine => "machine",
            Usage::Free => "free",
        }
    }
}

impl Map {
    pub fn new(build: &Build) -> Map {
        let mut target = build.target;
        if build.program.banks_are_optional {
            target = Target::smallest(target.cpu(), true);
        }
        // The banks that are in view at the start are shown where the CPU sees them.
        let as_seen = |region: &Region| {
            let Address { bank, cpu } = target.model().plainest(region.at());
            Region {
                bank,
                address: cpu,
                ..region.clone()
            }
        };
        let regions: Vec<_> = build.program.regions.iter().map(as_seen).collect();
        let banks: BTreeSet<_> = regions
            .iter()
            .map(|region| region.bank)
            .chain([None])
            .collect();
        let section = |bank: Option<Bank>| {
            let regions: Vec<_> = regions
                .iter()
                .filter(|region| region.bank == bank)
                .collect();
            Section {
                title: section_title(target, bank),
                rows: rows(target, bank, &regions),
            }
        };
        let title = format!(
            "{} for the {}, starting at ${:04X}",
            build.name,
            build.target,
            build.program.entry.unwrap_or(0)
        );
        let parts = build.program.parts.iter();
        let parts = parts.map(|part| super::parts::section(target, part));
        Map {
            title,
            sections: banks.into_iter().map(section).chain(parts).collect(),
        }
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}\n", self.title);
        for section in &self.sections {
            _ = writeln!(
                text,
                "\n{}\nrange        bytes  use        name",
                section.title
            );
            for row in &section.rows {
                let line = format!(
                    "{}  {:5}  {:9}  {:28} {}",
                    show_range(&row.range),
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
        let notes = [
            if self.is_contended { "contended" } else { "" },
            &self.remark,
        ];
        notes
            .into_iter()
            .filter(|note| !note.is_empty())
            .collect::<Vec<_>>()
            .join("; ")
    }
}

fn section_title(target: Target, bank: Option<Bank>) -> String {
    match (bank, target.banks()) {
        (Some(bank), _) => format!("bank {bank}"),
        (
            None,
            Some(Banks {
                slots: [_, Some(low), Some(middle), Some(high)],
                ..
            }),
        ) => {
            format!("memory, with banks {low}, {middle} and {high}")
        }
        (None, _) => "memory".into(),
    }
}

pub(super) fn rows(target: Target, bank: Option<Bank>, regions: &[&Region]) -> Vec<Row> {
    let platform = target.platform();
    let hidden = has_overlay(regions.iter().copied()).then_some(&platform.rom);
    let areas: Vec<_> = platform
        .areas
        .iter()
        .filter(|area| Some(&area.range) != hidden)
        .collect();
    let (whole, contended) = match target.banks().zip(bank) {
        Some((banks, bank)) if banks.contended.contains(&bank) => {
            (banks.window.clone(), banks.window.clone())
        }
        Some((banks, _)) => (banks.window.clone(), 0..0),
        None => (0..0x10000, target.model().contended.clone()),
    };
    let ranges = regions
        .iter()
        .map(|region| region.range())
        .chain(areas.iter().map(|area| area.range.clone()));
    let cuts = ranges
        .chain([whole.clone(), contended.clone()])
        .flat_map(|range| [range.start, range.end]);
    let cuts: Vec<_> = cuts
        .filter(|cut| (whole.start..=whole.end).contains(cut))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut rows: Vec<Row> = Vec::new();
    for pair in cuts.windows(2) {
        let here = regions
            .iter()
            .filter(|region| region.range().contains(&pair[0]));
        let region = here
            .min_by_key(|region| matches!(region.kind, RegionKind::Reserved | RegionKind::Loader));
        let area = areas.iter().find(|area| area.range.contains(&pair[0]));
        let (usage, name) = match (region, area) {
            (Some(region), _) => (Usage::Region(region.kind), &region.name[..]),
            (None, Some(area)) => (Usage::Machine, area.name),
            (None, None) => (Usage::Free, ""),
        };
        let remark = match usage {
            Usage::Region(RegionKind::Loader) => "free once the program starts",
            Usage::Region(_) => area.and_then(|area| area.caution).unwrap_or_default(),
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
        match rows.last_mut().filter(|last| {
            **last
                == Row {
                    range: last.range.clone(),
                    ..row.clone()
                }
        }) {
            Some(last) => last.range.end = row.range.end,
            None => rows.push(row),
        }
    }
    let is_small_piece = |row: &Row| {
        let is_added = matches!(
            row.usage,
            Usage::Region(
                RegionKind::Runtime | RegionKind::Data | RegionKind::File | RegionKind::Buffer
            )
        );
        (is_added && row.range.len() < 1024) || (row.usage == Usage::Free && row.range.len() < 16)
    };
    rows.chunk_by(|a, b| is_small_piece(a) && is_small_piece(b) && a.notes() == b.notes())
        .flat_map(folded)
        .collect()
}

/// Routines fill the gaps between tables that must each lie in one page. Where that makes the same
/// few names come round again and again, one row stands for them all.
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

//! The parts, in the summary and in the map.

use std::fmt::Write;

use tapesmith_machine::{Target, intersection, show_range};
use tapesmith_program::{Part, Program};

use super::map::{Row, Section, rows};

fn size(part: &Part) -> u32 {
    let ends = part.program.regions.iter().map(|region| region.range().end);
    ends.max().map_or(0, |end| end - part.area.start)
}

/// A line for each part.
pub(super) fn summary(program: &Program) -> String {
    let mut text = String::new();
    for part in &program.parts {
        let Part {
            name, stored, home, ..
        } = part;
        let (size, area) = (size(part), show_range(&part.area));
        _ = writeln!(
            text,
            "part  {name}: {size} bytes in {area}, stored as {stored}, from {home}"
        );
    }
    text
}

/// The part's area, as it is while the part is in.
pub(super) fn section(target: Target, part: &Part) -> Section {
    let regions: Vec<_> = part.program.regions.iter().collect();
    let within = |row: Row| Row {
        range: intersection(&row.range, &part.area),
        ..row
    };
    let rows = rows(target, None, &regions).into_iter().map(within);
    Section {
        title: format!("part {}, from {}", part.name, part.home),
        rows: rows.filter(|row| !row.range.is_empty()).collect(),
    }
}

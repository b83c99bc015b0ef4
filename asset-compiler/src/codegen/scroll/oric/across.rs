//! The compiled scroller across. Each row has a routine for each of its different cells, which
//! stores the bytes that differ from those of a cell to its left or its right.

use std::collections::{BTreeMap, HashMap};

use tapesmith_source::Result;

use super::plain::{Walk, cell};
use super::{Row, RowTime, line_address};
use crate::codegen::code::ops;
use crate::codegen::oric::code::Code;
use crate::codegen::scroll::numbering::{Numbering, Sets};
use crate::codegen::scroll::output::{Output, PAGE, timed};
use crate::codegen::scroll::scenery::Cut;
use crate::codegen::scroll::{BAND, Scenery, check_size, too_rich};
use crate::link::Piece;

/// The bytes of a routine's address.
const ADDRESS: usize = 2;

/// A cell's bytes in one row, and a bit for each line that it must write.
struct Kind {
    row: usize,
    bytes: Vec<u8>,
    mask: u16,
    /// The first column that has it.
    column: usize,
}

/// Adds `NAME__quick_row`, and gives its time.
pub fn generate<'a>(scenery: &'a Scenery, out: &mut Output) -> Result<RowTime<'a>> {
    let name = &out.entry.name;
    let (kinds, rows) = survey(scenery, out);
    let stores: usize = kinds
        .iter()
        .map(|kind| kind.mask.count_ones() as usize)
        .sum();
    check_size(out.entry, 3 * stores)?;
    let sets = Sets::new(&rows, None, PAGE / ADDRESS).map_err(|row| {
        let problem = format!(
            "has over {} different cells from line {} down",
            PAGE / ADDRESS - 1,
            BAND * row
        );
        too_rich(out.entry, &problem)
    })?;

    let mut times = HashMap::new();
    for (number, kind) in kinds.iter().enumerate() {
        let code = routine(scenery, kind, &format!("{name}__cell_{number}"), name);
        out.charge(
            code.bytes + ADDRESS,
            kind.column..kind.column + 1,
            BAND * kind.row..BAND * (kind.row + 1),
        );
        out.own(code.piece());
        times.insert(Some(number), code.cycles);
    }
    for (number, set) in sets.sets.iter().enumerate() {
        let address =
            |kind: &Option<usize>| kind.map_or("0".into(), |kind| format!("{name}__cell_{kind}"));
        let addresses = Vec::from_iter(set.items.iter().map(address));
        out.own(
            out.words(&out.label(&format!("jumps_{number}")), &addresses)
                .aligned(PAGE as u32),
        );
    }
    let numbers = sets.rows.iter().flat_map(|(_, numbers)| numbers);
    // A patch changes a word, so the last number has a byte after it.
    let bytes = numbers.map(|number| (ADDRESS * number) as u8).chain([0]);
    out.own(Piece::bytes(out.label("changes"), bytes.collect()).aligned(PAGE as u32));

    let mut code = Code::at(&out.label("quick_cells"));
    let walk = Walk::add(&mut code, scenery);
    let mut jumping = timed(&mut code, "sta jump+1");
    let page = code.bytes + 2;
    code.label("jump");
    jumping += timed(&mut code, &format!("jmp ({name}__jumps_0)"));
    out.own(code.piece().within_page());

    let pages = Vec::from_iter(
        sets.rows
            .iter()
            .map(|(set, _)| format!(">{name}__jumps_{set}")),
    );
    out.own(out.bytes(&out.label("pages"), &pages).within_page());
    let mut start = Code::at(&out.label("quick_row"));
    ops!(
        start,
        "lda __table+1 : clc : adc #255&(({name}__changes-{name}__numbers)/256) : sta __table+1"
    );
    ops!(
        start,
        "ldx {name}__row : lda {name}__pages,x : sta {name}__quick_cells+{page}"
    );
    ops!(start, "jmp {name}__quick_cells");
    out.own(start.piece());

    Ok(Box::new(move |Row { number, column, .. }| {
        let (set, numbers) = &sets.rows[number];
        let own = |number: usize| jumping + times[&sets.sets[*set].items[number]];
        let offset = number * scenery.columns + column;
        start.cycles + walk.time(&numbers[column..][..scenery.width], offset, own)
    }))
}

/// Each cell's kind in each of its versions, or none if it never changes.
type Rows = Vec<Vec<Vec<Option<usize>>>>;

fn survey(scenery: &Scenery, out: &mut Output) -> (Vec<Kind>, Rows) {
    let table = out.label("changes");
    let mut known = Numbering::new();
    let mut kinds: Vec<Kind> = Vec::new();
    let mut rows = Vec::new();
    for row in 0..scenery.height.div_ceil(BAND) {
        let cuts = Vec::from_iter((0..scenery.columns).map(|column| cell(scenery, column, row)));
        let lines = BAND.min(scenery.height - BAND * row);
        let mut cells = Vec::new();
        for (column, Cut { pickups, versions }) in cuts.iter().enumerate() {
            let near = &cuts[column.saturating_sub(1)..(column + 2).min(cuts.len())];
            let others = || near.iter().flat_map(|cut| &cut.versions);
            let differs = |line: &usize| others().any(|other| other[*line] != versions[0][*line]);
            let mask = (0..lines)
                .filter(differs)
                .fold(0, |mask, line| mask | 1 << line);
            if mask == 0 {
                cells.push(vec![None]);
                continue;
            }
            let mut number = |bytes: &Vec<u8>| {
                let number = known.number_one((row, bytes.clone()));
                if number == kinds.len() {
                    let bytes = bytes.clone();
                    kinds.push(Kind {
                        row,
                        bytes,
                        mask,
                        column,
                    });
                }
                kinds[number].mask |= mask;
                Some(number)
            };
            cells.push(versions.iter().map(&mut number).collect());
            out.patch(
                pickups,
                &table,
                row * scenery.columns + column,
                ADDRESS as i32,
            );
        }
        rows.push(cells);
    }
    (kinds, rows)
}

/// Stores a kind's bytes in the window's column Y.
fn routine(scenery: &Scenery, kind: &Kind, label: &str, name: &str) -> Code {
    let mut lines_by_byte = BTreeMap::<u8, Vec<usize>>::new();
    for line in (0..BAND).filter(|line| kind.mask >> line & 1 == 1) {
        lines_by_byte
            .entry(kind.bytes[line])
            .or_default()
            .push(BAND * kind.row + line);
    }
    let mut code = Code::at(label);
    for (byte, lines) in lines_by_byte {
        ops!(code, "lda #{byte}");
        for line in lines {
            ops!(code, "sta ${:04X},y", line_address(scenery, line));
        }
    }
    ops!(code, "jmp {name}__quick_cells+{}", Walk::SKIP);
    code
}

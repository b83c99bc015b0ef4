//! The layouts that engines read, as data, and the settings that vary them.

use tapesmith_source::{Result, Table, listed};

use super::model::Loop::{self, Byte, Cell, Frame, Line, Row, Shift};
use super::model::Model;
use super::model::Plane::{Ink, Mask};
use crate::settings::words;

pub const REAL: Model = Model {
    pixels: 8,
    order: &[Frame, Shift, Row, Byte, Loop::Plane],
    planes: &[Mask, Ink],
    invert: &[],
    zigzag: false,
    lead_rows: 0,
    blank_rows: 0,
    blank_columns: 0,
    rotate: false,
    arrays: false,
};
const SP1: Model =
    Model { order: &[Byte, Frame, Shift, Cell, Line, Loop::Plane], lead_rows: 7, blank_rows: 8, ..REAL };
const COLUMNS: Model = Model { order: &[Frame, Shift, Byte, Cell, Line, Loop::Plane], ..REAL };
pub const ORIC: Model = Model { pixels: 6, ..REAL };
pub const BYTES: Model =
    Model { pixels: 1, order: &[Frame, Loop::Plane, Row, Byte], planes: &[Ink, Mask], ..REAL };

/// The split-line block has no model: its bytes depend on their neighbours.
pub const LAYOUTS: [(&str, Option<Model>); 11] = [
    ("real", Some(REAL)),
    ("sp1", Some(SP1)),
    ("sp1-unmasked", Some(Model { planes: &[Ink], ..SP1 })),
    ("mk1", Some(Model { planes: &[Ink, Mask], lead_rows: 8, blank_rows: 8, blank_columns: 1, ..COLUMNS })),
    ("boriel", Some(Model { planes: &[Ink], ..COLUMNS })),
    ("agd", Some(Model { planes: &[Ink], rotate: true, ..REAL })),
    ("udg", Some(Model { order: &[Frame, Shift, Cell, Byte, Line, Loop::Plane], planes: &[Ink], ..REAL })),
    ("split-line", None),
    ("oric", Some(ORIC)),
    ("bytes", Some(BYTES)),
    ("qbasic", Some(Model { arrays: true, ..BYTES })),
];

const LOOPS: [(&str, Loop); 7] = [
    ("frame", Frame),
    ("shift", Shift),
    ("plane", Loop::Plane),
    ("row", Row),
    ("cell", Cell),
    ("line", Line),
    ("byte", Byte),
];

/// Changes a model as `planes`, `invert`, `zigzag` and the keys for blank rows say, and reads `order`.
pub fn vary(table: &Table, model: &mut Model) -> Result<Vec<Loop>> {
    for (key, planes) in [("planes", &mut model.planes), ("invert", &mut model.invert)] {
        match words(table, key)?.join(",").to_ascii_lowercase().as_str() {
            "" => {}
            "ink" => *planes = &[Ink],
            "mask" => *planes = &[Mask],
            "ink,mask" => *planes = &[Ink, Mask],
            "mask,ink" => *planes = &[Mask, Ink],
            _ => {
                let message =
                    format!("`{}` must be \"ink\", \"mask\", \"mask,ink\" or \"ink,mask\"", table.name(key));
                return Err(table.error(key, message).into());
            }
        }
    }
    // PUT knows one order.
    if model.arrays {
        return Ok(model.order.to_vec());
    }
    model.zigzag = table.get("zigzag")?.unwrap_or(model.zigzag);
    let Model { lead_rows, blank_rows, blank_columns, .. } = model;
    for (key, count) in
        [("lead_rows", lead_rows), ("blank_rows", blank_rows), ("blank_columns", blank_columns)]
    {
        *count = table.get::<u8>(key)?.map_or(*count, usize::from);
    }
    let words = words(table, "order")?;
    if words.is_empty() { Ok(model.order.to_vec()) } else { order(table, &words, model.planes.len()) }
}

fn order(table: &Table, words: &[String], planes: usize) -> Result<Vec<Loop>> {
    let wrong = |what: String| {
        let help = format!(
            "list the loops from the outermost, as in `{}`",
            table.spell("order", "frame,row,byte,plane")
        );
        table.error("order", format!("`{}` {what}", table.name("order"))).help(help)
    };
    let mut order = Vec::new();
    for word in words {
        match LOOPS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            Some((_, each)) if order.contains(each) => {
                return Err(wrong(format!("has `{word}` twice")).into());
            }
            Some((_, each)) => order.push(*each),
            None => {
                return Err(
                    wrong(format!("takes {}, not `{word}`", listed(LOOPS.map(|(name, _)| name)))).into()
                );
            }
        }
    }
    let has = |each| order.contains(&each);
    match (has(Byte), has(Row), has(Cell), has(Line)) {
        (false, ..) => return Err(wrong("needs `byte`".into()).into()),
        (_, true, false, false) | (_, false, true, true) => {}
        _ => return Err(wrong("needs either `row`, or both `cell` and `line`".into()).into()),
    }
    if planes > 1 && !has(Loop::Plane) {
        return Err(wrong("needs `plane`, as there is both a mask and ink".into()).into());
    }
    if !has(Frame) {
        order.insert(0, Frame);
    }
    if !order.contains(&Shift) {
        order.insert(order.iter().position(|&each| each == Frame).unwrap_or(0) + 1, Shift);
    }
    Ok(order)
}

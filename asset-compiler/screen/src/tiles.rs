//! Tiles and fonts: many small pictures in one table.

use std::collections::BTreeMap;

use tapesmith_art::{Colours, Image, load_sheet_sized};
use tapesmith_program::Target;
use tapesmith_source::Result;

use crate::cutting::Cutting;
use crate::job::Job;
use crate::palette::{BLACK, WHITE};
use crate::preview::Preview;
use crate::{Converted, Kind, oric, spectrum};

/// Tiles before they are put in order, as one picture of bytes.
struct Sheet {
    /// A tile's size in pixels.
    size: (usize, usize),
    /// A tile's width in bytes.
    span: usize,
    /// Tiles in a row.
    columns: usize,
    /// Line after line.
    bytes: Vec<u8>,
    /// One for each 8 lines of a column of bytes, or none.
    attributes: Vec<u8>,
}

/// The order of a tile's bytes.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Cells,
    Rows,
    Columns,
}

/// Where a tile's colours go.
#[derive(Clone, Copy, PartialEq)]
enum Attributes {
    None,
    Separate,
    After,
    Inline,
}

#[derive(Clone, Copy, PartialEq)]
enum Map {
    None,
    Bytes,
    Words,
}

pub(crate) fn convert(job: &Job, kind: Kind, target: Target) -> Result<Converted> {
    let (table, is_oric, is_font) = (&job.table, target == Target::Oric, kind == Kind::Font);
    let places = [
        ("none", Attributes::None),
        ("inline", Attributes::Inline),
        ("separate", Attributes::Separate),
        ("after", Attributes::After),
    ];
    let is_plain = is_oric || is_font || table.has("ink") || table.has("threshold");
    let attributes = table.choice("attributes", &places[..if is_oric { 2 } else { 4 }])?;
    let attributes = attributes.unwrap_or(if is_plain { Attributes::None } else { Attributes::Separate });
    let orders = [("cells", Order::Cells), ("rows", Order::Rows), ("columns", Order::Columns)];
    let order = table.choice("order", &orders)?.unwrap_or(if is_oric || is_font {
        Order::Rows
    } else {
        Order::Cells
    });
    let map = table.choice("map", &[("bytes", Map::Bytes), ("words", Map::Words), ("none", Map::None)])?;
    // With no map, nothing would tell where a merged tile went.
    let merge = table.get("merge")?.unwrap_or(!is_font && map != Some(Map::None));
    let map = map.unwrap_or(if merge { Map::Bytes } else { Map::None });
    if attributes == Attributes::Inline && !is_oric && order == Order::Rows {
        let message = "an attribute can follow each cell only if the cell's bytes come together";
        return Err(table
            .error("attributes", message)
            .help(format!("add {}", job.spell("order", "cells")))
            .into());
    }

    let mut converted = Converted::new(Vec::new(), Preview::new(Image::default(), None));
    let sheet = match attributes {
        Attributes::None => plain(job, is_oric, &mut converted)?,
        _ => coloured(job, is_oric, &mut converted)?,
    };
    let total = sheet.bytes.len() / (sheet.span * sheet.size.1);
    let (mut known, mut numbers) = (BTreeMap::new(), Vec::with_capacity(total));
    let (mut data, mut colours, mut count) = (Vec::new(), Vec::new(), 0);
    for index in 0..total {
        let tile = sheet.tile(index, order, attributes);
        let number = if merge { *known.entry(tile.clone()).or_insert(count) } else { count };
        if number == count {
            data.extend(tile.0);
            colours.extend(tile.1);
            count += 1;
        }
        numbers.push(number);
    }

    let mut constants = vec![
        ("count", count),
        ("width", sheet.size.0),
        ("height", sheet.size.1),
        ("stride", data.len() / count),
    ];
    converted.tables[0].1 = data;
    if attributes == Attributes::Separate {
        converted.tables.push(("attributes".into(), colours));
    }
    if map != Map::None {
        converted.tables.push(("map".into(), map_bytes(job, &numbers, count, map)?));
        constants.extend([("map_width", sheet.columns), ("map_height", total / sheet.columns)]);
    }
    converted.constants = constants.into_iter().map(|(name, value)| (name.into(), value as i32)).collect();
    Ok(converted)
}

fn map_bytes(job: &Job, numbers: &[usize], count: usize, map: Map) -> Result<Vec<u8>> {
    let (width, most) = if map == Map::Words { (2, 0x10000) } else { (1, 0x100) };
    if count > most {
        let message = format!("{} has {count} tiles, and the map can number {most}", job.path().display());
        let [words, none] = ["words", "none"].map(|value| job.spell("map", value));
        let words =
            if map == Map::Words { String::new() } else { format!("{words} for two bytes an entry, or ") };
        return Err(job.error(message).help(format!("use {words}{none}")).into());
    }
    Ok(numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width)).collect())
}

fn byte_width(is_oric: bool) -> usize {
    if is_oric { 6 } else { 8 }
}

/// Ink alone, by the same rules as a sprite's.
fn plain(job: &Job, is_oric: bool, converted: &mut Converted) -> Result<Sheet> {
    let (pixels, always) = (byte_width(is_oric), if is_oric { oric::ula::BLANK } else { 0 });
    let art = load_sheet_sized(&job.table, job.files, Colours::Mono, Some((pixels, 8)))?;
    let picture = job.open(Vec::new())?.picture;
    let (width, height, count) = (art.width, art.height, art.frames.len());
    let columns = Cutting::tiles(job, &picture, (pixels, 8))?.columns;
    let (columns, span) =
        (if count.is_multiple_of(columns) { columns } else { count }, width.div_ceil(pixels));

    let mut bytes = Vec::with_capacity(count * span * height);
    for row in art.frames.chunks(columns) {
        for y in 0..height {
            for frame in row {
                bytes
                    .extend((0..span).map(|byte| always | frame.ink.bits((byte * pixels) as i32, y, pixels)));
            }
        }
    }
    let shown = Image::from_fn(columns * width, count / columns * height, |x, y| {
        if art.frames[y / height * columns + x / width].ink.get(x % width, y % height) {
            WHITE
        } else {
            BLACK
        }
    });
    (converted.preview, converted.warnings) = (Preview::new(shown, None), art.warnings);
    Ok(Sheet { size: (width, height), span, columns, bytes, attributes: Vec::new() })
}

/// The whole picture as the machine would show it.
fn coloured(job: &Job, is_oric: bool, converted: &mut Converted) -> Result<Sheet> {
    let pixels = byte_width(is_oric);
    let picture = job.open(Vec::new())?.picture;
    let cutting = Cutting::tiles(job, &picture, (pixels, 8))?;
    let Cutting { size: size @ (width, height), columns, .. } = cutting;
    if width % pixels != 0 || !is_oric && height % 8 != 0 {
        let unit = if is_oric { "bytes of 6 pixels" } else { "cells of 8x8 pixels" };
        let error =
            job.table.error("size", format!("tiles in colour are whole {unit}, and {width}x{height} is not"));
        return Err(error
            .help(format!("change the size, or use {}", job.spell("attributes", "none")))
            .into());
    }
    let (bytes, attributes);
    if is_oric {
        (bytes, converted.preview) = oric::encode(job, &cutting)?;
        attributes = Vec::new();
    } else {
        let (cells, preview) = spectrum::encode(job, &cutting)?;
        let lines = cells.cells.chunks(cells.columns).flat_map(|row| (0..8).map(move |y| (row, y)));
        bytes = lines.flat_map(|(row, y)| row.iter().map(move |cell| cell.rows[y])).collect();
        attributes = cells.cells.iter().map(|cell| cell.attribute).collect();
        converted.preview = preview;
    }
    Ok(Sheet { size, span: width / pixels, columns, bytes, attributes })
}

impl Sheet {
    /// A tile's bytes, and its attributes if they are separate.
    fn tile(&self, index: usize, order: Order, place: Attributes) -> (Vec<u8>, Vec<u8>) {
        let (span, height, pitch) = (self.span, self.size.1, self.span * self.columns);
        let (left, top) = (index % self.columns * span, index / self.columns * height);
        // Each byte's column and line within the tile.
        let mut walk: Vec<(usize, usize)> = (0..span * height).map(|at| (at % span, at / span)).collect();
        match order {
            Order::Rows => {}
            Order::Cells => walk.sort_unstable_by_key(|&(x, y)| (y / 8, x, y)),
            Order::Columns => walk.sort_unstable(),
        }
        let (mut bytes, mut colours) = (Vec::new(), Vec::new());
        for (x, y) in walk {
            bytes.push(self.bytes[(top + y) * pitch + left + x]);
            if y % 8 == 7 && !self.attributes.is_empty() {
                let to = if place == Attributes::Inline { &mut bytes } else { &mut colours };
                to.push(self.attributes[(top + y) / 8 * pitch + left + x]);
            }
        }
        if place == Attributes::After {
            bytes.append(&mut colours);
        }
        (bytes, colours)
    }
}

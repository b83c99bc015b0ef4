//! Turns the different cells into a machine's bytes, by the rules for its screens.

mod oric;

use tapesmith_machine::Family;
use tapesmith_source::{Diagnostic, Files, Result, Settings, listed};

use super::Tile;
use super::flatten::{Flat, Numbering};
use super::plan::Plan;
use crate::colour::{is_clear, spectrum_number, spectrum_rgba};
use crate::screen::cutting::Cutting;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, WHITE};
use crate::screen::{FitSettings, spectrum};
use crate::settings::{Mask, SheetSettings, Size};
use crate::{Cell, Colours, Image, Picture, load_sheet};

/// The tiles in a row of the picture that marks faults.
const SHEET_COLUMNS: usize = 16;

/// The map's different tiles, and each cell's place among them.
pub fn encode(
    plan: &Plan,
    flat: Flat,
    job: &Job,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Tile>, Vec<u16>)> {
    let mut job = job.clone();
    let mut sheet = sheet_of(plan, &flat, &job)?;
    if plan.settings.ink.is_some() || plan.settings.threshold.is_some() {
        make_plain(plan, &mut sheet, warnings)?;
        job.paper = Some(BLACK);
    }
    let describe = |at: Cell| {
        let cell = flat
            .cells
            .iter()
            .position(|&art| usize::from(art) == at.image);
        describe(plan, cell.unwrap_or(0), at.x, at.y)
    };
    let columns = SHEET_COLUMNS.min(sheet.frames.len());
    let cutting = Cutting::frames(&sheet, columns, &describe);
    let (tiles, cells) = match plan.family {
        Family::Spectrum => {
            job.paper = job.paper.or_else(|| commonest_colour(&sheet, &flat));
            let tiles = spectrum_tiles(plan, &flat, &job, &cutting, warnings)?;
            (tiles, flat.cells.clone())
        }
        Family::Oric => oric::encode(plan, &flat, &job, &cutting)?,
    };
    Ok(merged(tiles, cells))
}

/// A frame for each different cell, and then frames of one colour to fill the last row of a sheet.
fn sheet_of(plan: &Plan, flat: &Flat, job: &Job) -> Result<Picture> {
    let images = flat.pictures.iter().map(|art| art.image(plan.cell_size()));
    let mut frames: Vec<Image> = images.collect();
    let filler = Image::new(frames[0].width, frames[0].height, frames[0].pixels[0]);
    if frames.len() > SHEET_COLUMNS {
        frames.resize(frames.len().next_multiple_of(SHEET_COLUMNS), filler);
    }
    job.picture.reduce(Picture {
        path: job.path().to_owned(),
        ..Picture::new(frames)
    })
}

/// Names a pixel of a cell, and the square of each layer that may have painted it.
fn describe(plan: &Plan, cell: usize, x: usize, y: usize) -> String {
    if cell >= plan.columns * plan.rows {
        return format!("pixel ({x}, {y}) of a tile that is named by its number");
    }
    let (width, height) = plan.cell_size();
    let left = (cell % plan.columns) as i64 * width;
    let top = (cell / plan.columns) as i64 * height;
    let squares = plan.drawn.iter().filter_map(|&(layer, _)| {
        let origin = plan.origin(layer);
        let Size(across, down) = layer.grid.unwrap_or(Size(0, 0));
        let at = (left - origin.0, top - origin.1);
        let inner = (
            at.0 + (x * plan.scale) as i64,
            at.1 + (y * plan.scale) as i64,
        );
        let holds = |(x, y): (i64, i64)| {
            (x..x + across as i64).contains(&inner.0) && (y..y + down as i64).contains(&inner.1)
        };
        let has_square = layer.tiles.iter().any(|placed| holds(placed.corner()));
        let place = if layer.grid.is_some() { inner } else { at };
        (has_square || layer.is_whole).then(|| plan.document.describe_square(layer, place))
    });
    let mut squares: Vec<_> = squares.collect();
    if squares.is_empty() {
        squares.push(format!(
            "cell ({}, {}) of the map",
            cell % plan.columns,
            cell / plan.columns
        ));
    }
    format!("pixel ({x}, {y}) of the tile at {}", listed(squares))
}

/// Repaints the sheet in white on black, by the rules for a sprite's ink.
fn make_plain(plan: &Plan, sheet: &mut Picture, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    let origin = &plan.settings.origin;
    origin.refuse_all(FitSettings::SCHEMA, "it is for tiles in colour")?;
    let pixels = sheet
        .frames
        .iter()
        .flat_map(|frame| frame.pixels.iter().copied());
    let strip = Image::from_pixels(
        sheet.width,
        sheet.height * sheet.frames.len(),
        pixels.collect(),
    );
    let mut settings = SheetSettings {
        origin: origin.clone(),
        ..SheetSettings::default()
    };
    settings.picture.source = sheet.path.with_extension("png");
    settings.picture.scale = Some(1);
    settings.shape.origin = origin.clone();
    settings.shape.ink = plan.settings.ink.clone();
    settings.shape.threshold = plan.settings.threshold;
    settings.shape.mask = Some(Mask::None);
    let files = Files::in_memory();
    files.insert(&settings.picture.source, strip.to_png());
    let plain = load_sheet(&settings, &files, Colours::Mono)?;
    let ink = &plain.frames[0].ink;
    for (index, frame) in sheet.frames.iter_mut().enumerate() {
        let top = index * frame.height;
        let colour = |x, y| if ink.get(x, top + y) { WHITE } else { BLACK };
        *frame = Image::from_fn(frame.width, frame.height, colour);
    }
    warnings.extend(plain.warnings);
    Ok(())
}

/// The paper of a map that is clear nowhere. A tile counts as often as it is used.
fn commonest_colour(sheet: &Picture, flat: &Flat) -> Option<crate::Rgba> {
    let mut uses = vec![0; sheet.frames.len()];
    for &art in &flat.cells {
        uses[usize::from(art)] += 1;
    }
    let mut pixels = [0; 8];
    let mut hues = std::collections::HashMap::new();
    for (frame, uses) in sheet.frames.iter().zip(uses) {
        for run in frame.pixels.chunk_by(|a, b| a == b) {
            if is_clear(run[0]) {
                return None;
            }
            let hue = hues
                .entry(run[0])
                .or_insert_with(|| spectrum_number(run[0]).0);
            pixels[usize::from(*hue)] += uses * run.len();
        }
    }
    let hue = (0..8).rev().max_by_key(|&hue| pixels[usize::from(hue)])?;
    Some(spectrum_rgba(hue, false))
}

fn spectrum_tiles(
    plan: &Plan,
    flat: &Flat,
    job: &Job,
    cutting: &Cutting,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Tile>> {
    let (job, warning) = spectrum::settle_bright(job, cutting);
    warnings.extend(warning);
    let (sheet, preview) = spectrum::encode(&job, cutting)?;
    let (width, height) = cutting.size;
    let tile = |index: usize| {
        let (left, top) = cutting.corner(index);
        let row = |y: usize| &sheet.cells[(top + y) / 8 * sheet.columns + left / 8..][..width / 8];
        let lines = (0..height).flat_map(|y| row(y).iter().map(move |cell| cell.rows[y % 8]));
        let cells = (0..height).step_by(8).flat_map(row);
        let front = |cell: usize| {
            let (x, y) = (cell * 8 % width, cell * 8 / width * 8);
            let is_front = |x, y| u8::from(flat.pictures[index].is_front(x, y, width, plan.scale));
            std::array::from_fn(|line| {
                (x..x + 8).fold(0, |bits, x| bits << 1 | is_front(x, y + line))
            })
        };
        let marked = if plan.settings.foreground.is_empty() {
            0
        } else {
            width * height / 64
        };
        Tile {
            foreground: (0..marked).map(front).collect(),
            bytes: lines.collect(),
            attributes: cells.map(|cell| cell.attribute).collect(),
            shown: Image::from_fn(width, height, |x, y| {
                preview.picture().get(left + x, top + y)
            }),
        }
    };
    Ok((0..flat.pictures.len()).map(tile).collect())
}

/// Tiles that were painted differently may have come to the same bytes.
fn merged(tiles: Vec<Tile>, mut cells: Vec<u16>) -> (Vec<Tile>, Vec<u16>) {
    let mut known = Numbering::new();
    let mut kept = Vec::new();
    let mut numbers = Vec::new();
    for tile in tiles {
        let number = known.number((
            tile.bytes.clone(),
            tile.attributes.clone(),
            tile.foreground.clone(),
        ));
        if number == kept.len() {
            kept.push(tile);
        }
        numbers.push(number as u16);
    }
    for cell in &mut cells {
        *cell = numbers[usize::from(*cell)];
    }
    (kept, cells)
}

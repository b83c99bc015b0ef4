//! From a picture and its settings to a [`Sheet`].

mod census;
mod grid;
mod ink;
mod mask;
mod palette;
mod rows;

use tapesmith_source::{Diagnostic, Files, Result, Table};

use self::census::{Census, Keys};
use self::grid::Grid;
use self::ink::{Ink, Rule};
use self::mask::Mask;
use crate::colour::{hex, is_clear};
use crate::read::MAX_PIXELS;
use crate::{Colours, Frame, Layers, Sheet, Source, read_layers, settings};
pub use grid::{Cell, cut, size_in_name};

/// Reads the art that `source` names, cut and masked as the table's other keys say.
///
/// The keys are `source`, `layers`, `size`, `rect`, `margin`, `gap`, `scan`, `frames`, `key`, `pad` and
/// `mirror`; `ink`, `threshold`, `mask` and `mask_solid` unless the colours are indexed, and `palette` if
/// they are; and `rows` and `colour` for the Oric. Without `size`, each of the picture's frames is one frame.
pub fn load_sheet(table: &Table, files: &Files, colours: Colours) -> Result<Sheet> {
    load_sheet_sized(table, files, colours, None)
}

/// As [`load_sheet`], with a frame size for when the table has no `size`, such as [`size_in_name`] gives.
pub fn load_sheet_sized(
    table: &Table,
    files: &Files,
    colours: Colours,
    size: Option<(usize, usize)>,
) -> Result<Sheet> {
    let path = table.file("source", files)?.path().to_owned();
    let layers = Layers { only: table.get("layers")?.unwrap_or_default(), except: Vec::new() };
    let picture =
        read_layers(files, &path, &layers).map_err(|error| error.or_at(table.place_of("source")))?;
    let mask = if colours == Colours::Indexed { Some(Mask::Shape) } else { Mask::read(table)? };
    let all = Grid::read(table, &picture, size, mask.as_ref().map_or((1, 1), Mask::group))?;
    let (grid, tags) = all.choose(table)?;
    let keys = read_keys(table, &all)?;
    let [left, top, right, bottom] = read_pad(table, &grid)?;
    let corner = |cell: &Cell| ((picture.frames.len() > 1).then_some(cell.image), cell.x, cell.y);
    let mut sheet = Sheet {
        width: left + grid.width + right,
        height: top + grid.height + bottom,
        tags,
        durations: grid.cells.iter().filter_map(|cell| picture.durations.get(cell.image).copied()).collect(),
        colours,
        source: Source {
            path,
            corners: grid.cells.iter().map(corner).collect(),
            pad: (left, top),
            palette: Vec::new(),
        },
        ..Sheet::default()
    };

    let ink = if colours == Colours::Indexed { Ink::Automatic } else { Ink::read(table, colours)? };
    let mask = if colours == Colours::Indexed {
        (sheet.frames, sheet.source.palette) = palette::frames(table, &keys, [&all, &grid])?;
        Mask::Shape
    } else {
        let rule = Rule::new(table, &ink, colours, &keys, [&all, &grid])?;
        let mask = cut_frames(table, &rule, &keys, &grid, mask, &mut sheet)?;
        mask.apply_drawn(table, files, &grid, &mut sheet.frames)?;
        mask
    };
    if colours == Colours::Oric {
        ink::paint(table, &ink, &grid, &mut sheet.frames)?;
    }
    for frame in &mut sheet.frames {
        if (sheet.width, sheet.height) != (grid.width, grid.height) {
            *frame =
                frame.remapped(sheet.width, sheet.height, |x, y| (x.wrapping_sub(left), y.wrapping_sub(top)));
        }
        frame.solid = mask.grow(frame.solid.union(&frame.ink));
    }
    if colours == Colours::Oric {
        rows::apply(table, &mut sheet, rows::read(table)?, ink == Ink::Nearest)?;
    }
    if ink == Ink::Automatic && colours != Colours::Indexed && picture.frames[0].ink.is_none() {
        warn_if_blank(table, &mut sheet);
    }
    if table.get("mirror")?.unwrap_or(false) {
        sheet.mirrored = true;
        sheet.frames.extend(sheet.frames.iter().map(Frame::mirrored).collect::<Vec<_>>());
        sheet.durations.extend_from_within(..);
    }
    Ok(sheet)
}

/// Gives the sheet each cell's ink, with its shape as the solid pixels. Returns the mask, or else its default.
fn cut_frames(
    table: &Table,
    rule: &Rule,
    keys: &Keys,
    grid: &Grid,
    mask: Option<Mask>,
    sheet: &mut Sheet,
) -> Result<Mask> {
    let is_stored = grid.picture.frames[0].solid.is_some();
    let has_shape = is_stored || rule.has_clear();
    let mask = mask.unwrap_or(if has_shape { Mask::Shape } else { Mask::Outline });
    let is_drawn = matches!(mask, Mask::Beside | Mask::Below | Mask::File(_));
    let light_is_solid = if is_stored && !is_drawn { mask::light_is_solid(table)? } else { None };
    for &cell in &grid.cells {
        let opaque = grid.select(cell, |pixel, _, _| keys.is_opaque(pixel));
        let ink = rule.ink(grid, cell, &opaque);
        let solid = match &grid.image(cell).solid {
            Some(solid) if light_is_solid == Some(true) => grid.crop(cell, solid).inverted(),
            Some(solid) => grid.crop(cell, solid).intersection(&opaque),
            None if has_shape => opaque,
            None => ink.clone(),
        };
        sheet.frames.push(Frame { ink, solid, colours: Vec::new() });
    }
    if is_stored && !is_drawn && light_is_solid.is_none() {
        sheet.warnings.extend(mask::check_stored(table, grid, &sheet.frames));
    }
    Ok(mask)
}

fn read_keys(table: &Table, grid: &Grid) -> Result<Keys> {
    let keys = settings::colours(table, "key")?;
    let pixels = || grid.picture.frames.iter().flat_map(|image| &image.pixels);
    if let Some(missing) = keys.iter().find(|key| !pixels().any(|&p| p[..3] == key[..3] && !is_clear(p))) {
        let message = format!("{} has no pixel of exactly {}", grid.picture.path.display(), hex(*missing));
        return Err(table.error("key", message).note(Census::take(grid, &Keys(Vec::new())).list()).into());
    }
    Ok(Keys(keys))
}

/// The padding on the left, at the top, on the right and at the bottom.
fn read_pad(table: &Table, grid: &Grid) -> Result<[usize; 4]> {
    let wanted = "a number; or two, across and down; or four, as \"left,top,right,bottom\"";
    let given = settings::numbers(table, "pad", wanted, |n| matches!(n.len(), 1 | 2 | 4))?.unwrap_or(vec![0]);
    let pad = [0, 1, 2, 3].map(|side| given[side % given.len()]);
    let (width, height, count) =
        (grid.width + pad[0] + pad[2], grid.height + pad[1] + pad[3], grid.cells.len());
    if width.saturating_mul(height).saturating_mul(count) > 4 * MAX_PIXELS {
        let message =
            format!("{count} frames of {width}x{height} pixels is over the limit of 8192x8192 in all");
        return Err(table.error(if table.has("pad") { "pad" } else { "frames" }, message).into());
    }
    Ok(pad)
}

/// The rules can find no ink in a picture of one colour, or in black art for the Oric.
fn warn_if_blank(table: &Table, sheet: &mut Sheet) {
    if sheet.frames.iter().all(|frame| frame.ink.is_blank()) {
        let [light, dark] = ["light", "dark"].map(|value| table.spell("ink", value));
        let warning = Diagnostic::warning(format!("{} gives no ink", sheet.source.path.display()));
        let help = format!("say which pixels are ink, with `{light}` or `{dark}`");
        sheet.warnings.push(warning.at(table.place_of("source")).help(help));
    }
}

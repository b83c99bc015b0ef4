//! From a picture and its settings to a [`Sheet`].

mod attributes;
mod census;
mod grid;
mod guess;
mod ink;
mod mask;
mod palette;
mod rows;

use tapesmith_source::{Diagnostic, Files, Origin, Result};

use self::census::{Census, Keys};
use self::grid::Grid;
use self::ink::{Ink, Rule};
use crate::colour::{hex, is_clear};
use crate::read::MAX_PIXELS;
use crate::settings::{Mask, Padding, ShapeSettings, SheetSettings, Tone};
use crate::{Colours, Frame, Layers, Sheet, SheetSource, read_layers};
pub(crate) use grid::cut;
pub use grid::{Cell, size_in_name};

/// Reads sprite art, cut and masked as `settings` say. Without `size`, each of the picture's frames
/// is one frame.
///
/// Keys that do nothing for these `colours` are ignored. [`SheetSettings::check_applies`] refuses
/// them.
pub fn load_sheet(settings: &SheetSettings, files: &Files, colours: Colours) -> Result<Sheet> {
    load_pieces(settings, files, colours, usize::MAX)
}

/// As [`load_sheet`], for art in which blocks of `usual_block` pixels are no sign of enlargement.
pub(crate) fn load_pieces(
    settings: &SheetSettings,
    files: &Files,
    colours: Colours,
    usual_block: usize,
) -> Result<Sheet> {
    let SheetSettings { origin, shape, .. } = settings;
    let path = origin
        .read("source", &settings.picture.source, files)?
        .path()
        .to_owned();
    let layers = Layers {
        only: settings.picture.layers.clone(),
        except: Vec::new(),
    };
    let picture = read_layers(files, &path, &layers)
        .map_err(|error| error.or_at(origin.place_of("source")))?;
    let picture = settings.picture.reduce(picture)?;
    let enlarged = settings
        .picture
        .check_scale(&picture, &settings.grid, usual_block)?;
    let mask = if colours == Colours::Indexed {
        Some(Mask::Shape)
    } else {
        shape.mask.clone()
    };
    let group = mask.as_ref().map_or((1, 1), Mask::group);
    let all = Grid::read(&settings.grid, settings.picture.rect, &picture, group)?;
    let (grid, tags) = all.choose(&settings.grid)?;
    let keys = read_keys(shape, &all)?;
    let Padding {
        left,
        top,
        right,
        bottom,
    } = shape.pad;
    check_size(shape, &grid)?;
    let corner = |cell: &Cell| {
        (
            (picture.frames.len() > 1).then_some(cell.image),
            cell.x,
            cell.y,
        )
    };
    let mut sheet = Sheet {
        width: left + grid.width + right,
        height: top + grid.height + bottom,
        tags,
        durations: grid
            .cells
            .iter()
            .filter_map(|cell| picture.durations.get(cell.image).copied())
            .collect(),
        colours,
        source: SheetSource {
            path,
            corners: grid.cells.iter().map(corner).collect(),
            pad: (left, top),
            palette: Vec::new(),
        },
        warnings: enlarged.into_iter().collect(),
        ..Sheet::default()
    };

    let keeps_colours =
        colours == Colours::Mono && settings.colour.is_some_and(|it| it.is_from_art);
    // In coloured art all but black is ink, as it is on the Oric.
    let inks = if keeps_colours {
        Colours::Oric
    } else {
        colours
    };
    let ink = if colours == Colours::Indexed {
        Ink::Automatic
    } else {
        Ink::read(shape, inks)?
    };
    let mask = if colours == Colours::Indexed {
        (sheet.frames, sheet.source.palette) = palette::frames(settings, &keys, [&all, &grid])?;
        Mask::Shape
    } else {
        let choice = match ink {
            Ink::Automatic if keeps_colours => &Ink::Nearest,
            _ => &ink,
        };
        let rule = Rule::new(settings, choice, inks, &keys, [&all, &grid])?;
        if ink == Ink::Automatic && inks == Colours::Mono {
            guess::report(origin, &rule, &keys, &all, &mut sheet);
        }
        let mask = cut_frames(shape, &rule, &keys, &grid, mask, &mut sheet)?;
        mask.apply_drawn(shape, files, &grid, &mut sheet.frames)?;
        mask
    };
    if colours == Colours::Oric {
        ink::paint(settings, &ink, &grid, &mut sheet.frames)?;
    }
    if keeps_colours {
        attributes::paint(origin, &ink, &grid, &mut sheet.frames)?;
    }
    for frame in &mut sheet.frames {
        if (sheet.width, sheet.height) != (grid.width, grid.height) {
            *frame = frame.remapped(sheet.width, sheet.height, |x, y| {
                (x.wrapping_sub(left), y.wrapping_sub(top))
            });
        }
        frame.solid = mask.grow(frame.solid.union(&frame.ink));
    }
    if colours == Colours::Oric {
        rows::apply(origin, &mut sheet, settings.rows, ink == Ink::Nearest)?;
    }
    if ink == Ink::Automatic && colours != Colours::Indexed && picture.frames[0].ink.is_none() {
        warn_if_blank(origin, &mut sheet);
    }
    if shape.mirror {
        sheet.mirrored = true;
        sheet
            .frames
            .extend(sheet.frames.iter().map(Frame::mirrored).collect::<Vec<_>>());
        sheet.durations.extend_from_within(..);
    }
    Ok(sheet)
}

/// Gives the sheet each cell's ink, with its shape as the solid pixels. Returns the mask, or else
/// its default.
fn cut_frames(
    shape: &ShapeSettings,
    rule: &Rule,
    keys: &Keys,
    grid: &Grid,
    mask: Option<Mask>,
    sheet: &mut Sheet,
) -> Result<Mask> {
    let is_stored = grid.picture.frames[0].solid.is_some();
    let has_shape = is_stored || rule.has_clear();
    let mask = mask.unwrap_or(if has_shape {
        Mask::Shape
    } else {
        Mask::Outline
    });
    let is_drawn = matches!(mask, Mask::Beside | Mask::Below | Mask::File(_));
    if !is_stored && !is_drawn {
        shape.origin.refuse(
            &["mask_solid"],
            "it is for a mask that is drawn, or stored in the file",
        )?;
    }
    let light_is_solid = shape
        .mask_solid
        .filter(|_| !is_drawn)
        .map(|tone| tone == Tone::Light);
    for &cell in &grid.cells {
        let opaque = grid.select(cell, |pixel, _, _| keys.is_opaque(pixel));
        let ink = rule.ink(grid, cell, &opaque);
        let solid = match &grid.image(cell).solid {
            Some(solid) if light_is_solid == Some(true) => grid.crop(cell, solid).inverted(),
            Some(solid) => grid.crop(cell, solid).intersection(&opaque),
            None if has_shape => opaque,
            None => ink.clone(),
        };
        sheet.frames.push(Frame {
            ink,
            solid,
            colours: Vec::new(),
        });
    }
    if is_stored && !is_drawn && light_is_solid.is_none() {
        sheet
            .warnings
            .extend(mask::check_stored(&shape.origin, grid, &sheet.frames));
    }
    Ok(mask)
}

fn read_keys(shape: &ShapeSettings, grid: &Grid) -> Result<Keys> {
    let keys = shape.key.0.clone();
    let pixels = || grid.picture.frames.iter().flat_map(|image| &image.pixels);
    if let Some(missing) = keys
        .iter()
        .find(|key| !pixels().any(|&p| p[..3] == key[..3] && !is_clear(p)))
    {
        let message = format!(
            "{} has no pixel of exactly {}",
            grid.picture.path.display(),
            hex(*missing)
        );
        return Err(shape
            .origin
            .error("key", message)
            .note(Census::take(grid, &Keys(Vec::new())).list())
            .into());
    }
    Ok(Keys(keys))
}

fn check_size(shape: &ShapeSettings, grid: &Grid) -> Result<()> {
    let ShapeSettings { pad, origin, .. } = shape;
    let width = pad.left + grid.width + pad.right;
    let height = pad.top + grid.height + pad.bottom;
    let count = grid.cells.len();
    if width.saturating_mul(height).saturating_mul(count) > 4 * MAX_PIXELS {
        let message = format!(
            "{count} frames of {width}x{height} pixels is over the limit of 8192x8192 in all"
        );
        return Err(origin
            .error(if origin.has("pad") { "pad" } else { "frames" }, message)
            .into());
    }
    Ok(())
}

/// The rules can find no ink in a picture of one colour, or in black art for the Oric.
fn warn_if_blank(origin: &Origin, sheet: &mut Sheet) {
    if sheet.frames.iter().all(|frame| frame.ink.is_blank()) {
        let [light, dark] = ["light", "dark"].map(|value| origin.spell("ink", value));
        let warning = Diagnostic::warning(format!("{} gives no ink", sheet.source.path.display()));
        let help = format!("say which pixels are ink, with `{light}` or `{dark}`");
        sheet
            .warnings
            .push(warning.at(origin.place_of("source")).help(help));
    }
}

//! Which pixels hide the background.

use tapesmith_source::{Diagnostic, Files, Origin, Result};

use super::census::{Census, Keys, first_light};
use super::grid::{Cell, Grid};
use crate::settings::{Mask, ShapeSettings, Tone};
use crate::{Bitmap, Frame, read_picture};

impl Mask {
    /// How many cells across and down a frame and its mask take.
    pub(super) fn group(&self) -> (usize, usize) {
        (
            1 + usize::from(*self == Self::Beside),
            1 + usize::from(*self == Self::Below),
        )
    }

    /// The solid pixels of a frame with this shape.
    pub(super) fn grow(&self, shape: Bitmap) -> Bitmap {
        match self {
            Self::Outline => shape.outline(),
            Self::Filled => shape.outline().filled(),
            Self::None => Bitmap::new(shape.width(), shape.height()).inverted(),
            Self::Shape | Self::Beside | Self::Below | Self::File(_) => shape,
        }
    }

    /// If the artist drew the masks, makes them the shapes of the cells' frames.
    pub(super) fn apply_drawn(
        &self,
        shape: &ShapeSettings,
        files: &Files,
        grid: &Grid,
        frames: &mut [Frame],
    ) -> Result<()> {
        let origin = &shape.origin;
        let picture = grid.picture;
        let art = grid.picture.path.display();
        let moved = |x, y| {
            grid.cells
                .iter()
                .map(|cell| Cell {
                    x: cell.x + x,
                    y: cell.y + y,
                    ..*cell
                })
                .collect()
        };
        let second;
        let masks = match self {
            Self::Beside => Grid {
                cells: moved(grid.pitch.0, 0),
                ..*grid
            },
            Self::Below => Grid {
                cells: moved(0, grid.pitch.1),
                ..*grid
            },
            Self::File(path) => {
                second = read_picture(files, &files.find(path))
                    .map_err(|error| error.or_at(origin.place_of("mask")))?
                    .restored_to((picture.width, picture.height));
                let [have, want] = [&second, picture].map(|p| match p.frames.len() {
                    1 => format!("{}x{}", p.width, p.height),
                    count => format!("{count} frames of {}x{}", p.width, p.height),
                });
                if have != want {
                    let error = origin.error(
                        "mask",
                        format!("{} is {have}, but {art} is {want}", path.display()),
                    );
                    return Err(error.help("draw each mask where its frame is").into());
                }
                Grid {
                    picture: &second,
                    ..grid.clone()
                }
            }
            _ => return Ok(()),
        };
        let light = light_pixels(origin, &masks)?;
        let light_is_solid = match shape.mask_solid {
            Some(tone) => tone == Tone::Light,
            None => polarity(&light, frames).ok_or_else(|| {
                let error = origin.error(
                    "mask",
                    format!("the ink of {art} does not tell which colour of its mask is solid"),
                );
                let note = format!(
                    "if the preview then shows the art in negative, set `{}` too",
                    origin.name("ink")
                );
                error.note(note).help(format!(
                    "use `{}` or `{}`",
                    origin.spell("mask_solid", "light"),
                    origin.spell("mask_solid", "dark")
                ))
            })?,
        };
        for (frame, light) in frames.iter_mut().zip(light) {
            frame.solid = if light_is_solid {
                light
            } else {
                light.inverted()
            };
        }
        Ok(())
    }
}

/// The pixels of each drawn mask that are opaque among clear ones, or else ink or the lighter
/// colour.
fn light_pixels(origin: &Origin, masks: &Grid) -> Result<Vec<Bitmap>> {
    let keys = Keys(Vec::new());
    let census = Census::take(masks, &keys);
    if census.groups.len() > 2 && !census.has_clear && masks.picture.frames[0].ink.is_none() {
        let path = masks.picture.path.display();
        let count = census.groups.len();
        let error = origin.error(
            "mask",
            format!("the masks in {path} have {count} colours; they may have two"),
        );
        return Err(error.note(census.list()).into());
    }
    let split = first_light(&census.groups);
    let light = |&cell: &Cell| match &masks.image(cell).ink {
        _ if census.has_clear => masks.select(cell, |pixel, _, _| keys.is_opaque(pixel)),
        Some(ink) => masks.crop(cell, ink),
        None => masks.select(cell, |pixel, _, _| census.group(pixel) >= split),
    };
    Ok(masks.cells.iter().map(light).collect())
}

/// Whether the light part of the masks is the solid one. Ink lies in the solid part.
fn polarity(light: &[Bitmap], frames: &[Frame]) -> Option<bool> {
    let ink: usize = frames.iter().map(|frame| frame.ink.count()).sum();
    let in_light: usize = frames
        .iter()
        .zip(light)
        .map(|(frame, light)| frame.ink.intersection(light).count())
        .sum();
    // A mask that is light all over may as well be all clear, for a sprite that is only ORed in.
    let all_light = light.iter().all(|light| light.inverted().is_blank());
    if all_light || ink == 0 {
        None
    } else if in_light * 10 >= ink * 9 {
        Some(true)
    } else if in_light * 10 <= ink {
        Some(false)
    } else {
        None
    }
}

/// A warning if a mask that the file stores misses most of the ink, as it does when drawn in
/// negative.
pub fn check_stored(origin: &Origin, grid: &Grid, frames: &[Frame]) -> Option<Diagnostic> {
    let ink: usize = frames.iter().map(|frame| frame.ink.count()).sum();
    let inside: usize = frames
        .iter()
        .map(|frame| frame.ink.intersection(&frame.solid).count())
        .sum();
    (inside * 2 < ink).then(|| {
        Diagnostic::warning(format!(
            "most of the ink in {} lies outside its mask",
            grid.picture.path.display()
        ))
        .at(origin.place_of("source"))
        .help(format!(
            "if the mask's set pixels are the solid ones, use `{}`",
            origin.spell("mask_solid", "light")
        ))
    })
}

//! Which pixels hide the background.

use std::path::PathBuf;

use tapesmith_source::{Diagnostic, Files, Result, Table, listed};

use super::census::{Census, Keys, first_light};
use super::grid::{Cell, Grid};
use crate::{Bitmap, Frame, read_picture};

/// What `mask` says.
#[derive(Clone, PartialEq)]
pub enum Mask {
    Shape,
    Outline,
    Filled,
    None,
    Beside,
    Below,
    File(PathBuf),
}

const NAMED: [(&str, Mask); 6] = [
    ("shape", Mask::Shape),
    ("outline", Mask::Outline),
    ("filled", Mask::Filled),
    ("none", Mask::None),
    ("beside", Mask::Beside),
    ("below", Mask::Below),
];

impl Mask {
    pub fn read(table: &Table) -> Result<Option<Self>> {
        let Some(given) = table.get::<String>("mask")? else { return Ok(None) };
        if given.contains(['.', '/', '\\']) {
            return Ok(table.path("mask")?.map(Self::File));
        }
        table.choice("mask", &NAMED).map_err(|_| {
            let names = NAMED.map(|(name, _)| name);
            let choices = listed(names.into_iter().chain(["a picture's file name"]));
            let error =
                table.error("mask", format!("`{}` must be {choices}, not `{given}`", table.name("mask")));
            error.suggest(&given, names).into()
        })
    }

    /// How many cells across and down a frame and its mask take.
    pub fn group(&self) -> (usize, usize) {
        (1 + usize::from(*self == Self::Beside), 1 + usize::from(*self == Self::Below))
    }

    /// The solid pixels of a frame with this shape.
    pub fn grow(&self, shape: Bitmap) -> Bitmap {
        match self {
            Self::Outline => shape.outline(),
            Self::Filled => shape.outline().filled(),
            Self::None => Bitmap::new(shape.width(), shape.height()).inverted(),
            Self::Shape | Self::Beside | Self::Below | Self::File(_) => shape,
        }
    }

    /// If the artist drew the masks, makes them the shapes of the cells' frames.
    pub fn apply_drawn(&self, table: &Table, files: &Files, grid: &Grid, frames: &mut [Frame]) -> Result<()> {
        let (picture, art) = (grid.picture, grid.picture.path.display());
        let moved =
            |x, y| grid.cells.iter().map(|cell| Cell { x: cell.x + x, y: cell.y + y, ..*cell }).collect();
        let second;
        let masks = match self {
            Self::Beside => Grid { cells: moved(grid.pitch.0, 0), ..*grid },
            Self::Below => Grid { cells: moved(0, grid.pitch.1), ..*grid },
            Self::File(path) => {
                second = read_picture(files, path).map_err(|error| error.or_at(table.place_of("mask")))?;
                let [have, want] = [&second, picture].map(|p| match p.frames.len() {
                    1 => format!("{}x{}", p.width, p.height),
                    count => format!("{count} frames of {}x{}", p.width, p.height),
                });
                if have != want {
                    let error =
                        table.error("mask", format!("{} is {have}, but {art} is {want}", path.display()));
                    return Err(error.help("draw each mask where its frame is").into());
                }
                Grid { picture: &second, ..grid.clone() }
            }
            _ => return Ok(()),
        };
        let light = light_pixels(table, &masks)?;
        let light_is_solid = match light_is_solid(table)? {
            Some(given) => given,
            None => polarity(&light, frames).ok_or_else(|| {
                let error = table.error(
                    "mask",
                    format!("the ink of {art} does not tell which colour of its mask is solid"),
                );
                let note =
                    format!("if the preview then shows the art in negative, set `{}` too", table.name("ink"));
                error.note(note).help(format!(
                    "use `{}` or `{}`",
                    table.spell("mask_solid", "light"),
                    table.spell("mask_solid", "dark")
                ))
            })?,
        };
        for (frame, light) in frames.iter_mut().zip(light) {
            frame.solid = if light_is_solid { light } else { light.inverted() };
        }
        Ok(())
    }
}

/// Reads `mask_solid`.
pub fn light_is_solid(table: &Table) -> Result<Option<bool>> {
    table.choice("mask_solid", &[("light", true), ("dark", false)])
}

/// The pixels of each drawn mask that are opaque among clear ones, or else ink or the lighter colour.
fn light_pixels(table: &Table, masks: &Grid) -> Result<Vec<Bitmap>> {
    let keys = Keys(Vec::new());
    let census = Census::take(masks, &keys);
    if census.groups.len() > 2 && !census.has_clear && masks.picture.frames[0].ink.is_none() {
        let (path, count) = (masks.picture.path.display(), census.groups.len());
        let error =
            table.error("mask", format!("the masks in {path} have {count} colours; they may have two"));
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
    let in_light: usize =
        frames.iter().zip(light).map(|(frame, light)| frame.ink.intersection(light).count()).sum();
    // A mask that is light all over may as well be all clear, for a sprite that is only ORed in.
    let all_light = light.iter().all(|light| light.inverted().is_blank());
    match () {
        () if all_light || ink == 0 => None,
        () if in_light * 10 >= ink * 9 => Some(true),
        () if in_light * 10 <= ink => Some(false),
        () => None,
    }
}

/// A warning if a mask that the file stores misses most of the ink, as it does when drawn in negative.
pub fn check_stored(table: &Table, grid: &Grid, frames: &[Frame]) -> Option<Diagnostic> {
    let ink: usize = frames.iter().map(|frame| frame.ink.count()).sum();
    let inside: usize = frames.iter().map(|frame| frame.ink.intersection(&frame.solid).count()).sum();
    (inside * 2 < ink).then(|| {
        Diagnostic::warning(format!(
            "most of the ink in {} lies outside its mask",
            grid.picture.path.display()
        ))
        .at(table.place_of("source"))
        .help(format!(
            "if the mask's set pixels are the solid ones, use `{}`",
            table.spell("mask_solid", "light")
        ))
    })
}

//! The Spectrum's colour of each ink pixel, for a sprite that is coloured from its art.

use tapesmith_machine::spectrum::PLATFORM;
use tapesmith_source::{Origin, Result};

use super::grid::Grid;
use super::ink::Ink;
use crate::colour::{Brightness, closest, hex, recognise, restate_bright};
use crate::{Frame, Rgba};

/// Gives the ink of each cell's frame its number in the Spectrum's palette, 8 more if it is bright.
pub fn paint(origin: &Origin, ink: &Ink, grid: &Grid, frames: &mut [Frame]) -> Result<()> {
    let palette = &PLATFORM.palette;
    let rows = |cell| (0..grid.height).flat_map(move |y| grid.row(cell, y));
    let mut pixels: Vec<Rgba> = grid.cells.iter().copied().flat_map(rows).copied().collect();
    let brightness = Brightness::of(palette, &pixels);
    restate_bright(palette, &mut pixels, brightness.level);

    let pictures = pixels.chunks(grid.width * grid.height);
    for ((&cell, frame), picture) in grid.cells.iter().zip(frames).zip(pictures) {
        frame.colours = vec![0; picture.len()];
        for (index, &pixel) in picture.iter().enumerate() {
            let (x, y) = (index % grid.width, index / grid.width);
            if !frame.ink.get(x, y) {
                continue;
            }
            if *ink == Ink::Automatic && recognise(palette, pixel).is_none() {
                let place = grid.describe(cell, x, y);
                let message = format!("{place}: the Spectrum has no colour {}", hex(pixel));
                let nearest = origin.spell("ink", "nearest");
                let help = format!("repaint it, or use `{nearest}` for the nearest colours");
                return Err(origin.error("source", message).help(help).into());
            }
            frame.colours[index] = closest(palette, pixel);
        }
    }
    Ok(())
}

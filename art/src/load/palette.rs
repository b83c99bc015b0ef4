//! Palette indices for byte-per-pixel sprites, where colour 0 is clear.

use tapesmith_source::Result;

use super::census::{Census, Keys};
use super::grid::{Cell, Grid};
use crate::colour::{distance, hex, vga_palette};
use crate::settings::{IndexPalette, SheetSettings};
use crate::{Bitmap, Frame, Rgba};

/// Makes each cell's frame. Also gives the colour that each index shows.
pub fn frames(
    settings: &SheetSettings,
    keys: &Keys,
    [all, grid]: [&Grid; 2],
) -> Result<(Vec<Frame>, Vec<Rgba>)> {
    let origin = &settings.origin;
    let palette = settings.palette;
    let [own, nearest] = ["own", "nearest"].map(|value| origin.spell("palette", value));
    if palette == IndexPalette::Own
        && grid
            .picture
            .frames
            .iter()
            .any(|image| image.indices.is_none())
    {
        let error = origin.error(
            "palette",
            format!("{} has no palette of its own", grid.picture.path.display()),
        );
        return Err(error
            .help(format!("save it with indexed colours, or use `{nearest}`"))
            .into());
    }
    // Where something else stands for clear, black is solid, and takes the VGA's second black.
    let lowest = usize::from(Census::take(all, keys).has_clear);
    let vga = vga_palette();
    // The VGA has six bits a channel, which editors widen to eight in several ways.
    let is_same =
        |index: u8, pixel: Rgba| (0..3).all(|i| vga[usize::from(index)][i].abs_diff(pixel[i]) <= 4);
    let mut shown = vga.clone();
    let mut found: Vec<Option<u8>> = vec![None; 1 << 18];
    let mut index = |cell: Cell, x: usize, y: usize| -> Result<u8> {
        let image = grid.image(cell);
        let pixel = grid.row(cell, y)[x];
        let stored = image
            .indices
            .as_ref()
            .map(|indices| indices[(cell.y + y) * image.width + cell.x + x]);
        let fault =
            |what: String| origin.error("source", format!("{}: {what}", grid.describe(cell, x, y)));
        match stored {
            _ if !keys.is_opaque(pixel) => return Ok(0),
            Some(0) if palette == IndexPalette::Own && lowest == 1 => {
                let error = fault("colour 0 is solid here, but always clear in the sprite".into());
                return Err(error
                    .help("make the palette's first colour the clear one")
                    .into());
            }
            Some(index) if palette == IndexPalette::Own => {
                shown[usize::from(index)] = pixel;
                return Ok(index);
            }
            Some(index) if usize::from(index) >= lowest && is_same(index, pixel) => {
                return Ok(index);
            }
            _ => {}
        }
        let slot = pixel[..3]
            .iter()
            .fold(0, |slot, level| slot << 6 | usize::from(level >> 2));
        let best = || {
            (lowest..256)
                .min_by_key(|&index| distance(vga[index], pixel))
                .unwrap_or(0) as u8
        };
        let index = *found[slot].get_or_insert_with(best);
        if palette == IndexPalette::Vga && !is_same(index, pixel) {
            let or_own = stored.map_or(String::new(), |_| {
                format!(", or `{own}` for the file's own indices")
            });
            let error = fault(format!("the VGA's palette has no colour {}", hex(pixel)));
            return Err(error
                .help(format!("use `{nearest}` for the nearest colours{or_own}"))
                .into());
        }
        Ok(index)
    };
    let width = grid.width;
    let height = grid.height;
    let frame = |&cell: &Cell| {
        let colours = (0..width * height)
            .map(|i| index(cell, i % width, i / width))
            .collect::<Result<Vec<_>>>()?;
        let ink = Bitmap::from_fn(width, height, |x, y| colours[y * width + x] != 0);
        Ok(Frame {
            solid: ink.clone(),
            ink,
            colours,
        })
    };
    let frames = grid.cells.iter().map(frame).collect::<Result<_>>()?;
    Ok((frames, shown))
}

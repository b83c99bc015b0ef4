//! Chooses each cell's two colours, and which of them is paper.

use crate::colour::{spectrum_number, spectrum_rgba};
use crate::{Image, Rgba};

use super::cells::{BRIGHT, Cell, Cells};
use crate::screen::fit::{Fit, Patch};

/// The cells that come nearest to `image`: exactly it, if that can be done.
pub(crate) fn nearest_cells(image: &Image, fit: Fit) -> Cells {
    let columns = image.width / 8;
    let mut patch = Patch::new(
        fit,
        (0..16)
            .map(|number| spectrum_rgba(number & 7, number >= 8))
            .collect(),
    );
    let mut cells = Vec::with_capacity(image.pixels.len() / 64);
    for index in 0..image.pixels.len() / 64 {
        let pixels = cell_pixels(image, index);
        patch.fill(&mut pixels.into_iter());
        let attribute = exact_attribute(&patch.counts).unwrap_or_else(|| nearest_attribute(&patch));
        let mut cell = Cell {
            rows: [0; 8],
            attribute,
        };
        let (ink, paper) = cell.colours();
        for (at, pixel) in pixels.into_iter().enumerate() {
            if fit.is_ink(pixel, ink, paper, at % 8, at / 8) {
                cell.rows[at / 8] |= 0x80 >> (at % 8);
            }
        }
        cells.push(cell);
    }
    Cells { columns, cells }
}

/// The pixels of a cell, in reading order.
pub(crate) fn cell_pixels(image: &Image, index: usize) -> [Rgba; 64] {
    let left = index % (image.width / 8) * 8;
    let top = index / (image.width / 8) * 8;
    std::array::from_fn(|at| image.get(left + at % 8, top + at / 8))
}

fn attribute(ink: u8, paper: u8, bright: bool) -> u8 {
    ink | paper << 3 | if bright { BRIGHT } else { 0 }
}

/// The attribute that shows all of a cell's colours, if there is one.
fn exact_attribute(counts: &[(Rgba, u64)]) -> Option<u8> {
    let (&[(a, _), (b, _)] | &[(a @ b, _)]) = counts else {
        return None;
    };
    let [(paper, paper_is_bright), (ink, ink_is_bright)] = [a, b].map(spectrum_number);
    let bright = paper_is_bright || ink_is_bright;
    (spectrum_rgba(paper, bright) == a && spectrum_rgba(ink, bright) == b)
        .then(|| attribute(ink, paper, bright))
}

fn nearest_attribute(patch: &Patch) -> u8 {
    let mut best = (u64::MAX, 0);
    for level in [0, 8] {
        for paper in 0..8 {
            for ink in paper + 1..8 {
                let error = patch.error(usize::from(level + ink), usize::from(level + paper));
                best = best.min((error, attribute(ink, paper, level != 0)));
            }
        }
    }
    best.1
}

/// Settles what the picture cannot say, so that sprites drawn over it look the same everywhere.
///
/// The commoner colour in the whole picture is paper in each cell, and `background` before any
/// other. A cell that is all background gets the picture's usual ink, so that what is drawn there
/// shows.
pub(crate) fn choose_paper(cells: &mut [Cell], background: Option<u8>) {
    let mut pixels = [0; 8];
    for cell in cells.iter() {
        let ink = u64::from_be_bytes(cell.rows).count_ones();
        pixels[usize::from(cell.attribute & 7)] += ink;
        pixels[usize::from(cell.attribute >> 3 & 7)] += 64 - ink;
    }
    let rank = |number: u8| {
        (
            Some(number) == background,
            pixels[usize::from(number)],
            7 - number,
        )
    };
    let background = (0..8).max_by_key(|&number| rank(number)).unwrap_or(0);

    // How many cells have each ink, dim and then bright.
    let mut inks = [0; 16];
    for cell in cells.iter_mut() {
        let mut ink = cell.attribute & 7;
        let mut paper = cell.attribute >> 3 & 7;
        let mut bits = u64::from_be_bytes(cell.rows);
        let bright = cell.attribute & BRIGHT != 0;
        match bits {
            0 => ink = background,
            u64::MAX => paper = background,
            _ => {}
        }
        if rank(ink) > rank(paper) {
            (ink, paper, bits) = (paper, ink, !bits);
        }
        if ink == paper {
            bits = 0;
        } else {
            inks[usize::from(ink) + 8 * usize::from(bright && ink | paper != 0)] += 1;
        }
        *cell = Cell {
            rows: bits.to_be_bytes(),
            attribute: attribute(ink, paper, bright),
        };
    }

    let contrast = if background < 4 { 7 } else { 0 };
    let usual = (0..16)
        .max_by_key(|&ink| (inks[usize::from(ink)], ink == contrast))
        .unwrap_or(contrast);
    for cell in cells.iter_mut().filter(|cell| cell.rows == [0; 8]) {
        let bright = if background == 0 {
            usual >= 8
        } else {
            cell.attribute & BRIGHT != 0
        };
        cell.attribute = attribute(usual & 7, background, bright);
    }
}

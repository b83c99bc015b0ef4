//! Tells the user which of two colours was taken as ink, where the art leaves that in doubt.

use tapesmith_source::{Diagnostic, Origin};

use super::census::Keys;
use super::grid::Grid;
use super::ink::Rule;
use crate::colour::{distance, hex, luma, oric_number};
use crate::{Rgba, Sheet};

/// Gives the sheet the ink that `rule` chose unasked, and a warning if it was a guess.
pub fn report(origin: &Origin, rule: &Rule, keys: &Keys, grid: &Grid, sheet: &mut Sheet) {
    let Some((ink, paper)) = rule.two_colours() else {
        return;
    };
    sheet.chosen_ink = Some(ink.colour);
    let is_paper = |pixel: &&Rgba| distance(**pixel, paper.colour) < distance(**pixel, ink.colour);
    let papers_share =
        |pixels: Vec<Rgba>| 100 * pixels.iter().filter(is_paper).count() / pixels.len().max(1);
    let is_light = luma(ink.colour) >= luma(paper.colour);
    let (is_sure, why) = if rule.has_clear() {
        // Black is paper when it is the outline, or small details such as eyes.
        let is_black = oric_number(paper.colour) == Some(0);
        let is_sure =
            is_black && (2 * paper.count <= ink.count || papers_share(rim(grid, keys)) >= 50);
        (is_sure, "the lighter of its two colours")
    } else {
        // Light on dark is the usual way round, so it needs less proof.
        let needed = if is_light { 67 } else { 90 };
        (
            papers_share(grid.edge()) >= needed,
            "the less common colour along its edge",
        )
    };
    if is_sure {
        return;
    }
    let message = format!(
        "{}: {} was taken as ink, and {} as paper",
        grid.picture.path.display(),
        hex(ink.colour),
        hex(paper.colour)
    );
    let ways = if is_light {
        ["light", "dark"]
    } else {
        ["dark", "light"]
    };
    let [keep, swap] = ways.map(|way| origin.spell("ink", way));
    let warning = Diagnostic::warning(message)
        .at(origin.place_of("source"))
        .note(format!("that is a guess: it is {why}"))
        .help(format!(
            "confirm it with `{keep}`, or swap them with `{swap}`"
        ));
    sheet.warnings.push(warning);
}

/// The opaque pixels that have a clear one to their left or right.
fn rim(grid: &Grid, keys: &Keys) -> Vec<Rgba> {
    let rows = grid
        .cells
        .iter()
        .flat_map(|&cell| (0..grid.height).map(move |y| grid.row(cell, y)));
    let opaque = |pair: &[Rgba]| match [pair[0], pair[1]].map(|pixel| keys.is_opaque(pixel)) {
        [true, false] => Some(pair[0]),
        [false, true] => Some(pair[1]),
        _ => None,
    };
    rows.flat_map(|row| row.windows(2))
        .filter_map(opaque)
        .collect()
}

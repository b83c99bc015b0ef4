//! Fits frames to the Oric's split line, where rows 0, 2, 4, ... are mask alone.

use tapesmith_source::{Diagnostic, Origin, Result};

use crate::{Bitmap, Frame, Rows, Sheet};

/// Pixels without ink that hold a blank byte however the frame is shifted.
const SAFE_GAP: usize = 11;

/// Leaves the frames as the screen will show them. With `one_ink`, a row gives up the colours it
/// cannot have.
pub fn apply(origin: &Origin, sheet: &mut Sheet, rows: Option<Rows>, one_ink: bool) -> Result<()> {
    let width = sheet.width;
    let height = sheet.height;
    sheet.rows = rows.unwrap_or_default();
    match rows {
        None => {
            if let Some(place) = find(sheet, |frame, x, y| y % 2 == 0 && frame.ink.get(x, y)) {
                return Err(ink_on_mask_row(origin, sheet, &place).into());
            }
        }
        Some(Rows::Pairs) => {}
        Some(Rows::Double) => {
            sheet.height *= 2;
            for frame in &mut sheet.frames {
                *frame = frame.remapped(width, height * 2, |x, y| (x, y / 2));
            }
        }
        Some(Rows::Merge) => {
            let recoloured = |frame: &Frame, x, y| {
                y % 2 == 0
                    && frame.ink.get(x, y)
                    && merged_colour(frame, x, y) != frame.colour(x, y)
            };
            if let Some(place) = find(sheet, recoloured).filter(|_| !one_ink) {
                let message = format!("{place}: merged ink takes the colour of the row below");
                sheet
                    .warnings
                    .push(Diagnostic::warning(message).at(origin.place_of("rows")));
            }
            sheet.height = height.next_multiple_of(2);
            for frame in &mut sheet.frames {
                *frame = merged(frame);
            }
        }
        Some(Rows::All) => {
            let first = sheet
                .frames
                .iter()
                .flat_map(|frame| &frame.colours)
                .copied()
                .find(|&colour| colour != 0);
            let differs = |frame: &Frame, x, y| {
                frame.ink.get(x, y) && first.is_some_and(|c| c != frame.colour(x, y))
            };
            if let Some(place) = find(sheet, differs) {
                let message = format!(
                    "{place}: `{}` keeps no colours; all ink shows in the screen's",
                    origin.spell("rows", "all")
                );
                let help = format!(
                    "if that is meant, use `{}`",
                    origin.spell("colour", "white")
                );
                sheet.warnings.push(
                    Diagnostic::warning(message)
                        .at(origin.place_of("rows"))
                        .help(help),
                );
            }
            return Ok(());
        }
    }
    for frame in &mut sheet.frames {
        frame.ink = Bitmap::from_fn(width, sheet.height, |x, y| {
            y % 2 == 1 && frame.ink.get(x, y)
        });
        for (y, row) in frame.colours.chunks_mut(width).enumerate() {
            match y % 2 {
                0 => row.fill(0),
                _ if one_ink => keep_commonest(row),
                _ => {}
            }
        }
    }
    Ok(())
}

fn find(sheet: &Sheet, test: impl Fn(&Frame, usize, usize) -> bool) -> Option<String> {
    sheet.frames.iter().enumerate().find_map(|(index, frame)| {
        let mut places =
            (0..frame.ink.height()).flat_map(|y| (0..sheet.width).map(move |x| (x, y)));
        places
            .find(|&(x, y)| test(frame, x, y))
            .map(|(x, y)| sheet.describe(index, x, y))
    })
}

fn ink_on_mask_row(origin: &Origin, sheet: &Sheet, place: &str) -> Diagnostic {
    let [pairs, merge, double, all] =
        ["pairs", "merge", "double", "all"].map(|value| origin.spell("rows", value));
    let padded = if sheet.source.pad.1 % 2 == 1 {
        ", counting the padding above it"
    } else {
        ""
    };
    origin
        .error("source", format!("{place}: there is ink on a mask row, which cannot show any"))
        .note(format!("in the split-line technique rows 0, 2, 4, ... of a frame are mask alone{padded}"))
        .help(format!(
            "use `{pairs}` to drop that ink, `{merge}` to add it to the row below, `{double}` for half-height art, \
             or `{all}` for a one-colour sprite on every line"
        ))
}

/// The colour that ink on a mask row takes below it: that of the nearest ink there, unless it is
/// far enough away for the two to differ.
fn merged_colour(frame: &Frame, x: usize, y: usize) -> u8 {
    let mut near = (0..=SAFE_GAP).flat_map(|apart| [x.wrapping_sub(apart), x + apart]);
    near.find(|&x| frame.ink.get(x, y + 1))
        .map_or(frame.colour(x, y), |x| frame.colour(x, y + 1))
}

fn merged(frame: &Frame) -> Frame {
    let width = frame.ink.width();
    let height = frame.ink.height().next_multiple_of(2);
    let mut merged = frame.remapped(width, height, |x, y| (x, y));
    for (x, y) in (0..height)
        .step_by(2)
        .flat_map(|y| (0..width).map(move |x| (x, y)))
    {
        if frame.ink.get(x, y) {
            merged.ink.set(x, y + 1, true);
            merged.solid.set(x, y + 1, true);
            merged.colours[(y + 1) * width + x] = merged_colour(frame, x, y);
        }
    }
    merged
}

/// Gives each stretch of a row that has no room for a change of ink its commonest colour.
fn keep_commonest(row: &mut [u8]) {
    let inked: Vec<usize> = (0..row.len()).filter(|&x| row[x] != 0).collect();
    for stretch in inked.chunk_by(|a, b| b - a <= SAFE_GAP) {
        let commonest =
            (1..8).max_by_key(|&colour| stretch.iter().filter(|&&x| row[x] == colour).count());
        for &x in stretch {
            row[x] = commonest.unwrap_or(7);
        }
    }
}

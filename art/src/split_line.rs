//! The blocks of Twilighte's split-line technique for the Oric.

use tapesmith_source::{Diagnostic, Result};

use crate::{Frame, Sheet};
use tapesmith_machine::oric;

/// One frame, shifted right by `shift` pixels (0 to 5): a mask row and then a bitmap row for each
/// pair of its rows. Each row has a leading byte and `(width + shift).div_ceil(6)` more.
///
/// A blank byte holds the ink of the next pixels in its row, or else of the last ones. It is an
/// error if a row changes ink with no blank byte between.
pub fn split_line_block(sheet: &Sheet, frame: usize, shift: usize) -> Result<Vec<Vec<u8>>> {
    let art = &sheet.frames[frame];
    let lefts: Vec<i32> = (0..(sheet.width + shift).div_ceil(6))
        .map(|i| (i * 6) as i32 - shift as i32)
        .collect();
    let mut rows = Vec::with_capacity(sheet.height + 1);
    for y in (0..sheet.height).step_by(2) {
        let masks = lefts.iter().map(|&left| 0x7F ^ art.solid.bits(left, y, 6));
        rows.push([0x7F].into_iter().chain(masks).collect());
        rows.push(
            bitmap_row(art, &lefts, y + 1)
                .map_err(|(x, before)| clash(sheet, frame, shift, x, y + 1, before))?,
        );
    }
    Ok(rows)
}

/// Every frame's block, each followed by its copies shifted by `step`, twice `step`, ... up to 5
/// pixels.
pub fn split_line_table(sheet: &Sheet, step: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for frame in 0..sheet.frames.len() {
        for shift in (0..6).step_by(step.max(1)) {
            bytes.extend(split_line_block(sheet, frame, shift)?.concat());
        }
    }
    Ok(bytes)
}

/// The row's bytes, or the pixel at which the ink cannot change and the ink before it.
fn bitmap_row(art: &Frame, lefts: &[i32], y: usize) -> std::result::Result<Vec<u8>, (usize, u8)> {
    let mut row = vec![0; lefts.len() + 1];
    let mut ink = 7;
    // The bytes from here to the current one are blank, and wait to hear the next ink.
    let mut blank_from = 0;
    for (at, &left) in (1..).zip(lefts) {
        let bits = art.ink.bits(left, y, 6);
        for x in (0..6)
            .filter(|bit| bits & 0x20 >> bit != 0)
            .map(|bit| (left + bit) as usize)
        {
            let colour = art.colour(x, y);
            if blank_from < at {
                ink = colour;
                row[blank_from..at].fill(ink);
            } else if colour != ink {
                return Err((x, ink));
            }
            (row[at], blank_from) = (0x40 | bits, at + 1);
        }
    }
    row[blank_from..].fill(ink);
    Ok(row)
}

fn clash(sheet: &Sheet, frame: usize, shift: usize, x: usize, y: usize, before: u8) -> Diagnostic {
    let name = |colour: u8| oric::PLATFORM.palette.names[usize::from(colour & 7)];
    let shifted = if shift == 0 {
        String::new()
    } else {
        format!(" once the frame is shifted by {shift}")
    };
    Diagnostic::error(format!(
        "{}: the ink changes from {} to {} with no blank byte to hold the change{shifted}",
        sheet.describe(frame, x, y),
        name(before),
        name(sheet.frames[frame].colour(x, y)),
    ))
    .note("a change of ink needs 6 pixels without ink on the 6-pixel grid; a gap of 11 serves every shift")
    .help(
        "widen the gap, use one colour in the row, or set `ink` to `nearest` to give each row its commonest",
    )
}

//! The Oric's HIRES pictures.

pub(crate) mod hir;
pub(crate) mod lines;
mod scene;
pub(crate) mod search;
pub(crate) mod ula;

pub use scene::Scene;
use tapesmith_source::{Diagnostic, Result};

use self::lines::Wish;
use self::search::{MAX_WIDTH, Rule};
use self::ula::{COLUMNS, LINES};
use crate::screen::Converted;
use crate::screen::cutting::Cutting;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, Shades};
use crate::screen::preview::Preview;

const SCREEN: (usize, usize) = (6 * COLUMNS, LINES);

pub(crate) fn screen(job: &Job, frame: Option<u32>) -> Result<Converted> {
    let opened = job.open_screen(Vec::new(), SCREEN)?;
    let cutting = Cutting::screen(job, &opened.picture, frame, SCREEN)?;
    let Some(bytes) = opened.hires else {
        let (bytes, preview) = encode(job, &cutting)?;
        return Ok(Converted::new(bytes, preview));
    };
    // $1E and $1F select the mode that a HIRES screen is in already.
    let warning = bytes
        .iter()
        .position(|byte| matches!(byte & 0x7F, 0x18..=0x1D))
        .map(|at| {
            let path = job.path().display();
            let place = cutting.describe(at % COLUMNS * 6, at / COLUMNS);
            let message = format!(
                "{path}: the byte ${:02X} at {place} changes the video mode",
                bytes[at]
            );
            Diagnostic::warning(message)
                .at(job.place.clone())
                .help("if it is a sentinel, convert the file as a scene")
        });
    let preview = Preview::new(ula::show(&bytes, COLUMNS), None);
    Ok(Converted {
        warnings: warning.into_iter().collect(),
        ..Converted::new(bytes, preview)
    })
}

/// The bytes of each line, for a picture of any width that starts as a line does: white on black.
pub(crate) fn encode(job: &Job, cutting: &Cutting) -> Result<(Vec<u8>, Preview)> {
    if cutting.width() > MAX_WIDTH {
        let message = format!(
            "a line of {} pixels is over the limit of {MAX_WIDTH}",
            cutting.width()
        );
        return Err(job
            .error(message)
            .help("lay the tiles out in more rows")
            .into());
    }
    let image = cutting.wanted(job, cutting.image(), BLACK, Shades::ORIC)?;
    let rules = vec![Rule::Free; image.pixels.len() / 6];
    lines::encode(
        job,
        cutting,
        Wish {
            image,
            rules,
            any_colour: Vec::new(),
        },
    )
}

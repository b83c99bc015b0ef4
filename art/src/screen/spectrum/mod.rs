//! The Spectrum's pictures.

pub(crate) mod cells;
mod encode;

use crate::colour::{Brightness, hex, is_clear, restate_bright, spectrum_number};
use crate::{Image, Rgba};
use tapesmith_machine::spectrum::PLATFORM;
use tapesmith_source::{Diagnostic, Result, has_extension};

use self::cells::{Cell, Cells, FLASH};
use self::encode::{cell_pixels, choose_paper, nearest_cells};
use crate::screen::Converted;
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, Shades, WHITE, distinct, joined};
use crate::screen::preview::Preview;

pub(crate) fn screen(job: &Job, frame: Option<u32>) -> Result<Converted> {
    let size = (PLATFORM.screen.width, PLATFORM.screen.height);
    let picture = job.open_screen(Vec::new(), size)?.picture;
    let cutting = Cutting::screen(job, &picture, frame, size)?;
    let (job, warning) = settle_bright(job, &cutting);
    let (cells, preview) = encode(&job, &cutting)?;
    Ok(Converted {
        warnings: warning.into_iter().collect(),
        ..Converted::new(cells.to_screen(), preview)
    })
}

/// The job with the level at which BRIGHT starts, and a warning if the picture leaves it in doubt.
pub(crate) fn settle_bright<'a>(job: &Job<'a>, cutting: &Cutting) -> (Job<'a>, Option<Diagnostic>) {
    let mut job = job.clone();
    if job.bright.is_some() {
        return (job, None);
    }
    let brightness = Brightness::of(&PLATFORM.palette, &cutting.image().pixels);
    job.bright = Some(brightness.level);
    let warning = brightness.doubtful.map(|doubtful| {
        let path = job.path().display();
        let message =
            format!("{path}: its colours have the level ${doubtful:02X}, which was taken as dim");
        let [bright, dim] =
            [doubtful, brightness.level].map(|level| job.spell("bright", &level.to_string()));
        Diagnostic::warning(message)
            .at(job.place.clone())
            .help(format!(
                "use {bright} if they are BRIGHT, or {dim} if they are dim"
            ))
    });
    (job, warning)
}

/// The cells of a picture whose pieces are whole cells.
pub(crate) fn encode(job: &Job, cutting: &Cutting) -> Result<(Cells, Preview)> {
    let fit = job.fit;
    let paper = read_paper(job)?;
    let mut stored = stored(cutting);
    if let Some(cells) = stored.take_if(|_| paper.is_none()) {
        let preview = Preview::new(cells.show(), None);
        return Ok((cells, preview));
    }
    let mut image = cutting.image();
    if let Some(level) = job.bright {
        restate_bright(&PLATFORM.palette, &mut image.pixels, level);
    }
    let paper = paper.or_else(|| paper_of_clear_art(&image));
    let wanted = cutting.wanted(job, image, paper.unwrap_or(BLACK), Shades::SPECTRUM)?;
    let mut cells = nearest_cells(&wanted, fit);
    choose_paper(
        &mut cells.cells,
        paper.map(|paper| spectrum_number(paper).0),
    );
    // A flashing cell shows both of its colours everywhere, so neither may be chosen afresh.
    for (cell, &original) in cells
        .cells
        .iter_mut()
        .zip(stored.iter().flat_map(|stored| &stored.cells))
    {
        if original.attribute & FLASH != 0 {
            *cell = original;
        }
    }
    let shown = cells.show();
    if fit == Fit::Exact && shown.pixels != wanted.pixels {
        return Err(clashes(job, cutting, &wanted, &shown));
    }
    Ok((cells, Preview::new(shown, Some(&wanted))))
}

fn read_paper(job: &Job) -> Result<Option<Rgba>> {
    let standard = |colour| {
        let message = || format!("{} is no colour of the Spectrum", hex(colour));
        Shades::SPECTRUM
            .recognise(colour)
            .ok_or_else(|| job.origin.error("paper", message()).into())
    };
    job.paper.map(standard).transpose()
}

/// Clear pixels are black paper, unless the art is all black and would vanish.
fn paper_of_clear_art(image: &Image) -> Option<Rgba> {
    let mut art = image
        .pixels
        .iter()
        .filter(|&&pixel| !is_clear(pixel))
        .peekable();
    let is_black =
        art.peek().is_some() && art.all(|&pixel| Shades::SPECTRUM.recognise(pixel) == Some(BLACK));
    image
        .pixels
        .iter()
        .any(|&pixel| is_clear(pixel))
        .then_some(if is_black { WHITE } else { BLACK })
}

/// The cells as the file has them, if it stores ink and attributes and is cut along its own cells.
fn stored(cutting: &Cutting) -> Option<Cells> {
    let columns = cutting.width() / 8;
    let cell = |index: usize| {
        let at = cutting.origin(index % columns * 8, index / columns * 8);
        let frame = &cutting.picture.frames[at.image];
        let ink = frame
            .ink
            .as_ref()
            .filter(|_| at.x.is_multiple_of(8) && at.y.is_multiple_of(8))?;
        let attribute = match &frame.attributes {
            Some(stored) if stored.cell_height == 8 => {
                stored.bytes[at.y / 8 * frame.width.div_ceil(8) + at.x / 8]
            }
            None if has_extension(&cutting.picture.path, "scr") => 7,
            _ => return None,
        };
        Some(Cell {
            rows: std::array::from_fn(|y| ink.bits(at.x as i32, at.y + y, 8)),
            attribute,
        })
    };
    Some(Cells {
        columns,
        cells: (0..columns * cutting.height() / 8)
            .map(cell)
            .collect::<Option<_>>()?,
    })
}

/// The error for every cell where `shown` is not as `wanted`.
fn clashes(job: &Job, cutting: &Cutting, wanted: &Image, shown: &Image) -> tapesmith_source::Error {
    let mut faults = Faults::new("cells");
    let columns = wanted.width / 8;
    let art = cutting.image();
    for index in 0..wanted.pixels.len() / 64 {
        let pixels = cell_pixels(wanted, index);
        if pixels == cell_pixels(shown, index) {
            continue;
        }
        let x = index % columns * 8;
        let y = index / columns * 8;
        faults.mark(x, y, 8, 8);
        faults.add(|| {
            let name = |colour: Rgba| {
                let painted = cell_pixels(&art, index)[pixels
                    .iter()
                    .position(|&pixel| pixel == colour)
                    .unwrap_or(0)];
                let painted = if is_clear(painted) {
                    "clear".into()
                } else {
                    hex(painted)
                };
                format!("{} ({painted})", Shades::SPECTRUM.name(colour))
            };
            let names: Vec<_> = distinct(&pixels).into_iter().map(name).collect();
            let why = if names.len() > 2 {
                "a cell shows two colours"
            } else {
                "dim and bright cannot share a cell"
            };
            let cell = cutting.describe_cell(x, y);
            format!("{cell} has {}: {why}", joined(&names))
        });
    }
    let help = format!(
        "repaint the marked cells, or take the nearest picture with {}",
        job.spell("nearest", "true")
    );
    faults.into_error(job, wanted, help)
}

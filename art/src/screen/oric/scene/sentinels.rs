//! Rule 3: unseen marks that give each column of bytes a ceiling and a floor.

use std::iter::{once, repeat};

use crate::Image;
use crate::colour::{CLEAR, hex, is_clear};
use tapesmith_source::{Diagnostic, Result};

use super::overlay::Overlay;
use crate::screen::SceneSettings;
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::job::Job;
use crate::screen::oric::ula::{COLUMNS, LINES};
use crate::screen::preview::{self, Preview};
use crate::settings::Colour;

/// The sentinel that is left for a scan at run time. It selects HIRES at 50 Hz, so it is harmless
/// on screen.
pub(super) const KEPT: u8 = 0x1E;

pub(super) fn is_sentinel(byte: u8) -> bool {
    (0x1C..=0x1F).contains(&byte)
}

/// The most floors in a column. Their tables are then within reach of one index register.
const MAX_FLOORS: usize = 6;

/// For each column, the lines of its sentinels from the top: its ceiling, and then its floors.
pub(super) struct Sentinels(Vec<Vec<usize>>);

impl Sentinels {
    /// Gathers the sentinels of `stored` bytes, of a second picture or layer, and of pixels in the
    /// marker colour. Those pixels are taken out of `scene`, and returned.
    pub fn read(
        job: &Job,
        settings: &SceneSettings,
        cutting: &Cutting,
        scene: &mut Image,
        stored: Option<&[u8]>,
    ) -> Result<(Sentinels, Vec<usize>)> {
        let overlay = Overlay::read(
            job,
            cutting,
            ("sentinels", &settings.sentinels),
            ("sentinel_layer", &settings.sentinel_layer),
        )?;
        let markers = markers(job, settings.sentinel_colour, scene)?;
        let mut painted: Vec<bool> = (0..COLUMNS * LINES)
            .map(|at| {
                overlay
                    .as_ref()
                    .is_some_and(|overlay| overlay.painted(at) > 0)
            })
            .collect();
        for &at in &markers {
            painted[at / 6] = true;
        }

        let most = 1 + if settings.ledges { MAX_FLOORS } else { 1 };
        let mut faults = Faults::new("columns");
        let mut columns = Vec::new();
        for column in 0..COLUMNS {
            // A thick or sloping stroke touches several lines of a column. It is one sentinel, at
            // the edge that faces the space between ceiling and floor.
            let lines: Vec<usize> = (0..LINES)
                .filter(|y| painted[y * COLUMNS + column])
                .collect();
            let embedded = (0..LINES)
                .filter(|y| stored.is_some_and(|bytes| is_sentinel(bytes[y * COLUMNS + column])));
            let strokes = lines
                .chunk_by(|a, b| a + 1 == *b)
                .map(|stroke| (stroke[0], stroke[stroke.len() - 1]));
            let mut strokes: Vec<_> = strokes.chain(embedded.map(|y| (y, y))).collect();
            strokes.sort_unstable();
            if let Some(&(extra, _)) = strokes.get(most) {
                faults.add(|| {
                    let place = cutting.describe(6 * column, extra);
                    let above = strokes[most - 1].0;
                    format!("the byte at {place} is a sentinel too many, under the one on line {above} (rule 3)")
                });
                for &(top, bottom) in &strokes[most..] {
                    faults.mark(6 * column, top, 6, bottom + 1 - top);
                }
            }
            let edges = strokes
                .iter()
                .enumerate()
                .map(|(index, &(top, bottom))| if index == 0 { bottom } else { top });
            columns.push(edges.collect());
        }
        if !faults.is_empty() {
            let floors = if settings.ledges {
                format!("at most {MAX_FLOORS} floors")
            } else {
                format!("one floor, or use {}", job.spell("ledges", "true"))
            };
            let help = format!("give each column of 6 pixels one ceiling and {floors}");
            return Err(faults.into_error(
                overlay.as_ref().map_or(job, |overlay| &overlay.job),
                scene,
                help,
            ));
        }
        for &at in &markers {
            scene.pixels[at] = CLEAR;
        }
        Ok((Sentinels(columns), markers))
    }

    /// An artist who draws only the ground would otherwise get it as the ceiling, unawares.
    pub fn warning(&self, job: &Job) -> Option<Diagnostic> {
        let column = self.0.iter().position(|lines| lines.len() == 1)?;
        let count = self.0.iter().filter(|lines| lines.len() == 1).count();
        let message = format!(
            "{count} of the 40 columns have a ceiling and no floor, the first at pixel ({}, {})",
            6 * column,
            self.0[column][0]
        );
        let help = "the first sentinel down a column is its ceiling; to make it the floor, add one on line 0";
        // A gap in the ground is a pit, and meant.
        (!self.0.iter().any(|lines| lines.len() > 1)).then(|| {
            Diagnostic::warning(message)
                .at(job.place.clone())
                .help(help)
        })
    }

    /// The ceiling, the highest floor, and then each floor under that. Where one is not marked, it
    /// is the edge of the screen.
    pub fn tables(&self) -> ([u8; 40], [u8; 40], Vec<[u8; 40]>) {
        let table = |index: usize, edge| {
            std::array::from_fn(|column| *self.0[column].get(index).unwrap_or(&edge) as u8)
        };
        let most = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let lower = (2..most).map(|index| table(index, LINES));
        (table(0, 0), table(1, LINES), lower.collect())
    }

    /// The bytes that are sentinels.
    pub fn places(&self) -> Vec<usize> {
        (0..COLUMNS)
            .flat_map(|column| self.0[column].iter().map(move |y| y * COLUMNS + column))
            .collect()
    }

    pub fn mark(&self, preview: &mut Preview) {
        for (column, lines) in self.0.iter().enumerate() {
            let colours = once(preview::CEILING).chain(repeat(preview::FLOOR));
            for (y, colour) in lines.iter().zip(colours) {
                preview.mark_byte(y * COLUMNS + column, colour);
            }
        }
    }
}

/// The pixels of exactly the colour that `sentinel_colour` gives.
fn markers(job: &Job, colour: Option<Colour>, scene: &Image) -> Result<Vec<usize>> {
    let Some(Colour(colour)) = colour else {
        return Ok(Vec::new());
    };
    let is_marker =
        |&at: &usize| !is_clear(scene.pixels[at]) && scene.pixels[at][..3] == colour[..3];
    let markers: Vec<usize> = (0..scene.pixels.len()).filter(is_marker).collect();
    if markers.is_empty() {
        let message = format!(
            "{} has no pixel of exactly {}",
            job.path().display(),
            hex(colour)
        );
        return Err(job.origin.error("sentinel_colour", message).into());
    }
    Ok(markers)
}

//! Rule 2: the scenery that stands in front of sprites is whole inverse bytes.

use crate::Image;
use crate::colour::is_clear;
use tapesmith_source::{Diagnostic, Result};

use super::Area;
use super::overlay::Overlay;
use crate::screen::SceneSettings;
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::oric::ula::{COLUMNS, LINES};
use crate::screen::palette::{BLACK, Shades, WHITE};

#[derive(Default)]
pub(super) struct Foreground {
    /// For each byte, whether it is foreground.
    bytes: Vec<bool>,
    /// What was laid over the scene, clear elsewhere.
    paint: Option<Image>,
}

impl Foreground {
    /// Reads `foreground`, `foreground_layer` or `foreground_mask`.
    pub fn read(
        job: &Job,
        settings: &SceneSettings,
        cutting: &Cutting,
        area: &Area,
        scene: &Image,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Foreground> {
        let painted = Overlay::read(
            job,
            cutting,
            ("foreground", &settings.foreground),
            ("foreground_layer", &settings.foreground_layer),
        )?;
        let marked = Overlay::read(
            job,
            cutting,
            ("foreground_mask", &settings.foreground_mask),
            ("", &[]),
        )?;
        let (mut overlay, is_mask) = match (painted, marked) {
            (None, None) => return Ok(Foreground::default()),
            (Some(overlay), None) => (overlay, false),
            (None, Some(overlay)) => (overlay, true),
            (Some(_), Some(_)) => {
                let other = if settings.foreground.is_some() {
                    "foreground"
                } else {
                    "foreground_layer"
                };
                return Err(job.both(other, "foreground_mask"));
            }
        };
        if overlay.is_on_black && !is_mask {
            // Black beside paint in one byte can only be part of the foreground.
            for byte in overlay
                .image
                .pixels
                .chunks_mut(6)
                .filter(|byte| !byte.iter().all(|&p| is_clear(p)))
            {
                for pixel in byte.iter_mut().filter(|pixel| is_clear(**pixel)) {
                    *pixel = BLACK;
                }
            }
        }
        if job.fit == Fit::Exact {
            check_grid(&overlay, cutting, area)?;
        }
        let bytes: Vec<bool> = (0..COLUMNS * LINES)
            .map(|at| area.is_masked(at) && overlay.painted(at) >= 3)
            .collect();
        if !bytes.contains(&true) {
            let message = format!(
                "{} puts no foreground on an odd line where sprites go",
                overlay.job.path().display()
            );
            warnings.push(Diagnostic::warning(message).at(overlay.job.place.clone()));
        }
        if is_mask {
            return Ok(Foreground { bytes, paint: None });
        }

        // Each file has its own shades, and a stray colour is named in the file that holds it.
        let paint = cutting.wanted(&overlay.job, overlay.image, [0; 4], Shades::ORIC)?;
        if looks_like_a_mask(&paint, scene, &bytes) {
            let message = format!(
                "{} is one flat colour, and hides the scene's own",
                overlay.job.path().display()
            );
            let help = format!(
                "if it only marks the foreground, give it as `{}`",
                job.origin.name("foreground_mask")
            );
            warnings.push(
                Diagnostic::warning(message)
                    .at(overlay.job.place.clone())
                    .help(help),
            );
        }
        Ok(Foreground {
            bytes,
            paint: Some(paint),
        })
    }

    /// Lays the foreground's colours over `scene`.
    pub fn paint(&self, scene: &mut Image) {
        for (below, &above) in scene
            .pixels
            .iter_mut()
            .zip(self.paint.iter().flat_map(|paint| &paint.pixels))
        {
            if !is_clear(above) {
                *below = above;
            }
        }
    }

    pub fn is_given(&self) -> bool {
        !self.bytes.is_empty()
    }

    /// Whether the byte at `at` is foreground.
    pub fn holds(&self, at: usize) -> bool {
        self.bytes.get(at) == Some(&true)
    }

    /// Whether the foreground gives the colour of the pixel at `at`.
    pub fn covers(&self, at: usize) -> bool {
        self.paint
            .as_ref()
            .is_some_and(|paint| !is_clear(paint.pixels[at]))
    }
}

fn check_grid(overlay: &Overlay, cutting: &Cutting, area: &Area) -> Result<()> {
    let mut faults = Faults::new("bytes");
    for at in (0..COLUMNS * LINES)
        .filter(|&at| area.is_masked(at) && (1..6).contains(&overlay.painted(at)))
    {
        let left = at % COLUMNS * 6;
        let y = at / COLUMNS;
        let x = (left..left + 6)
            .find(|&x| is_clear(overlay.image.get(x, y)))
            .unwrap_or(left);
        faults.add(|| {
            format!(
                "{} is clear, but foreground must fill whole bytes of 6 pixels (rule 2)",
                cutting.describe(x, y)
            )
        });
        faults.mark(left, y, 6, 1);
    }
    if faults.is_empty() {
        return Ok(());
    }
    let nearest = overlay.job.spell("nearest", "true");
    let help = format!("move its edges to multiples of 6, or round them with {nearest}");
    Err(faults.into_error(&overlay.job, &overlay.image, help))
}

/// Whether flat paint lies over other art that would itself do as foreground.
fn looks_like_a_mask(paint: &Image, scene: &Image, bytes: &[bool]) -> bool {
    let marked = || {
        (0..bytes.len())
            .filter(|&at| bytes[at])
            .flat_map(|at| 6 * at..6 * at + 6)
    };
    let below = |at: usize| {
        Shades::ORIC
            .recognise(scene.pixels[at])
            .filter(|_| !is_clear(scene.pixels[at]))
    };
    let Some(flat) = marked().next().map(|at| paint.pixels[at]) else {
        return false;
    };
    marked().all(|at| paint.pixels[at] == flat)
        && marked().any(|at| below(at) != Some(flat))
        && marked().all(|at| below(at).is_some_and(|colour| colour != BLACK))
        && marked().any(|at| below(at) == Some(WHITE))
}

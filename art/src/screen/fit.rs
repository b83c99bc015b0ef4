//! How well two colours can stand in for a few pixels. Both machines show two colours a cell.

use crate::Rgba;
use crate::colour::{distance, dither_level};

/// What may be done to a picture that the machine cannot show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// Nothing: it is an error.
    Exact,
    /// Each pixel takes the nearer of its cell's two colours.
    Nearest,
    /// Shades between a cell's two colours become a pattern of both.
    Dither,
}

/// A few pixels, measured against each of a machine's colours.
pub(crate) struct Patch {
    fit: Fit,
    palette: Vec<Rgba>,
    /// The different colours, and how many pixels have each.
    pub counts: Vec<(Rgba, u64)>,
    /// For each of `counts`, its distance to each of `palette`.
    distances: Vec<u64>,
}

impl Patch {
    pub fn new(fit: Fit, palette: Vec<Rgba>) -> Patch {
        Patch {
            fit,
            palette,
            counts: Vec::new(),
            distances: Vec::new(),
        }
    }

    /// Takes these pixels in place of the last.
    pub fn fill(&mut self, pixels: &mut dyn Iterator<Item = Rgba>) {
        self.counts.clear();
        self.distances.clear();
        for pixel in pixels {
            match self.counts.iter_mut().find(|(colour, _)| *colour == pixel) {
                Some((_, count)) => *count += 1,
                None => {
                    self.counts.push((pixel, 1));
                    self.distances.extend(
                        self.palette
                            .iter()
                            .map(|&to| u64::from(distance(pixel, to))),
                    );
                }
            }
        }
    }

    /// The error of showing the pixels with two of the palette's colours: zero only if those are
    /// all they have.
    #[inline(always)]
    pub fn error(&self, a: usize, b: usize) -> u64 {
        let span = if self.fit == Fit::Dither {
            distance(self.palette[a], self.palette[b]).into()
        } else {
            0
        };
        let mut total = 0;
        for (index, &(_, count)) in self.counts.iter().enumerate() {
            let row = index * self.palette.len();
            let to_a = self.distances[row + a];
            let to_b = self.distances[row + b];
            let (near, far) = if to_a < to_b {
                (to_a, to_b)
            } else {
                (to_b, to_a)
            };
            total += count
                * if far < near + span {
                    blend_error(near, far, span)
                } else {
                    near
                };
        }
        total
    }
}

/// The distance to the nearest blend of two colours `span` apart, and a share of the pattern's own
/// noise, without which every grey would be made of black and white.
fn blend_error(near: u64, far: u64, span: u64) -> u64 {
    let along = (near + span - far) / 2;
    (near + along / 8)
        .saturating_sub(9 * along * along / (8 * span))
        .max(1)
}

impl Fit {
    /// Whether `pixel`, at (x, y), is shown as ink. A tie is paper.
    pub fn is_ink(self, pixel: Rgba, ink: Rgba, paper: Rgba, x: usize, y: usize) -> bool {
        if pixel == paper || pixel == ink {
            return pixel != paper;
        }
        let [to_ink, to_paper, span] =
            [(pixel, ink), (pixel, paper), (ink, paper)].map(|(a, b)| i64::from(distance(a, b)));
        // The darker colour always takes the same places, so a pattern runs on through cells whose
        // ink and paper change roles.
        let level = match self {
            Fit::Dither if ink < paper => 256 - i64::from(dither_level(x, y)),
            Fit::Dither => dither_level(x, y).into(),
            _ => 128,
        };
        128 * (to_paper + span - to_ink) > span * level
    }
}

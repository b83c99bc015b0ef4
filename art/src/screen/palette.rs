//! Recognises a machine's colours in whatever shades an editor gave them.

use std::collections::BTreeMap;

use tapesmith_machine::{Platform, oric, spectrum};

use crate::colour::{SHADE, hex, is_clear, recognise, rgba};
use crate::{Image, Rgba};

pub(crate) const BLACK: Rgba = [0, 0, 0, 255];
pub(crate) const WHITE: Rgba = [255; 4];

/// The shades that stand for a machine's colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shades(&'static Platform);

/// A colour that the machine lacks.
pub(crate) struct Stray {
    pub colour: Rgba,
    /// The index of its first pixel.
    pub first: usize,
    /// A commoner shade in the picture that stands for the same colour of the machine.
    pub rival: Option<Rgba>,
}

impl Shades {
    pub const SPECTRUM: Shades = Shades(&spectrum::PLATFORM);
    pub const ORIC: Shades = Shades(&oric::PLATFORM);

    pub fn machine(self) -> &'static str {
        self.0.name
    }

    /// The machine's colour that `colour` is a shade of.
    pub fn recognise(self, colour: Rgba) -> Option<Rgba> {
        let palette = &self.0.palette;
        recognise(palette, colour).map(|number| rgba(palette, number))
    }

    /// Gives every recognised colour its standard shade. The others stay, and are returned in the
    /// order in which they appear.
    pub fn standardise(self, image: &Image) -> (Image, Vec<Stray>) {
        // Colour -> its number of pixels and the first of them. Runs keep this quick on pixel art.
        let mut uses: BTreeMap<Rgba, (usize, usize)> = BTreeMap::new();
        let mut at = 0;
        for run in image.pixels.chunk_by(|a, b| a == b) {
            if !is_clear(run[0]) {
                uses.entry(run[0]).or_insert((0, at)).0 += run.len();
            }
            at += run.len();
        }

        let mut commonest: BTreeMap<Rgba, (usize, Rgba)> = BTreeMap::new();
        for (&colour, &(count, _)) in &uses {
            if let Some(standard) = self.recognise(colour) {
                let best = commonest.entry(standard).or_default();
                *best = (count, colour).max(*best);
            }
        }

        let mut strays = Vec::new();
        let mut standards = BTreeMap::new();
        for (&colour, &(_, first)) in &uses {
            let standard = self.recognise(colour);
            let rival = standard.map(|standard| commonest[&standard].1);
            if rival.is_none_or(|rival| (0..3).any(|c| rival[c].abs_diff(colour[c]) > SHADE)) {
                strays.push(Stray {
                    colour,
                    first,
                    rival,
                });
            } else {
                standards.extend(standard.map(|standard| (colour, standard)));
            }
        }

        let mut result = Image::from_pixels(image.width, image.height, image.pixels.clone());
        for run in result.pixels.chunk_by_mut(|a, b| a == b) {
            if let Some(&standard) = standards.get(&run[0]) {
                run.fill(standard);
            }
        }
        strays.sort_by_key(|stray| stray.first);
        (result, strays)
    }

    /// A colour in words, such as "bright yellow", or in hex if the machine lacks it.
    pub fn name(self, colour: Rgba) -> String {
        let palette = &self.0.palette;
        let Some(number) = recognise(palette, colour) else {
            return hex(colour);
        };
        let hue = palette.names[usize::from(number & 7)];
        match number {
            8.. => format!("bright {hue}"),
            1.. if palette.has_bright() => format!("dim {hue}"),
            _ => hue.into(),
        }
    }
}

/// The different colours among `pixels`, in the order in which they appear.
pub(crate) fn distinct(pixels: &[Rgba]) -> Vec<Rgba> {
    (0..pixels.len())
        .filter(|&at| !pixels[..at].contains(&pixels[at]))
        .map(|at| pixels[at])
        .collect()
}

/// Joins words for a message: `a, b and c`.
pub(crate) fn joined(words: &[String]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

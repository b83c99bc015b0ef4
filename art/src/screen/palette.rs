//! Recognises a machine's colours in whatever shades an editor gave them.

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
    /// order in which they appear, with a flag for each pixel that has one of them.
    pub fn standardise(self, image: &Image) -> (Image, Vec<Stray>, Vec<bool>) {
        let palette = &self.0.palette;
        let commonest = self.commonest_shades(image);
        let mut result = Image::from_pixels(image.width, image.height, image.pixels.clone());
        let mut strays = Vec::new();
        let mut is_stray = vec![false; image.pixels.len()];
        // A bit for each colour, since a photograph may have millions.
        let mut seen = vec![0_u8; 1 << 21];
        let mut end = 0;
        for run in result.pixels.chunk_by_mut(|a, b| a == b) {
            let first = end;
            end += run.len();
            let colour = run[0];
            if is_clear(colour) {
                continue;
            }
            let number = recognise(palette, colour);
            let rival = number.map(|number| commonest[usize::from(number)]);
            let is_near = |rival: Rgba| (0..3).all(|c| rival[c].abs_diff(colour[c]) <= SHADE);
            if let Some(number) = number.filter(|_| rival.is_some_and(is_near)) {
                run.fill(rgba(palette, number));
                continue;
            }
            is_stray[first..end].fill(true);
            let index = u32::from_be_bytes(colour) as usize >> 8;
            if seen[index / 8] & 1 << (index % 8) == 0 {
                seen[index / 8] |= 1 << (index % 8);
                strays.push(Stray {
                    colour,
                    first,
                    rival,
                });
            }
        }
        (result, strays, is_stray)
    }

    /// For each of the machine's colours, the shade that stands for it in the most pixels.
    fn commonest_shades(self, image: &Image) -> Vec<Rgba> {
        let palette = &self.0.palette;
        // Runs keep this quick on pixel art.
        let runs = image
            .pixels
            .chunk_by(|a, b| a == b)
            .filter(|run| !is_clear(run[0]));
        let known = |run: &[Rgba]| {
            Some((
                u32::from_be_bytes(run[0]),
                recognise(palette, run[0])?,
                run.len(),
            ))
        };
        let mut runs: Vec<_> = runs.filter_map(known).collect();
        runs.sort_unstable_by_key(|&(shade, ..)| shade);
        let mut best = vec![(0, 0); palette.colours.len()];
        for same in runs.chunk_by(|a, b| a.0 == b.0) {
            let (shade, number, _) = same[0];
            let count: usize = same.iter().map(|&(.., length)| length).sum();
            let best = &mut best[usize::from(number)];
            *best = (count, shade).max(*best);
        }
        best.iter().map(|(_, shade)| shade.to_be_bytes()).collect()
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

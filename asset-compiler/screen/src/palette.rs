//! Recognises a machine's colours in whatever shades an editor gave them.

use std::collections::BTreeMap;

use tapesmith_art::colour::{SPECTRUM_NAMES, hex, is_clear, spectrum_number, spectrum_rgba};
use tapesmith_art::{Image, Rgba};

pub(crate) const BLACK: Rgba = [0, 0, 0, 255];
pub(crate) const WHITE: Rgba = [255; 4];

/// A channel that is off may be this high.
const OFF: u8 = 0x40;
/// A channel that is on is at least this high.
const ON: u8 = 0x80;
/// A grey under this is not taken for white.
const LIGHT_GREY: u8 = 0xA0;
/// Shades further apart than this were meant to differ.
const SHADE: u8 = 0x20;

/// A machine's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Palette {
    Spectrum,
    Oric,
}

/// A colour that the machine lacks.
pub(crate) struct Stray {
    pub colour: Rgba,
    /// The index of its first pixel.
    pub first: usize,
    /// A commoner shade in the picture that stands for the same colour of the machine.
    pub rival: Option<Rgba>,
}

impl Palette {
    pub fn machine(self) -> &'static str {
        match self {
            Palette::Spectrum => "Spectrum",
            Palette::Oric => "Oric",
        }
    }

    /// The machine's colour that `colour` is a shade of.
    pub fn recognise(self, colour: Rgba) -> Option<Rgba> {
        let top = colour[0].max(colour[1]).max(colour[2]);
        let pure = colour[..3].iter().all(|&level| level <= OFF || level >= ON && top - level <= SHADE);
        let grey = top < LIGHT_GREY && colour[..3].iter().all(|&level| level >= ON);
        let (number, bright) = spectrum_number(colour);
        (pure && !grey).then(|| spectrum_rgba(number, bright || self == Palette::Oric))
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
        for (&colour, &(_, first)) in &uses {
            let rival = self.recognise(colour).map(|standard| commonest[&standard].1);
            if rival.is_none_or(|rival| (0..3).any(|c| rival[c].abs_diff(colour[c]) > SHADE)) {
                strays.push(Stray { colour, first, rival });
            }
        }

        let mut result = Image::from_pixels(image.width, image.height, image.pixels.clone());
        for run in result.pixels.chunk_by_mut(|a, b| a == b) {
            if !is_clear(run[0]) && strays.binary_search_by_key(&run[0], |stray| stray.colour).is_err() {
                run.fill(self.recognise(run[0]).unwrap_or(run[0]));
            }
        }
        strays.sort_by_key(|stray| stray.first);
        (result, strays)
    }

    /// A colour in words, such as "bright yellow", or in hex if the machine lacks it.
    pub fn name(self, colour: Rgba) -> String {
        match self.recognise(colour).map(spectrum_number) {
            None => hex(colour),
            Some((number, _)) if number == 0 || self == Palette::Oric => {
                SPECTRUM_NAMES[usize::from(number)].into()
            }
            Some((number, bright)) => {
                format!("{} {}", if bright { "bright" } else { "dim" }, SPECTRUM_NAMES[usize::from(number)])
            }
        }
    }
}

/// The different colours among `pixels`, in the order in which they appear.
pub(crate) fn distinct(pixels: &[Rgba]) -> Vec<Rgba> {
    (0..pixels.len()).filter(|&at| !pixels[..at].contains(&pixels[at])).map(|at| pixels[at]).collect()
}

/// Joins words for a message: `a, b and c`.
pub(crate) fn joined(words: &[String]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

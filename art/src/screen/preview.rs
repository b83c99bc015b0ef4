//! Pictures for people: what the machine will show, and what differs from the art.

use crate::colour::{CLEAR, is_clear, luma};
use crate::{Image, Rgba};

// Neither machine has these colours.
pub(crate) const FAULT: Rgba = [255, 128, 0, 255];
pub(crate) const FOREGROUND: Rgba = [130, 110, 255, 255];
pub(crate) const CEILING: Rgba = [110, 210, 255, 255];
pub(crate) const FLOOR: Rgba = [140, 230, 110, 255];
const GUTTER: Rgba = [96, 96, 96, 255];

/// What a conversion looks like.
#[derive(Clone, Debug)]
pub struct Preview {
    shown: Image,
    /// Clear, except where there is something to point out.
    marks: Image,
}

impl Preview {
    /// Marks each pixel of `shown` that is not as in `wanted`.
    pub(crate) fn new(shown: Image, wanted: Option<&Image>) -> Preview {
        let pairs = shown.pixels.iter().zip(&wanted.unwrap_or(&shown).pixels);
        let marks = pairs
            .map(|(shown, wanted)| if shown == wanted { CLEAR } else { FAULT })
            .collect();
        Preview {
            marks: Image::from_pixels(shown.width, shown.height, marks),
            shown,
        }
    }

    /// Points out the six pixels of an Oric byte, apart from those that were changed.
    pub(crate) fn mark_byte(&mut self, at: usize, colour: Rgba) {
        for mark in self.marks.pixels[6 * at..][..6]
            .iter_mut()
            .filter(|mark| **mark != FAULT)
        {
            *mark = colour;
        }
    }

    /// The picture as the machine shows it, pixel for pixel. It converts again with no error.
    pub fn picture(&self) -> &Image {
        &self.shown
    }

    /// How many pixels `nearest` or `dither` changed.
    pub fn changed_pixels(&self) -> usize {
        self.marks
            .pixels
            .iter()
            .filter(|&&mark| mark == FAULT)
            .count()
    }

    /// The picture enlarged. If anything was changed, or a scene has foreground or sentinels, a
    /// grey copy beside it shows where.
    pub fn enlarged(&self) -> Image {
        let Preview { shown, marks } = self;
        if marks.pixels.iter().all(|&mark| is_clear(mark)) {
            return shown.enlarged(scale(shown));
        }
        let both = Image::from_fn(2 * shown.width + 2, shown.height, |x, y| {
            match x.checked_sub(shown.width + 2) {
                Some(x) if is_clear(marks.get(x, y)) => faded(shown.get(x, y)),
                Some(x) => marks.get(x, y),
                None if x < shown.width => shown.get(x, y),
                None => GUTTER,
            }
        });
        both.enlarged(scale(shown))
    }
}

/// `image` enlarged: the marked pixels in their own colours with a line round them, and the rest
/// grey.
pub(crate) fn outlined(image: &Image, marks: &Image) -> Image {
    let scale = scale(image);
    let is_marked = |x: usize, y: usize| {
        x / scale < image.width
            && y / scale < image.height
            && !is_clear(marks.get(x / scale, y / scale))
    };
    Image::from_fn(image.width * scale, image.height * scale, |x, y| {
        let [red, green, blue, _] = image.get(x / scale, y / scale);
        let beside = || {
            [
                (x.wrapping_sub(1), y),
                (x + 1, y),
                (x, y.wrapping_sub(1)),
                (x, y + 1),
            ]
        };
        if is_marked(x, y) {
            [red, green, blue, 255]
        } else if beside().into_iter().any(|(x, y)| is_marked(x, y)) {
            FAULT
        } else {
            faded([red, green, blue, 255])
        }
    })
}

fn scale(image: &Image) -> usize {
    (800 / image.width.max(image.height)).clamp(1, 8)
}

fn faded(colour: Rgba) -> Rgba {
    let level = 24 + luma(colour) / 3;
    [level, level, level, 255]
}

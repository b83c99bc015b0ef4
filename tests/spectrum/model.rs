//! What the screen should hold, worked out a pixel at a time.

use std::ops::Range;

use fastrand::Rng;

pub const MODES: [&str; 6] = ["masked", "pset", "preset", "and", "or", "xor"];

/// The letters of coloured ink, in the order of the Spectrum's colours from blue on.
const LETTERS: &[u8] = b"brmgcy#";

/// One frame as a text sprite has it: `.` is clear, `-` paper, and `#` or a letter ink.
#[derive(Clone)]
pub struct Picture(pub Vec<Vec<u8>>);

impl Picture {
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> u8,
    ) -> Picture {
        Picture(
            (0..height)
                .map(|y| (0..width).map(|x| pixel(x, y)).collect())
                .collect(),
        )
    }

    /// Noise, a blob, a solid block, a few specks or nothing, inside margins that are often blank.
    pub fn random(rng: &mut Rng, width: usize, height: usize, margins: [usize; 4]) -> Picture {
        let kind = rng.usize(..8);
        Picture::from_fn(width, height, |x, y| {
            let is_inside = x >= margins[0]
                && y >= margins[1]
                && x + margins[2] < width
                && y + margins[3] < height;
            let from_middle = (2 * x).abs_diff(width) * height + (2 * y).abs_diff(height) * width;
            let is_solid = match kind {
                0 => false,
                1 => rng.u8(..24) == 0,
                2 => true,
                3 | 4 => rng.bool(),
                _ => from_middle < width * height * 5 / 4,
            };
            if is_inside && is_solid {
                b"-##"[rng.usize(..3)]
            } else {
                b'.'
            }
        })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.0[0].len(), self.0.len())
    }

    pub fn is_ink(&self, x: usize, y: usize) -> bool {
        let pixel = self.0.get(y).and_then(|row| row.get(x));
        pixel.is_some_and(|pixel| LETTERS.contains(pixel))
    }

    /// The ink, with paper on its eight neighbours: the first of AUTOMASK's methods.
    pub fn outlined(&self) -> Picture {
        let (width, height) = self.size();
        let is_near = |x: usize, y: usize| {
            (0..9).any(|n| self.is_ink((x + n % 3).wrapping_sub(1), (y + n / 3).wrapping_sub(1)))
        };
        Picture::from_fn(width, height, |x, y| {
            if self.is_ink(x, y) {
                self.0[y][x]
            } else {
                b".-"[usize::from(is_near(x, y))]
            }
        })
    }

    /// The same with its ink in blocks of random colours.
    pub fn coloured(&self, rng: &mut Rng) -> Picture {
        let (width, height) = self.size();
        let blocks: [u8; 16] = std::array::from_fn(|_| LETTERS[rng.usize(..LETTERS.len())]);
        Picture::from_fn(width, height, |x, y| match self.0[y][x] {
            b'#' => blocks[x / 5 % 4 + y / 3 % 4 * 4],
            other => other,
        })
    }

    pub fn mirrored(&self) -> Picture {
        Picture(
            self.0
                .iter()
                .map(|row| row.iter().rev().copied().collect())
                .collect(),
        )
    }

    /// A byte for each 8 pixels of each row, with a bit set for those that `is_set` accepts.
    pub fn bits(&self, is_set: fn(u8) -> bool) -> Vec<u8> {
        let byte = |pixels: &[u8]| {
            (0..8).fold(0, |byte, x| {
                byte << 1 | u8::from(is_set(*pixels.get(x).unwrap_or(&b'.')))
            })
        };
        self.0
            .iter()
            .flat_map(|row| row.chunks(8).map(byte))
            .collect()
    }

    pub fn real_table(&self) -> Vec<u8> {
        let mask = self.bits(|pixel| pixel == b'.');
        let ink = self.bits(|pixel| pixel == b'#');
        mask.into_iter()
            .zip(ink)
            .flat_map(<[u8; 2]>::from)
            .collect()
    }
}

pub fn text(frames: &[Picture]) -> Vec<u8> {
    frames
        .iter()
        .flat_map(|frame| [b"[]\n", &frame.0.join(&b'\n')[..], b"\n\n"].concat())
        .collect()
}

pub type Window = (Range<i32>, Range<i32>);
pub const WHOLE: Window = (0..256, 0..192);

pub fn offset(x: usize, y: usize) -> usize {
    (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | x >> 3
}

/// Draws on the 6,912 bytes of a screen. `colour` is the bits of each attribute to keep, and those
/// to set.
pub fn draw(
    screen: &mut [u8],
    picture: &Picture,
    (left, top): (i32, i32),
    window: &Window,
    mode: &str,
    colour: Option<(u8, u8)>,
) {
    for (y, row) in (top..)
        .zip(&picture.0)
        .filter(|(y, _)| window.1.contains(y))
    {
        for (x, &pixel) in (left..).zip(row).filter(|(x, _)| window.0.contains(x)) {
            let x = x as usize;
            let y = y as usize;
            let byte = &mut screen[offset(x, y)];
            let bit = 0x80 >> (x % 8);
            let old = *byte & bit != 0;
            let ink = LETTERS.contains(&pixel);
            let new = match mode {
                "masked" if pixel == b'.' => old,
                "masked" | "pset" => ink,
                "preset" => !ink,
                "and" => old & ink,
                "or" => old | ink,
                _ => old ^ ink,
            };
            *byte = if new { *byte | bit } else { *byte & !bit };
            if let Some((keep, set)) = colour {
                let cell = &mut screen[6144 + y / 8 * 32 + x / 8];
                *cell = *cell & keep | set;
            }
        }
    }
}

/// Colours the cells in which the frame shows and has ink, with `set` or else their commonest ink.
pub fn paint_inked(
    screen: &mut [u8],
    picture: &Picture,
    (left, top): (i32, i32),
    window: &Window,
    keep: u8,
    set: Option<u8>,
) {
    let mut shows = [false; 768];
    let mut counts = [[0; 8]; 768];
    for (y, row) in (top..).zip(&picture.0) {
        for (x, pixel) in (left..).zip(row) {
            if !WHOLE.0.contains(&x) || !WHOLE.1.contains(&y) {
                continue;
            }
            let cell = (y / 8 * 32 + x / 8) as usize;
            shows[cell] |= window.0.contains(&x) && window.1.contains(&y);
            if let Some(index) = LETTERS.iter().position(|letter| letter == pixel) {
                counts[cell][index + 1] += 1;
            }
        }
    }
    for cell in (0..768).filter(|&cell| shows[cell] && counts[cell] != [0; 8]) {
        let commonest = (0..8).max_by_key(|&ink| counts[cell][ink]).unwrap() as u8;
        // The colours of a text sprite are bright.
        let set = set.unwrap_or((0x40 | commonest) & !keep);
        screen[6144 + cell] = screen[6144 + cell] & keep | set;
    }
}

pub fn noise(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = vec![0; 6912];
    rng.fill(&mut bytes);
    bytes
}

//! The split-line rules a pixel at a time, and seeded art and scenery to try them on.

use fastrand::Rng;

pub const BLANK: u8 = 0x40;
/// The letters of text sprites, by colour number. Black is solid paper.
const LETTERS: &[u8; 8] = b"-rgybmcw";

/// Rows of pixels: clear, or a colour, of which 0 is paper.
#[derive(Clone)]
pub struct Frame(pub Vec<Vec<Option<u8>>>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Whole,
    Shadow,
    Ghost,
}

pub const LOOKS: [(Look, &str); 3] = [
    (Look::Whole, "hero_draw"),
    (Look::Shadow, "hero_draw_shadow"),
    (Look::Ghost, "hero_draw_ghost"),
];

impl Frame {
    /// From the rows of a text sprite.
    pub fn typed(rows: &str) -> Frame {
        let pixel = |letter| {
            LETTERS
                .iter()
                .position(|&known| known == letter)
                .map(|colour| colour as u8)
        };
        Frame(
            rows.split_whitespace()
                .map(|row| row.bytes().map(pixel).collect())
                .collect(),
        )
    }

    /// Ragged rows, each with its own colour if `coloured`. A wide one may change it after a gap.
    pub fn random(rng: &mut Rng, width: usize, height: usize, coloured: bool) -> Frame {
        let density = rng.choice([0.1, 0.6, 0.9, 1.0]).unwrap();
        let margin = rng.usize(..3);
        let row = |y: usize| {
            let mut colour = || if coloured { rng.u8(1..8) } else { 7 };
            let inks = [colour(), colour()];
            let gap = if width > 13 && rng.bool() {
                rng.usize(1..width - 11)
            } else {
                width
            };
            let span = rng.usize(..=width / 3)..width - rng.usize(..=width / 3);
            let pixel = |x: usize| {
                let is_solid =
                    span.contains(&x) && (y >= margin || height < 4) && rng.f32() < density;
                let is_ink = !(gap..gap + 11).contains(&x) && rng.f32() < 0.7;
                is_solid.then_some(if is_ink {
                    inks[usize::from(x > gap)]
                } else {
                    0
                })
            };
            (0..width).map(pixel).collect()
        };
        Frame((0..height).map(row).collect())
    }

    pub fn clear(width: usize, height: usize) -> Frame {
        Frame(vec![vec![None; width]; height])
    }

    pub fn size(&self) -> (i32, i32) {
        (self.0[0].len() as i32, self.0.len() as i32)
    }

    pub fn mirrored(&self) -> Frame {
        Frame(
            self.0
                .iter()
                .map(|row| row.iter().rev().copied().collect())
                .collect(),
        )
    }

    pub fn text(&self) -> String {
        let letter =
            |pixel: &Option<u8>| pixel.map_or('.', |colour| LETTERS[usize::from(colour)].into());
        self.0
            .iter()
            .map(|row| row.iter().map(letter).chain(['\n']).collect::<String>())
            .collect()
    }

    /// Each solid pixel's x, y and colour.
    fn pixels(&self) -> impl Iterator<Item = (i32, i32, u8)> {
        let row = |(y, row): (i32, &Vec<Option<u8>>)| {
            (0..)
                .zip(row.clone())
                .filter_map(move |(x, pixel)| Some((x, y, pixel?)))
        };
        (0..).zip(&self.0).flat_map(row)
    }

    /// The picture of `screen`, whose even lines are blank, with this frame on it as a split-line
    /// sprite.
    pub fn split_over(&self, screen: &[u8], left: i32, top: i32, look: Look) -> Picture {
        let mut masked = screen.to_vec();
        let mut inked = Vec::new();
        for (x, row, colour) in self.pixels() {
            let x = left + x;
            let y = (top | 1) + row;
            if !(6..240).contains(&x) || !(0..200).contains(&y) {
                continue;
            }
            let at = (40 * y + x / 6) as usize;
            if row % 2 == 0 && look != Look::Ghost && (0x40..0x80).contains(&screen[at]) {
                masked[at] &= !(0x20 >> (x % 6));
            }
            if row % 2 == 1 && look != Look::Shadow && (y == 0 || screen[at - 40] < 0x80) {
                inked.push(((240 * y + x) as usize, colour));
            }
        }
        let mut picture = Picture::of(&masked);
        for (at, colour) in inked {
            picture.0[at] = colour;
        }
        picture
    }

    /// The same as a plain sprite, over bytes of pixels.
    pub fn plain_over(&self, screen: &[u8], left: i32, top: i32, look: Look) -> Picture {
        let mut screen = screen.to_vec();
        for (x, y, colour) in self
            .pixels()
            .map(|(x, y, colour)| (left + x, top + y, colour))
        {
            if (0..240).contains(&x) && (0..200).contains(&y) {
                let byte = &mut screen[(40 * y + x / 6) as usize];
                let bit = 0x20 >> (x % 6);
                *byte &= if look == Look::Ghost { 0xFF } else { !bit };
                *byte |= if look == Look::Shadow || colour == 0 {
                    0
                } else {
                    bit
                };
            }
        }
        Picture::of(&screen)
    }
}

/// The colour of each of 240x200 pixels.
#[derive(Clone)]
pub struct Picture(pub Vec<u8>);

impl Picture {
    pub fn of(screen: &[u8]) -> Picture {
        let mut pixels = Vec::with_capacity(48000);
        for line in screen.chunks(40) {
            let mut ink = 7;
            let mut paper = 0;
            for &byte in line {
                match byte & 0x78 {
                    0x00 => ink = byte & 7,
                    0x10 => paper = byte & 7,
                    _ => {}
                }
                let bits = if byte & 0x60 == 0 { 0 } else { byte };
                let inverse = 7 * (byte >> 7);
                let colours = [paper ^ inverse, ink ^ inverse];
                let pixel = |bit: u8| colours[(bits >> bit & 1) as usize];
                pixels.extend_from_slice(&[
                    pixel(5),
                    pixel(4),
                    pixel(3),
                    pixel(2),
                    pixel(1),
                    pixel(0),
                ]);
            }
        }
        Picture(pixels)
    }

    pub fn get(&self, x: usize, y: usize) -> u8 {
        self.0[240 * y + x]
    }

    #[track_caller]
    pub fn assert_is(&self, wanted: &Picture, what: &str) {
        if self.0 != wanted.0 {
            let at = (0..48000).find(|&at| self.0[at] != wanted.0[at]).unwrap();
            panic!(
                "{what}: pixel ({}, {}) is {}, not {}",
                at % 240,
                at / 240,
                self.0[at],
                wanted.0[at]
            );
        }
    }
}

/// Blank even lines, and odd ones of pixels, attributes and foreground.
pub fn scenery(rng: &mut Rng) -> Vec<u8> {
    let kinds = [
        0x40..=0x7F,
        0x40..=0x7F,
        0x40..=0x7F,
        0..=7,
        0x20..=0x3F,
        0x80..=0x87,
        0xC0..=0xFF,
    ];
    let mut byte = || {
        let kind = kinds[rng.usize(..kinds.len())].clone();
        rng.u8(kind)
    };
    (0..8000)
        .map(|at| if at / 40 % 2 == 0 { BLANK } else { byte() })
        .collect()
}

/// Pixels on every line.
pub fn speckles(rng: &mut Rng) -> Vec<u8> {
    (0..8000).map(|_| rng.u8(0x40..0x80)).collect()
}

/// Blank even lines, and `byte` all along the odd ones.
pub fn stripes(byte: u8) -> Vec<u8> {
    (0..8000)
        .map(|at| if at / 40 % 2 == 0 { BLANK } else { byte })
        .collect()
}

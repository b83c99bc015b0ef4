//! One bit a pixel, with the whole-word operations that masks are made of.

use std::fmt;

/// A rectangle of pixels that are set or not. Everything outside it reads as not set.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub struct Bitmap {
    width: usize,
    height: usize,
    /// Each row starts a word; bit 63 is leftmost, and bits past the width are zero.
    words: Vec<u64>,
}

impl Bitmap {
    /// A bitmap with no pixel set.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            words: vec![0; width.div_ceil(64) * height],
        }
    }

    /// A bitmap with the pixels set for which `pixel(x, y)` is true. It is asked in reading order.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut words = Vec::with_capacity(width.div_ceil(64) * height);
        for y in 0..height {
            for left in (0..width).step_by(64) {
                let right = width.min(left + 64);
                let word = (left..right).fold(0, |word, x| word << 1 | u64::from(pixel(x, y)));
                words.push(word << (64 - (right - left)));
            }
        }
        Self {
            width,
            height,
            words,
        }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether a pixel is set.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.word(x / 64, y) << (x % 64) >> 63 != 0
    }

    /// Sets or clears a pixel. One outside the bitmap is ignored.
    pub fn set(&mut self, x: usize, y: usize, on: bool) {
        if x < self.width && y < self.height {
            let at = y * self.stride() + x / 64;
            let bit = 1 << (63 - x % 64);
            self.words[at] = if on {
                self.words[at] | bit
            } else {
                self.words[at] & !bit
            };
        }
    }

    /// `count` pixels (at most 8) of row `y` from `left` on, the leftmost in the highest of those
    /// bits.
    #[inline]
    pub fn bits(&self, left: i32, y: usize, count: usize) -> u8 {
        // A negative index wraps to one far outside the row.
        let index = (left >> 6) as usize;
        let pair =
            u128::from(self.word(index, y)) << 64 | u128::from(self.word(index.wrapping_add(1), y));
        ((pair << (left & 63) >> 120) as u16 >> (8 - count.min(8))) as u8
    }

    /// Whether no pixel is set.
    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// How many pixels are set.
    pub fn count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The set pixels and their eight neighbours, cut to the bitmap.
    ///
    /// This is the third method of Andrey Bezuglov's AUTOMASK, on 64 pixels at a time.
    pub fn outline(&self) -> Self {
        let tall = |index: usize, y: usize| {
            self.word(index, y.wrapping_sub(1)) | self.word(index, y) | self.word(index, y + 1)
        };
        self.map_words(|index, y| {
            let before = tall(index.wrapping_sub(1), y);
            let here = tall(index, y);
            let after = tall(index + 1, y);
            here | here << 1 | here >> 1 | before << 63 | after >> 63
        })
    }

    /// The set pixels and every hole that they enclose. A diagonal gap does not open a hole.
    pub fn filled(&self) -> Self {
        let width = self.width;
        let height = self.height;
        let mut result = Self::new(width, height).inverted();
        let sides = (0..height).flat_map(|y| [(0, y), (width.wrapping_sub(1), y)]);
        let ends = (0..width).flat_map(|x| [(x, 0), (x, height.wrapping_sub(1))]);
        // A queue holds only the flood's front, where a stack would hold most of the picture.
        let mut front: std::collections::VecDeque<_> = sides.chain(ends).collect();
        while let Some((x, y)) = front.pop_front() {
            if result.get(x, y) && !self.get(x, y) {
                result.set(x, y, false);
                front.extend([
                    (x.wrapping_sub(1), y),
                    (x + 1, y),
                    (x, y.wrapping_sub(1)),
                    (x, y + 1),
                ]);
            }
        }
        result
    }

    /// Every pixel changed.
    pub fn inverted(&self) -> Self {
        self.map_words(|index, y| !self.word(index, y))
    }

    /// The pixels set here or in `other`.
    pub fn union(&self, other: &Self) -> Self {
        self.map_words(|index, y| self.word(index, y) | other.word(index, y))
    }

    /// The pixels set both here and in `other`.
    pub fn intersection(&self, other: &Self) -> Self {
        self.map_words(|index, y| self.word(index, y) & other.word(index, y))
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    fn word(&self, index: usize, y: usize) -> u64 {
        if index < self.stride() && y < self.height {
            self.words[y * self.stride() + index]
        } else {
            0
        }
    }

    fn map_words(&self, word: impl Fn(usize, usize) -> u64) -> Self {
        let mut words = Vec::with_capacity(self.words.len());
        for y in 0..self.height {
            for index in 0..self.stride() {
                let spare = ((index + 1) * 64).saturating_sub(self.width);
                words.push(word(index, y) & u64::MAX << spare);
            }
        }
        Self { words, ..*self }
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for y in 0..self.height {
            let row: String = (0..self.width)
                .map(|x| if self.get(x, y) { '#' } else { '.' })
                .collect();
            write!(f, "\n{row}")?;
        }
        Ok(())
    }
}

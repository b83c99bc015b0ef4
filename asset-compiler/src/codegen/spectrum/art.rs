//! A sprite as the blitters see it: what each byte does to the screen.

use tapesmith_art::{Bitmap, Frame, Sheet};

use crate::codegen::Sprite;
use crate::manifest::Mode;

/// Makes a screen byte `(screen & keep) ^ flip`. Every mode has this form, so every blitter has
/// them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Byte {
    pub keep: u8,
    pub flip: u8,
}

impl Byte {
    pub fn is_clear(self) -> bool {
        self.keep == 0xFF && self.flip == 0
    }
}

/// Rows of bytes: one frame at one shift.
pub type Grid = Vec<Vec<Byte>>;

/// The part of the frame that any of the pictures uses, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

pub struct Art {
    /// The pictures in the mode: `solid` clears the screen, then `ink` flips it.
    pub sheet: Sheet,
    pub step: usize,
    /// Whether x chooses the frame within its walk cycle.
    pub walk: bool,
    /// At least one pixel. `left` is a multiple of the step, so a position moved by it is still on
    /// one.
    pub bounds: Bounds,
}

impl Art {
    /// A sprite in its own mode.
    pub fn of(sprite: &Sprite) -> Art {
        Art::new(&sprite.sheet, sprite.mode, sprite.step.into(), sprite.walk)
    }

    pub fn new(sheet: &Sheet, mode: Mode, step: usize, walk: bool) -> Art {
        let none = Bitmap::new(sheet.width, sheet.height);
        let in_mode = |frame: &Frame| {
            let ink = frame.ink.clone();
            let (solid, ink) = match mode {
                Mode::Masked => (frame.solid.clone(), ink),
                Mode::Pset => (none.inverted(), ink),
                Mode::Preset => (none.inverted(), ink.inverted()),
                Mode::And => (ink.inverted(), none.clone()),
                Mode::Or => (ink.clone(), ink),
                Mode::Xor => (none.clone(), ink),
            };
            Frame {
                ink,
                solid,
                colours: Vec::new(),
            }
        };
        let sheet = Sheet {
            mirrored: sheet.mirrored,
            ..Sheet::new(sheet.frames.iter().map(in_mode).collect())
        };
        let used = sheet.frames.iter().fold(none.clone(), |all, frame| {
            all.union(&frame.solid).union(&frame.ink)
        });
        let span = |length: usize, is_used: &dyn Fn(usize) -> bool| {
            (
                (0..length).find(|&at| is_used(at)).unwrap_or(0),
                (0..length).rfind(|&at| is_used(at)).unwrap_or(0) + 1,
            )
        };
        let (left, right) = span(sheet.width, &|x| (0..sheet.height).any(|y| used.get(x, y)));
        let (top, bottom) = span(sheet.height, &|y| (0..sheet.width).any(|x| used.get(x, y)));
        let left = left - left % step;
        Art {
            sheet,
            step,
            walk,
            bounds: Bounds {
                left,
                top,
                width: right - left,
                height: bottom - top,
            },
        }
    }

    pub fn frames(&self) -> usize {
        self.sheet.frames.len()
    }

    /// The values of x modulo 8 at which it is drawn.
    pub fn shifts(&self) -> impl Iterator<Item = usize> + use<> {
        (0..8).step_by(self.step)
    }

    /// The picture that shows when `frame` is asked for at `shift`.
    pub fn shown(&self, frame: usize, shift: usize) -> usize {
        if !self.walk {
            return frame;
        }
        let length = 8 / self.step;
        let pace = shift / self.step;
        // A mirrored figure walks left, and must still take its paces in order.
        let is_mirrored = self.sheet.mirrored && frame >= self.frames() / 2;
        frame - frame % length + if is_mirrored { length - 1 - pace } else { pace }
    }

    /// The rows within the bounds, in `columns` bytes whose first pixel is the frame's pixel
    /// `left`.
    pub fn grid(&self, picture: usize, left: i32, columns: usize) -> Grid {
        let Frame { ink, solid, .. } = &self.sheet.frames[picture];
        let byte = |column: usize, y| {
            let x = left + 8 * column as i32;
            Byte {
                keep: !solid.bits(x, y, 8),
                flip: ink.bits(x, y, 8),
            }
        };
        let rows = self.bounds.top..self.bounds.top + self.bounds.height;
        rows.map(|y| (0..columns).map(|column| byte(column, y)).collect())
            .collect()
    }

    /// The bytes that `frame` changes at `shift`, from the screen byte that holds x.
    pub fn shifted(&self, frame: usize, shift: usize) -> Grid {
        self.grid(
            self.shown(frame, shift),
            -(shift as i32),
            (self.sheet.width + shift).div_ceil(8),
        )
    }

    /// How many screen bytes the bounds cover at `shift`.
    pub fn columns(&self, shift: usize) -> usize {
        ((self.bounds.left + shift) % 8 + self.bounds.width).div_ceil(8)
    }
}

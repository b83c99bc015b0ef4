//! Builds whole frames from the patches that GIF and animated PNG store.

use super::{Read, check_size};
use crate::colour::CLEAR;
use crate::{Image, Picture};

/// What becomes of a patch before the next one is drawn.
pub enum Disposal {
    Keep,
    Clear,
    Undo,
}

/// A part of a frame that changed.
pub struct Patch {
    pub image: Image,
    pub left: usize,
    pub top: usize,
    /// Whether the patch lies over what was there, rather than replacing it.
    pub blend: bool,
    pub disposal: Disposal,
    pub milliseconds: u32,
}

pub struct Animation {
    canvas: Image,
    picture: Picture,
}

impl Animation {
    pub fn new(width: usize, height: usize) -> Read<Self> {
        check_size(width, height, 1)?;
        let canvas = Image {
            indices: Some(vec![0; width * height]),
            ..Image::new(width, height, CLEAR)
        };
        Ok(Self {
            canvas,
            picture: Picture {
                width,
                height,
                ..Picture::default()
            },
        })
    }

    pub fn add(&mut self, patch: Patch) -> Read<()> {
        let Self { canvas, picture } = self;
        check_size(canvas.width, canvas.height, picture.frames.len() + 1)?;
        let columns = patch.left..canvas.width.min(patch.left + patch.image.width);
        let places = (patch.top..canvas.height.min(patch.top + patch.image.height))
            .flat_map(|y| columns.clone().map(move |x| (x, y)));
        let mut frame = canvas.clone();
        if patch.image.indices.is_none() {
            frame.indices = None;
        }
        for (x, y) in places.clone() {
            let from = (y - patch.top) * patch.image.width + x - patch.left;
            let to = y * frame.width + x;
            let pixel = patch.image.pixels[from];
            if patch.blend && pixel[3] == 0 {
                continue;
            }
            frame.pixels[to] = if patch.blend {
                crate::colour::over(frame.pixels[to], pixel, 255)
            } else {
                pixel
            };
            if let (Some(indices), Some(new)) = (&mut frame.indices, &patch.image.indices) {
                indices[to] = new[from];
            }
        }
        if !matches!(patch.disposal, Disposal::Undo) {
            canvas.clone_from(&frame);
        }
        if matches!(patch.disposal, Disposal::Clear) {
            for (x, y) in places {
                canvas.set(x, y, CLEAR);
            }
        }
        picture.frames.push(frame);
        picture.durations.push(patch.milliseconds);
        Ok(())
    }

    pub fn finish(mut self) -> Picture {
        // A still picture's delay means nothing.
        if self.picture.frames.len() == 1 {
            self.picture.durations.clear();
        }
        self.picture
    }
}

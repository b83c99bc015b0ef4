//! Art that was saved enlarged, with a square block for each of the artist's pixels.

use std::collections::HashSet;

use tapesmith_source::{Diagnostic, Result};

use crate::colour::{CLEAR, is_clear};
use crate::load::cut;
use crate::settings::{GridSettings, PictureSettings};
use crate::{Bitmap, Image, Picture, Rgba};

/// With fewer different rows or columns than this, art is too plain to look enlarged: a box or a
/// chequerboard is made of blocks at its own size.
const DETAIL: usize = 4;

/// A pixel, without any colour that it hides.
fn seen(pixel: Rgba) -> Rgba {
    if is_clear(pixel) { CLEAR } else { pixel }
}

impl Image {
    /// The first pixel that differs from the corner of its block.
    fn uneven_pixel(&self, scale: usize) -> Option<(usize, usize)> {
        let mut places = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        places.find(|&(x, y)| seen(self.get(x, y)) != seen(self.get(x - x % scale, y - y % scale)))
    }

    /// The corner of each block.
    fn reduced(&self, scale: usize) -> Image {
        let width = self.width / scale;
        let height = self.height / scale;
        let plane =
            |plane: &Bitmap| Bitmap::from_fn(width, height, |x, y| plane.get(x * scale, y * scale));
        let indices = |all: &Vec<u8>| {
            let rows = all.chunks(self.width).step_by(scale);
            rows.flat_map(|row| row.iter().step_by(scale))
                .copied()
                .collect()
        };
        Image {
            ink: self.ink.as_ref().map(plane),
            solid: self.solid.as_ref().map(plane),
            indices: self.indices.as_ref().map(indices),
            ..Image::from_fn(width, height, |x, y| self.get(x * scale, y * scale))
        }
    }
}

impl Picture {
    fn is_divisible(&self, scale: usize) -> bool {
        scale > 0 && self.width.is_multiple_of(scale) && self.height.is_multiple_of(scale)
    }

    fn is_in_blocks(&self, scale: usize) -> bool {
        self.is_divisible(scale)
            && self
                .frames
                .iter()
                .all(|image| image.uneven_pixel(scale).is_none())
    }

    fn reduced(&self, scale: usize) -> Picture {
        Picture {
            path: self.path.clone(),
            tags: self.tags.clone(),
            durations: self.durations.clone(),
            ..Picture::new(
                self.frames
                    .iter()
                    .map(|image| image.reduced(scale))
                    .collect(),
            )
        }
    }

    /// The picture at the size that it should have, if it is an exact enlargement of that.
    /// Otherwise it is left as it is.
    pub(crate) fn restored_to(self, (width, height): (usize, usize)) -> Picture {
        let scale = self.width / width.max(1);
        let is_multiple = scale > 1 && (self.width, self.height) == (scale * width, scale * height);
        if is_multiple && self.is_in_blocks(scale) {
            self.reduced(scale)
        } else {
            self
        }
    }

    /// How many times it seems to have been enlarged, and the picture at its own size.
    pub(crate) fn enlargement(&self) -> Option<(usize, Picture)> {
        // Formats that store ink come from editors that cannot enlarge.
        if self.frames[0].ink.is_some() {
            return None;
        }
        let scale = self.block_size()?;
        let small = self.reduced(scale);
        let has_detail = |lines: usize, length: usize, at: fn(usize, usize) -> (usize, usize)| {
            let mut different = HashSet::new();
            let mut all = small
                .frames
                .iter()
                .flat_map(|image| (0..lines).map(move |line| (image, line)));
            all.any(|(image, line)| {
                let pixels = (0..length)
                    .map(|along| at(line, along))
                    .map(|(x, y)| seen(image.get(x, y)));
                different.insert(pixels.collect::<Vec<_>>());
                different.len() >= DETAIL
            })
        };
        let is_detailed = has_detail(small.height, small.width, |y, x| (x, y))
            && has_detail(small.width, small.height, |x, y| (x, y));
        is_detailed.then_some((scale, small))
    }

    /// The side of the largest blocks that it is made of, if they are more than a pixel.
    fn block_size(&self) -> Option<usize> {
        let mut size = common_divisor(self.width, self.height);
        for image in &self.frames {
            for (x, y) in (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y))) {
                let pixel = seen(image.get(x, y));
                if x > 0 && pixel != seen(image.get(x - 1, y)) {
                    size = common_divisor(size, x);
                }
                if y > 0 && pixel != seen(image.get(x, y - 1)) {
                    size = common_divisor(size, y);
                }
                if size == 1 {
                    return None;
                }
            }
        }
        Some(size)
    }
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl PictureSettings {
    /// The picture as `scale` leaves it.
    pub(crate) fn reduce(&self, picture: Picture) -> Result<Picture> {
        let Some(scale) = self.scale.map(usize::from).filter(|&scale| scale != 1) else {
            return Ok(picture);
        };
        let Picture { width, height, .. } = picture;
        let uneven = || {
            picture
                .frames
                .iter()
                .find_map(|image| image.uneven_pixel(scale))
        };
        let why = if !picture.is_divisible(scale) {
            format!("it is {width}x{height}")
        } else if let Some((x, y)) = uneven() {
            format!("pixel ({x}, {y}) differs from the rest of its block")
        } else {
            return Ok(picture.reduced(scale));
        };
        let path = picture.path.display();
        let message = format!("{path} is not made of blocks of {scale}x{scale} pixels: {why}");
        let help = match picture.block_size() {
            Some(size) => format!("use `{}`", self.origin.spell("scale", &size.to_string())),
            None => "save it at its own size, or enlarge it with no smoothing".into(),
        };
        Err(self.origin.error("scale", message).help(help).into())
    }

    /// Looks for an enlargement that `scale` does not declare. It is an error if `size` fits the
    /// art at its own size, since the frames would be fragments. Otherwise the large pixels may be
    /// meant, and it is a warning. Blocks of `usual_from` pixels and more are passed over.
    pub(crate) fn check_scale(
        &self,
        picture: &Picture,
        grid: &GridSettings,
        usual_from: usize,
    ) -> Result<Option<Diagnostic>> {
        if self.scale.is_some() {
            return Ok(None);
        }
        let Some((scale, small)) = picture
            .enlargement()
            .filter(|(scale, _)| *scale < usual_from)
        else {
            return Ok(None);
        };
        let origin = &self.origin;
        let message = format!(
            "{} seems to be {}x{} art that was saved {scale} times enlarged",
            picture.path.display(),
            small.width,
            small.height
        );
        let [reduce, keep] = [scale, 1].map(|scale| origin.spell("scale", &scale.to_string()));
        let help =
            format!("use `{reduce}` to read it at that size, or `{keep}` to keep the large pixels");
        if grid.size.is_some() && cut(grid, self.rect, &small).is_ok() {
            return Err(origin.error("source", message).help(help).into());
        }
        Ok(Some(
            Diagnostic::warning(message)
                .at(origin.place_of("source"))
                .help(help),
        ))
    }
}

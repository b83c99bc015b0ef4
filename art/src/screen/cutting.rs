//! The part of a file that is converted, laid out as one image, and the way back to the artist's
//! pixels.

use crate::colour::{hex, is_clear};
use crate::settings::{GridSettings, Rect};
use crate::{Cell, Image, Picture, Rgba};
use tapesmith_source::Result;

use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::palette::Shades;

/// Equal pieces of a picture, side by side. A screen is one piece; a tile is one of many.
pub(crate) struct Cutting<'a> {
    pub picture: &'a Picture,
    /// The width and height of a piece.
    pub size: (usize, usize),
    pub pieces: Vec<Cell>,
    /// Pieces in a row.
    pub columns: usize,
    /// Names a pixel of a picture that was put together from others.
    pub namer: Option<&'a dyn Fn(Cell) -> String>,
}

impl<'a> Cutting<'a> {
    /// One frame of `picture`, of which `rect` must leave exactly `size` pixels.
    pub fn screen(
        job: &Job,
        picture: &'a Picture,
        frame: Option<u32>,
        size: (usize, usize),
    ) -> Result<Cutting<'a>> {
        let path = picture.path.display();
        let count = picture.frames.len();
        let image = match frame.map(|frame| frame as usize) {
            Some(frame) if frame < count => frame,
            None if count == 1 => 0,
            _ => {
                let error = job.error(format!(
                    "a screen is one frame, and {path} has frames 0-{}",
                    count - 1
                ));
                return Err(error
                    .help(format!("choose one, as in {}", job.spell("frame", "0")))
                    .into());
            }
        };
        let rect = Rect::within(job.picture.rect, picture, job.origin)?;
        let (width, height) = size;
        let given = (rect.width, rect.height);
        if given == size {
            return Ok(Cutting {
                picture,
                size,
                pieces: vec![Cell {
                    image,
                    x: rect.x,
                    y: rect.y,
                }],
                columns: 1,
                namer: None,
            });
        }
        let part = if job.picture.rect.is_some() {
            "the part of "
        } else {
            ""
        };
        let error = job.error(format!(
            "a screen is {width}x{height}, but {part}{path} is {}x{}",
            given.0, given.1
        ));
        let enlargement = picture.enlargement().filter(|(_, small)| {
            job.picture.scale.is_none() && small.width >= width && small.height >= height
        });
        let help = if given.0 < width || given.1 < height {
            format!("make it {width}x{height}, or convert it as tiles")
        } else if let Some((scale, _)) = enlargement {
            format!(
                "it was saved {scale} times enlarged, so use {}",
                job.spell("scale", &scale.to_string())
            )
        } else if given.0 % width == 0 && given.0 / width * height == given.1 {
            format!(
                "resize it to {width}x{height}: if it was saved {} times enlarged, that was with smoothing",
                given.0 / width
            )
        } else {
            // An Oric's screenshot has its three rows of text at the bottom; other surrounds are
            // borders.
            let top = if given == (240, 224) {
                0
            } else {
                (picture.height - height) / 2
            };
            let middle = format!("{},{top},{width}x{height}", (picture.width - width) / 2);
            format!(
                "resize it, or choose a part of it, as in {}",
                job.spell("rect", &middle)
            )
        };
        Err(error.help(help).into())
    }

    /// The pieces of a sheet.
    pub fn tiles(job: &Job, picture: &'a Picture, grid: &GridSettings) -> Result<Cutting<'a>> {
        let (size, pieces) = crate::load::cut(grid, job.picture.rect, picture)?;
        let rows = || {
            pieces
                .chunk_by(|a, b| (a.image, a.y) == (b.image, b.y))
                .map(<[Cell]>::len)
        };
        let columns = rows()
            .max()
            .filter(|&most| rows().all(|row| row == most))
            .unwrap_or(pieces.len());
        Ok(Cutting {
            picture,
            size,
            pieces,
            columns,
            namer: None,
        })
    }

    /// The frames of a picture that was put together from others, which must fill whole rows.
    pub fn frames(
        picture: &'a Picture,
        columns: usize,
        namer: &'a dyn Fn(Cell) -> String,
    ) -> Cutting<'a> {
        let pieces = (0..picture.frames.len()).map(|image| Cell { image, x: 0, y: 0 });
        Cutting {
            picture,
            size: (picture.width, picture.height),
            pieces: pieces.collect(),
            columns,
            namer: Some(namer),
        }
    }

    /// Where a piece starts in the image of them all.
    pub fn corner(&self, piece: usize) -> (usize, usize) {
        (
            piece % self.columns * self.size.0,
            piece / self.columns * self.size.1,
        )
    }

    /// The first rows of pieces, with at least so many pixels if there are enough.
    pub fn top(&self, pixels: usize) -> Cutting<'a> {
        let rows = pixels.div_ceil(self.width() * self.size.1);
        let pieces = self.pieces.iter().take(rows * self.columns);
        Cutting {
            pieces: pieces.copied().collect(),
            ..*self
        }
    }

    pub fn width(&self) -> usize {
        self.columns * self.size.0
    }

    pub fn height(&self) -> usize {
        self.pieces.len() / self.columns * self.size.1
    }

    /// Where a pixel is in the file.
    pub fn origin(&self, x: usize, y: usize) -> Cell {
        let (width, height) = self.size;
        let piece = self.pieces[y / height * self.columns + x / width];
        Cell {
            image: piece.image,
            x: piece.x + x % width,
            y: piece.y + y % height,
        }
    }

    /// Names a pixel as the artist's editor counts it.
    pub fn describe(&self, x: usize, y: usize) -> String {
        if let Some(namer) = self.namer {
            return namer(self.origin(x, y));
        }
        let Cell { image, x, y } = self.origin(x, y);
        let frame = if self.picture.frames.len() > 1 {
            format!(" of frame {image}")
        } else {
            String::new()
        };
        format!("pixel ({x}, {y}){frame}")
    }

    /// Names the Spectrum's cell that starts at a pixel.
    pub fn describe_cell(&self, x: usize, y: usize) -> String {
        let at = self.origin(x, y);
        let place = self.describe(x, y);
        match self.namer {
            Some(_) => format!("the 8x8 block from {place}"),
            None => format!("cell ({}, {}), at {place},", at.x / 8, at.y / 8),
        }
    }

    /// The pieces as one image, clear pixels and all.
    pub fn image(&self) -> Image {
        let mut pixels = Vec::with_capacity(self.width() * self.height());
        for row in self.pieces.chunks(self.columns) {
            for y in 0..self.size.1 {
                for piece in row {
                    let frame = &self.picture.frames[piece.image];
                    pixels.extend(
                        &frame.pixels[(piece.y + y) * frame.width + piece.x..][..self.size.0],
                    );
                }
            }
        }
        Image::from_pixels(self.width(), self.height(), pixels)
    }

    /// What the machine is asked to show: `image` in the machine's own shades, with `backdrop`
    /// where it is clear.
    pub fn wanted(
        &self,
        job: &Job,
        mut image: Image,
        backdrop: Rgba,
        palette: Shades,
    ) -> Result<Image> {
        let fit = job.fit;
        for pixel in &mut image.pixels {
            *pixel = if is_clear(*pixel) {
                [0; 4]
            } else {
                opaque(*pixel)
            };
        }
        let (mut standard, strays, is_stray) = palette.standardise(&image);
        if fit == Fit::Exact && !strays.is_empty() {
            let mut faults = Faults::new("colours");
            for stray in &strays {
                faults.add(|| {
                    let place = self.describe(stray.first % image.width, stray.first / image.width);
                    let machine = palette.machine();
                    let colour = hex(stray.colour);
                    match stray.rival {
                        Some(rival) => format!(
                            "{place} is {colour}, but the {machine} has one {}, and {} stands for it",
                            palette.name(rival),
                            hex(rival)
                        ),
                        None => format!("{place} is {colour}, which is no colour of the {machine}"),
                    }
                });
            }
            for at in (0..is_stray.len()).filter(|&at| is_stray[at]) {
                faults.mark(at % image.width, at / image.width, 1, 1);
            }
            let [nearest, dither] = ["nearest", "dither"].map(|key| job.spell(key, "true"));
            return Err(faults.into_error(
                job,
                &image,
                format!("repaint it, or use {nearest} or {dither}"),
            ));
        }
        // In a photograph, a shade that happens to be near one of the machine's is no more special
        // than the next.
        if fit == Fit::Dither && !strays.is_empty() {
            standard = image;
        }
        for pixel in standard.pixels.iter_mut().filter(|pixel| is_clear(**pixel)) {
            *pixel = backdrop;
        }
        Ok(standard)
    }
}

fn opaque([red, green, blue, _]: Rgba) -> Rgba {
    [red, green, blue, 255]
}

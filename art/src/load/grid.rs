//! Where the frames lie in a picture, and which of them are wanted.

use std::path::Path;

use tapesmith_source::{Error, Origin, Result};

use crate::animation::frames_named;
use crate::read::MAX_FRAMES;
use crate::settings::{GridSettings, Rect, Scan, Size};
use crate::{Bitmap, Image, Picture, Rgba, Tag};

/// One frame's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Which of the picture's own frames it is in.
    pub image: usize,
    /// The left edge.
    pub x: usize,
    /// The top edge.
    pub y: usize,
}

/// The size and the places of the frames that `settings` choose within `rect`.
pub fn cut(
    settings: &GridSettings,
    rect: Option<Rect>,
    picture: &Picture,
) -> Result<((usize, usize), Vec<Cell>)> {
    let (grid, _) = Grid::read(settings, rect, picture, (1, 1))?.choose(settings)?;
    Ok(((grid.width, grid.height), grid.cells))
}

/// Equal cells of a picture, in the order of their frames.
#[derive(Clone)]
pub struct Grid<'a> {
    pub picture: &'a Picture,
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Cell>,
    /// From a cell to the next one across and down.
    pub pitch: (usize, usize),
}

/// The frame size in a name such as `hero_16x24.png`.
pub fn size_in_name(path: &Path) -> Option<(usize, usize)> {
    let stem = path.file_stem()?.to_str()?;
    let (width, height) = stem
        .rsplit(['_', '-', '.', ' '])
        .next()?
        .split_once(['x', 'X'])?;
    let number = |text: &str| text.parse::<u16>().ok().filter(|&n| n > 0).map(usize::from);
    number(width).zip(number(height))
}

impl<'a> Grid<'a> {
    /// Cuts the part of `picture` in `rect`. Each frame takes `group` cells across and down, of
    /// which it is the first: its mask may lie beside or below it.
    pub fn read(
        settings: &GridSettings,
        rect: Option<Rect>,
        picture: &'a Picture,
        group: (usize, usize),
    ) -> Result<Self> {
        let GridSettings {
            size,
            margin,
            gap,
            scan,
            ref origin,
            ..
        } = *settings;
        let rect = Rect::within(rect, picture, origin)?;
        let by_columns = scan == Scan::Columns;
        let across = Axis {
            length: rect.width,
            margin: margin.across,
            gap: gap.across,
            group: group.0,
        };
        let down = Axis {
            length: rect.height,
            margin: margin.down,
            gap: gap.down,
            group: group.1,
        };
        let Size(width, height) = size.unwrap_or(Size(across.whole(), down.whole()));
        let (Some(columns), Some(rows)) = (across.count(width), down.count(height)) else {
            return Err(misfit(origin, picture, [(across, width), (down, height)]));
        };
        check_count(origin, "size", columns * rows * picture.frames.len())?;
        let pitch = (width + gap.across, height + gap.down);
        let cell = |index: usize| {
            let image = index / (columns * rows);
            let at = index % (columns * rows);
            let (column, row) = if by_columns {
                (at / rows, at % rows)
            } else {
                (at % columns, at / columns)
            };
            let x = margin.across + column * group.0 * pitch.0;
            let y = margin.down + row * group.1 * pitch.1;
            Cell {
                image,
                x: rect.x + x,
                y: rect.y + y,
            }
        };
        let cells = (0..columns * rows * picture.frames.len())
            .map(cell)
            .collect();
        Ok(Self {
            picture,
            width,
            height,
            cells,
            pitch,
        })
    }

    /// The picture's tags, counted in cells.
    pub fn tags(&self) -> Vec<Tag> {
        let each = self.cells.len() / self.picture.frames.len();
        let scaled = |tag: &Tag| Tag {
            first: tag.first * each,
            last: (tag.last + 1) * each - 1,
            ..tag.clone()
        };
        self.picture.tags.iter().map(scaled).collect()
    }

    /// The cells that `frames` asks for, and the tags whose frames all come together among them.
    pub fn choose(&self, settings: &GridSettings) -> Result<(Self, Vec<Tag>)> {
        let origin = &settings.origin;
        let words = &settings.frames.0;
        let tags = self.tags();
        let count = self.cells.len();
        if words.is_empty() {
            return Ok((self.clone(), tags));
        }
        let mut chosen: Vec<usize> = Vec::new();
        for word in words {
            let path = self.picture.path.display();
            chosen.extend(frames_named(word, &tags, count, origin, path)?);
            check_count(origin, "frames", chosen.len())?;
        }
        let moved = |tag: Tag| {
            let length = tag.last + 1 - tag.first;
            let first = chosen
                .windows(length)
                .position(|run| run.iter().copied().eq(tag.first..=tag.last))?;
            Some(Tag {
                first,
                last: first + length - 1,
                ..tag
            })
        };
        let tags = tags.into_iter().filter_map(moved).collect();
        Ok((
            Self {
                cells: chosen.iter().map(|&index| self.cells[index]).collect(),
                ..*self
            },
            tags,
        ))
    }

    pub fn image(&self, cell: Cell) -> &'a Image {
        &self.picture.frames[cell.image]
    }

    pub fn row(&self, cell: Cell, y: usize) -> &'a [Rgba] {
        let image = self.image(cell);
        &image.pixels[(cell.y + y) * image.width + cell.x..][..self.width]
    }

    /// The cell's pixels that pass a test, which is also given their place in the cell.
    pub fn select(&self, cell: Cell, test: impl Fn(Rgba, usize, usize) -> bool) -> Bitmap {
        let image = self.image(cell);
        Bitmap::from_fn(self.width, self.height, |x, y| {
            test(image.get(cell.x + x, cell.y + y), x, y)
        })
    }

    /// The cell's part of a bitmap of its whole image.
    pub fn crop(&self, cell: Cell, bitmap: &Bitmap) -> Bitmap {
        Bitmap::from_fn(self.width, self.height, |x, y| {
            bitmap.get(cell.x + x, cell.y + y)
        })
    }

    /// The pixels along the outer edge of all the cells together.
    pub fn edge(&self) -> Vec<Rgba> {
        let ends = |of: fn(&Cell) -> usize| {
            (
                self.cells.iter().map(of).min(),
                self.cells.iter().map(of).max(),
            )
        };
        let (left, right) = ends(|cell| cell.x);
        let (top, bottom) = ends(|cell| cell.y);
        let mut edge = Vec::new();
        for (&cell, y) in self
            .cells
            .iter()
            .flat_map(|cell| (0..self.height).map(move |y| (cell, y)))
        {
            let row = self.row(cell, y);
            if y == 0 && top == Some(cell.y) || y == self.height - 1 && bottom == Some(cell.y) {
                edge.extend(row);
            } else {
                edge.extend(row.first().filter(|_| left == Some(cell.x)));
                edge.extend(row.last().filter(|_| right == Some(cell.x)));
            }
        }
        edge
    }

    /// Names the first pixel that passes a test.
    pub fn find(&self, test: impl Fn(Rgba) -> bool) -> String {
        let rows = self
            .cells
            .iter()
            .flat_map(|&cell| (0..self.height).map(move |y| (cell, y)));
        let mut found = rows.filter_map(|(cell, y)| {
            Some((cell, self.row(cell, y).iter().position(|&p| test(p))?, y))
        });
        found
            .next()
            .map_or(String::new(), |(cell, x, y)| self.describe(cell, x, y))
    }

    pub fn describe(&self, cell: Cell, x: usize, y: usize) -> String {
        let frame = if self.picture.frames.len() > 1 {
            format!(" frame {},", cell.image)
        } else {
            String::new()
        };
        format!(
            "{},{frame} pixel ({}, {})",
            self.picture.path.display(),
            cell.x + x,
            cell.y + y
        )
    }
}

fn check_count(origin: &Origin, key: &str, count: usize) -> Result<()> {
    if count > MAX_FRAMES {
        return Err(origin
            .error(
                key,
                format!("this makes {count} frames; the limit is {MAX_FRAMES}"),
            )
            .into());
    }
    Ok(())
}

/// A picture's width or its height, as it is shared out among cells.
#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    margin: usize,
    gap: usize,
    group: usize,
}

impl Axis {
    /// The size of a cell if there is one frame.
    fn whole(self) -> usize {
        (self
            .length
            .saturating_sub(2 * self.margin + (self.group - 1) * self.gap)
            / self.group)
            .max(1)
    }

    /// How many frames there are, if nothing is left over but a gap or a margin.
    fn count(self, size: usize) -> Option<usize> {
        let Self {
            length,
            margin,
            gap,
            group,
        } = self;
        let pitch = (size + gap) * group;
        let spans =
            [margin, 0, margin + gap, gap].map(|rest| (length + gap).saturating_sub(margin + rest));
        spans
            .into_iter()
            .find(|span| *span > 0 && span % pitch == 0)
            .map(|span| span / pitch)
    }
}

fn misfit(origin: &Origin, picture: &Picture, lines: [(Axis, usize); 2]) -> Error {
    let [(across, width), (down, height)] = lines;
    let masks = if across.group * down.group > 1 {
        " and their masks"
    } else {
        ""
    };
    let path = picture.path.display();
    let whole = format!("{}x{}", across.length, down.length);
    let error = origin.error(
        "size",
        format!("{width}x{height} frames{masks} do not fill the {whole} pixels of {path}"),
    );
    let fits = |gap| {
        lines
            .iter()
            .all(|&(line, size)| Axis { gap, ..line }.count(size).is_some())
    };
    let help = if width >= across.length && height >= down.length {
        let pad = format!("0,0,{},{}", width - across.length, height - down.length);
        format!(
            "to make the frame larger than the picture, use `{}`",
            origin.spell("pad", &pad)
        )
    } else if let Some(gap) = (1..=2).find(|&gap| fits(gap)) {
        format!(
            "if there are gaps between the frames, use `{}`",
            origin.spell("gap", &gap.to_string())
        )
    } else {
        let [size, gap, margin, rect] =
            ["size", "gap", "margin", "rect"].map(|key| origin.name(key));
        format!("correct `{size}`, or describe the sheet with `{gap}`, `{margin}` or `{rect}`")
    };
    error.help(help).into()
}

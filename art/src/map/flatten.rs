//! Flattens the layers into a picture for each different cell.
//!
//! A cell is a stack of stamps. Cells with the same stack share it, so each is painted only once.

use std::collections::HashMap;
use std::hash::Hash;

use tapesmith_source::{Diagnostic, Error, Files, Result};

use super::MAX_TILES;
use super::document::{Layer, Look, Point};
use super::plan::Plan;
use super::stamps::{Stamp, Stamps};
use crate::colour::{CLEAR, is_clear, over};
use crate::{Image, MAX_PIXELS, Rgba};

/// The most times that a tile may touch a cell.
const MAX_COATS: usize = 1 << 22;
/// The most pixels that may be painted for all the different stacks.
const MAX_PAINTED: usize = 8 * MAX_PIXELS;

pub struct Flat {
    /// The different cells, in the order in which they first appear.
    pub pictures: Vec<CellArt>,
    /// Each cell's place in `pictures`. Each spare tile then fills the row of a room.
    pub cells: Vec<u16>,
}

/// A cell's pixels, as large as they are in the file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CellArt {
    pub pixels: Vec<Rgba>,
    /// Which of them are foreground. Empty if none is.
    pub front: Vec<bool>,
}

/// One stamp on top of a stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Coat {
    /// Stacks count from 1, and 0 is the empty one.
    below: u32,
    stamp: u32,
    /// The stamp's corner, from the cell's.
    x: i32,
    y: i32,
    is_front: bool,
}

/// Numbers values from 0, in the order in which they are first seen.
pub struct Numbering<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    pub fn new() -> Self {
        Numbering(HashMap::new())
    }

    pub fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn into_values(self) -> Vec<T> {
        let mut pairs: Vec<_> = self.0.into_iter().collect();
        pairs.sort_unstable_by_key(|&(_, number)| number);
        pairs.into_iter().map(|(value, _)| value).collect()
    }
}

struct Stacks<'a> {
    plan: &'a Plan<'a>,
    art: Stamps<'a>,
    stamps: Vec<Stamp>,
    coats: Numbering<Coat>,
    /// The top of each cell's stack.
    tops: Vec<u32>,
    laid: usize,
}

pub fn flatten(
    plan: &Plan,
    spares: &[u32],
    files: &Files,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Flat> {
    let mut stacks = Stacks {
        plan,
        art: Stamps::new(plan.document, files),
        stamps: Vec::new(),
        coats: Numbering::new(),
        tops: vec![0; plan.columns * plan.rows],
        laid: 0,
    };
    for &(layer, is_front) in &plan.drawn {
        stacks.lay(layer, is_front)?;
    }
    for &tile in spares {
        stacks.add_spare(tile)?;
    }
    warnings.extend(stacks.art.warnings.values().cloned());
    stacks.paint()
}

impl Stacks<'_> {
    fn lay(&mut self, layer: &Layer, is_front: bool) -> Result<()> {
        let document = self.plan.document;
        let origin = self.plan.origin(layer);
        let square = layer
            .grid
            .map_or((0, 0), |grid| (grid.0 as i64, grid.1 as i64));
        let mut known = HashMap::new();
        for placed in &layer.tiles {
            let stamp = match known.get(&placed.look) {
                Some(&stamp) => stamp,
                None => {
                    let stamp = self.art.stamp(placed.look, layer.tint);
                    let blame = |error| document.blame(error, layer, placed.corner());
                    self.stamps.push(stamp.map_err(blame)?);
                    known.insert(placed.look, self.stamps.len() - 1);
                    self.stamps.len() - 1
                }
            };
            let size = self.stamps[stamp].size();
            let tileset = &document.tilesets[usize::from(placed.look.tileset)];
            let (x, y) = placed.corner();
            let x = origin.0 + x + tileset.offset.0 + (square.0 - size.0) * tileset.anchor.0 / 2;
            let y = origin.1 + y + tileset.offset.1 + (square.1 - size.1) * tileset.anchor.1 / 2;
            for (cell, (left, top)) in self.plan.cells_under(layer, (x, y), size) {
                let coat = Coat {
                    below: self.tops[cell],
                    stamp: stamp as u32,
                    x: (x - left) as i32,
                    y: (y - top) as i32,
                    is_front,
                };
                self.tops[cell] = self.coats.number(coat) as u32 + 1;
                self.laid += 1;
            }
            if self.laid > MAX_COATS {
                return Err(too_deep(self.plan));
            }
        }
        Ok(())
    }

    fn add_spare(&mut self, tile: u32) -> Result<()> {
        let Plan {
            document,
            drawn,
            room_size,
            ..
        } = self.plan;
        let with_tileset = drawn
            .iter()
            .filter(|(layer, _)| layer.grid.is_some() && !layer.is_whole);
        let Some(first) = with_tileset.flat_map(|(layer, _)| &layer.tiles).next() else {
            return Err(document
                .error(format!("it has no tileset to take tile {tile} from"))
                .into());
        };
        let look = Look::plain(first.look.tileset.into(), tile);
        let stamp = self.art.stamp(look, [255; 4])?;
        if stamp.size() != self.plan.cell_size() {
            let (width, height) = stamp.size();
            let message =
                format!("tile {tile} is {width}x{height}, which is not the size of a cell");
            return Err(document.error(message).into());
        }
        let coat = Coat {
            below: 0,
            stamp: self.stamps.len() as u32,
            x: 0,
            y: 0,
            is_front: false,
        };
        self.stamps.push(stamp);
        let top = self.coats.number(coat) as u32 + 1;
        self.tops.extend(std::iter::repeat_n(top, room_size.0));
        Ok(())
    }

    fn paint(self) -> Result<Flat> {
        let coats = self.coats.into_values();
        let size = self.plan.cell_size();
        let area = (size.0 * size.1) as usize;
        let most = MAX_TILES.min(MAX_PIXELS / area);
        let mut pictures = Numbering::new();
        let mut by_stack = vec![None; coats.len() + 1];
        let mut cells = Vec::with_capacity(self.tops.len());
        let mut painted = 0;
        for &top in &self.tops {
            if by_stack[top as usize].is_none() {
                let coat = |stack: u32| coats.get((stack as usize).wrapping_sub(1));
                let stack: Vec<_> =
                    std::iter::successors(coat(top), |top| coat(top.below)).collect();
                painted += area * stack.len().max(1);
                if painted > MAX_PAINTED {
                    return Err(too_deep(self.plan));
                }
                let mut art = CellArt {
                    pixels: vec![CLEAR; area],
                    front: Vec::new(),
                };
                for coat in stack.into_iter().rev() {
                    art.paint(size, coat, &self.art, &self.stamps[coat.stamp as usize]);
                }
                by_stack[top as usize] = Some(pictures.number(art) as u16);
                if pictures.count() > most {
                    return Err(too_many_tiles(self.plan, most));
                }
            }
            cells.extend(by_stack[top as usize]);
        }
        Ok(Flat {
            pictures: pictures.into_values(),
            cells,
        })
    }
}

impl CellArt {
    fn paint(&mut self, (width, height): Point, coat: &Coat, art: &Stamps, stamp: &Stamp) {
        let (left, top) = (i64::from(coat.x), i64::from(coat.y));
        let size = stamp.size();
        for y in top.max(0)..height.min(top + size.1) {
            for x in left.max(0)..width.min(left + size.0) {
                let at = (y * width + x) as usize;
                let pixel = art.pixel(stamp, x - left, y - top);
                self.pixels[at] = match pixel[3] {
                    0 => continue,
                    255 => pixel,
                    _ => over(self.pixels[at], pixel, 255),
                };
                if coat.is_front && !is_clear(pixel) {
                    self.front.resize(self.pixels.len(), false);
                    self.front[at] = true;
                }
            }
        }
    }

    /// Whether a pixel is foreground, in a cell of `width` pixels that the file has `scale` times
    /// enlarged.
    pub fn is_front(&self, x: usize, y: usize, width: usize, scale: usize) -> bool {
        self.front.get((y * width * scale + x) * scale) == Some(&true)
    }

    pub fn image(&self, (width, height): Point) -> Image {
        Image::from_pixels(width as usize, height as usize, self.pixels.clone())
    }
}

fn too_deep(plan: &Plan) -> Error {
    let message = format!(
        "its layers are over the limit of {MAX_COATS} tiles on cells, or of {MAX_PAINTED} pixels \
         in different stacks of tiles"
    );
    let error = plan.document.error(message);
    error
        .help("use fewer layers, or split it into smaller maps")
        .into()
}

pub fn too_many_tiles(plan: &Plan, most: usize) -> Error {
    let error = plan.document.error(format!(
        "it has more than the limit of {most} different tiles"
    ));
    error
        .help("keep the layers on the grid, or split it into smaller maps")
        .into()
}

//! A random map as Tiled saves it, and a plain model of what it shows and where a box can go.
#![allow(dead_code)] // The tests of C use a part.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;

use crate::common::Folder;

pub type Pair = (usize, usize);
pub type Colour = [u8; 3];

pub const BLACK: Colour = [0; 3];
pub const WHITE: Colour = [255; 3];
/// What stands for a pixel that is saved as clear.
pub const CLEAR: Colour = [1; 3];

/// Each direction's name, its bit in `move_edge` and its step.
pub const DIRECTIONS: [(&str, u8, (i32, i32)); 4] = [
    ("right", 1, (1, 0)),
    ("left", 2, (-1, 0)),
    ("down", 4, (0, 1)),
    ("up", 8, (0, -1)),
];

/// Its corner on the screen, and its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hitbox {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// Where a box ends up, the masks that stopped it, and the edge that did.
pub type Moved = (Hitbox, u8, u8);

#[derive(Clone)]
pub struct World {
    pub target: Target,
    pub tile: Pair,
    /// A room's size in tiles, which is also the window's.
    pub room: Pair,
    /// The map's size in tiles.
    pub size: Pair,
    /// The window's corner.
    pub corner: Pair,
    /// Each tile's pixels.
    pub tiles: Vec<Vec<Colour>>,
    /// Each layer's name, and for each cell its tile from 1, or 0. The first is `art`, and the
    /// second `walls`.
    pub layers: Vec<(&'static str, Vec<usize>)>,
    /// More elements of the map, and of its tileset.
    pub objects: String,
    pub tile_properties: String,
    /// The map's pixel that shows at the window's corner.
    pub camera: Pair,
}

impl World {
    /// Three rooms by two, in which `tile_count` tiles of noise repeat as they do in real maps.
    pub fn new(
        rng: &mut Rng,
        target: Target,
        (tile, room, corner): (Pair, Pair, Pair),
        tile_count: usize,
    ) -> World {
        let size = (3 * room.0, 2 * room.1);
        let mut art: Vec<usize> = Vec::new();
        while art.len() < size.0 * size.1 {
            let back = [0, 0, 1, 2, size.0, rng.usize(3..40)][rng.usize(..6)];
            for _ in 0..rng.usize(1..12) {
                let earlier = art.len().checked_sub(back).filter(|_| back > 0);
                art.push(earlier.map_or(rng.usize(1..=tile_count), |at| art[at]));
            }
        }
        art.truncate(size.0 * size.1);
        // Every tile is used, if there is room.
        for (cell, tile) in art.iter_mut().rev().zip(1..=tile_count) {
            *cell = tile;
        }
        let wall = |_| [0, 0, 0, 0, 0, 0, 1, 2, 3, 7][rng.usize(..10)];
        let walls = (0..art.len()).map(wall).collect();
        World {
            target,
            tile,
            room,
            size,
            corner,
            tiles: (0..tile_count).map(|_| noise(rng, target, tile)).collect(),
            layers: vec![("art", art), ("walls", walls)],
            objects: String::new(),
            tile_properties: String::new(),
            camera: (0, 0),
        }
    }

    /// The shape of most games' rooms.
    pub fn usual(rng: &mut Rng, target: Target) -> World {
        let shape = match target {
            Target::Oric => ((12, 16), (16, 10), (24, 8)),
            _ => ((16, 16), (16, 10), (0, 16)),
        };
        World::new(rng, target, shape, 40)
    }

    /// Makes it six windows long and one broad, with no picture, and gives the key for that.
    pub fn make_it_scroll(&mut self, is_horizontal: bool) -> &'static str {
        self.layers[0].1.fill(0);
        let (columns, rows) = self.room;
        if is_horizontal {
            self.size = (6 * columns, rows);
            "scroll = 'horizontal'"
        } else {
            self.size = (columns, 6 * rows);
            "scroll = 'vertical'"
        }
    }

    /// The window's size in pixels.
    pub fn view(&self) -> Pair {
        (self.room.0 * self.tile.0, self.room.1 * self.tile.1)
    }

    /// The tables `[runtime]` and `[maps.cave]`, which ends with `keys`.
    pub fn tables(&self, keys: &str) -> String {
        let ((x, y), (width, height)) = (self.corner, self.view());
        let room = match keys.contains("scroll =") {
            true => String::new(),
            false => format!("room = '{}x{}'", self.room.0, self.room.1),
        };
        format!(
            "[runtime]\nwindow = {{ x = {x}, y = {y}, width = {width}, height = {height} }}\n\
             [maps.cave]\nsource = 'cave.tmx'\nlayers = ['art']\n{room}\n{keys}\n"
        )
    }

    pub fn save(&self, folder: &Folder) {
        let ((width, height), (columns, rows)) = (self.tile, self.size);
        let count = self.tiles.len();
        let sheet = Image::from_fn(width, height * count, |x, y| {
            let colour @ [red, green, blue] = self.tiles[y / height][y % height * width + x];
            [red, green, blue, if colour == CLEAR { 0 } else { 255 }]
        });
        let tile = format!("tilewidth='{width}' tileheight='{height}'");
        let size = format!("width='{columns}' height='{rows}'");
        let mut text = format!(
            "<?xml version='1.0'?>\n<map version='1.10' orientation='orthogonal' {size} {tile}>\n\
             <tileset firstgid='1' name='sheet' {tile} tilecount='{count}' columns='1'>\n\
             <image source='sheet.png' width='{width}' height='{}'/>{}</tileset>\n",
            height * count,
            self.tile_properties
        );
        for (name, cells) in &self.layers {
            let cells: Vec<_> = cells.iter().map(usize::to_string).collect();
            let data = format!("<data encoding='csv'>{}</data>", cells.join(","));
            text += &format!("<layer name='{name}' {size}>{data}</layer>\n");
        }
        text += &format!(
            "<objectgroup name='things'>{}</objectgroup></map>",
            self.objects
        );
        folder
            .write("sheet.png", sheet.to_png())
            .write("cave.tmx", text);
    }

    pub fn enter(&mut self, room: usize) {
        let (across, view) = (self.size.0 / self.room.0, self.view());
        self.camera = (room % across * view.0, room / across * view.1);
    }

    /// The map's pixel that shows at one of the screen's.
    fn pixel(&self, x: i32, y: i32) -> Option<Pair> {
        let inside = |at: i32, start: usize, length: usize| {
            let offset = usize::try_from(at).ok()?.checked_sub(start)?;
            (offset < length).then_some(offset)
        };
        Some((
            self.camera.0 + inside(x, self.corner.0, self.view().0)?,
            self.camera.1 + inside(y, self.corner.1, self.view().1)?,
        ))
    }

    /// The cell that shows at a pixel of the screen.
    pub fn cell(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = self.pixel(x, y)?;
        Some(y / self.tile.1 * self.size.0 + x / self.tile.0)
    }

    pub fn colour(&self, x: i32, y: i32) -> Option<Colour> {
        let tile = self.layers[0].1[self.cell(x, y)?];
        let (x, y) = self.pixel(x, y)?;
        let at = y % self.tile.1 * self.tile.0 + x % self.tile.0;
        Some(tile.checked_sub(1).map_or(BLACK, |it| self.tiles[it][at]))
    }

    pub fn flags_at(&self, x: i32, y: i32) -> u8 {
        self.cell(x, y).map_or(0, |at| self.layers[1].1[at] as u8)
    }

    /// Asks every pixel of the box.
    pub fn masks_under(&self, area: Hitbox, mask_of: &dyn Fn(u8) -> u8) -> u8 {
        let lines = area.y..area.y + area.height;
        let pixels = lines.flat_map(|y| (area.x..area.x + area.width).map(move |x| (x, y)));
        pixels.fold(0, |all, (x, y)| all | mask_of(self.flags_at(x, y)))
    }

    /// Moves the box a pixel at a time, asking each pixel that takes it into another cell.
    pub fn moved(
        &self,
        mut area: Hitbox,
        direction: usize,
        (distance, mask): (u8, u8),
        mask_of: &dyn Fn(u8) -> u8,
    ) -> Moved {
        let (_, edge, (dx, dy)) = DIRECTIONS[direction];
        let (left, top) = (self.corner.0 as i32, self.corner.1 as i32);
        for _ in 0..distance {
            let mut side = area;
            if dx == 0 {
                (side.y, side.height) = (area.y + (area.height - 1) * dy.max(0), 1);
            } else {
                (side.x, side.width) = (area.x + (area.width - 1) * dx.max(0), 1);
            }
            // A cell in the same column or row as the leading side, and the next one's.
            let (x, y) = if dx == 0 {
                (left, side.y)
            } else {
                (side.x, top)
            };
            let (Some(from), Some(to)) = (self.cell(x, y), self.cell(x + dx, y + dy)) else {
                return (area, 0, edge);
            };
            (side.x, side.y) = (side.x + dx, side.y + dy);
            if from != to {
                let met = self.masks_under(side, mask_of) & mask;
                if met != 0 {
                    return (area, met, 0);
                }
            }
            (area.x, area.y) = (area.x + dx, area.y + dy);
        }
        (area, 0, 0)
    }
}

/// The mask of a flag from 0 to 8.
pub fn usual_mask(flag: u8) -> u8 {
    (1_u16 << flag >> 1) as u8
}

/// Two bright colours in each of the Spectrum's cells, and white on black on the Oric.
fn noise(rng: &mut Rng, target: Target, (width, height): Pair) -> Vec<Colour> {
    let colour = |number: u8| [1, 2, 0].map(|bit| 255 * (number >> bit & 1));
    let pair = |_| match target {
        Target::Oric => [BLACK, WHITE],
        _ => [rng.u8(..4), rng.u8(4..8)].map(colour),
    };
    let pairs: Vec<_> = (0..width.div_ceil(8) * height).map(pair).collect();
    let cell = |at: usize| at / width / 8 * width.div_ceil(8) + at % width / 8;
    (0..width * height)
        .map(|at| pairs[cell(at)][rng.usize(..2)])
        .collect()
}

//! The layers of an Aseprite file and the numbers in its tilemaps, for reading it as a map.

use std::sync::Arc;

use tapesmith_source::{File, Result};

use super::chunks::{self, Content, Document, LayerKind};
use super::inflate;
use crate::map::MAX_CELLS;
use crate::read::{Fault, Read, extension};
use crate::settings::Size;

/// The most layers in a map, and the most groups that one is inside.
const MAX_LAYERS: usize = 256;

pub struct Outline {
    pub size: Size,
    /// From the back to the front, each group before its members.
    pub layers: Vec<OutlineLayer>,
}

pub struct OutlineLayer {
    pub name: String,
    /// How many groups it is in.
    pub depth: usize,
    pub is_visible: bool,
    pub is_group: bool,
    /// If it is a tilemap.
    pub tile_size: Option<Size>,
    /// The corner and number of each tile of the first frame, apart from the empty one.
    pub tiles: Vec<((i64, i64), u32)>,
}

/// Nothing, if this is no Aseprite file.
pub fn outline(file: &Arc<File>) -> Result<Option<Outline>> {
    if !matches!(&extension(file.path())[..], "ase" | "aseprite")
        || file.bytes().get(4..6) != Some(&[0xE0, 0xA5])
    {
        return Ok(None);
    }
    let outline = chunks::read(file.bytes()).and_then(|document| read(&document));
    Ok(Some(outline.map_err(|fault| fault.within(file))?))
}

fn read(document: &Document) -> Read<Outline> {
    let too_large = || {
        let limits = format!("{MAX_LAYERS} layers, or of {} tiles on them", 4 * MAX_CELLS);
        Fault::new(format!("it is over a map's limit of {limits}")).help("merge some layers")
    };
    if document.layers.len() > MAX_LAYERS {
        return Err(too_large());
    }
    let mut layers = Vec::new();
    let mut squares = 0;
    for (index, layer) in document.layers.iter().enumerate() {
        let tileset =
            (document.tilesets.iter()).find(|set| layer.kind == LayerKind::Tilemap(set.id));
        let mut tiles = Vec::new();
        if let (Some(set), Some(cel)) = (tileset, document.frames[0].get(&index))
            && let Content::Tiles { masks, packed } = cel.content
        {
            squares += cel.width * cel.height;
            if squares > 4 * MAX_CELLS {
                return Err(too_large());
            }
            let entries = inflate(packed, cel.width * cel.height * 4)?;
            for (at, &entry) in entries.as_chunks().0.iter().enumerate() {
                let x = cel.x as i64 + (at % cel.width * set.width) as i64;
                let y = cel.y as i64 + (at / cel.width * set.height) as i64;
                let number = u32::from_le_bytes(entry) & masks[0] as u32;
                if number != 0 {
                    tiles.push(((x, y), number));
                }
            }
        }
        layers.push(OutlineLayer {
            name: layer.name.clone(),
            depth: layer.depth,
            is_visible: layer.visible,
            is_group: layer.kind == LayerKind::Group,
            tile_size: tileset.map(|set| Size(set.width, set.height)),
            tiles,
        });
    }
    Ok(Outline {
        size: Size(document.width, document.height),
        layers,
    })
}

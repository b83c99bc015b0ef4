//! A plain picture as a map, and an Aseprite file with its layers and tilemaps.

use std::sync::Arc;

use tapesmith_source::{File, Files, Result};

use crate::map::document::{Document, Layer, Level, PictureFile};
use crate::read_picture;
use crate::settings::Size;

pub fn read(file: &Arc<File>, files: &Files) -> Result<Document> {
    let path = file.path();
    let mut document = Document {
        path: path.to_owned(),
        ..Document::default()
    };
    #[cfg(feature = "aseprite")]
    if let Some(outline) = crate::read::aseprite::outline(file)? {
        add_layers(&mut document, outline);
        return Ok(document);
    }
    let picture = read_picture(files, path)?;
    document
        .levels
        .push(Level::only((0, 0), Size(picture.width, picture.height)));
    let whole = document.add_picture(PictureFile {
        path: path.to_owned(),
        ..PictureFile::default()
    });
    document.layers.push(Layer {
        tiles: vec![whole],
        is_whole: true,
        ..Layer::root()
    });
    Ok(document)
}

/// Each layer is drawn by the reader of pictures, as one large tile.
#[cfg(feature = "aseprite")]
fn add_layers(document: &mut Document, outline: crate::read::aseprite::Outline) {
    use crate::map::document::Numbers;

    document.levels.push(Level::only((0, 0), outline.size));
    let mut groups = vec![Layer::root()];
    for source in outline.layers {
        groups.truncate(source.depth + 1);
        let mut layer = groups[groups.len() - 1].child(&source.name, source.is_visible);
        if source.is_group {
            groups.push(layer);
            continue;
        }
        layer.tiles.push(document.add_picture(PictureFile {
            path: document.path.clone(),
            key: None,
            layer: Some(source.name),
        }));
        layer.is_whole = true;
        layer.grid = source.tile_size;
        layer.numbers = Some(Numbers {
            squares: source.tiles,
            names: Vec::new(),
        });
        document.layers.push(layer);
    }
}

//! Aseprite's own files: layers, groups, linked cels, tilemaps, tags and durations.
//!
//! `aseprite-loader` 0.4 does not draw tilemap layers, and gives colours without the palette
//! indices that `palette = "own"` needs.

mod chunks;
mod outline;

use std::borrow::Cow;

use tapesmith_source::listed;

use self::chunks::{Cel, Content, Document, LayerKind};
pub use self::outline::{Outline, outline};
use super::{Fault, Layers, MAX_PIXELS, Read, check_size, fit_tags};
use crate::colour::{CLEAR, over, scale};
use crate::{Image, Picture};

pub(super) fn read(bytes: &[u8], choice: &Layers) -> Read<Picture> {
    let document = chunks::read(bytes)?;
    let opacities = opacities(&document, choice)?;
    let tilesets = document.tilesets.iter().map(|tileset| {
        inflate(
            tileset.packed,
            tileset.width * tileset.height * tileset.count * document.pixel_size,
        )
    });
    let mut painter = Painter {
        document: &document,
        tilesets: tilesets.collect::<Read<_>>()?,
        painted: 0,
    };
    let mut frames = Vec::new();
    for cels in &document.frames {
        let mut image = Image::new(document.width, document.height, CLEAR);
        image.indices = (document.pixel_size == 1).then(|| vec![0; image.pixels.len()]);
        let mut cels: Vec<_> = cels.values().collect();
        cels.sort_by_key(|cel| (cel.layer as i32 + cel.z_index, cel.z_index));
        for cel in cels {
            let opacity = opacities
                .get(cel.layer)
                .ok_or_else(|| Fault::damaged("a cel has no layer"))?;
            if let Some(opacity) = opacity {
                painter.paint(&mut image, cel, *opacity)?;
            }
        }
        frames.push(image);
    }
    let Document {
        mut tags,
        durations,
        ..
    } = document;
    fit_tags(&mut tags, frames.len());
    let durations = if frames.len() > 1 {
        durations
    } else {
        Vec::new()
    };
    Ok(Picture {
        tags,
        durations,
        ..Picture::new(frames)
    })
}

/// Each layer's opacity, or nothing if it is not to be drawn.
fn opacities(document: &Document, choice: &Layers) -> Read<Vec<Option<u8>>> {
    let is =
        |layer: &chunks::Layer, name: &String| layer.name.to_lowercase() == name.to_lowercase();
    for name in choice.only.iter().chain(&choice.except) {
        if !document.layers.iter().any(|layer| is(layer, name)) {
            let names = listed(
                document
                    .layers
                    .iter()
                    .map(|layer| format!("{:?}", layer.name)),
            );
            return Err(
                Fault::new(format!("it has no layer {name:?}")).help(format!("choose {names}"))
            );
        }
    }
    let mut groups: Vec<(bool, u8)> = Vec::new();
    let mut opacities = Vec::new();
    for layer in &document.layers {
        groups.truncate(layer.depth);
        let (group_shown, group_opacity) = *groups.last().unwrap_or(&(choice.only.is_empty(), 255));
        let named = |names: &[String]| names.iter().any(|name| is(layer, name));
        let shown = (named(&choice.only) || group_shown && layer.visible) && !named(&choice.except);
        if shown && layer.blend_mode != 0 {
            return Err(Fault::new(format!(
                "layer {:?} has a blend mode other than Normal",
                layer.name
            ))
            .help("flatten or hide it, choose other layers with `layers`, or export a sheet"));
        }
        let opacity = scale(group_opacity, layer.opacity);
        groups.push((shown, opacity));
        opacities.push(shown.then_some(opacity));
    }
    Ok(opacities)
}

struct Painter<'a> {
    document: &'a Document<'a>,
    tilesets: Vec<Vec<u8>>,
    /// Pixels of cels so far, which a small file can make far more of than its frames hold.
    painted: usize,
}

impl Painter<'_> {
    fn paint(&mut self, image: &mut Image, cel: &Cel, layer_opacity: u8) -> Read<()> {
        let document = self.document;
        let content = match &cel.content {
            Content::Link(frame) => document
                .frames
                .get(*frame)
                .and_then(|cels| cels.get(&cel.layer)),
            _ => Some(cel),
        };
        let (width, data) =
            self.pixels(content.ok_or_else(|| Fault::damaged("a linked cel is missing"))?)?;
        let opacity = scale(cel.opacity, layer_opacity);
        let background = document.layers[cel.layer].background;
        for (at, bytes) in data.chunks_exact(document.pixel_size).enumerate() {
            // A place left of or above the canvas wraps to one far outside it.
            let x = (at % width).wrapping_add_signed(cel.x);
            let y = (at / width).wrapping_add_signed(cel.y);
            let colour = match *bytes {
                _ if x >= image.width || y >= image.height => continue,
                [r, g, b, a] => [r, g, b, a],
                [v, a] => [v, v, v, a],
                [index] if index != document.clear_index || background => {
                    if let Some(indices) = &mut image.indices {
                        indices[y * image.width + x] = index;
                    }
                    document.palette[usize::from(index)]
                }
                _ => continue,
            };
            if colour[3] != 0 {
                image.set(x, y, over(image.get(x, y), colour, opacity));
            }
        }
        Ok(())
    }

    fn spend(&mut self, width: usize, height: usize) -> Read<()> {
        check_size(width.max(1), height.max(1), 1)?;
        self.painted += width * height;
        if self.painted > 16 * MAX_PIXELS {
            let message = "its layers hold more than the limit of 16 times 4096x4096 pixels";
            return Err(Fault::new(message).help("flatten it, or export a sheet"));
        }
        Ok(())
    }

    /// A cel's width and the bytes of its pixels.
    fn pixels<'c>(&mut self, cel: &'c Cel) -> Read<(usize, Cow<'c, [u8]>)> {
        let width = cel.width;
        let height = cel.height;
        let size = self.document.pixel_size;
        self.spend(width, height)?;
        let (masks, packed) = match cel.content {
            Content::Raw(bytes) => return Ok((width, bytes.into())),
            Content::Packed(bytes) => {
                return Ok((width, inflate(bytes, width * height * size)?.into()));
            }
            Content::Link(_) => return Err(Fault::damaged("a cel links to a link")),
            Content::Tiles { masks, packed } => (masks, packed),
        };
        let kind = &self.document.layers[cel.layer].kind;
        let set = self
            .document
            .tilesets
            .iter()
            .position(|set| *kind == LayerKind::Tilemap(set.id));
        let set = set.ok_or_else(|| {
            Fault::new("a tilemap's tiles are not in the file").help("export a sheet")
        })?;
        let w = self.document.tilesets[set].width;
        let h = self.document.tilesets[set].height;
        self.spend(width * w, height * h)?;
        let map = inflate(packed, width * height * 4)?;
        let blank = [self.document.clear_index, 0, 0, 0];
        let mut data = Vec::with_capacity(width * w * height * h * size);
        for (x, y) in (0..height * h).flat_map(|y| (0..width * w).map(move |x| (x, y))) {
            let entry = u32::from_le_bytes(map.as_chunks().0[y / h * width + x / w]) as usize;
            let [tile, flip_x, flip_y, transpose] = masks.map(|mask| entry & mask);
            let x = if flip_x != 0 { w - 1 - x % w } else { x % w };
            let y = if flip_y != 0 { h - 1 - y % h } else { y % h };
            let (x, y) = if transpose != 0 { (y, x) } else { (x, y) };
            let at = tile
                .saturating_mul(w * h)
                .saturating_add(y * w + x)
                .saturating_mul(size);
            let pixel = self.tilesets[set]
                .get(at..at.saturating_add(size))
                .filter(|_| x < w && y < h);
            data.extend(pixel.unwrap_or(&blank[..size]));
        }
        Ok((width * w, data.into()))
    }
}

fn inflate(packed: &[u8], size: usize) -> Read<Vec<u8>> {
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, size).ok();
    bytes
        .filter(|bytes| bytes.len() == size)
        .ok_or_else(|| Fault::damaged("its pixels cannot be unpacked"))
}

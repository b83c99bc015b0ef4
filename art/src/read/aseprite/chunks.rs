//! The chunks of an Aseprite file, with their pixels still packed.

use std::collections::BTreeMap;

use crate::colour::CLEAR;
use crate::read::binary::Fields;
use crate::read::{Fault, Read, check_size};
use crate::{Rgba, Tag};

#[derive(Default)]
pub struct Document<'a> {
    pub width: usize,
    pub height: usize,
    /// Bytes a pixel: 4 for RGBA, 2 for grey and alpha, 1 for indexed.
    pub pixel_size: usize,
    pub clear_index: u8,
    pub palette: Vec<Rgba>,
    pub layers: Vec<Layer>,
    /// Each frame's cels, by layer.
    pub frames: Vec<BTreeMap<usize, Cel<'a>>>,
    pub tilesets: Vec<Tileset<'a>>,
    pub tags: Vec<Tag>,
    pub durations: Vec<u32>,
    flags: usize,
    has_new_palette: bool,
    tile_pixels: usize,
}

pub struct Layer {
    pub name: String,
    pub kind: LayerKind,
    /// How many groups it is in.
    pub depth: usize,
    pub visible: bool,
    pub background: bool,
    pub blend_mode: usize,
    pub opacity: u8,
}

#[derive(PartialEq)]
pub enum LayerKind {
    Pixels,
    Group,
    Tilemap(usize),
}

pub struct Cel<'a> {
    pub layer: usize,
    pub x: isize,
    pub y: isize,
    pub z_index: i32,
    pub opacity: u8,
    pub width: usize,
    pub height: usize,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Raw(&'a [u8]),
    Packed(&'a [u8]),
    /// The same as this layer's cel in another frame.
    Link(usize),
    /// The masks pick out an entry's tile and its flips across, down and diagonally.
    Tiles {
        masks: [usize; 4],
        packed: &'a [u8],
    },
}

pub struct Tileset<'a> {
    pub id: usize,
    pub count: usize,
    pub width: usize,
    pub height: usize,
    pub packed: &'a [u8],
}

pub(super) fn read(bytes: &[u8]) -> Read<Document<'_>> {
    let mut file = Fields(bytes);
    let mut header = Fields(&file.take(128)?[6..]);
    let count = header.u16()?;
    let width = header.u16()?;
    let height = header.u16()?;
    let depth = header.u16()?;
    check_size(width, height, count)?;
    if ![8, 16, 32].contains(&depth) {
        return Err(Fault::damaged(format!("it claims {depth} bits a pixel")));
    }
    let flags = header.u32()?;
    let clear_index = if depth == 8 { bytes[28] } else { 0 };
    let pixel_size = depth / 8;
    let palette = vec![CLEAR; 256];
    let mut document = Document {
        width,
        height,
        pixel_size,
        clear_index,
        palette,
        flags,
        ..Default::default()
    };
    for _ in 0..count {
        let mut frame = sized(&mut file)?;
        if frame.u16()? != 0xF1FA {
            return Err(Fault::damaged("a frame does not start where it should"));
        }
        let old_count = frame.u16()?;
        let duration = frame.u16()?;
        let _ = frame.u16()?;
        let new_count = frame.u32()?;
        document.durations.push(duration as u32);
        let mut cels = BTreeMap::new();
        for _ in 0..if new_count == 0 { old_count } else { new_count } {
            let mut chunk = sized(&mut frame)?;
            match chunk.u16()? {
                0x0004 if !document.has_new_palette => document.old_palette(chunk, 255)?,
                0x0011 if !document.has_new_palette => document.old_palette(chunk, 63)?,
                0x2004 => document.layer(chunk)?,
                0x2005 => {
                    let cel = cel(chunk, pixel_size)?;
                    cels.insert(cel.layer, cel);
                }
                0x2018 => document.tags(chunk)?,
                0x2019 => document.palette(chunk)?,
                0x2023 => document.tileset(chunk)?,
                _ => {}
            }
        }
        document.frames.push(cels);
    }
    Ok(document)
}

/// A block that starts with its own size.
fn sized<'a>(fields: &mut Fields<'a>) -> Read<Fields<'a>> {
    let size = fields.u32()?;
    Ok(Fields(fields.take(size.saturating_sub(4))?))
}

fn text(fields: &mut Fields) -> Read<String> {
    let length = fields.u16()?;
    Ok(String::from_utf8_lossy(fields.take(length)?).into())
}

fn cel(mut chunk: Fields, pixel_size: usize) -> Read<Cel> {
    let layer = chunk.u16()?;
    let x = chunk.u16()? as i16;
    let y = chunk.u16()? as i16;
    let opacity = chunk.u8()?;
    let kind = chunk.u16()?;
    let z_index = chunk.u16()? as i16;
    chunk.take(5)?;
    let (width, height) = if kind == 1 {
        (0, 0)
    } else {
        (chunk.u16()?, chunk.u16()?)
    };
    let content = match kind {
        0 => Content::Raw(chunk.take((width * height).saturating_mul(pixel_size))?),
        1 => Content::Link(chunk.u16()?),
        2 => Content::Packed(chunk.0),
        3 if chunk.u16()? == 32 => {
            let masks = [chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?];
            chunk.take(10)?;
            Content::Tiles {
                masks,
                packed: chunk.0,
            }
        }
        _ => return Err(Fault::damaged("a cel is of an unknown kind")),
    };
    Ok(Cel {
        layer,
        x: x.into(),
        y: y.into(),
        z_index: z_index.into(),
        opacity,
        width,
        height,
        content,
    })
}

impl<'a> Document<'a> {
    fn layer(&mut self, mut chunk: Fields) -> Read<()> {
        let flags = chunk.u16()?;
        let kind = chunk.u16()?;
        let depth = chunk.u16()?;
        chunk.take(4)?;
        let blend_mode = chunk.u16()?;
        let opacity = chunk.take(4)?[0];
        let name = text(&mut chunk)?;
        let kind = match kind {
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap(chunk.u32()?),
            _ => LayerKind::Pixels,
        };
        // The header says whether layers, and whether groups, have an opacity and a blend mode.
        let blends = self.flags & if kind == LayerKind::Group { 2 } else { 1 } != 0;
        let (blend_mode, opacity) = if blends {
            (blend_mode, opacity)
        } else {
            (0, 255)
        };
        // A reference layer, for tracing over, is never exported.
        let visible = flags & 0x41 == 1;
        let background = flags & 8 != 0;
        self.layers.push(Layer {
            name,
            kind,
            depth,
            visible,
            background,
            blend_mode,
            opacity,
        });
        Ok(())
    }

    fn tags(&mut self, mut chunk: Fields) -> Read<()> {
        let count = chunk.u16()?;
        chunk.take(8)?;
        for _ in 0..count {
            let first = chunk.u16()?;
            let last = chunk.u16()?;
            let direction = chunk.u8()? & 3;
            let repeat = chunk.u16()?;
            chunk.take(10)?;
            self.tags.push(Tag {
                name: text(&mut chunk)?,
                first,
                last,
                direction,
                repeat,
            });
        }
        Ok(())
    }

    fn palette(&mut self, mut chunk: Fields) -> Read<()> {
        let _ = chunk.u32()?;
        let first = chunk.u32()?;
        let last = chunk.u32()?;
        chunk.take(8)?;
        for index in first..=last.min(255) {
            let named = chunk.u16()? & 1 != 0;
            self.palette[index].copy_from_slice(chunk.take(4)?);
            if named {
                text(&mut chunk)?;
            }
        }
        self.has_new_palette = true;
        Ok(())
    }

    fn old_palette(&mut self, mut chunk: Fields, top: usize) -> Read<()> {
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            index += usize::from(chunk.u8()?);
            let count = usize::from(chunk.u8()?.wrapping_sub(1)) + 1;
            for rgb in chunk.take(count * 3)?.as_chunks::<3>().0 {
                let [r, g, b] = rgb.map(|level| (usize::from(level) * 255 / top) as u8);
                self.palette[index % 256] = [r, g, b, 255];
                index += 1;
            }
        }
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Fields<'a>) -> Read<()> {
        let id = chunk.u32()?;
        let flags = chunk.u32()?;
        let count = chunk.u32()?;
        let width = chunk.u16()?;
        let height = chunk.u16()?;
        chunk.take(16)?;
        text(&mut chunk)?;
        let is_linked = flags & 1 != 0;
        let is_inside = flags & 2 != 0;
        if is_inside && count > 0 {
            check_size(width, height, count)?;
            self.tile_pixels += width * height * count;
            check_size(self.tile_pixels, 1, 1)?;
            chunk.take(if is_linked { 12 } else { 4 })?;
            self.tilesets.push(Tileset {
                id,
                count,
                width,
                height,
                packed: chunk.0,
            });
        }
        Ok(())
    }
}

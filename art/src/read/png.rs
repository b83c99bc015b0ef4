//! PNG of every colour type and depth, still or animated. Gamma and colour profiles are ignored.

use std::io::Cursor;

use png::{BlendOp, ColorType, DisposeOp, Transformations};

use super::animation::{Animation, Disposal, Patch};
use super::binary::unpack;
use super::{Fault, Read, check_size, indexed};
use crate::{Image, Picture, Rgba};

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8]) -> Read<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let width = header.width as usize;
    let height = header.height as usize;
    check_size(width, height, 1)?;
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::EXPAND | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let Some(count) = reader
        .info()
        .animation_control
        .map(|control| control.num_frames as usize)
    else {
        return Ok(Picture::new(vec![next_image(&mut reader)?]));
    };
    check_size(width, height, count)?;
    if reader.info().frame_control.is_none() {
        next_image(&mut reader)?; // A still for viewers that cannot animate; no part of the animation.
    }
    let mut animation = Animation::new(width, height)?;
    for _ in 0..count {
        let image = next_image(&mut reader)?;
        let control = reader.info().frame_control.unwrap_or_default();
        let per_second = if control.delay_den == 0 {
            100
        } else {
            u32::from(control.delay_den)
        };
        animation.add(Patch {
            image,
            left: control.x_offset as usize,
            top: control.y_offset as usize,
            blend: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Undo,
            },
            milliseconds: u32::from(control.delay_num) * 1000 / per_second,
        })?;
    }
    Ok(animation.finish())
}

fn next_image(reader: &mut Reader) -> Read<Image> {
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut buffer).map_err(damaged)?;
    let width = frame.width as usize;
    let height = frame.height as usize;
    let data = &buffer[..frame.buffer_size()];
    let pixels = match frame.color_type {
        ColorType::Grayscale => data.iter().map(|&v| [v, v, v, 255]).collect(),
        ColorType::GrayscaleAlpha => data
            .as_chunks()
            .0
            .iter()
            .map(|&[v, a]| [v, v, v, a])
            .collect(),
        ColorType::Rgb => data
            .as_chunks()
            .0
            .iter()
            .map(|&[r, g, b]| [r, g, b, 255])
            .collect(),
        ColorType::Rgba => data.as_chunks().0.to_vec(),
        ColorType::Indexed => {
            let mut indices = Vec::with_capacity(width * height);
            for row in data.chunks_exact(frame.line_size) {
                indices.extend(unpack(row, frame.bit_depth as usize, width));
            }
            return indexed(width, height, indices, &palette(reader.info()));
        }
    };
    Ok(Image::from_pixels(width, height, pixels))
}

fn palette(info: &png::Info) -> Vec<Rgba> {
    let alphas = info
        .trns
        .as_deref()
        .unwrap_or_default()
        .iter()
        .chain(std::iter::repeat(&255));
    let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
    colours
        .iter()
        .zip(alphas)
        .map(|(&[r, g, b], &a)| [r, g, b, a])
        .collect()
}

fn damaged(error: png::DecodingError) -> Fault {
    match error {
        png::DecodingError::IoError(_) => Fault::damaged("it ends too soon"),
        _ => Fault::damaged(error),
    }
}

//! GIF, still or animated.

use gif::DisposalMethod;

use super::animation::{Animation, Disposal, Patch};
use super::{Fault, Read, indexed};
use crate::{Picture, Rgba};

pub fn read(bytes: &[u8]) -> Read<Picture> {
    let mut options = gif::DecodeOptions::new();
    // Keeps each patch within the size that the header gave.
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(Fault::damaged)?;
    let mut animation = Animation::new(decoder.width().into(), decoder.height().into())?;
    let global = decoder.global_palette().unwrap_or_default().to_vec();
    while let Some(frame) = decoder.read_next_frame().map_err(Fault::damaged)? {
        let colours = frame.palette.as_ref().unwrap_or(&global).as_chunks().0;
        let mut palette: Vec<Rgba> = colours.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        if let Some(clear) = frame.transparent.map(usize::from) {
            // Some writers put the clear index just past the palette.
            palette.resize(palette.len().max(clear + 1), [0, 0, 0, 255]);
            palette[clear][3] = 0;
        }
        animation.add(Patch {
            image: indexed(
                frame.width.into(),
                frame.height.into(),
                frame.buffer.to_vec(),
                &palette,
            )?,
            left: frame.left.into(),
            top: frame.top.into(),
            blend: true,
            disposal: match frame.dispose {
                DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
                DisposalMethod::Background => Disposal::Clear,
                DisposalMethod::Previous => Disposal::Undo,
            },
            // Viewers show a frame with no delay for a tenth of a second.
            milliseconds: if frame.delay == 0 {
                100
            } else {
                u32::from(frame.delay) * 10
            },
        })?;
    }
    Ok(animation.finish())
}

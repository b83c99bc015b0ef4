//! Animated GIFs.

use super::IndexedImage;
use crate::Image;
use crate::settings::Rect;

/// An animated GIF, made from a screen for each 50 Hz frame. It stores only what changes.
#[derive(Default)]
pub struct Animation {
    encoder: Option<gif::Encoder<Vec<u8>>>,
    shown: Vec<u8>,
    /// The last picture, which is written once its duration is known.
    pending: Option<gif::Frame<'static>>,
}

impl Animation {
    const FRAME_DELAY: u16 = 2;

    /// An animation with no frames.
    pub fn new() -> Animation {
        Animation::default()
    }

    /// Adds a frame, of the same size as any before.
    pub fn add(&mut self, screen: &IndexedImage) {
        if let Some(pending) = &mut self.pending
            && self.shown == screen.pixels
            && let Some(delay) = pending.delay.checked_add(Self::FRAME_DELAY)
        {
            pending.delay = delay;
            return;
        }
        self.flush();
        self.encoder.get_or_insert_with(|| {
            let with_clear = [screen.palette.as_flattened(), &[0; 3]].concat();
            endless(screen.width, screen.height, &with_clear).expect("a screen has a valid palette")
        });
        let [mut left, mut top, mut right, mut bottom] = [screen.width, screen.height, 0, 0];
        for (y, (row, shown)) in screen
            .pixels
            .chunks(screen.width)
            .zip(self.shown.chunks(screen.width))
            .enumerate()
        {
            if row != shown {
                let same = |(a, b): &(&u8, &u8)| a == b;
                left = left.min(row.iter().zip(shown).take_while(same).count());
                right =
                    right.max(screen.width - row.iter().zip(shown).rev().take_while(same).count());
                top = top.min(y);
                bottom = y + 1;
            }
        }
        if bottom == 0 {
            [left, top, right, bottom] = [0, 0, screen.width, screen.height];
        }
        let mut changed = screen.clone();
        // Sprites far apart make a large box, of which little has changed. The rest packs to almost
        // nothing.
        let clear = screen.palette.len() as u8;
        for (pixel, _) in changed
            .pixels
            .iter_mut()
            .zip(&self.shown)
            .filter(|(pixel, shown)| **pixel == **shown)
        {
            *pixel = clear;
        }
        let changed_box = Rect {
            x: left,
            y: top,
            width: right - left,
            height: bottom - top,
        };
        let IndexedImage {
            width,
            height,
            pixels,
            ..
        } = changed.cropped(changed_box);
        let frame =
            gif::Frame::from_indexed_pixels(width as u16, height as u16, pixels, Some(clear));
        self.pending = Some(gif::Frame {
            left: left as u16,
            top: top as u16,
            delay: Self::FRAME_DELAY,
            ..frame
        });
        self.shown.clone_from(&screen.pixels);
    }

    fn flush(&mut self) {
        if let (Some(encoder), Some(frame)) = (&mut self.encoder, self.pending.take()) {
            encoder.write_frame(&frame).expect("memory can be written");
        }
    }

    /// The bytes of the GIF file; none if no frame was added.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.encoder.map_or(Vec::new(), |encoder| {
            encoder.into_inner().expect("memory can be written")
        })
    }
}

fn endless(
    width: usize,
    height: usize,
    palette: &[u8],
) -> Result<gif::Encoder<Vec<u8>>, gif::EncodingError> {
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    Ok(encoder)
}

/// An endless animation of opaque images, each with its milliseconds.
pub fn gif(
    width: usize,
    height: usize,
    frames: impl Iterator<Item = (Image, u32)>,
) -> Result<Vec<u8>, gif::EncodingError> {
    let mut encoder = endless(width, height, &[])?;
    for (image, milliseconds) in frames {
        let mut palette = Vec::new();
        let mut indices = Vec::with_capacity(image.pixels.len());
        for run in image.pixels.chunk_by(|a, b| a == b) {
            if palette.len() < 256 && !palette.contains(&run[0]) {
                palette.push(run[0]);
            }
            let index = (0..palette.len())
                .min_by_key(|&index| crate::colour::distance(palette[index], run[0]));
            indices.resize(indices.len() + run.len(), index.unwrap_or(0) as u8);
        }
        let palette: Vec<u8> = palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        let mut frame =
            gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, None);
        // Viewers slow down anything under two hundredths of a second.
        frame.delay = (milliseconds / 10).clamp(2, 0xFFFF) as u16;
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()
}

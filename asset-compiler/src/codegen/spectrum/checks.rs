//! Refusing art and settings that the blitters cannot serve.

use std::collections::HashSet;

use tapesmith_art::{Bitmap, Sheet};
use tapesmith_machine::spectrum::PLATFORM;
use tapesmith_source::{Diagnostic, Result};

use super::art::Art;
use super::shifting;
use crate::codegen::Sprite;
use crate::manifest::{Blitter, Cells, Erase, Mode, RuntimeSettings, SpriteEntry};

/// Refuses what no blitter can draw.
pub fn art(runtime: &RuntimeSettings, settings: &SpriteEntry, sheet: &Sheet) -> Result<()> {
    let Sheet { width, height, .. } = *sheet;
    let screen = &PLATFORM.screen;
    if width > screen.width || height > screen.height {
        let message = format!(
            "a frame of {width}x{height} is larger than the screen, {}x{}",
            screen.width, screen.height
        );
        return Err(settings
            .origin
            .error("size", message)
            .help("give the `size` of one frame")
            .into());
    }
    if settings.drawing.erase.is_some() && runtime.save_under > 0 {
        let message = "`erase` is for erasing from the background, and `save_under` is set";
        return Err(settings
            .origin
            .error("erase", message)
            .help("remove one of them")
            .into());
    }
    check_cells(settings)
}

/// Refuses a sprite that its blitter cannot draw at its step.
pub fn blitter(sprite: &Sprite) -> Result<()> {
    let Sprite {
        entry,
        sheet,
        blitter,
        step,
        ..
    } = sprite;
    let name = &entry.name;
    let shifts = usize::from(8 / step);
    let unmirrored = if sheet.mirrored {
        sheet.frames.len() / 2
    } else {
        sheet.frames.len()
    };
    if sprite.walk && !unmirrored.is_multiple_of(shifts) {
        let message = format!(
            "at step {step} a walk cycle is {shifts} frames, and `{name}` has {unmirrored}"
        );
        return refuse(
            message,
            "choose whole cycles with `frames`, or change `step`",
        );
    }
    if *blitter == Blitter::Automask {
        check_automask(sprite)?;
    }
    // Refused here, before the time is spent on making what cannot be placed.
    let least = least_bytes(sprite);
    if least > 0x10000 {
        let message =
            format!("`{name}` would take over {least} bytes as `{blitter}` at step {step}");
        return refuse(
            message,
            "use a larger `step`, fewer frames, or the blitter `shifting`",
        );
    }
    Ok(())
}

/// Refuses a sprite that needs `least` bytes of a cache that has fewer.
pub fn cache_room(sprite: &Sprite, least: usize, size: usize) -> Result<()> {
    if least <= size {
        return Ok(());
    }
    let name = &sprite.entry.name;
    refuse(
        format!("a frame of `{name}` needs {least} bytes of the sprite cache, which has {size}"),
        "raise `sprite_cache` under [runtime], or use the blitter `shifting`",
    )
}

fn refuse(message: String, help: &str) -> Result<()> {
    Err(Diagnostic::error(message).help(help).into())
}

fn check_cells(settings: &SpriteEntry) -> Result<()> {
    let (message, help) = match (settings.drawing.cells, settings.sheet.colour) {
        (Some(_), None) => (
            "`cells` says where the `colour` goes, and there is none",
            "give a `colour`, or remove `cells`",
        ),
        (Some(Cells::Frame), Some(colour)) if colour.is_from_art => (
            "the art gives no colour to a cell that it has no ink in",
            "remove `cells`, or name a colour",
        ),
        _ => return Ok(()),
    };
    Err(settings.origin.error("cells", message).help(help).into())
}

fn check_automask(
    Sprite {
        entry,
        sheet,
        step,
        mode,
        ..
    }: &Sprite,
) -> Result<()> {
    if *step != 8 {
        return refuse(
            format!("`automask` draws at step 8, not {step}"),
            "set step = 8, or use `shifting`",
        );
    }
    if *mode != Mode::Masked {
        return refuse(
            "`automask` draws only through a mask".into(),
            "remove `mode`, or use `shifting`",
        );
    }
    if let Some(frame) = sheet
        .frames
        .iter()
        .position(|frame| frame.solid != frame.ink.outline())
    {
        let name = &entry.name;
        let message = format!(
            "`automask` makes the ink's outline, and frame {frame} of `{name}` has another mask"
        );
        return refuse(
            message,
            "set mask = \"outline\" and draw no solid paper, or use `shifting`",
        );
    }
    Ok(())
}

/// Fewer bytes than a sprite's shifted copies and its erasing by shape can take.
fn least_bytes(sprite: &Sprite) -> usize {
    let art = Art::of(sprite);
    let pictures: HashSet<_> = art.sheet.frames.iter().collect();
    let shapes: Vec<_> = pictures
        .iter()
        .map(|frame| frame.solid.union(&frame.ink))
        .collect();
    let bytes = |shape: &Bitmap| shape.count().div_ceil(8);
    let drawing = match sprite.blitter {
        Blitter::Table => pictures.len() * art.bounds.width.div_ceil(8) * art.bounds.height,
        Blitter::Compiled => shapes.iter().map(bytes).sum(),
        Blitter::Unrolled => 8 * shapes.iter().map(bytes).sum::<usize>(),
        Blitter::Shifting | Blitter::Automask | Blitter::Cached => 0,
    };
    let by_shape = shapes
        .iter()
        .collect::<HashSet<_>>()
        .into_iter()
        .map(bytes)
        .sum::<usize>();
    let erasing = if sprite.erase == Some(Erase::Shape) {
        8 * by_shape
    } else {
        0
    };
    // The cache's tape holds at least the ink of the frames that are not mirrored.
    let ink = art.frames() * shifting::frame_size(&art) / 4;
    let stored = ink * usize::from(sprite.blitter == Blitter::Cached);
    stored + 2 * (drawing + erasing) * if art.walk { 1 } else { art.shifts().count() }
}

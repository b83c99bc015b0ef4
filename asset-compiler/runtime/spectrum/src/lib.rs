//! Tapesmith's ZX Spectrum runtime: masked blitters, the sprite compiler, a sprite list and input.
//!
//! [`Spectrum`] turns sprites into pieces of Z80 source for the linker, and says what they cost. The
//! routines that are the same for every game are in the `asm` folder.
//!
//! ```
//! use std::sync::Arc;
//!
//! use tapesmith_art::{Bitmap, Frame, Sheet};
//! use tapesmith_link::{Entry, Runtime, Sprite, Used};
//! use tapesmith_program::Target;
//! use tapesmith_source::{Files, Table};
//! use tapesmith_spectrum::Spectrum;
//!
//! let keys = Table::flags();
//! let spectrum = Spectrum::read(&keys, Target::Zx48, &Files::new(), &mut Vec::new())?;
//! let ink = Bitmap::from_fn(16, 16, |x, y| x == y);
//! let sheet = Arc::new(Sheet::new(vec![Frame::new(ink.clone(), ink.outline())]));
//! let (entry, style) = (Entry::read("stick", &keys, Target::Zx48)?, spectrum.style(&keys, &sheet)?);
//! let sprite = Sprite { entry, sheet, blitter: "compiled", step: 1, style };
//! let (library, cost) = spectrum.sprite(&sprite, &Used::new())?;
//! assert!(library.pieces.iter().any(|piece| piece.name == "stick_draw"));
//! assert!(cost.draw.worst < 1200);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! # How to add a blitter
//!
//! Write a module like `table.rs`, whose `draw` makes an entry for each surface that it is given and returns
//! its cycles for any frame and position. Name it in `BLITTERS` and in `entries.rs`. Clipping, erasing,
//! colour, the PUT modes, stamping and the sprite list are added around it, and the tests in
//! `tests/spectrum` try it once it is in their list too.
//!
//! # How to add a routine
//!
//! Put it in a file in `asm`, under a line `; ---- name`, and add its label to `ROUTINES`. After the name,
//! `aligned` starts it on a page, `page` keeps it within one, `cold` lets it go to contended memory first,
//! and `buffer` lets the program write to it.

mod art;
mod automask;
mod bytes;
mod cells;
mod code;
mod colour;
mod common;
mod compiled;
mod dispatch;
mod entries;
mod erase;
mod path;
mod settings;
mod shifting;
mod table;
mod unrolled;

use std::collections::HashSet;

use tapesmith_art::{Bitmap, Colours, Sheet};
use tapesmith_link::{Cost, Entry, Library, Name, Runtime, Sprite, Used};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table};

use crate::art::{Art, MODES, Mode};
pub use crate::settings::Style;
use crate::settings::{Erase, Settings};

/// The labels that every program may use.
const ROUTINES: [&str; 23] = [
    "background",
    "background_capture",
    "background_restore",
    "background_capture_box",
    "background_restore_box",
    "real_draw",
    "real_draw_clipped",
    "automask_make",
    "frame_wait",
    "frame_pace",
    "frame_tick",
    "interrupts_start",
    "keys_read",
    "keys_test",
    "keys_pressed",
    "keys_down",
    "keys_map",
    "joystick_read",
    "sprite_list",
    "sprite_list_update",
    "sprite_list_erase",
    "sprite_list_reset",
    "sprite_list_pace",
];

const ROUTINES_128K: [&str; 3] = ["screen_select", "screen_flip", "screen_paging"];

/// The ZX Spectrum's runtime, as the manifest's `[runtime]` table sets it up.
pub struct Spectrum {
    target: Target,
    settings: Settings,
}

impl Spectrum {
    /// The T-states that the beam takes for one line.
    fn line_cycles(&self) -> u32 {
        if self.target == Target::Zx128 { 228 } else { 224 }
    }

    fn background_size(&self, sprites: &[Sprite<Style>]) -> u32 {
        let has_colour =
            self.settings.attributes || sprites.iter().any(|sprite| sprite.style.colour.is_some());
        if has_colour { 6912 } else { 6144 }
    }
}

impl Runtime for Spectrum {
    type Style = Style;

    const BLITTERS: &'static [&'static str] = &["table", "compiled", "unrolled", "shifting", "automask"];
    const STEPS: &'static [u8] = &[1, 2, 4, 8];
    const COLOURS: Colours = Colours::Mono;

    fn read(manifest: &Table, target: Target, _: &Files, _: &mut Vec<Diagnostic>) -> Result<Self> {
        Ok(Spectrum { target, settings: Settings::read(&manifest.table("runtime")?)? })
    }

    fn style(&self, table: &Table, sheet: &Sheet) -> Result<Style> {
        if sheet.width > 256 || sheet.height > 192 {
            let message =
                format!("a frame of {}x{} is larger than the screen, 256x192", sheet.width, sheet.height);
            return Err(table.error("size", message).help("give the `size` of one frame").into());
        }
        let style = Style::read(table)?;
        if style.erase.is_some() && self.settings.save_under > 0 {
            let error =
                table.error("erase", "`erase` is for erasing from the background, and `save_under` is set");
            return Err(error.help("remove one of them").into());
        }
        Ok(style)
    }

    fn check(&self, sprite: &Sprite<Style>) -> Result<()> {
        let Sprite { entry: Entry { name, .. }, sheet, blitter, step, style } = sprite;
        let refuse = |message: String, help: &str| Err(Diagnostic::error(message).help(help).into());
        let (shifts, frames) = (usize::from(8 / step), sheet.frames.len());
        let unmirrored = if sheet.mirrored { frames / 2 } else { frames };
        if style.walk && !unmirrored.is_multiple_of(shifts) {
            let message =
                format!("at step {step} a walk cycle is {shifts} frames, and `{name}` has {unmirrored}");
            return refuse(message, "choose whole cycles with `frames`, or change `step`");
        }
        if *blitter == "automask" {
            if *step != 8 {
                return refuse(
                    format!("`automask` draws at step 8, not {step}"),
                    "set step = 8, or use `shifting`",
                );
            }
            if style.mode != Mode::Masked {
                return refuse(
                    "`automask` draws only through a mask".into(),
                    "remove `mode`, or use `shifting`",
                );
            }
            if let Some(frame) = sheet.frames.iter().position(|frame| frame.solid != frame.ink.outline()) {
                let message = format!(
                    "`automask` makes the ink's outline, and frame {frame} of `{name}` has another mask"
                );
                return refuse(message, "set mask = \"outline\" and draw no solid paper, or use `shifting`");
            }
        }
        // Refused here, before the time is spent on making what cannot be placed.
        let least = least_bytes(sprite);
        if least > 0x10000 {
            let message = format!("`{name}` would take over {least} bytes as `{blitter}` at step {step}");
            return refuse(message, "use a larger `step`, fewer frames, or the blitter `shifting`");
        }
        Ok(())
    }

    fn names(&self, sprites: &[Sprite<Style>]) -> Vec<Name> {
        let Settings { columns, lines, .. } = &self.settings;
        let banked = ROUTINES_128K.iter().filter(|_| self.target == Target::Zx128);
        let mut names: Vec<_> = ROUTINES.iter().chain(banked).map(|&name| Name::address(name)).collect();
        let constants = [
            ("background_size", self.background_size(sprites) as usize),
            ("sprite_list_length", self.settings.list_length),
            ("slot_size", 8),
            ("slot_sprite", 0),
            ("slot_y", 2),
            ("slot_x", 4),
            ("slot_frame", 6),
            ("__window_left", columns.start),
            ("__window_right", columns.end),
            ("__window_top", lines.start),
            ("__window_bottom", lines.end),
            ("__list_clips", self.settings.list_clips.into()),
            ("__save_under", self.settings.save_under),
            ("__line_cycles", self.line_cycles() as usize),
        ];
        names.extend(constants.map(|(name, value)| Name::constant(name, value as i32)));
        for Sprite { entry, style, .. } in sprites {
            let modes =
                MODES.iter().flat_map(|(mode, _)| [format!("draw_{mode}"), format!("draw_{mode}_clipped")]);
            let suffixes =
                entries::SUFFIXES.into_iter().chain(style.colour.map(|_| "colour")).map(String::from);
            names.extend(suffixes.chain(modes).map(|suffix| Name::address(entry.symbol(&suffix)).of(entry)));
        }
        names
    }

    fn sprite(&self, sprite: &Sprite<Style>, used: &Used) -> Result<(Library, Cost)> {
        Ok(entries::make(self, sprite, used))
    }

    fn common(&self, sprites: &[Sprite<Style>], used: &Used) -> Result<Library> {
        Ok(common::library(self, sprites, used))
    }
}

/// Fewer bytes than a sprite's shifted copies and its erasing by shape can take.
fn least_bytes(sprite: &Sprite<Style>) -> usize {
    let art = Art::new(&sprite.sheet, sprite.style.mode, sprite.step.into(), sprite.style.walk);
    let pictures: HashSet<_> = art.sheet.frames.iter().collect();
    let shapes: Vec<_> = pictures.iter().map(|frame| frame.solid.union(&frame.ink)).collect();
    let bytes = |shape: &Bitmap| shape.count().div_ceil(8);
    let drawing = match sprite.blitter {
        "table" => pictures.len() * art.bounds.width.div_ceil(8) * art.bounds.height,
        "compiled" => shapes.iter().map(bytes).sum(),
        "unrolled" => 8 * shapes.iter().map(bytes).sum::<usize>(),
        _ => 0,
    };
    let by_shape = shapes.iter().collect::<HashSet<_>>().into_iter().map(bytes).sum::<usize>();
    let erasing = if sprite.style.erase == Some(Erase::Shape) { 8 * by_shape } else { 0 };
    2 * (drawing + erasing) * if art.walk { 1 } else { art.shifts().count() }
}

//! The routines that an Oric program calls: Twilighte's split-line sprites, plain masked sprites,
//! scenes, the frame timer and input. [`Oric`] offers them to the linker, which keeps those that are used.
//!
//! ```
//! use tapesmith_link::Runtime;
//! use tapesmith_oric::Oric;
//!
//! let names = Oric::default().names(&[]);
//! assert!(names.iter().any(|known| known.name == "hires_enter"));
//! ```
//!
//! A sheet first becomes a shape: the bytes that each frame changes at each shift. The two blitters,
//! erasing and clipping are each generated from that.
//!
//! # How to add a routine
//!
//! Write it in a file of `routines/` under a line `;;; name`, with its body in a `.(` block. It may use
//! the names of `routines/zero_page.s` and any other piece's labels. If programs are to call it, list
//! it in `NAMES` in `fixed.rs` and in `docs/oric.md`, and test it through a tape in `tests/oric`.

mod clip;
mod code;
mod compiled;
mod draw;
mod erase;
mod fixed;
mod moved;
mod scenes;
mod shape;
mod table;

use std::collections::HashSet;

use tapesmith_art::{Colours, Rows, Sheet, oric_table, split_line_table};
use tapesmith_link::{Cost, Library, Name, Piece, Runtime, Sprite, Used};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table, in_parallel};

use code::Cycles;
use scenes::StoredScene;
use shape::{Look, Shape};

/// The Oric's runtime, with the scenes of one manifest.
#[derive(Default)]
pub struct Oric {
    scenes: Vec<StoredScene>,
}

/// The ends of the names of a sprite's routines.
fn routines() -> impl Iterator<Item = &'static str> {
    draw::ROUTINES.into_iter().chain(["erase", "erase_clipped"])
}

impl Runtime for Oric {
    type Style = ();

    const BLITTERS: &'static [&'static str] = &["table", "compiled"];
    const STEPS: &'static [u8] = &[6, 3, 2, 1];
    const COLOURS: Colours = Colours::Oric;

    fn read(manifest: &Table, _: Target, files: &Files, warnings: &mut Vec<Diagnostic>) -> Result<Oric> {
        let scenes =
            in_parallel(&manifest.tables("scenes")?, |(name, table)| StoredScene::read(name, table, files));
        let mut scenes: Vec<_> = scenes.into_iter().collect::<Result<_>>()?;
        scenes.iter_mut().for_each(|stored| warnings.append(&mut stored.scene.warnings));
        Ok(Oric { scenes })
    }

    fn style(&self, table: &Table, sheet: &Sheet) -> Result<()> {
        let (kind, widest) = if sheet.rows == Rows::All { ("plain", 240) } else { ("split-line", 234) };
        if sheet.width <= widest && sheet.height <= 200 {
            return Ok(());
        }
        let (width, height) = (sheet.width, sheet.height);
        let message = format!("a frame is {width}x{height}, and a {kind} sprite can be at most {widest}x200");
        let help = format!("give the size of one frame, such as {}", table.spell("size", "12x24"));
        Err(table.error("size", message).help(help).into())
    }

    fn check(&self, sprite: &Sprite<()>) -> Result<()> {
        // Refused here, before the time is spent on making what cannot be placed.
        let Sprite { entry, sheet, step, .. } = sprite;
        let pictures: HashSet<_> = sheet.frames.iter().collect();
        let cell_pixels = if sheet.rows == Rows::All { 6 } else { 12 };
        let cells: usize = pictures.iter().map(|frame| frame.solid.count() / cell_pixels).sum();
        let least = 2 * cells * usize::from(6 / step);
        if least > 0x10000 {
            let message = format!("`{}` would take over {least} bytes at step {step}", entry.name);
            return Err(Diagnostic::error(message)
                .help("use a larger `step`, or fewer or smaller frames")
                .into());
        }
        // Whether a change of ink finds a blank byte depends on the shift.
        let shape = Shape::new(sheet, usize::from(*step))?;
        if shape.images.iter().flatten().flat_map(|row| &row.changes).any(|change| change.ink == 0) {
            let error = Diagnostic::error("black ink cannot show, as a split-line sprite's paper is black");
            return Err(error
                .help("choose another `colour`, or draw a black shape with `_draw_shadow`")
                .into());
        }
        Ok(())
    }

    fn names(&self, sprites: &[Sprite<()>]) -> Vec<Name> {
        let mut names: Vec<_> = fixed::NAMES.into_iter().map(Name::address).collect();
        for Sprite { entry, .. } in sprites {
            names.extend(
                routines().chain(["data"]).map(|suffix| Name::address(entry.symbol(suffix)).of(entry)),
            );
        }
        names.extend(self.scenes.iter().flat_map(StoredScene::names));
        names
    }

    fn sprite(&self, sprite: &Sprite<()>, used: &Used) -> Result<(Library, Cost)> {
        let Sprite { entry, sheet, .. } = sprite;
        let shape = Shape::new(sheet, sprite.step.into())?;
        let (mut library, mut shared) = (Library::default(), Library::default());
        let data = if shape.split { split_line_table(sheet, 6)? } else { oric_table(sheet, 6) };
        library.add(Piece::bytes(entry.symbol("data"), data));
        let (draw, erase) = if shape.rows == 0 {
            routines().for_each(|routine| library.alias(entry.symbol(routine), "__nothing"));
            (vec![Cycles::RETURN], vec![Cycles::RETURN])
        } else {
            let uses =
                |look: Look, end: &str| used.contains(&format!("{}{end}", entry.symbol(look.routine())));
            let is_drawn = |&look: &Look| look == Look::Whole || uses(look, "") || uses(look, "_clipped");
            let plan = draw::Plan {
                compile: sprite.blitter == "compiled",
                drawn: Look::ALL.into_iter().filter(is_drawn).collect(),
                moved: Look::ALL.into_iter().filter(|&look| uses(look, "_moved")).collect(),
            };
            library.add(moved::leave(&entry.name, &shape));
            clip::add_erasing(&mut library, &entry.name, &shape);
            (
                draw::add(&mut library, &entry.name, &shape, &plan),
                erase::add(&mut library, &mut shared, &entry.symbol("erase"), &shape),
            )
        };
        library.pieces.iter_mut().for_each(|piece| piece.owner = Some(entry.clone()));
        library.extend(shared);
        Ok((library, Cost { draw: Cycles::timing(&draw), erase: Cycles::timing(&erase) }))
    }

    fn common(&self, _: &[Sprite<()>], used: &Used) -> Result<Library> {
        let mut library = fixed::library();
        self.scenes.iter().for_each(|scene| scene.add(&mut library, used));
        Ok(library)
    }
}

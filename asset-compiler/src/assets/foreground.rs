//! `[foregrounds.NAME]`: the pixels of a Spectrum's scenery that stand in front of sprites.
//!
//! `runtime/spectrum/foreground.asm` has the form that they take at run time.

use tapesmith_art::colour::{is_clear, is_near};
use tapesmith_art::{Image, Layers, Rgba, read_layers};
use tapesmith_machine::Family;
use tapesmith_machine::spectrum::PLATFORM;
use tapesmith_source::{Diagnostic, Errors, Files, Result};

use super::{Asset, Variant, generated_name};
use crate::link::{Entry, Library, Name, Piece, Used};
use crate::manifest::{ForegroundEntry, Manifest, Placing, Window};
use crate::runtime::Runtime;

/// The side of a cell, in pixels.
const CELL: usize = 8;
const BLACK: Rgba = [0, 0, 0, 255];

/// The shapes of the cells that are partly in front, each once.
#[derive(Default)]
pub(crate) struct Masks(Vec<[u8; CELL]>);

impl Masks {
    /// How many there may be. The numbers 0 and 255 are for empty and full cells.
    pub const MOST: usize = 254;

    /// The byte of `foreground` for a cell, or `None` if it would be one shape too many.
    pub fn number(&mut self, mask: [u8; CELL]) -> Option<u8> {
        if mask == [0; CELL] || mask == [0xFF; CELL] {
            return Some(mask[0]);
        }
        if !self.0.contains(&mask) && self.0.len() < Masks::MOST {
            self.0.push(mask);
        }
        let place = self.0.iter().position(|known| *known == mask)?;
        Some(place as u8 + 1)
    }

    /// What `foreground_masks` points to.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.concat()
    }
}

pub(super) struct Foreground {
    entry: Entry,
    cells: Vec<u8>,
    masks: Masks,
}

impl Foreground {
    /// Reads each that has no wrong key, and adds what is wrong with them to `errors`.
    pub fn read_all(manifest: &Manifest, files: &Files, errors: &mut Errors) -> Vec<Foreground> {
        // The generator reports a wrong window.
        let window = &manifest.runtime.window;
        let window = window.on(&PLATFORM.screen, &mut Errors::default());
        let read = |name: &str, settings: &ForegroundEntry| {
            let placing = Placing {
                origin: settings.origin.clone(),
                ..Placing::default()
            };
            let entry = Entry::new(name, &placing, manifest.target)?;
            Foreground::read(entry, settings, &window, files)
        };
        let entries = manifest.foregrounds.0.iter();
        entries
            .filter(|(_, settings)| !settings.origin.is_faulty())
            .filter_map(|(name, settings)| errors.keep(read(name, settings)))
            .collect()
    }

    fn read(
        entry: Entry,
        settings: &ForegroundEntry,
        window: &Window,
        files: &Files,
    ) -> Result<Foreground> {
        let origin = &settings.origin;
        let layers = Layers {
            only: settings.layers.clone(),
            ..Layers::default()
        };
        let path = origin
            .read("source", &settings.source, files)?
            .path()
            .to_owned();
        let picture = read_layers(files, &path, &layers)
            .map_err(|error| error.or_at(origin.place_of("source")))?;
        let image = &picture.frames[0];
        let [left, top] = corner(image, window, settings)?;
        let is_on_black = !image.pixels.iter().any(|&pixel| is_clear(pixel));
        let is_in_front = |x: usize, y: usize| {
            let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
            let is_behind = |pixel| is_clear(pixel) || is_on_black && is_near(pixel, BLACK);
            x < image.width && y < image.height && !is_behind(image.get(x, y))
        };

        let mut masks = Masks::default();
        let mut cells = Vec::new();
        let screen = &PLATFORM.screen;
        for y in (0..screen.height).step_by(CELL) {
            for x in (0..screen.width).step_by(CELL) {
                let row = |y| (x..x + CELL).fold(0, |bits, x| bits << 1 | is_in_front(x, y) as u8);
                let number = masks.number(std::array::from_fn(|line| row(y + line)));
                cells.push(number.ok_or_else(|| {
                    let message = format!(
                        "a foreground may have {} shapes of cell that are partly in front, and the cell at x {x}, y {y} is one more",
                        Masks::MOST
                    );
                    let help = "fill the holes in its shapes, or repeat their edges on the grid of cells";
                    origin.error("source", message).help(help)
                })?);
            }
        }
        Ok(Foreground {
            entry,
            cells,
            masks,
        })
    }

    /// The cells as `__foreground_set` reads them.
    fn runs(&self) -> Vec<u8> {
        let runs = self.cells.chunk_by(|one, other| one == other);
        runs.flat_map(|run| run.chunks(255))
            .flat_map(|run| [run.len() as u8, run[0]])
            .chain([0])
            .collect()
    }
}

/// Where on the screen a picture's top left pixel is.
fn corner(image: &Image, window: &Window, settings: &ForegroundEntry) -> Result<[usize; 2]> {
    let screen = &PLATFORM.screen;
    let size = (image.width, image.height);
    if size == (screen.width, screen.height) {
        return Ok([0, 0]);
    }
    if size == (window.columns.len(), window.lines.len()) {
        return Ok([window.columns.start, window.lines.start]);
    }
    let message = format!(
        "the picture is {}x{}, and a foreground has the size of the screen, {}x{}, or of the window",
        image.width, image.height, screen.width, screen.height
    );
    let error = settings.origin.error("source", message);
    Err(error.help("save it with nothing trimmed").into())
}

impl Asset for Foreground {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn names(&self) -> Vec<Name> {
        let runtime = Runtime::of(Family::Spectrum);
        let headers = runtime.source("generated/foreground").headers.iter();
        headers
            .map(|header| generated_name(header, &self.entry))
            .collect()
    }

    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }

    fn demands(&self, used: &Used) -> Vec<(&'static str, usize)> {
        let is_set = used.contains(&self.entry.symbol("set"));
        vec![("__list_covers", is_set.into())]
    }

    fn variant(&self, _: usize, _: &Used) -> Result<Variant> {
        let [set, runs, masks] = ["set", "_runs", "_masks"].map(|end| self.entry.symbol(end));
        let code = format!(
            "{set}:\n        ld hl,{runs}\n        ld de,{masks}\n        jp __foreground_set\n"
        );
        let mut library = Library::default();
        for piece in [
            Piece::source(set, code).cold(),
            Piece::bytes(runs, self.runs()).cold(),
            Piece::bytes(masks, self.masks.bytes()).in_view(),
        ] {
            library.add(piece.owned_by(&self.entry));
        }
        Ok(Variant {
            library,
            ..Variant::default()
        })
    }
}

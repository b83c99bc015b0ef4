//! The Spectrum's blitters and sprite compiler.
//!
//! # How to add a blitter
//!
//! Write a module like `table.rs`, whose `draw` makes a routine for each [`dispatch::Start`] that
//! it is given and returns its cycles for any frame and position. Add it to [`Blitter`], and follow
//! the compiler's errors. Clipping, erasing, colour, the PUT modes, stamping and the sprite list
//! are added around it, and the tests in `tests/spectrum` try it once it is in their list too.

mod art;
mod automask;
mod band;
mod bytes;
mod cached;
mod cells;
mod checks;
pub(super) mod code;
mod colour;
mod compiled;
mod cut;
mod dispatch;
mod entries;
mod erase;
mod helpers;
mod inked;
mod path;
mod shifting;
mod table;
mod unrolled;

use tapesmith_art::Sheet;
use tapesmith_machine::spectrum::{PLATFORM, SCREEN};
use tapesmith_machine::{Bank, Family, Model, Target};
use tapesmith_program::header::{Header, PagingUse};
use tapesmith_source::{Diagnostic, Errors, Result};

use self::art::Art;
use self::cached::Cached;
use super::{CacheUse, Cost, Generator, Sprite};
use crate::assets::generated_name;
use crate::link::{Constants, Library, Name, Piece, Used};
use crate::manifest::{Blitter, Mode, RuntimeSettings, SpriteEntry, Window};
use crate::runtime::Runtime;

/// The Spectrum's generator, as the manifest's `[runtime]` table sets it up.
pub struct Spectrum {
    settings: RuntimeSettings,
    window: Window,
    /// The T-states that the beam takes for one line.
    line_cycles: u32,
    target: Target,
}

/// The runtime's variable that says which screen is drawn on.
const SELECTED_SCREEN: &str = "__screen";

/// The generated names that are newer than some programs, which may have such labels of their own.
const GIVING_WAY: [&str; 2] = ["NAME_prepare", "NAME_prepare_frames"];

fn has_second_screen(used: &Used) -> bool {
    runtime().is_touched(SELECTED_SCREEN, used)
}

/// The routine with which the program changes the screen on show, if it uses one.
fn flipping_routine(used: &Used) -> Option<&'static Header> {
    runtime().headers().find(|header| {
        header.paging == PagingUse::Changes
            && header.writes.contains(&SELECTED_SCREEN)
            && used.contains(header.name)
    })
}

fn runtime() -> &'static Runtime {
    Runtime::of(Family::Spectrum)
}

impl Spectrum {
    pub fn new(settings: &RuntimeSettings, target: Target, errors: &mut Errors) -> Spectrum {
        Spectrum {
            settings: settings.clone(),
            window: settings.window.on(&PLATFORM.screen, errors),
            line_cycles: target.model().timing.line,
            target,
        }
    }

    /// The bank that must be paged in for a sprite's own routines. What `at` alone puts in the
    /// window is loaded into bank 0.
    fn bank_of(&self, sprite: &Sprite) -> Option<Bank> {
        let window = &self.target.banks()?.window;
        let is_paged = sprite
            .entry
            .at
            .is_some_and(|at| window.contains(&at.into()));
        sprite.entry.bank.or(is_paged.then_some(0))
    }

    /// Refuses a listed sprite that would have to share the window with the second screen.
    fn check_flipping(&self, sprite: &Sprite, used: &Used) -> Result<()> {
        let (Some(banks), Some(bank), Some(flip)) = (
            self.target.banks(),
            self.bank_of(sprite),
            flipping_routine(used),
        ) else {
            return Ok(());
        };
        let second = banks.screens[1];
        if bank == second || !entries::is_listed(sprite, used) {
            return Ok(());
        }
        let message = format!(
            "`{}` is in bank {bank}, and `{}` has the sprite list draw it on the second screen, in bank {second}",
            sprite.entry.name, flip.name
        );
        let error = Diagnostic::error(message)
            .note(format!(
                "only one bank can be at ${:04X}",
                banks.window.start
            ))
            .help(format!(
                "set bank = {second}, or give it neither `bank` nor `at`"
            ));
        Err(error.into())
    }

    /// The beam on all the machines that can run the tape, for the sprite list.
    fn beam_constants(&self) -> [(&'static str, usize); 4] {
        let runs_it = |other: &&Target| other.can_run(self.target);
        let models = || {
            Target::ALL
                .iter()
                .filter(runs_it)
                .map(|other| other.model())
        };
        let most =
            |figure: &dyn Fn(&Model) -> u32| models().map(figure).max().unwrap_or(0) as usize;
        let first_line =
            |model: &Model| (model.timing.first_pixel + self.line_cycles / 2) / self.line_cycles;
        let latest = most(&first_line);
        let floating = most(&|model| first_line(model) * u32::from(model.has_floating_bus));
        [
            ("__first_line", latest),
            ("__early_lines", latest - floating),
            ("__longest_line", most(&|model| model.timing.line)),
            ("__longest_frame", most(&|model| model.timing.frame)),
        ]
    }
}

impl Generator for Spectrum {
    fn blitters(&self) -> &'static [Blitter] {
        Blitter::ALL
    }

    fn steps(&self) -> &'static [u8] {
        &[1, 2, 4, 8]
    }

    fn check_art(&self, settings: &SpriteEntry, sheet: &Sheet) -> Result<()> {
        checks::art(&self.settings, settings, sheet)
    }

    fn check(&self, sprite: &Sprite) -> Result<()> {
        checks::blitter(sprite)
    }

    fn names(&self, sprite: &Sprite) -> Vec<Name> {
        let has_one_colour = sprite.colour.is_some_and(|colour| !colour.is_from_art);
        let has = |header: &&Header| header.name != "NAME_colour" || has_one_colour;
        let mut names = Vec::new();
        for header in runtime()
            .source("generated/sprite")
            .headers
            .iter()
            .filter(has)
        {
            let name = generated_name(header, &sprite.entry);
            match header.name.split_once("MODE") {
                None if GIVING_WAY.contains(&header.name) => names.push(name.giving_way()),
                None => names.push(name),
                Some((before, after)) => names.extend(Mode::ALL.iter().map(|mode| Name {
                    name: format!(
                        "{}{mode}{after}",
                        before.replacen("NAME", &sprite.entry.name, 1)
                    ),
                    ..name.clone()
                })),
            }
        }
        names
    }

    fn demands(&self, sprite: &Sprite, used: &Used) -> Vec<(&'static str, usize)> {
        let mut demands = Vec::new();
        if sprite.colour.is_some() {
            demands.push(("background_size", SCREEN.len()));
        }
        let settings = &self.settings;
        let screens = 1 + usize::from(has_second_screen(used));
        if entries::is_listed(sprite, used) {
            let flips = flipping_routine(used).is_some();
            let pages = sprite.entry.bank.is_some() || flips;
            demands.extend([
                ("__list_tallest", entries::reach(sprite) + 1),
                ("__list_cuts", settings.list_clips.into()),
                ("__list_pages", pages.into()),
                ("__list_flips", flips.into()),
                ("__list_screens", screens),
                ("__list_layers", used.contains("slot_layer").into()),
                (
                    "__list_covers",
                    runtime().is_touched("foreground", used).into(),
                ),
            ]);
            // A program that asks for so many slots means to fill them.
            if settings.origin.has("list_length") {
                demands.push(("__saved_records", settings.list_length.0.into()));
            }
        }
        let uses_clipped =
            |mode| used.contains(&sprite.entry.symbol(&format!("draw_{mode}_clipped")));
        let is_cut = entries::is_clipped(self, sprite, used) || Mode::ALL.iter().any(uses_clipped);
        if is_cut && cut::suits(self, sprite.sheet.width) {
            demands.push(("__cut_steps", sprite.sheet.width.div_ceil(8) - 1));
        }
        if entries::has_quick_entry(self, sprite, used) {
            demands.push(("__row_counts", 1));
        }
        if entries::is_erased(sprite, used) {
            demands.push(("__saved_record", erase::record_size(sprite)));
        }
        if entries::is_erased(sprite, used) && settings.save_under > 0 {
            demands.push(("__saved_screens", screens));
        }
        demands
    }

    fn generate(&self, sprite: &Sprite, used: &Used) -> Result<(Library, Cost)> {
        self.check_flipping(sprite, used)?;
        Ok(entries::make(self, sprite, used))
    }

    fn cache_use(&self, sprite: &Sprite, used: &Used) -> Result<Option<CacheUse>> {
        if sprite.blitter != Blitter::Cached {
            return Ok(None);
        }
        let art = Art::of(sprite);
        let cached = Cached::new(&art, "", entries::is_clipped(self, sprite, used));
        let size = self.settings.sprite_cache.into();
        checks::cache_room(sprite, cached.least_room(), size)?;
        Ok(Some(cached.usage(size)))
    }

    fn constants(&self) -> Constants {
        let RuntimeSettings {
            keys,
            list_length,
            list_clips,
            save_under,
            attributes,
            sprite_cache,
            ..
        } = &self.settings;
        let mut constants = vec![
            ("sprite_list_length", list_length.0.into()),
            ("__list_clips", (*list_clips).into()),
            ("__line_cycles", self.line_cycles as usize),
            ("__save_under", (*save_under).into()),
            ("__saved_records", (*save_under).max(1).into()),
            ("__cache_size", (*sprite_cache).into()),
            ("__code_right", keys.right.0.into()),
            ("__code_left", keys.left.0.into()),
            ("__code_down", keys.down.0.into()),
            ("__code_up", keys.up.0.into()),
            ("__code_fire", keys.fire.0.into()),
        ];
        constants.extend(self.window.constants());
        constants.extend(self.beam_constants());
        if *attributes {
            constants.push(("background_size", SCREEN.len()));
        }
        constants
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value as i32))
            .collect()
    }

    fn tables(&self) -> Library {
        let mut library = Library::default();
        library.add(Piece::bytes("__key_names", key_names()));
        library
    }
}

/// Each key's name as `keys_test` takes it: bit 0 of each row of the keyboard, then bit 1, and so
/// on.
fn key_names() -> Vec<u8> {
    let keyboard = &PLATFORM.keyboard;
    let mut keys: Vec<_> = keyboard
        .keys()
        .filter(|&(_, row, _)| usize::from(row) < keyboard.rows.len())
        .collect();
    keys.sort_by_key(|&(_, row, bit)| (bit, row));
    let short_name = |(name, _, _): (&str, u8, u8)| match name {
        "shift" => 1,
        "symbol" => 2,
        "enter" => b'\r',
        "space" => b' ',
        _ => name.as_bytes()[0].to_ascii_uppercase(),
    };
    keys.into_iter().map(short_name).collect()
}

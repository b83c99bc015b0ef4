//! `[sprites.NAME]`: art, and a variant for each blitter that may draw it.

use std::path::Path;
use std::sync::Arc;

use tapesmith_art::settings::{LayoutVariation, Size};
use tapesmith_art::{
    Colours, Rows, Sheet, SpriteTable, is_art, load_sheet, size_in_name, sprite_table,
};
use tapesmith_machine::{Family, Target};
use tapesmith_program::header::SpriteShape;
use tapesmith_source::{Diagnostic, Error, Errors, Files, Result, Settings, listed};

use super::actor::Actor;
use super::{Asset, Data, Variant};
use crate::SpriteReport;
use crate::codegen::{Generator, Sprite};
use crate::link::{Entry, Linking, Name, Used};
use crate::manifest::{Blitter, Manifest, SpriteEntry};

/// The frame number is passed in an 8-bit register.
const MAX_FRAMES: usize = 256;

/// Code is made for each sprite before the build can tell whether it fits.
const MAX_SPRITES: usize = 1024;

pub(super) struct SpriteAsset {
    generator: Arc<dyn Generator>,
    /// With each blitter that it may have: one, unless it is `auto`.
    options: Vec<Sprite>,
    /// How many are drawn a frame, which weighs its time against the others'.
    weight: u8,
    /// Its measures, its durations, and its table in another engine's layout if one was asked for.
    data: Data,
    actor: Actor,
}

/// The name and settings of every sprite that has no wrong key, with folders opened out.
pub(crate) fn list_sprites(
    manifest: &Manifest,
    files: &Files,
    errors: &mut Errors,
) -> Vec<(String, SpriteEntry)> {
    let mut all = Vec::new();
    for (name, settings) in manifest
        .sprites
        .0
        .iter()
        .filter(|(_, settings)| !settings.origin.is_faulty())
    {
        let source = files.find(&settings.sheet.picture.source);
        if files.is_folder(&source) {
            all.extend(
                errors
                    .keep(in_folder(&source, settings, files))
                    .unwrap_or_default(),
            );
        } else {
            all.push((name.clone(), settings.clone()));
        }
    }
    if let Some((_, settings)) = all.get(MAX_SPRITES) {
        let message = format!(
            "the project has {} sprites, and the limit is {MAX_SPRITES}",
            all.len()
        );
        let help = "leave out those that are not used, or join pictures of one size into a sheet of frames";
        errors.add(settings.origin.error("source", message).help(help));
        all.clear();
    }
    all
}

/// `ships/hero_16x16.png` is the sprite `ships_hero`, with frames of 16x16.
fn in_folder(
    folder: &Path,
    settings: &SpriteEntry,
    files: &Files,
) -> Result<Vec<(String, SpriteEntry)>> {
    let origin = &settings.origin;
    if let Some(key) = ["symbol", "at"].into_iter().find(|key| origin.has(key)) {
        let error = origin.error(key, format!("`{key}` is for one sprite, not a folder"));
        return Err(error.help("give that sprite a table of its own").into());
    }
    let paths = files
        .list(folder)
        .map_err(|error| error.or_at(origin.place_of("source")))?;
    let mut found = Vec::new();
    for path in paths.into_iter().filter(|path| is_art(path)) {
        let inner = path.strip_prefix(folder).unwrap_or(&path);
        let mut name = inner.with_extension("").to_string_lossy().into_owned();
        let mut settings = settings.clone();
        if let Some((width, height)) = size_in_name(inner) {
            name.truncate(name.rfind(['_', '-', '.', ' ']).unwrap_or(name.len()));
            settings.sheet.grid.size.get_or_insert(Size(width, height));
        }
        settings.sheet.picture.source = path;
        found.push((name, settings));
    }
    if found.is_empty() {
        return Err(origin
            .error("source", format!("{} holds no pictures", folder.display()))
            .into());
    }
    Ok(found)
}

/// How art is read for a machine's own blitters.
fn usual_colours(target: Target) -> Colours {
    match target.family() {
        Family::Spectrum => Colours::Mono,
        Family::Oric => Colours::Oric,
    }
}

impl SpriteEntry {
    /// How the art is read for its `layout`.
    pub(crate) fn layout_colours(&self, target: Target) -> Colours {
        self.layout
            .layout
            .map_or(usual_colours(target), |layout| layout.colours())
    }

    /// The sheet and its table, as `tapesmith sprite` would make them from the same keys.
    pub(crate) fn lay_out(&self, target: Target, files: &Files) -> Result<(Sheet, SpriteTable)> {
        let located = |error: Error| error.or_at(self.origin.place());
        let sheet = load_sheet(&self.sheet, files, self.layout_colours(target)).map_err(located)?;
        let table = sprite_table(&self.layout, &sheet).map_err(located)?;
        Ok((sheet, table))
    }

    /// Refuses what the machine's blitters cannot do, and keys that would do nothing.
    fn check(&self, generator: &dyn Generator, target: Target) -> Result<()> {
        let origin = &self.origin;
        let mut errors = Errors::default();
        errors.keep(
            self.sheet
                .check_applies(&[usual_colours(target), self.layout_colours(target)]),
        );
        if self.layout.layout.is_none() {
            errors.keep(origin.refuse_all(
                LayoutVariation::SCHEMA,
                "it varies a `layout`, and there is none",
            ));
        }
        if let Some(blitter) = self
            .drawing
            .blitter
            .0
            .filter(|blitter| !generator.blitters().contains(blitter))
        {
            let known = listed(
                generator
                    .blitters()
                    .iter()
                    .map(|blitter| blitter.name())
                    .chain(["auto"]),
            );
            errors.add(origin.error(
                "blitter",
                format!("`blitter` must be {known} on the {target}, not `{blitter}`"),
            ));
        }
        if let Some(step) = self
            .layout
            .step
            .filter(|step| !generator.steps().contains(step))
        {
            let mut steps = generator.steps().to_vec();
            steps.sort_unstable();
            errors.add(origin.error(
                "step",
                format!(
                    "`step` must be {} on the {target}, not {step}",
                    listed(steps)
                ),
            ));
        }
        errors.finish()
    }
}

impl SpriteAsset {
    pub fn read(
        name: &str,
        settings: &SpriteEntry,
        generator: &Arc<dyn Generator>,
        target: Target,
        files: &Files,
    ) -> Result<SpriteAsset> {
        let origin = &settings.origin;
        let mut errors = Errors::default();
        let entry = errors.keep(Entry::new(name, &settings.placing, target));
        errors.keep(settings.check(&**generator, target));
        let sheet = load_sheet(&settings.sheet, files, usual_colours(target));
        let sheet = errors.keep(sheet.map_err(|error| error.or_at(origin.place())));
        errors.finish()?;
        let (entry, sheet) = entry.zip(sheet).expect("there was no error");
        if sheet.frames.len() > MAX_FRAMES {
            let message = format!(
                "`{}` has {} frames, and the limit is {MAX_FRAMES}",
                entry.name,
                sheet.frames.len()
            );
            let error = Diagnostic::error(message).at(entry.place);
            return Err(error
                .help("choose some with `frames`, or split the sheet")
                .into());
        }
        generator.check_art(settings, &sheet)?;

        let data = tables(&entry, &sheet, settings, target, files)?;
        let sprite = Sprite::new(entry, sheet, settings, generator.steps()[0]);
        let actor = Actor::new(&sprite, &settings.acting, target)?;
        let chosen = settings.drawing.blitter.0;
        let blitters = generator
            .blitters()
            .iter()
            .filter(|&&blitter| chosen.is_none_or(|chosen| chosen == blitter));
        let mut options: Vec<_> = blitters
            .map(|&blitter| Sprite {
                blitter,
                ..sprite.clone()
            })
            .collect();
        let first = generator.check(&options[0]);
        options.retain(|sprite| generator.check(sprite).is_ok());
        if options.is_empty() {
            first.map_err(|error| error.or_at(origin.place_of("blitter")))?;
        }
        let weight = settings.drawing.weight;
        Ok(SpriteAsset {
            generator: Arc::clone(generator),
            options,
            weight,
            data,
            actor,
        })
    }

    fn generate(&self, sprite: &Sprite, used: &Used) -> Result<Variant> {
        let Sprite {
            entry,
            sheet,
            blitter,
            step,
            ..
        } = sprite;
        let located = |error: Error| error.or_at(entry.place.clone());
        let used = &self.actor.completed(used);
        let cache = self.generator.cache_use(sprite, used).map_err(located)?;
        let (code, cost) = self.generator.generate(sprite, used).map_err(located)?;
        let mut library = self.data.library();
        library.extend(code);
        self.actor.add_to(&mut library, used)?;
        let cycles = u64::from(cost.draw.mean + cost.erase.mean) * u64::from(self.weight);
        let report = SpriteReport {
            name: entry.name.clone(),
            width: sheet.width,
            height: sheet.height,
            frames: sheet.frames.len(),
            blitter: *blitter,
            is_auto: sprite.is_auto,
            step: *step,
            bytes: 0,
            cost,
            weight: self.weight,
            cache,
        };
        Ok(Variant {
            library,
            cycles,
            report: Some(report),
        })
    }
}

/// What a sprite has whatever its blitter.
fn tables(
    entry: &Entry,
    sheet: &Sheet,
    settings: &SpriteEntry,
    target: Target,
    files: &Files,
) -> Result<Data> {
    let mut data = Data::new(entry.clone());
    data.constants = sheet.constants();
    if !sheet.durations.is_empty() {
        data.tables
            .push(("durations".into(), sheet.duration_ticks()));
    }
    if settings.layout.layout.is_some() {
        let (_, table) = settings.lay_out(target, files)?;
        data.tables.push(("table".into(), table.bytes));
        data.constants.extend(
            table
                .constants
                .into_iter()
                .map(|(name, value)| (format!("table_{name}"), value)),
        );
    }
    data.measured(false)
}

impl Asset for SpriteAsset {
    fn entry(&self) -> &Entry {
        &self.data.entry
    }

    fn names(&self) -> Vec<Name> {
        let sprite @ Sprite {
            entry, sheet, step, ..
        } = &self.options[0];
        let shape = SpriteShape {
            name: entry.name.clone(),
            frames: sheet.frames.len(),
            width: sheet.width,
            height: sheet.height,
            step: *step,
            split_line: sheet.colours == Colours::Oric && sheet.rows != Rows::All,
        };
        let generated = self.generator.names(sprite).into_iter();
        let generated = generated.map(|name| Name {
            sprite: Some(shape.clone()),
            ..name
        });
        generated
            .chain(self.data.names_with(Linking::IfUsed))
            .chain(self.actor.names())
            .collect()
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.options[0].sheet.warnings
    }

    fn demands(&self, used: &Used) -> Vec<(&'static str, usize)> {
        let used = &self.actor.completed(used);
        let mut demands = self.generator.demands(&self.options[0], used);
        demands.extend(self.actor.demands(used));
        demands
    }

    fn variant_count(&self) -> usize {
        self.options.len()
    }

    fn variant(&self, index: usize, used: &Used) -> Result<Variant> {
        self.generate(&self.options[index], used)
    }

    fn alternatives(&self, index: usize, used: &Used) -> Vec<(String, Variant)> {
        let sprite = &self.options[index];
        let with_blitter = |&blitter: &Blitter| {
            (
                format!("blitter = \"{blitter}\""),
                Sprite {
                    blitter,
                    ..sprite.clone()
                },
            )
        };
        let with_step = |&step: &u8| {
            (
                format!("step = {step}"),
                Sprite {
                    step,
                    ..sprite.clone()
                },
            )
        };
        let blitters = self
            .generator
            .blitters()
            .iter()
            .filter(|&&blitter| blitter != sprite.blitter);
        let steps = self
            .generator
            .steps()
            .iter()
            .filter(|&&step| step > sprite.step);
        let others = blitters.map(with_blitter).chain(steps.map(with_step));
        let possible = others.filter(|(_, other)| self.generator.check(other).is_ok());
        possible
            .filter_map(|(setting, other)| Some((setting, self.generate(&other, used).ok()?)))
            .collect()
    }

    fn is_budgeted(&self) -> bool {
        true
    }
}

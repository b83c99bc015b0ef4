//! `[sprites.NAME]`: art, and how it is to be drawn.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapesmith_art::{
    Colours, Sheet, SpriteTable, is_art, layout_colours, load_sheet_sized, size_in_name, sprite_table,
};
use tapesmith_link::{Entry, Runtime, Sprite};
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table, listed};
use walkdir::WalkDir;

use crate::data::Data;

/// The frame number is passed in an 8-bit register.
const MAX_FRAMES: usize = 256;

/// A sprite as the manifest asks for it.
pub(crate) struct Wanted<Style> {
    /// With each blitter that it may have: one, unless it is `auto`.
    pub options: Vec<Sprite<Style>>,
    pub is_auto: bool,
    /// How many are drawn a frame, which weighs its time against the others'.
    pub weight: u32,
    /// Its measures, its durations, and its table in another engine's layout if one was asked for.
    pub data: Data,
}

/// One picture of a `[sprites.NAME]` table, which may name a whole folder.
pub(crate) struct Art {
    pub name: String,
    pub table: Table,
    pub size: Option<(usize, usize)>,
}

/// Every sprite of the manifest, with folders opened out.
pub(crate) fn list(manifest: &Table, files: &Files) -> Result<Vec<Art>> {
    let mut all = Vec::new();
    for (name, table) in manifest.tables("sprites")? {
        match table.path("source")?.filter(|path| path.is_dir()) {
            Some(folder) => all.extend(in_folder(&folder, &table, files)?),
            None => all.push(Art { name, table, size: None }),
        }
    }
    Ok(all)
}

/// `ships/hero_16x16.png` is the sprite `ships_hero`, with frames of 16x16.
fn in_folder(folder: &Path, table: &Table, files: &Files) -> Result<Vec<Art>> {
    if let Some(key) = ["symbol", "at"].into_iter().find(|key| table.has(key)) {
        return Err(table
            .error(key, format!("`{key}` is for one sprite, not a folder"))
            .help("give that sprite a table of its own")
            .into());
    }
    files.watch(folder);
    let source = table.require::<String>("source")?;
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
    {
        let entry =
            entry.map_err(|error| table.error("source", format!("cannot list this folder: {error}")))?;
        if entry.file_type().is_file() && is_art(entry.path()) {
            let inner: PathBuf = entry.path().strip_prefix(folder).unwrap_or(entry.path()).into();
            let (stem, size) =
                (inner.with_extension("").to_string_lossy().into_owned(), size_in_name(&inner));
            let without_size = size.and_then(|_| Some(stem[..stem.rfind(['_', '-', '.', ' '])?].to_owned()));
            let table = table.clone().with("source", Some(format!("{source}/{}", inner.display())));
            found.push(Art { name: without_size.unwrap_or(stem), table, size });
        }
    }
    if found.is_empty() {
        return Err(table.error("source", format!("{} holds no pictures", folder.display())).into());
    }
    Ok(found)
}

pub(crate) fn read<R: Runtime>(
    art: &Art,
    runtime: &R,
    target: Target,
    files: &Files,
) -> Result<Wanted<R::Style>> {
    let Art { name, table, size } = art;
    let entry = Entry::read(name, table, target)?;
    let names: Vec<_> = R::BLITTERS.iter().chain(&["auto"]).map(|&name| (name, name)).collect();
    let blitter = table.choice("blitter", &names)?.unwrap_or(R::BLITTERS[0]);
    let step = table.get("step")?.unwrap_or(R::STEPS[0]);
    if !R::STEPS.contains(&step) {
        let mut steps = R::STEPS.to_vec();
        steps.sort_unstable();
        return Err(table
            .error("step", format!("`step` must be {} on the {target}, not {step}", listed(steps)))
            .into());
    }
    let weight = table.get::<u8>("weight")?.unwrap_or(1).into();
    let located = |error: tapesmith_source::Error| error.or_at(entry.place.clone());
    let sheet = Arc::new(load_sheet_sized(table, files, R::COLOURS, *size).map_err(located)?);
    if sheet.frames.len() > MAX_FRAMES {
        let message =
            format!("`{}` has {} frames, and the limit is {MAX_FRAMES}", entry.name, sheet.frames.len());
        return Err(Diagnostic::error(message)
            .at(entry.place)
            .help("choose some with `frames`, or split the sheet")
            .into());
    }
    let style = runtime.style(table, &sheet).map_err(located)?;
    let is_auto = blitter == "auto";
    let with = |blitter| Sprite {
        entry: entry.clone(),
        sheet: Arc::clone(&sheet),
        blitter,
        step,
        style: style.clone(),
    };
    let mut options: Vec<_> =
        R::BLITTERS.iter().filter(|&&one| is_auto || one == blitter).map(|&one| with(one)).collect();
    let first = runtime.check(&options[0]);
    options.retain(|sprite| runtime.check(sprite).is_ok());
    if options.is_empty() {
        first.map_err(|error| error.or_at(table.place_of("blitter")))?;
    }
    let mut data = Data { entry: entry.clone(), tables: Vec::new(), constants: sheet.constants() };
    if !sheet.durations.is_empty() {
        data.tables.push(("durations".into(), sheet.duration_ticks()));
    }
    if layout_colours(&art.table)?.is_some() {
        let (_, laid_out) = art.lay_out(target, files)?;
        data.tables.push(("table".into(), laid_out.bytes));
        data.constants
            .extend(laid_out.constants.into_iter().map(|(name, value)| (format!("table_{name}"), value)));
    }
    Ok(Wanted { options, is_auto, weight, data: data.measured(false)? })
}

impl Art {
    /// The sheet and its table, as `tapesmith sprite` would make them from the same keys.
    pub fn lay_out(&self, target: Target, files: &Files) -> Result<(Sheet, SpriteTable)> {
        let usual = if target == Target::Oric { Colours::Oric } else { Colours::Mono };
        let colours = layout_colours(&self.table)?.unwrap_or(usual);
        let sheet = load_sheet_sized(&self.table, files, colours, self.size)
            .map_err(|error| error.or_at(self.table.place()))?;
        let table = sprite_table(&self.table, &sheet).map_err(|error| error.or_at(self.table.place()))?;
        Ok((sheet, table))
    }
}

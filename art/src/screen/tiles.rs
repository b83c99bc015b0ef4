//! Tiles and fonts: many small pictures in one table.

use std::collections::{BTreeMap, HashSet};

use crate::load::load_pieces;
use crate::settings::{GridSettings, ShapeSettings, SheetSettings, Size};
use crate::{Colours, Image};
use tapesmith_machine::{Family, Target};
use tapesmith_source::{Error, Files, Origin, Result, Settings};

use crate::screen::cutting::Cutting;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, WHITE};
use crate::screen::preview::Preview;
use crate::screen::{
    Converted, FitSettings, TileColours, TileMap, TileOrder, TileSettings, oric, spectrum,
};

/// In a picture of more pixels than this, the top is tried first, so that a hopeless one is
/// refused at once.
const LARGE: usize = 1 << 20;
/// The pixels of that top part.
const TOP: usize = 1 << 17;

/// Tiles before they are put in order, as one picture of bytes.
struct TileSheet {
    /// A tile's size in pixels.
    size: (usize, usize),
    /// A tile's width in bytes.
    span: usize,
    /// Tiles in a row.
    columns: usize,
    /// Line after line.
    bytes: Vec<u8>,
    /// One for each 8 lines of a column of bytes, or none.
    attributes: Vec<u8>,
}

pub(crate) fn convert(
    settings: &TileSettings,
    is_font: bool,
    target: Target,
    files: &Files,
) -> Result<Converted> {
    let job = &Job::new(&settings.picture, &settings.fit, files)?;
    let origin = &settings.origin;
    let family = target.family();
    // The Spectrum colours cells of 8 lines. The Oric's colours stand among its pixels.
    let has_cells = family == Family::Spectrum;
    let is_plain =
        !has_cells || is_font || settings.shape.ink.is_some() || settings.shape.threshold.is_some();
    let attributes = settings.attributes.unwrap_or(if is_plain {
        TileColours::None
    } else {
        TileColours::Separate
    });
    if !has_cells && matches!(attributes, TileColours::Separate | TileColours::After) {
        let message = format!(
            "on the {family}, `{}` must be none or inline, not `{attributes}`",
            origin.name("attributes")
        );
        return Err(origin.error("attributes", message).into());
    }
    let order = settings.order.unwrap_or(if has_cells && !is_font {
        TileOrder::Cells
    } else {
        TileOrder::Rows
    });
    // With no map, nothing would tell where a merged tile went.
    let merge = settings
        .merge
        .unwrap_or(!is_font && settings.map != Some(TileMap::None));
    let map = settings
        .map
        .unwrap_or(if merge { TileMap::Bytes } else { TileMap::None });
    let mut grid = settings.grid.clone();
    let Size(width, _) = *grid
        .size
        .get_or_insert(Size(family.platform().screen.byte_width, 8));
    // A level may well be built of plain tiles, or of their quarters.
    let usual_block = if is_font { usize::MAX } else { width / 2 };
    if has_cells {
        attributes.check_order(order, origin)?;
    }

    let mut converted = Converted::new(Vec::new(), Preview::new(Image::default(), None));
    let sheet = match attributes {
        TileColours::None => {
            let TileSettings {
                picture,
                shape,
                origin,
                ..
            } = settings.clone();
            let sheet = SheetSettings {
                picture,
                grid,
                shape,
                origin,
                ..SheetSettings::default()
            };
            plain(job, &sheet, family, usual_block, &mut converted)?
        }
        _ => coloured(job, &grid, family, usual_block, map, &mut converted)?,
    };
    let total = sheet.bytes.len() / (sheet.span * sheet.size.1);
    let mut known = BTreeMap::new();
    let mut numbers = Vec::with_capacity(total);
    let mut data = Vec::new();
    let mut colours = Vec::new();
    let mut count = 0;
    for index in 0..total {
        let tile = sheet.tile(index, order, attributes);
        let number = if merge {
            *known.entry(tile.clone()).or_insert(count)
        } else {
            count
        };
        if number == count {
            data.extend(tile.0);
            colours.extend(tile.1);
            count += 1;
        }
        numbers.push(number);
    }

    let mut constants = vec![
        ("count", count),
        ("width", sheet.size.0),
        ("height", sheet.size.1),
        ("stride", data.len() / count),
    ];
    converted.tables[0].1 = data;
    if attributes == TileColours::Separate {
        converted.tables.push(("attributes".into(), colours));
    }
    if map != TileMap::None {
        converted
            .tables
            .push(("map".into(), map_bytes(job, &numbers, count, map)?));
        constants.extend([
            ("map_width", sheet.columns),
            ("map_height", total / sheet.columns),
        ]);
    }
    converted.constants = constants
        .into_iter()
        .map(|(name, value)| (name.into(), value as i32))
        .collect();
    Ok(converted)
}

/// How many tiles a map can tell apart.
fn capacity(map: TileMap) -> usize {
    match map {
        TileMap::Bytes => 0x100,
        TileMap::Words => 0x10000,
        TileMap::None => usize::MAX,
    }
}

fn too_many(job: &Job, count: impl std::fmt::Display, map: TileMap) -> Error {
    let message = format!(
        "{} has {count} tiles, and the map can number {}",
        job.path().display(),
        capacity(map)
    );
    let [words, none] = ["words", "none"].map(|value| job.spell("map", value));
    let words = if map == TileMap::Words {
        String::new()
    } else {
        format!("{words} for two bytes an entry, or ")
    };
    job.error(message).help(format!("use {words}{none}")).into()
}

fn map_bytes(job: &Job, numbers: &[usize], count: usize, map: TileMap) -> Result<Vec<u8>> {
    if count > capacity(map) {
        return Err(too_many(job, count, map));
    }
    let width = if map == TileMap::Words { 2 } else { 1 };
    Ok(numbers
        .iter()
        .flat_map(|number| number.to_le_bytes().into_iter().take(width))
        .collect())
}

/// Ink alone, by the same rules as a sprite's.
fn plain(
    job: &Job,
    sheet: &SheetSettings,
    family: Family,
    usual_block: usize,
    converted: &mut Converted,
) -> Result<TileSheet> {
    job.origin
        .refuse_all(FitSettings::SCHEMA, "it is for tiles that have attributes")?;
    let pixels = family.platform().screen.byte_width;
    let always = match family {
        Family::Spectrum => 0,
        Family::Oric => oric::ula::BLANK,
    };
    let art = load_pieces(sheet, job.files, Colours::Mono, usual_block)?;
    let picture = job.open(Vec::new())?.picture;
    let width = art.width;
    let height = art.height;
    let count = art.frames.len();
    let columns = Cutting::tiles(job, &picture, &sheet.grid)?.columns;
    let columns = if count.is_multiple_of(columns) {
        columns
    } else {
        count
    };
    let span = width.div_ceil(pixels);

    let mut bytes = Vec::with_capacity(count * span * height);
    for row in art.frames.chunks(columns) {
        for y in 0..height {
            for frame in row {
                bytes.extend(
                    (0..span)
                        .map(|byte| always | frame.ink.bits((byte * pixels) as i32, y, pixels)),
                );
            }
        }
    }
    let shown = Image::from_fn(columns * width, count / columns * height, |x, y| {
        if art.frames[y / height * columns + x / width]
            .ink
            .get(x % width, y % height)
        {
            WHITE
        } else {
            BLACK
        }
    });
    converted.preview = Preview::new(shown, None);
    converted.warnings = art.warnings;
    Ok(TileSheet {
        size: (width, height),
        span,
        columns,
        bytes,
        attributes: Vec::new(),
    })
}

/// The whole picture as the machine would show it.
fn coloured(
    job: &Job,
    grid: &GridSettings,
    family: Family,
    usual_block: usize,
    map: TileMap,
    converted: &mut Converted,
) -> Result<TileSheet> {
    job.origin.refuse_all(
        ShapeSettings::SCHEMA,
        "it is for tiles that have no attributes",
    )?;
    let pixels = family.platform().screen.byte_width;
    let (unit_height, unit) = match family {
        Family::Spectrum => (8, "cells of 8x8 pixels"),
        Family::Oric => (1, "bytes of 6 pixels"),
    };
    let picture = job.open(Vec::new())?.picture;
    let enlarged = job.picture.check_scale(&picture, grid, usual_block)?;
    converted.warnings.extend(enlarged);
    let cutting = Cutting::tiles(job, &picture, grid)?;
    let Cutting {
        size: size @ (width, height),
        columns,
        ..
    } = cutting;
    if width % pixels != 0 || height % unit_height != 0 {
        let error = job.origin.error(
            "size",
            format!("tiles in colour are whole {unit}, and {width}x{height} is not"),
        );
        return Err(error
            .help(format!(
                "change the size, or use {}",
                job.spell("attributes", "none")
            ))
            .into());
    }
    let (bytes, attributes);
    if family == Family::Oric {
        try_top(job, &cutting, map, |top| Ok(oric::encode(job, top)?.1))?;
        (bytes, converted.preview) = oric::encode(job, &cutting)?;
        attributes = Vec::new();
    } else {
        let (job, warning) = &spectrum::settle_bright(job, &cutting);
        converted.warnings.extend(warning.clone());
        try_top(job, &cutting, map, |top| Ok(spectrum::encode(job, top)?.1))?;
        let (cells, preview) = spectrum::encode(job, &cutting)?;
        let lines = cells
            .cells
            .chunks(cells.columns)
            .flat_map(|row| (0..8).map(move |y| (row, y)));
        bytes = lines
            .flat_map(|(row, y)| row.iter().map(move |cell| cell.rows[y]))
            .collect();
        attributes = cells.cells.iter().map(|cell| cell.attribute).collect();
        converted.preview = preview;
    }
    Ok(TileSheet {
        size,
        span: width / pixels,
        columns,
        bytes,
        attributes,
    })
}

/// Refuses a large picture if its top alone has faults, or more tiles than the map can number.
fn try_top(
    job: &Job,
    cutting: &Cutting,
    map: TileMap,
    encode: impl Fn(&Cutting) -> Result<Preview>,
) -> Result<()> {
    let top = cutting.top(TOP);
    if cutting.width() * cutting.height() <= LARGE || top.height() == cutting.height() {
        return Ok(());
    }
    let preview = encode(&top).map_err(|mut error| {
        let note = format!(
            "the picture is large, so only its first {} lines were checked",
            top.height()
        );
        error.diagnostics[0].notes.push(note);
        error
    })?;
    let shown = preview.picture();
    let (width, height) = top.size;
    let tile = |index: usize| {
        let (left, upper) = top.corner(index);
        Image::from_fn(width, height, |x, y| shown.get(left + x, upper + y)).pixels
    };
    let different: HashSet<_> = (0..top.pieces.len()).map(tile).collect();
    if different.len() > capacity(map) {
        return Err(too_many(job, format!("at least {}", different.len()), map));
    }
    Ok(())
}

impl TileColours {
    /// Refuses an order of bytes that the Spectrum's attributes cannot stand among.
    pub(crate) fn check_order(self, order: TileOrder, origin: &Origin) -> Result<()> {
        if self != TileColours::Inline || order != TileOrder::Rows {
            return Ok(());
        }
        let message = "an attribute can follow each cell only if the cell's bytes come together";
        let help = format!("add `{}`", origin.spell("order", "cells"));
        Err(origin.error("attributes", message).help(help).into())
    }
}

/// One tile's lines of `span` bytes in another order, and its attributes if they are separate.
pub(crate) fn arranged(
    bytes: &[u8],
    attributes: &[u8],
    span: usize,
    order: TileOrder,
    place: TileColours,
) -> (Vec<u8>, Vec<u8>) {
    let sheet = TileSheet {
        size: (8 * span, bytes.len() / span),
        span,
        columns: 1,
        bytes: bytes.into(),
        attributes: attributes.into(),
    };
    sheet.tile(0, order, place)
}

impl TileSheet {
    /// A tile's bytes, and its attributes if they are separate.
    fn tile(&self, index: usize, order: TileOrder, place: TileColours) -> (Vec<u8>, Vec<u8>) {
        let span = self.span;
        let height = self.size.1;
        let pitch = self.span * self.columns;
        let left = index % self.columns * span;
        let top = index / self.columns * height;
        // Each byte's column and line within the tile.
        let mut walk: Vec<(usize, usize)> = (0..span * height)
            .map(|at| (at % span, at / span))
            .collect();
        match order {
            TileOrder::Rows => {}
            TileOrder::Cells => walk.sort_unstable_by_key(|&(x, y)| (y / 8, x, y)),
            TileOrder::Columns => walk.sort_unstable(),
        }
        let mut bytes = Vec::new();
        let mut colours = Vec::new();
        for (x, y) in walk {
            bytes.push(self.bytes[(top + y) * pitch + left + x]);
            if y % 8 == 7 && !self.attributes.is_empty() {
                let to = if place == TileColours::Inline {
                    &mut bytes
                } else {
                    &mut colours
                };
                to.push(self.attributes[(top + y) / 8 * pitch + left + x]);
            }
        }
        if place == TileColours::After {
            bytes.append(&mut colours);
        }
        (bytes, colours)
    }
}

//! Sheets as the tables that engines read.

mod labels;
mod model;
mod presets;

use tapesmith_source::{Origin, Result, Settings};

pub(crate) use self::model::Plane;
use self::model::{Loop, Model, Plan};
pub use self::presets::Layout;
use self::presets::{ORIC, REAL};
use crate::export::{self, Data, Format};
use crate::settings::{LayoutSettings, LayoutVariation};
use crate::{Colours, Rows, Sheet, split_line_table};

/// The largest table, in bytes: a 4096x4096 sheet at a byte a pixel, mirrored and masked, is half
/// of it.
const MAX_TABLE_SIZE: usize = 128 << 20;

/// A sheet in some layout.
#[derive(Clone, Debug)]
pub struct SpriteTable {
    /// The table.
    pub bytes: Vec<u8>,
    /// How to find things in it, each with the suffix of its label: `frame_stride`, `columns` and
    /// so on. The sheet's own measures are in [`Sheet::constants`].
    pub constants: Vec<(String, i32)>,
    layout: Layout,
    step: usize,
    /// Nothing for split-line blocks.
    plan: Option<Plan>,
}

/// The REAL table: for each row of each frame, a mask byte and a sprite byte for every 8 pixels.
///
/// With a `step` under 8, each frame is followed by its copies shifted right by `step`, twice
/// `step`, ... pixels, all as wide as the largest shift needs.
pub fn real_table(sheet: &Sheet, step: usize) -> Vec<u8> {
    Plan::new(REAL, REAL.order.to_vec(), sheet, step.max(1)).bytes(sheet)
}

/// As [`real_table`], for an Oric sprite on every line: 6 pixels a byte, and bit 6 set in each.
pub fn oric_table(sheet: &Sheet, step: usize) -> Vec<u8> {
    Plan::new(ORIC, ORIC.order.to_vec(), sheet, step.max(1)).bytes(sheet)
}

/// Lays a sheet out as `settings` say. Without `layout`, the sheet's colours choose: `real`,
/// `split-line` (`oric` if its rows are `all`) or `bytes`.
pub fn sprite_table(settings: &LayoutSettings, sheet: &Sheet) -> Result<SpriteTable> {
    let origin = &settings.origin;
    let layout = match (settings.layout, sheet.colours) {
        (None | Some(Layout::SplitLine), _) if sheet.rows == Rows::All => Layout::Oric,
        (Some(layout), _) => layout,
        (None, Colours::Mono) => Layout::Real,
        (None, Colours::Oric) => Layout::SplitLine,
        (None, Colours::Indexed) => Layout::Bytes,
    };
    let step = read_step(settings, layout.model().map_or(6, |model| model.pixels))?;
    let Some(mut model) = layout.model() else {
        origin.refuse_all(
            LayoutVariation::SCHEMA,
            "the split-line block has one order",
        )?;
        let bytes = split_line_table(sheet, step)?;
        let constants = labels::split_line_constants(sheet, step);
        return Ok(SpriteTable {
            bytes,
            constants,
            layout,
            step,
            plan: None,
        });
    };
    let order = presets::vary(&settings.variation, &mut model)?;
    check_frame_size(origin, layout, &model, sheet)?;
    let plan = Plan::new(model, order, sheet, step);
    if plan.size > MAX_TABLE_SIZE {
        let message = format!(
            "the table would be {} MiB; the limit is {}",
            plan.size >> 20,
            MAX_TABLE_SIZE >> 20
        );
        return Err(origin
            .error("layout", message)
            .help(format!("choose fewer `{}`", origin.name("frames")))
            .into());
    }
    Ok(SpriteTable {
        bytes: plan.bytes(sheet),
        constants: labels::constants(&plan),
        layout,
        step,
        plan: Some(plan),
    })
}

fn read_step(settings: &LayoutSettings, pixels: usize) -> Result<usize> {
    let step = settings
        .step
        .filter(|_| pixels > 1)
        .map_or(pixels, usize::from);
    if !(1..=pixels).contains(&step) {
        let origin = &settings.origin;
        let message = format!(
            "`{}` must be from 1 to {pixels} in this layout, not {step}",
            origin.name("step")
        );
        return Err(origin.error("step", message).into());
    }
    Ok(step)
}

fn check_frame_size(origin: &Origin, layout: Layout, model: &Model, sheet: &Sheet) -> Result<()> {
    let width = sheet.width;
    let height = sheet.height;
    let wanted = if model.rotate && (width != 16 || height != 16 && height != 24) {
        "of 16x16 or 16x24"
    } else if model.arrays && (width > 320 || height > 200) {
        "no larger than the screen's 320x200"
    } else {
        return Ok(());
    };
    let error = origin.error(
        "layout",
        format!("the `{layout}` layout takes frames {wanted}, not {width}x{height}"),
    );
    Err(error
        .help(format!(
            "cut them with `{}`, or grow them with `{}`",
            origin.name("size"),
            origin.name("pad")
        ))
        .into())
}

impl SpriteTable {
    /// The table as a file. Source files also get the sheet's constants and durations, a label for
    /// each frame and its picture in a comment. `sheet` is the one that the table was made from.
    pub fn export(&self, sheet: &Sheet, format: Format, name: &str) -> Result<Vec<u8>> {
        let plan = self.plan.as_ref();
        let mut table = Data::new("", self.bytes.clone());
        if format == Format::Agd {
            let is_plain = |plan: &Plan| {
                plan.model.rotate && plan.size == sheet.frames.len() * sheet.height * 2
            };
            if !plan.is_some_and(is_plain) {
                let message = "AGD source holds only the `agd` layout with no `step`: its compiler does the shifting";
                return Err(tapesmith_source::Diagnostic::error(message).into());
            }
        }
        if format.is_source() {
            table.about = format!(
                "{} of {}x{} in the {} layout",
                frames(sheet),
                sheet.width,
                sheet.height,
                self.layout
            );
            table.is_words = plan.is_some_and(|plan| plan.model.arrays);
            table.marks = plan.map_or_else(
                || labels::split_line_marks(sheet, self.step),
                |plan| labels::marks(plan, sheet),
            );
        }
        let mut tables = vec![table];
        if !sheet.durations.is_empty() {
            let about = "Each frame's duration in 50 Hz ticks".into();
            tables.push(Data {
                about,
                ..Data::new("durations", sheet.duration_ticks())
            });
        }
        export::write(
            format,
            name,
            &tables,
            &[sheet.constants(), self.constants.clone()].concat(),
        )
    }

    /// The format that an output's extension means for this table: as [`Format::for_path`], except
    /// that `.bas` is QBasic for a byte a pixel.
    pub fn format_for(&self, path: &std::path::Path) -> Option<Format> {
        match Format::for_path(path) {
            Some(Format::Boriel)
                if self
                    .plan
                    .as_ref()
                    .is_some_and(|plan| plan.model.pixels == 1) =>
            {
                Some(Format::QBasic)
            }
            format => format,
        }
    }

    /// One line for a user: `4 frames of 16x16, 8 shifts each, real layout, 3072 bytes`.
    pub fn summary(&self, sheet: &Sheet) -> String {
        let copies = self
            .plan
            .as_ref()
            .map_or(6_usize.div_ceil(self.step), |plan| plan.count(Loop::Shift));
        let shifts = if copies > 1 {
            format!(", {copies} shifts each")
        } else {
            String::new()
        };
        let Sheet { width, height, .. } = sheet;
        format!(
            "{} of {width}x{height}{shifts}, {} layout, {} bytes",
            frames(sheet),
            self.layout,
            self.bytes.len()
        )
    }
}

fn frames(sheet: &Sheet) -> String {
    format!(
        "{} frame{}",
        sheet.frames.len(),
        if sheet.frames.len() == 1 { "" } else { "s" }
    )
}

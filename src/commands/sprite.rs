//! `tapesmith sprite`.

use std::path::PathBuf;

use tapesmith_art::export::{self, Format};
use tapesmith_art::{layout_colours, load_sheet, size_in_name, sprite_table};
use tapesmith_source::{Diagnostic, Files, Outputs, Result, Table, Value};

use crate::ui;

const EXAMPLES: &str = "\
Examples:
  tapesmith sprite hero.png --size 16x16 -o hero.bin -o preview.png
  tapesmith sprite hero.aseprite --ink light --layout sp1 --format z88dk -o hero.asm
  tapesmith sprite hero.png --size 12x24 --layout split-line --rows pairs -o hero.s";

const SHEET: &str = "Cutting the sheet";
const INK: &str = "Ink and mask";
const LAYOUT: &str = "Layout";

/// Declares the flags that are also keys of a manifest, and hands them over as such.
macro_rules! settings {
    ($($heading:ident { $($(#[$help:meta])* $key:ident = $value:literal,)* })*) => {
        #[derive(clap::Args)]
        struct Settings {$($(
            $(#[$help])*
            #[arg(long, value_name = $value, help_heading = $heading)]
            $key: Option<String>,
        )*)*}

        impl Settings {
            fn table(self) -> Table {
                Table::flags()$($(.with(stringify!($key), self.$key))*)*
            }
        }
    };
}
pub(super) use settings;

settings! {
    SHEET {
        /// The size of one frame [default: the whole picture]
        size = "WxH",
        /// Use only this part of the picture
        rect = "X,Y,WxH",
        /// Pixels around the frames, or across and down: 1,2
        margin = "N",
        /// Pixels between the frames, or across and down: 1,2
        gap = "N",
        /// The order of the frames: rows or columns [default: rows]
        scan = "WAY",
        /// The frames to keep, by number from 0 or by tag: 0-3,7,walk
        frames = "LIST",
        /// Grow each frame on every side, or by left,top,right,bottom
        pad = "N",
    }
    INK {
        /// The colours that stand for clear: '#ff00ff'
        key = "COLOURS",
        /// light, dark, dither, dither-dark or a list of colours; on the Oric also nearest
        ink = "INK",
        /// The level from 0 to 255 at which light ink starts [default: chosen for the sheet]
        threshold = "N",
        /// shape, outline, filled, none, beside, below, or a picture of the masks
        mask = "MASK",
        /// Which colour of a drawn mask is solid: light or dark [default: the one under the ink]
        mask_solid = "WHICH",
        /// Oric: pairs, merge, double or all, for art with ink on its mask rows
        rows = "ROWS",
        /// Oric: one colour for all the ink
        colour = "NAME",
        /// A byte a pixel: vga, nearest or own [default: vga]
        palette = "PALETTE",
    }
    LAYOUT {
        /// real, sp1, sp1-unmasked, mk1, boriel, agd, udg, split-line, oric, bytes or qbasic [default: real]
        layout = "LAYOUT",
        /// Add copies shifted by N, 2N, ... pixels
        step = "N",
        /// The loops from the outermost: frame, shift, plane, row (or cell and line), byte
        order = "LOOPS",
        /// mask,ink or ink,mask, or one alone
        planes = "PLANES",
        /// The planes to store in negative: mask, ink or both
        invert = "PLANES",
        /// Blank rows before the table
        lead_rows = "N",
        /// Blank rows below each frame
        blank_rows = "N",
        /// Blank columns to the right of each frame
        blank_columns = "N",
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PNG, GIF, BMP, Aseprite (or its JSON), .sev, .zxp, .scr, or text
    file: PathBuf,
    /// A table (.bin .asm .s .c .h .rs .bas .bsv .agd) or a preview (.png .gif); may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
    /// binary, z80, xa, z88dk, sdcc, ca65, c, header, rust, boriel, qbasic, bsave or agd [default: by extension]
    #[arg(long)]
    format: Option<String>,
    /// What the labels start with [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// An Aseprite layer to read instead of the visible ones; may be repeated
    #[arg(long, value_name = "NAME", help_heading = SHEET)]
    layers: Vec<String>,
    /// Add the mirrored frames after the others
    #[arg(long, help_heading = SHEET)]
    mirror: bool,
    /// Store odd rows from right to left
    #[arg(long, help_heading = LAYOUT)]
    zigzag: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = (args.settings.table())
        .with("source", Some(args.file.display()))
        .with("format", args.format)
        .with("name", args.name)
        .with("mirror", args.mirror.then_some(true))
        .with("zigzag", args.zigzag.then_some(true));
    if !args.layers.is_empty() {
        settings =
            settings.with_value("layers", Value::List(args.layers.into_iter().map(Value::Text).collect()));
    }
    let files = Files::new();
    let (format, name) = (Format::read(&settings)?, export::name(&settings, &args.file)?);
    let mut sheet = load_sheet(&settings, &files, layout_colours(&settings)?.unwrap_or_default())?;
    let table = sprite_table(&settings, &sheet)?;
    settings.finish()?;

    let mut outputs = Outputs::new();
    for path in &args.output {
        let is =
            |extension: &str| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension));
        // `--format` tells one assembler or BASIC from another, so it leaves a .bin beside them alone.
        let format = format.filter(|_| !is("bin") || args.output.len() == 1).or(table.format_for(path));
        let bytes = match format {
            _ if is("png") => sheet.preview()?.to_png(),
            _ if is("gif") => sheet.preview_gif()?,
            Some(format) => table.export(&sheet, format, &name)?,
            None => return Err(Format::unknown(path, &["png", "gif"]).into()),
        };
        outputs.add(path, bytes);
    }
    outputs.write(&files)?;

    if let Some((width, height)) = size_in_name(&args.file)
        && !["size", "rect", "pad", "rows"].iter().any(|key| settings.has(key))
        && (sheet.width > width || sheet.height > height)
    {
        let warning = Diagnostic::warning(format!("all of {} is taken for one frame", args.file.display()));
        sheet.warnings.push(warning.help(format!("its name suggests `--size {width}x{height}`")));
    }
    ui::warn(&sheet.warnings);
    // An output with no extension may be the output stream itself.
    if args.output.iter().all(|path| path.extension().is_some()) {
        ui::say(format!("{name}: {}", table.summary(&sheet)));
    }
    Ok(())
}

//! `tapesmith screen`.

use std::path::{Path, PathBuf};

use tapesmith_art::export::{self, Data, Format};
use tapesmith_program::Target;
use tapesmith_screen::{Converted, Kind, Scene, convert};
use tapesmith_source::{Diagnostic, Files, Outputs, Result, Table, Value};

use super::sprite::settings;
use crate::ui;

const EXAMPLES: &str = "\
Examples:
  tapesmith screen title.png --target zx48 -o title.scr
  tapesmith screen photo.png --target oric --dither -o photo.hir -o preview.png
  tapesmith screen level.png --target zx48 --tiles --size 16x16 -o level.asm
  tapesmith screen font.png --target oric --font -o font.s
  tapesmith screen forest.png --target oric --scene --foreground columns.png --sprite-lines 60-199 -o forest.s";

const PICTURE: &str = "The picture";
const TILES: &str = "Tiles and fonts";
const SCENE: &str = "Scenes";

settings! {
    PICTURE {
        /// Use only this part of the picture
        rect = "X,Y,WxH",
        /// The frame of an animation to take for a screen, from 0
        frame = "N",
        /// Spectrum: the colour that is paper wherever it can be [default: the commonest]
        paper = "COLOUR",
    }
    TILES {
        /// The size of one tile or glyph [default: 8x8; Oric 6x8]
        size = "WxH",
        /// Pixels around the tiles, or across and down: 1,2
        margin = "N",
        /// Pixels between the tiles, or across and down: 1,2
        gap = "N",
        /// The order of the tiles: rows or columns [default: rows]
        scan = "WAY",
        /// The tiles to keep, by number from 0: 0-3,7
        frames = "LIST",
        /// The order of a tile's bytes: cells, rows or columns
        order = "ORDER",
        /// Where a tile's colours go: separate, after, inline or none
        attributes = "WHERE",
        /// Whether repeated tiles are stored once [default: true, but false for a font or with no map]
        merge = "BOOL",
        /// The map's entries: bytes, words or none
        map = "MAP",
        /// Without attributes: light, dark, dither, dither-dark or a list of colours
        ink = "INK",
        /// Without attributes: the level from 0 to 255 at which light ink starts
        threshold = "N",
        /// Without attributes: the colours that stand for clear
        key = "COLOURS",
    }
    SCENE {
        /// The lines where sprites may go [default: 0-199]
        sprite_lines = "FIRST-LAST",
        /// A picture of what stands in front of sprites
        foreground = "FILE",
        /// The same, from a layer of FILE
        foreground_layer = "NAME",
        /// A picture that only marks which parts of FILE are foreground
        foreground_mask = "FILE",
        /// A picture of marks for the ceiling and the floor
        sentinels = "FILE",
        /// The same, from a layer of FILE
        sentinel_layer = "NAME",
        /// The same, from FILE's pixels of this colour: '#ff8000'
        sentinel_colour = "COLOUR",
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PNG, GIF, BMP, Aseprite, .scr, .sev, .zxp, .hir or text
    file: PathBuf,
    /// zx48, zx128 or oric
    #[arg(long)]
    target: Target,
    /// Bytes (.scr .hir .bin), source (.asm .s .c .h .rs .bas) or an enlarged preview (.png); may be repeated
    #[arg(short, long, value_name = "OUT", required_unless_present = "picture")]
    output: Vec<PathBuf>,
    /// Write what the machine will show as a PNG of the same size, to paint on
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Make tiles and a map, not a screen
    #[arg(long, group = "kind")]
    tiles: bool,
    /// Make a font
    #[arg(long, group = "kind")]
    font: bool,
    /// Make an Oric split-line background
    #[arg(long, group = "kind")]
    scene: bool,
    /// binary, z80, xa, z88dk, sdcc, ca65, c, header, rust or boriel [default: by extension]
    #[arg(long)]
    format: Option<String>,
    /// What the labels start with [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Take the nearest picture that the machine can show
    #[arg(long, help_heading = PICTURE)]
    nearest: bool,
    /// The same, with patterns for the shades between colours
    #[arg(long, help_heading = PICTURE)]
    dither: bool,
    /// An Aseprite layer to read instead of the visible ones; may be repeated
    #[arg(long, value_name = "NAME", help_heading = PICTURE)]
    layers: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    /// Blank the even lines where sprites may go
    #[arg(long, help_heading = SCENE)]
    thin: bool,
    /// Leave the sentinels in the bytes, for a scan at run time
    #[arg(long, help_heading = SCENE)]
    keep_sentinels: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = (args.settings.table())
        .with("source", Some(args.file.display()))
        .with("format", args.format)
        .with("name", args.name)
        .with("nearest", args.nearest.then_some(true))
        .with("dither", args.dither.then_some(true))
        .with("thin", args.thin.then_some(true))
        .with("keep_sentinels", args.keep_sentinels.then_some(true));
    if !args.layers.is_empty() {
        settings =
            settings.with_value("layers", Value::List(args.layers.into_iter().map(Value::Text).collect()));
    }
    let files = Files::new();
    let (format, name) = (Format::read(&settings)?, export::name(&settings, &args.file)?);
    let is_oric = args.target == Target::Oric;
    let kind = if args.tiles {
        Kind::Tiles
    } else if args.font {
        Kind::Font
    } else {
        Kind::Screen
    };
    let converted = match args.scene {
        true if is_oric => Scene::read(&settings, &files).map(Converted::from),
        true => {
            Err(Diagnostic::error("scenes are for the Oric's split line").help("use `--target oric`").into())
        }
        false => convert(kind, &settings, args.target, &files),
    };
    let folder = args.output.iter().chain(&args.picture).find(|path| path.extension().is_some());
    let folder = folder.and_then(|path| path.parent()).unwrap_or(Path::new(""));
    let converted = converted.map_err(|error| error.save_attachments(folder, &files))?;
    settings.finish()?;

    let tables: Vec<_> =
        converted.tables.iter().map(|(suffix, bytes)| Data::new(suffix, bytes.clone())).collect();
    let native = (kind == Kind::Screen).then_some(if is_oric { "hir" } else { "scr" });
    let (mut outputs, mut report) = (Outputs::new(), vec![summary(&name, &converted)]);
    for path in &args.output {
        let is =
            |extension: &str| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension));
        // `--format` tells one assembler from another, so it leaves a .bin beside them alone.
        match format.filter(|_| !is("bin") || args.output.len() == 1).or(Format::for_path(path)) {
            _ if is("png") => outputs.add(path, converted.preview.enlarged().to_png()),
            _ if native.is_some_and(is) => outputs.add(path, converted.bytes()),
            Some(format) if format.is_source() => {
                outputs.add(path, export::write(format, &name, &tables, &converted.constants)?)
            }
            Some(Format::Binary) => {
                // Bare bytes have no labels, so each further table gets a file of its own.
                for table in tables[1..].iter().filter(|_| path.extension().is_some()) {
                    let other = with_suffix(path, &table.suffix);
                    report.push(format!("  {}: {} bytes", other.display(), table.bytes.len()));
                    outputs.add(other, table.bytes.clone());
                }
                outputs.add(path, converted.bytes())
            }
            _ => {
                let own = native.map(|extension| format!(".{extension}, ")).unwrap_or_default();
                let error = Diagnostic::error(format!("cannot write this picture as {}", path.display()));
                return Err(error
                    .help(format!("end the name in {own}.bin, .asm, .s, .c, .h, .rs, .bas or .png"))
                    .into());
            }
        };
    }
    if let Some(path) = &args.picture {
        outputs.add(path, converted.preview.picture().to_png());
    }
    outputs.write(&files)?;

    ui::warn(&converted.warnings);
    // An output with no extension may be the output stream itself.
    if args.output.iter().chain(&args.picture).all(|path| path.extension().is_some()) {
        ui::say(report.join("\n"));
    }
    Ok(())
}

/// `level_map.bin` for `level.bin`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{suffix}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

fn summary(name: &str, converted: &Converted) -> String {
    let constant =
        |wanted: &str| converted.constants.iter().find(|(name, _)| name == wanted).map(|entry| entry.1);
    let mut parts = Vec::new();
    if let [Some(count), Some(width), Some(height)] = ["count", "width", "height"].map(constant) {
        parts.push(format!("{count} of {width}x{height}"));
    }
    parts.push(format!("{} bytes", converted.bytes().len()));
    if let [Some(width), Some(height)] = ["map_width", "map_height"].map(constant) {
        parts.push(format!("a map of {width}x{height}"));
    }
    match converted.preview.changed_pixels() {
        0 => {}
        1 => parts.push("1 pixel changed".into()),
        count => parts.push(format!("{count} pixels changed")),
    }
    format!("{name}: {}", parts.join(", "))
}

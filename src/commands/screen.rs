//! `tapesmith screen`.

use std::path::{Path, PathBuf};

use tapesmith_art::export::{self, Data, ExportSettings, Format};
use tapesmith_art::screen::{self, Converted, Scene, SceneSettings, ScreenSettings, TileSettings};
use tapesmith_machine::{Family, Target};
use tapesmith_source::{
    Diagnostic, Files, Outputs, Result, Schema, Settings, has_extension, settings,
};

use crate::flags::{FlagSet, Flags};
use crate::ui;

const EXAMPLES: &str = "\
Examples:
  tapesmith screen title.png --target zx48 -o title.scr
  tapesmith screen photo.png --target oric --dither -o photo.hir -o preview.png
  tapesmith screen level.png --target zx48 --tiles --size 16x16 -o level.asm
  tapesmith screen font.png --target oric --font -o font.s
  tapesmith screen forest.png --target oric --scene --foreground columns.png --sprite-lines 60-199 -o forest.s";

settings! {
    /// A screen
    struct ScreenFlags includes(export: ExportSettings, screen: ScreenSettings) {}

    /// Tiles or a font
    struct TileFlags includes(export: ExportSettings, tiles: TileSettings) {}

    /// A scene
    struct SceneFlags includes(export: ExportSettings, scene: SceneSettings) {}
}

/// The flags of every kind of picture.
struct AllFlags;

impl FlagSet for AllFlags {
    const SCHEMAS: &[&Schema] = &[ScreenFlags::SCHEMA, TileFlags::SCHEMA, SceneFlags::SCHEMA];
    const OMITTED: &[&str] = &["source"];
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PNG, GIF, BMP, JPEG, Aseprite, .scr, .sev, .zxp, .hir or text
    file: PathBuf,
    /// The machine
    #[arg(long, value_parser = ui::target(), ignore_case = true)]
    target: Target,
    /// Bytes (.scr .hir .bin), source (.asm .s .c .h .rs .bas) or an enlarged preview (.png); may
    /// be repeated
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
    #[command(flatten)]
    flags: Flags<AllFlags>,
}

fn convert(args: &Args, files: &Files) -> Result<(Converted, ExportSettings)> {
    let table = args.flags.table.clone().with("source", args.file.display());
    let family = args.target.family();
    if args.scene {
        if family != Family::Oric {
            return Err(Diagnostic::error("scenes are for the Oric's split line")
                .help("use `--target oric`")
                .into());
        }
        let flags = SceneFlags::read(&table, Some(family))?;
        Ok((Scene::read(&flags.scene, files)?.into(), flags.export))
    } else if args.tiles || args.font {
        let flags = TileFlags::read(&table, Some(family))?;
        let cut = if args.font {
            screen::font
        } else {
            screen::tiles
        };
        Ok((cut(&flags.tiles, args.target, files)?, flags.export))
    } else {
        let flags = ScreenFlags::read(&table, Some(family))?;
        Ok((
            screen::screen(&flags.screen, args.target, files)?,
            flags.export,
        ))
    }
}

pub fn run(args: Args) -> Result<()> {
    let files = Files::new();
    let folder = args
        .output
        .iter()
        .chain(&args.picture)
        .find(|path| path.extension().is_some());
    let folder = folder
        .and_then(|path| path.parent())
        .unwrap_or(Path::new(""));
    let (converted, settings) =
        convert(&args, &files).map_err(|error| error.save_attachments(folder, &files))?;
    let name = export::name(&settings, &args.file);

    let tables: Vec<_> = converted
        .tables
        .iter()
        .map(|(suffix, bytes)| Data::new(suffix, bytes.clone()))
        .collect();
    let native = (!args.tiles && !args.font).then_some(args.target.platform().screen.extension);
    let mut outputs = Outputs::new();
    let mut report = vec![summary(&name, &converted)];
    for path in &args.output {
        let is = |extension| has_extension(path, extension);
        // `--format` tells one assembler from another, so it leaves a .bin beside them alone.
        match settings
            .format
            .filter(|_| !is("bin") || args.output.len() == 1)
            .or(Format::for_path(path))
        {
            _ if is("png") => outputs.add(path, converted.preview.enlarged().to_png()),
            _ if native.is_some_and(is) => outputs.add(path, converted.bytes()),
            Some(format) if format.is_source() => outputs.add(
                path,
                export::write(format, &name, &tables, &converted.constants)?,
            ),
            Some(Format::Binary) => {
                // Bare bytes have no labels, so each further table gets a file of its own.
                for table in tables[1..].iter().filter(|_| path.extension().is_some()) {
                    let other = with_suffix(path, &table.suffix);
                    report.push(format!(
                        "  {}: {} bytes",
                        other.display(),
                        table.bytes.len()
                    ));
                    outputs.add(other, table.bytes.clone());
                }
                outputs.add(path, converted.bytes())
            }
            _ => {
                let own = native
                    .map(|extension| format!(".{extension}, "))
                    .unwrap_or_default();
                let error =
                    Diagnostic::error(format!("cannot write this picture as {}", path.display()));
                return Err(error
                    .help(format!(
                        "end the name in {own}.bin, .asm, .s, .c, .h, .rs, .bas or .png"
                    ))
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
    if args
        .output
        .iter()
        .chain(&args.picture)
        .all(|path| path.extension().is_some())
    {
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
    let constant = |wanted: &str| {
        converted
            .constants
            .iter()
            .find(|(name, _)| name == wanted)
            .map(|entry| entry.1)
    };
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

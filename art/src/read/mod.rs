//! Art files of every format, each read to a [`Picture`].

mod animation;
#[cfg(feature = "aseprite")]
pub(crate) mod aseprite;
mod binary;
#[cfg(feature = "bmp")]
mod bmp;
mod foreign;
#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "jpeg")]
mod jpeg;
mod lines;
mod png;
#[cfg(feature = "aseprite")]
mod sheet_json;
mod spectrum;
mod text;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Files, Result};

use crate::{Image, Picture, Rgba};
pub(crate) use text::COLOUR_LETTERS;

/// The most pixels in one file, over all its frames: as many as 4096x4096.
pub const MAX_PIXELS: usize = 4096 * 4096;

/// The most frames in one sheet: as many as 8x8 frames fill the largest picture.
pub const MAX_FRAMES: usize = MAX_PIXELS / 64;

/// The most bytes and lines in a picture that is written as text.
const MAX_TEXT_SIZE: usize = 16 << 20;
const MAX_TEXT_LINES: usize = 1_000_000;

const EXTENSIONS: [&str; 9] = [
    "png", "gif", "bmp", "ase", "aseprite", "sev", "zxp", "scr", "sprite",
];

/// Which layers of an Aseprite file to read. The default is those that are visible.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// These layers or groups alone, even if hidden.
    pub only: Vec<String>,
    /// Not these.
    pub except: Vec<String>,
}

/// Whether a scan of a folder should take this file for art, by its name. Hidden files are passed
/// over, as are `.txt`, `.bas`, `.json` and JPEG, which are read when they are named but mostly
/// hold other things.
pub fn is_art(path: &Path) -> bool {
    let hidden = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden && EXTENSIONS.contains(&extension(path).as_str())
}

/// Reads an art file of any format, which is told by its contents (`.scr` by its name).
pub fn read_picture(files: &Files, path: &Path) -> Result<Picture> {
    read_layers(files, path, &Layers::default())
}

/// As [`read_picture`], with a choice of an Aseprite file's layers.
pub fn read_layers(files: &Files, path: &Path, layers: &Layers) -> Result<Picture> {
    let file = files.read(path)?;
    let bytes = file.bytes();
    let first_line = lines::lines(bytes)
        .take(MAX_TEXT_LINES)
        .find(|line| !line.text.is_empty());
    let starts = |word| first_line.is_some_and(|line| line.after(word).is_some());
    // A screen has no header, so its first bytes may look like anything.
    let is_screen = extension(path) == "scr";
    let is_aseprite =
        !is_screen && bytes.get(4..6) == Some(&[0xE0, 0xA5]) && !bytes.starts_with(b"GIF8");
    let foreign = foreign::fault(&extension(path), bytes);
    let is_json = foreign.is_none() && (extension(path) == "json" || starts("{"));
    if !is_aseprite && let Some(name) = layers.only.iter().chain(&layers.except).next() {
        let message = format!(
            "{} has no layer `{name}`: only Aseprite files have layers",
            path.display()
        );
        return Err(Diagnostic::error(message).into());
    }
    let read = match bytes {
        [] => Err(Fault::damaged("it is empty")),
        _ if is_screen => spectrum::scr(bytes),
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes),
        [b'S', b'e', b'v', 0, ..] => spectrum::sev(bytes),
        #[cfg(feature = "gif")]
        [b'G', b'I', b'F', b'8', ..] => gif::read(bytes),
        #[cfg(not(feature = "gif"))]
        [b'G', b'I', b'F', b'8', ..] => Err(switched_off("gif")),
        #[cfg(feature = "jpeg")]
        [0xFF, 0xD8, 0xFF, ..] => jpeg::read(bytes),
        #[cfg(not(feature = "jpeg"))]
        [0xFF, 0xD8, 0xFF, ..] => Err(switched_off("jpeg")),
        // The zero, high in the header's size, tells it from a text sprite that starts blue and
        // magenta.
        #[cfg(feature = "bmp")]
        [b'B', b'M', rest @ ..] if rest.get(15) == Some(&0) => bmp::read(bytes),
        #[cfg(not(feature = "bmp"))]
        [b'B', b'M', rest @ ..] if rest.get(15) == Some(&0) => Err(switched_off("bmp")),
        #[cfg(feature = "aseprite")]
        _ if is_aseprite => aseprite::read(bytes, layers),
        #[cfg(feature = "aseprite")]
        _ if is_json => Ok(sheet_json::read(files, &file)?),
        #[cfg(not(feature = "aseprite"))]
        _ if is_aseprite || is_json => Err(switched_off("aseprite")),
        _ if starts("ZX-Paintbrush") => check_text_size(bytes).and_then(|()| spectrum::zxp(bytes)),
        _ => match foreign {
            Some(fault) => Err(fault),
            None => {
                file.check_is_text()?;
                read_text(&extension(path), bytes)
            }
        },
    };
    let picture = read.and_then(|picture| {
        check_size(picture.width, picture.height, picture.frames.len())?;
        Ok(Picture {
            path: path.to_owned(),
            ..picture
        })
    });
    picture.map_err(|fault| fault.within(&file).into())
}

fn read_text(extension: &str, bytes: &[u8]) -> Read<Picture> {
    // What is left of a picture must not pass for a text sprite.
    let is_named_otherwise = matches!(extension, "jpg" | "jpeg")
        || EXTENSIONS.contains(&extension) && extension != "sprite";
    if is_named_otherwise || bytes.iter().take(1024).any(|&byte| byte < 9) {
        return Err(
            Fault::new("it is damaged, or in no format that can be read")
                .help("save it as PNG, GIF, BMP, JPEG, Aseprite, .sev, .zxp, .scr or text"),
        );
    }
    check_text_size(bytes)?;
    text::read(bytes)
}

fn check_text_size(bytes: &[u8]) -> Read<()> {
    let limit = if bytes.len() > MAX_TEXT_SIZE {
        format!("{} MiB", MAX_TEXT_SIZE >> 20)
    } else if lines::lines(bytes)
        .skip(MAX_TEXT_LINES)
        .any(|line| !line.text.is_empty())
    {
        format!("{MAX_TEXT_LINES} lines")
    } else {
        return Ok(());
    };
    Err(
        Fault::new(format!("it is over the limit of {limit} for art in text"))
            .help("split the art into smaller files"),
    )
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

type Read<T> = std::result::Result<T, Fault>;

/// What is wrong with a file, from a reader that sees only its bytes.
struct Fault {
    message: String,
    range: Option<Range<usize>>,
    help: Option<String>,
}

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            range: None,
            help: None,
        }
    }

    fn damaged(how: impl std::fmt::Display) -> Self {
        Self::new(format!("the file is damaged: {how}")).help("save or copy it again")
    }

    fn at(self, range: Range<usize>) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    fn within(self, file: &Arc<File>) -> Diagnostic {
        let error = match self.range {
            Some(range) => Diagnostic::error(self.message).at(file.place(range)),
            None => Diagnostic::error(format!("{}: {}", file.path().display(), self.message)),
        };
        match self.help {
            Some(help) => error.help(help),
            None => error,
        }
    }
}

#[cfg(not(all(
    feature = "aseprite",
    feature = "bmp",
    feature = "gif",
    feature = "jpeg"
)))]
fn switched_off(feature: &str) -> Fault {
    Fault::new(format!(
        "reading this format needs the Cargo feature `{feature}`"
    ))
    .help(format!(
        "add `features = [\"{feature}\"]` to the dependency, or save the art as PNG"
    ))
}

/// Every reader calls this with what its header says, before it takes memory for pixels.
fn check_size(width: usize, height: usize, frames: usize) -> Read<()> {
    let too_large = |what: String| Err(Fault::new(what).help("split the art into smaller files"));
    match width.saturating_mul(height).saturating_mul(frames) {
        0 => Err(Fault::new("it holds no pixels")),
        pixels if pixels > MAX_PIXELS => {
            let frames = if frames > 1 {
                format!("{frames} frames of ")
            } else {
                String::new()
            };
            too_large(format!(
                "{frames}{width}x{height} pixels is over the limit of 4096x4096 in all"
            ))
        }
        _ if frames > MAX_FRAMES => {
            too_large(format!("{frames} frames is over the limit of {MAX_FRAMES}"))
        }
        _ => Ok(()),
    }
}

fn indexed(width: usize, height: usize, indices: Vec<u8>, palette: &[Rgba]) -> Read<Image> {
    if let Some(index) = indices
        .iter()
        .max()
        .filter(|&&index| usize::from(index) >= palette.len())
    {
        return Err(Fault::damaged(format!(
            "it uses colour {index} of a palette of {}",
            palette.len()
        )));
    }
    let pixels = indices
        .iter()
        .map(|&index| palette[usize::from(index)])
        .collect();
    Ok(Image {
        indices: Some(indices),
        ..Image::from_pixels(width, height, pixels)
    })
}

/// A tag as a file gives it. One that lies past the last frame, as deleting frames can leave it, is
/// cut short.
#[cfg(feature = "aseprite")]
fn fit_tags(tags: &mut Vec<crate::Tag>, frames: usize) {
    tags.retain(|tag| tag.first <= tag.last && tag.first < frames);
    for tag in tags.iter_mut() {
        tag.last = tag.last.min(frames - 1);
    }
}

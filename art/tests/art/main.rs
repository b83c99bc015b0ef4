//! The art crate through its public interface, on files made in memory.

mod damage;
mod formats;
mod ink;
#[cfg(feature = "jpeg")]
mod jpeg;
mod layouts;
#[cfg(feature = "maps")]
mod maps;
mod masks;
mod samples;
mod scale;
#[cfg(feature = "aseprite")]
mod sheet_json;
mod sheets;
mod split_line;
mod typed;

use fastrand::Rng;
use tapesmith_art::settings::{LayoutSettings, SheetSettings};
use tapesmith_art::{
    Bitmap, Colours, Frame, Image, Picture, Rgba, Sheet, SpriteTable, load_sheet, read_picture,
    sprite_table,
};
use tapesmith_source::{File, Files, Result, Settings, Table};

fn table(keys: &str) -> Table {
    Table::parse(&File::new("tapesmith.toml", keys)).unwrap()
}

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Picture> {
    let files = Files::new();
    files.insert(name, bytes);
    read_picture(&files, name.as_ref())
}

/// Loads the first of some files, with keys as a manifest has them.
fn load_files(contents: &[(&str, &[u8])], keys: &str, colours: Colours) -> Result<Sheet> {
    let files = Files::new();
    for &(name, bytes) in contents {
        files.insert(name, bytes);
    }
    let table = table(&format!("source = '{}'\n{keys}", contents[0].0));
    let settings = SheetSettings::read(&table, None)?;
    settings.check_alone(colours)?;
    load_sheet(&settings, &files, colours)
}

/// Lays a sheet out, with keys as a manifest has them.
fn lay_out(keys: &str, sheet: &Sheet) -> Result<SpriteTable> {
    sprite_table(&LayoutSettings::read(&table(keys), None)?, sheet)
}

/// Loads a PNG of [`paint`]'s letters.
fn load(rows: &str, keys: &str, colours: Colours) -> Result<Sheet> {
    load_files(&[("art.png", &paint(rows).to_png())], keys, colours)
}

fn mono(rows: &str, keys: &str) -> String {
    show(&load(rows, keys, Colours::Mono).unwrap())
}

/// An image from rows of letters, parted by slashes.
fn paint(rows: &str) -> Image {
    let colour = |letter: u8| -> Rgba {
        match letter {
            b'.' => [255, 255, 255, 127],
            b'k' => [0, 0, 0, 255],
            b'K' => [0x1C, 0x1C, 0x1C, 255],
            b'w' => [255, 255, 255, 128],
            b'W' => [0xF0, 0xF6, 0xF8, 255],
            b'e' => [0x80, 0x80, 0x80, 255],
            b'r' => [255, 0, 0, 255],
            b'R' => [0xBF, 0, 0, 255],
            b'g' => [0, 255, 0, 255],
            b'b' => [0, 0, 255, 255],
            b'm' => [255, 0, 255, 255],
            b'o' => [255, 0xA5, 0, 255],
            _ => panic!("no colour {letter}"),
        }
    };
    let rows: Vec<_> = rows.split('/').map(str::as_bytes).collect();
    Image::from_fn(rows[0].len(), rows.len(), |x, y| colour(rows[y][x]))
}

/// A sheet in the letters of a text sprite: rows parted by slashes, and frames by spaces.
fn show(sheet: &Sheet) -> String {
    let letter = |frame: &Frame, x, y| match (frame.ink.get(x, y), frame.solid.get(x, y)) {
        (true, true) => char::from(b"krgybmc#"[usize::from(frame.colour(x, y))]),
        (true, false) => panic!("ink is not solid"),
        (false, true) => '-',
        (false, false) => '.',
    };
    let row = |frame, y| {
        (0..sheet.width)
            .map(|x| letter(frame, x, y))
            .collect::<String>()
    };
    let frame = |frame| {
        (0..sheet.height)
            .map(|y| row(frame, y))
            .collect::<Vec<_>>()
            .join("/")
    };
    sheet.frames.iter().map(frame).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_error<T>(result: Result<T>, parts: &[&str]) {
    let Err(error) = result else {
        panic!("no error; expected {parts:?}")
    };
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in:\n{error}");
    }
}

fn random_bitmap(rng: &mut Rng, width: usize, height: usize) -> Bitmap {
    let density = rng.f32().powi(2);
    Bitmap::from_fn(width, height, |_, _| rng.f32() < density)
}

fn random_sheet(rng: &mut Rng, width: usize, height: usize) -> Sheet {
    let count = rng.usize(1..=3);
    Sheet::new(
        (0..count)
            .map(|_| {
                Frame::new(
                    random_bitmap(rng, width, height),
                    random_bitmap(rng, width, height),
                )
            })
            .collect(),
    )
}

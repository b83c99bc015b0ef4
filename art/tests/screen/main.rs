//! The converters, from picture files in memory to bytes, checked against plain models of both
//! ULAs.

mod hires;
mod scenes;
mod spectrum;
mod tiles;

use tapesmith_art::screen::Converted;
use tapesmith_art::{Image, Rgba};
use tapesmith_machine::Target;
use tapesmith_source::{File, Files, Result, Settings, Table};

const CLEAR: Rgba = [0; 4];
const BLACK: Rgba = [0, 0, 0, 255];
const RED: Rgba = [255, 0, 0, 255];
const GREEN: Rgba = [0, 255, 0, 255];
const YELLOW: Rgba = [255, 255, 0, 255];
const BLUE: Rgba = [0, 0, 255, 255];
const WHITE: Rgba = [255; 4];
const ORANGE: Rgba = [255, 128, 0, 255];

/// Runs `job` on a manifest entry whose source is the first of `inputs`.
fn with_entry<S: Settings, T>(
    target: Target,
    inputs: &[(&str, Vec<u8>)],
    keys: &str,
    job: impl Fn(&S, &Files) -> Result<T>,
) -> Result<T> {
    let files = Files::in_memory();
    for (name, bytes) in inputs {
        files.insert(name, bytes.clone());
    }
    let table = Table::parse(&File::new(
        "tapesmith.toml",
        format!("source = {:?}\n{keys}", inputs[0].0),
    ))?;
    job(&S::read(&table, Some(target.family()))?, &files)
}

#[derive(Clone, Copy)]
enum Product {
    Screen,
    Tiles,
    Font,
}

fn convert_file(
    product: Product,
    target: Target,
    name: &str,
    bytes: Vec<u8>,
    keys: &str,
) -> Result<Converted> {
    use tapesmith_art::screen::{font, screen, tiles};
    let inputs = [(name, bytes)];
    match product {
        Product::Screen => with_entry(target, &inputs, keys, |settings, files| {
            screen(settings, target, files)
        }),
        Product::Tiles => with_entry(target, &inputs, keys, |settings, files| {
            tiles(settings, target, files)
        }),
        Product::Font => with_entry(target, &inputs, keys, |settings, files| {
            font(settings, target, files)
        }),
    }
}

fn convert_image(kind: Product, target: Target, image: &Image, keys: &str) -> Result<Converted> {
    convert_file(kind, target, "art.png", image.to_png(), keys)
}

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &[&str]) {
    let Err(error) = result else {
        panic!("no error, where one should say {words:?}")
    };
    let text = error.to_string();
    assert!(
        words.iter().all(|word| text.contains(word)),
        "{words:?} is not in:\n{text}"
    );
}

fn fill(image: &mut Image, (x, y, width, height): (usize, usize, usize, usize), colour: Rgba) {
    for at in 0..width * height {
        image.set(x + at % width, y + at / width, colour);
    }
}

/// The colour numbers that a line of HIRES bytes shows.
fn oric_line(line: &[u8]) -> Vec<u8> {
    let mut ink = 7;
    let mut paper = 0;
    let mut colours = Vec::new();
    for &byte in line {
        let mut bits = 0;
        match byte % 128 {
            value @ 0..8 => ink = value,
            value @ 16..24 => paper = value - 16,
            8..32 => {}
            value => bits = value,
        }
        let shown = [32, 16, 8, 4, 2, 1].map(|bit| if bits & bit == 0 { paper } else { ink });
        colours.extend(shown.map(|colour| if byte < 128 { colour } else { 7 - colour }));
    }
    colours
}

fn oric_picture(bytes: &[u8]) -> Image {
    let colour = |number: u8| {
        [
            number % 2 * 255,
            number / 2 % 2 * 255,
            number / 4 * 255,
            255,
        ]
    };
    Image::from_pixels(
        240,
        bytes.len() / 40,
        bytes.chunks(40).flat_map(oric_line).map(colour).collect(),
    )
}

/// What a Spectrum screen shows, in a palette with these levels for off, dim and bright.
fn spectrum_picture(bytes: &[u8], [off, dim, bright]: [u8; 3]) -> Image {
    Image::from_fn(256, 192, |x, y| {
        let attribute = bytes[6144 + y / 8 * 32 + x / 8];
        let is_ink =
            bytes[(y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | x >> 3] & 0x80 >> (x % 8) != 0;
        let number = if is_ink { attribute } else { attribute >> 3 };
        let level = |bit: u8| {
            [off, [dim, bright][usize::from(attribute >> 6 & 1)]][usize::from(number & bit != 0)]
        };
        [level(2), level(4), level(1), 255]
    })
}

/// Smooth shades, as in a photograph.
fn gradient(width: usize, height: usize) -> Image {
    Image::from_fn(width, height, |x, y| {
        [(x * 255 / width) as u8, (y * 255 / height) as u8, 90, 255]
    })
}

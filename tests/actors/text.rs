//! Printing, against a model that sets one pixel at a time.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Register::{D, E, X, Y};

use crate::common::assert_says;
use crate::rig::{Pixels, Rig, TARGETS, project};

const ROUTINES: [&str; 4] = ["f_print", "f_print_char", "f_print_number", "f_measure"];

struct Glyph {
    pixels: Pixels,
    kern: usize,
    advance: usize,
}

/// A font as the model knows it, and as the project does.
pub struct Font {
    /// From the space on.
    glyphs: Vec<Glyph>,
    height: usize,
    is_transparent: bool,
    has_cells: bool,
    pub file: (&'static str, Vec<u8>),
    keys: String,
}

/// It has ink in its last column.
fn noise(rng: &mut Rng, width: usize, height: usize) -> Pixels {
    let mut row = |y| {
        (0..width)
            .map(|x| (x + 1, y) == (width, 0) || rng.bool())
            .collect()
    };
    (0..height).map(&mut row).collect()
}

impl Font {
    /// A sheet with a row for each glyph.
    pub fn sheet(rng: &mut Rng, (width, height): (usize, usize), count: usize, keys: &str) -> Font {
        let is_proportional = keys.contains("proportional");
        let mut glyphs = Vec::new();
        for index in 0..count {
            let inked = if is_proportional {
                rng.usize(1..=width)
            } else {
                width
            };
            let (pixels, advance) = match (index, is_proportional) {
                (0, true) => (Vec::new(), width.div_ceil(2)),
                (0, false) => (Vec::new(), width),
                _ => (
                    noise(rng, inked, height),
                    inked + usize::from(is_proportional),
                ),
            };
            glyphs.push(Glyph {
                pixels,
                kern: 0,
                advance,
            });
        }
        let picture = Image::from_fn(width, count * height, |x, y| {
            [255 * u8::from(glyphs[y / height].is_set(x, y % height)); 4]
        });
        Font {
            glyphs,
            height,
            is_transparent: keys.contains("transparent"),
            has_cells: false,
            file: ("f.png", picture.to_png()),
            keys: format!("size = '{width}x{height}'\n{keys}"),
        }
    }

    fn cells(rng: &mut Rng, target: Target, count: usize, keys: &str) -> Font {
        let width = target.platform().screen.byte_width;
        Font {
            has_cells: true,
            ..Font::sheet(rng, (width, 8), count, keys)
        }
    }

    /// 64 glyphs of 11 lines, some of which reach back.
    pub fn fzx(rng: &mut Rng) -> Font {
        let (count, height, gap) = (64, 11, 1);
        let (mut table, mut rows) = (vec![height as u8, gap as u8, 31 + count as u8], Vec::new());
        let mut glyphs = Vec::new();
        for index in 0..count {
            let (width, top) = (rng.usize(3..=16), rng.usize(..5));
            let (kern, lines) = match index {
                0 => (0, 0),
                _ => (
                    rng.usize(..8).saturating_sub(4),
                    rng.usize(1..=height - top),
                ),
            };
            let offset = 3 * (count - index) + 2 + rows.len();
            table.extend(((offset | kern << 14) as u16).to_le_bytes());
            table.push((top << 4 | (width - 1)) as u8);
            let drawn = noise(rng, width, lines);
            for byte in drawn.iter().flat_map(|row| row.chunks(8)) {
                rows.push((0..byte.len()).map(|x| u8::from(byte[x]) << (7 - x)).sum());
            }
            let pixels = [vec![Vec::new(); top], drawn].concat();
            glyphs.push(Glyph {
                pixels,
                kern,
                advance: width + gap - kern,
            });
        }
        table.extend((2 + rows.len() as u16).to_le_bytes());
        Font {
            glyphs,
            height,
            is_transparent: false,
            has_cells: false,
            file: ("f.fzx", [table, rows].concat()),
            keys: String::new(),
        }
    }

    fn load(&self, target: Target, more: &[&str]) -> Rig {
        let table = format!("[fonts.f]\nsource = '{}'\n{}", self.file.0, self.keys);
        let folder = project(target, &[&ROUTINES, more].concat(), &table);
        folder.write(self.file.0, &self.file.1);
        Rig::new(&folder)
    }

    fn width(&self, line: &[u8]) -> usize {
        let advance = |code: &u8| self.glyphs[usize::from(code - 32)].advance;
        line.iter().map(advance).sum()
    }

    /// Prints on `screen`, and gives the pen's next place.
    fn print(&self, screen: &mut Screen, text: &[u8], (mut left, mut top): Pen) -> Pen {
        if self.has_cells {
            left -= left % self.glyphs[0].advance;
            top -= if screen.is_oric { 0 } else { top % 8 };
        }
        let mut pen = left;
        for &code in text {
            if code < 32 {
                (pen, top) = (left, top + self.height);
                continue;
            }
            let glyph = &self.glyphs[usize::from(code - 32)];
            let first = if pen < glyph.kern { glyph.kern } else { 0 };
            for y in 0..self.height {
                for x in first..glyph.kern + glyph.advance {
                    let is_set = glyph.is_set(x, y);
                    if is_set || x >= glyph.kern && !self.is_transparent {
                        screen.set(pen + x - glyph.kern, top + y, is_set);
                    }
                    if x >= glyph.kern {
                        screen.colour_cell(pen + x - glyph.kern, top + y);
                    }
                }
            }
            pen += glyph.advance;
        }
        (pen % 256, top)
    }
}

impl Glyph {
    fn is_set(&self, x: usize, y: usize) -> bool {
        self.pixels.get(y).and_then(|row| row.get(x)) == Some(&true)
    }
}

type Pen = (usize, usize);

struct Screen {
    is_oric: bool,
    bytes: Vec<u8>,
    colour: Option<u8>,
}

impl Screen {
    fn noise(rig: &mut Rig, rng: &mut Rng) -> Screen {
        let is_oric = rig.is_oric();
        let (start, bytes): (_, Vec<_>) = match is_oric {
            true => (0xA000, (0..8000).map(|_| rng.u8(0x40..0x80)).collect()),
            false => (0x4000, (0..6912).map(|_| rng.u8(..)).collect()),
        };
        rig.bench.write(start, &bytes);
        Screen {
            is_oric,
            bytes,
            colour: None,
        }
    }

    fn set(&mut self, x: usize, y: usize, is_set: bool) {
        let (at, bit) = match self.is_oric {
            true => (40 * y + x / 6, 0x20 >> (x % 6)),
            false => (
                y / 64 * 2048 + y % 8 * 256 + y / 8 % 8 * 32 + x / 8,
                0x80 >> (x % 8),
            ),
        };
        self.bytes[at] = self.bytes[at] & !bit | if is_set { bit } else { 0 };
    }

    fn colour_cell(&mut self, x: usize, y: usize) {
        if let Some(colour) = self.colour {
            self.bytes[6144 + y / 8 * 32 + x / 8] = colour;
        }
    }

    fn is_shown(&self, rig: &Rig) -> bool {
        rig.bench.screen_bytes()[..self.bytes.len()] == self.bytes
    }
}

fn pen(rig: &Rig) -> Pen {
    let (x, y) = if rig.is_oric() { (X, Y) } else { (E, D) };
    (rig.bench.get(x).into(), rig.bench.get(y).into())
}

fn compare(target: Target, font: &Font, rng: &mut Rng) {
    let is_coloured = target != Target::Oric && rng.u8(..3) > 0;
    let mut rig = font.load(target, if is_coloured { &["text_colour"] } else { &[] });
    let mut screen = Screen::noise(&mut rig, rng);
    let size = &target.platform().screen;
    for round in 0..45 {
        rig.interrupts = round < 3;
        let mut code = || 32 + rng.usize(..font.glyphs.len()) as u8;
        let mut text: Vec<_> = (0..round % 8).map(|_| code()).collect();
        let character = code();
        let number = [0, 10_000, u16::MAX, rng.u16(..) >> rng.u32(..16)][rng.usize(..6).min(3)];
        let digits = rng.usize(..=5);
        rig.bench.set_bytes("text_digits", &[digits as u8]).unwrap();
        let (routine, input) = match round % 3 {
            0 => {
                if text.len() > 3 {
                    text[2] = [10, 13, character][rng.usize(..3)];
                }
                ("f_print", rig.text(&text))
            }
            1 => {
                text = vec![character];
                ("f_print_char", character.into())
            }
            _ => {
                text = format!("{number:0digits$}").into();
                ("f_print_number", number)
            }
        };
        let widths: Vec<_> = text.split(|&it| it < 32).map(|it| font.width(it)).collect();
        let mut place = |room: usize| [0, room, rng.usize(..=room)][rng.usize(..4).min(2)];
        let x = place(size.width - widths.iter().max().unwrap().max(&1));
        let y = place(size.height - widths.len() * font.height);
        if is_coloured {
            let colour = if rng.u8(..5) == 0 { 255 } else { rng.u8(..255) };
            rig.bench.set_bytes("text_colour", &[colour]).unwrap();
            screen.colour = (colour != 255).then_some(colour);
        }
        let about = format!(
            "{target} {} {}: {text:?} at {x},{y}",
            font.file.0, font.keys
        );
        let result = rig.try_call(routine, &[input, x as u16, y as u16]);
        result.unwrap_or_else(|error| panic!("{about}: {error}"));
        assert_eq!(pen(&rig), font.print(&mut screen, &text, (x, y)), "{about}");
        assert!(screen.is_shown(&rig), "{about}");
        let address = rig.text(&text);
        assert_eq!(
            usize::from(rig.call("f_measure", &[address])),
            widths[0],
            "{about}"
        );
    }
    let long = rig.text(&[b'1'; 200]);
    assert_eq!(rig.call("f_measure", &[long]), 255);
}

#[test]
fn fonts_of_whole_cells_print_as_the_model_does() {
    let rng = &mut Rng::with_seed(4);
    for target in TARGETS {
        for (count, keys) in [
            (27, ""),
            (59, ""),
            (96, ""),
            (224, ""),
            (95, "transparent = true"),
        ] {
            compare(target, &Font::cells(rng, target, count, keys), rng);
        }
    }
}

#[test]
fn other_fonts_print_at_any_pixel() {
    let rng = &mut Rng::with_seed(5);
    for target in TARGETS {
        for (size, count, keys) in [
            ((8, 8), 224, "proportional = true"),
            ((20, 19), 30, "proportional = true"),
            ((7, 3), 30, "proportional = true\ntransparent = true"),
            ((4, 6), 60, ""),
            ((16, 16), 30, ""),
        ] {
            compare(target, &Font::sheet(rng, size, count, keys), rng);
        }
        compare(target, &Font::fzx(rng), rng);
    }
}

#[test]
fn text_that_cannot_be_printed_is_a_crash_and_stays_on_the_screen() {
    let rng = &mut Rng::with_seed(6);
    for target in TARGETS {
        let size = &target.platform().screen;
        let (right, bottom) = (size.width as u16, size.height as u16);
        for font in [
            Font::cells(rng, target, 40, ""),
            Font::sheet(rng, (5, 8), 40, ""),
        ] {
            for (text, x, y, words) in [
                (&b"12345"[..], right - 24, bottom - 8, "runs off the screen"),
                (b"1\n2", 0, bottom - 8, "runs off the screen"),
                (b"1", 0, 252, "runs off the screen"),
                (b"1a", 0, 0, "its font lacks"),
            ] {
                let mut rig = font.load(target, &[]);
                rig.interrupts = false;
                let after = if rig.is_oric() { 0xBF40 } else { 0x5800 };
                let beyond = rig.bench.read(after, 160);
                let text = rig.text(text);
                let error = rig.try_call("f_print", &[text, x, y]).unwrap_err();
                assert_says(&error.to_string(), &[words]);
                assert_eq!(rig.bench.read(after, 160), beyond);
            }
        }
    }
}

#[test]
fn text_goes_to_the_chosen_screen() {
    let rng = &mut Rng::with_seed(7);
    for font in [Font::cells(rng, Target::Zx128, 40, ""), Font::fzx(rng)] {
        let mut rig = font.load(Target::Zx128, &["screen_select", "text_colour"]);
        rig.interrupts = false;
        rig.bench.page_in(7);
        let main = Screen::noise(&mut rig, rng);
        let mut second = Screen {
            bytes: rig.bench.read(0xC000, 6912),
            colour: Some(5),
            ..main
        };
        rig.bench.set_bytes("text_colour", &[5]).unwrap();
        rig.call("screen_select", &[1]);
        rig.call("f_print_number", &[123, 19, 61]);
        font.print(&mut second, b"123", (19, 61));
        assert!(rig.bench.read(0xC000, 6912) == second.bytes && main.is_shown(&rig));
    }
}

#[test]
fn the_oric_colours_text_and_prints_on_its_text_rows() {
    let rng = &mut Rng::with_seed(8);
    let font = Font::cells(rng, Target::Oric, 224, "");
    let names = [
        "f_install",
        "f_print_colour",
        "text_row_print",
        "text_row_print_number",
    ];
    let mut rig = font.load(Target::Oric, &names);
    let mut screen = Screen::noise(&mut rig, rng);
    rig.call("f_print_colour", &[3, 15, 192]);
    (192..200).for_each(|y| screen.bytes[40 * y + 2] = 3);
    assert!(screen.is_shown(&rig) && pen(&rig) == (18, 192));

    let second_font = rig.bench.read(0x9C00, 0x400);
    rig.call("f_install", &[]);
    assert_eq!(rig.bench.read(0x9C00, 0x400), second_font);
    let text = rig.text(b"\x02A~");
    rig.call("text_row_print", &[text, 33, 2]);
    assert_eq!(pen(&rig), (36, 2));
    rig.call("text_row_print_number", &[407, 36, 2]);
    assert_eq!(rig.bench.read(0xBFB8 + 33, 7), b"\x02A~407\x1E");
    rig.bench.run_frames(2).unwrap();
    let shown = rig.bench.screen();
    for (column, code) in (34..).zip(b"A~407") {
        for (x, y) in (0..48).map(|at| (at % 6, at / 6)) {
            let is_set = font.glyphs[usize::from(code - 32)].is_set(x, y);
            assert_eq!(
                shown.pixels[(216 + y) * 240 + 6 * column + x],
                2 * u8::from(is_set)
            );
        }
    }
    let error = rig
        .try_call("text_row_print_char", &[65, 39, 2])
        .unwrap_err();
    assert_says(&error.to_string(), &["runs off the screen"]);
}

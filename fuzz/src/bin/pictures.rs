//! Art in each format, read and then made into sprites, screens and tiles.
#![no_main]

#[allow(dead_code)]
#[path = "../../../art/tests/art/samples.rs"]
mod samples;

use tapesmith_art::export::Format;
use tapesmith_art::screen::{Font, font, screen, tiles};
use tapesmith_art::{Colours, load_sheet, read_picture, split_line_table, sprite_table};
use tapesmith_fuzz::{Parser, files, ours, path, show, target, texts};
use tapesmith_machine::Target;
use tapesmith_source::{Files, Result, Settings, Table};

target![
    Parser {
        name: "sprite",
        seeds: || ours(&["templates", "examples"], &[".sprite"]),
        read: |bytes| art("a.sprite", bytes),
    },
    Parser {
        name: "numbers",
        seeds: || texts(&[
            "00 0F\n$1f,00\n",
            "10 DATA 3,1\r\n20 DATA 0,&HF,1 'x\r\nend:\r\nDATA 00,15,00\n"
        ]),
        read: |bytes| art("a.txt", bytes),
    },
    Parser {
        name: "zxp",
        seeds: || texts(&[samples::ZXP]),
        read: |bytes| art("a.zxp", bytes)
    },
    Parser {
        name: "sev",
        seeds: || vec![samples::sev([0x80, 0x60])],
        read: |bytes| art("a.sev", bytes)
    },
    Parser {
        name: "scr",
        seeds: || [2048, 2304, 4096, 6144, 6912]
            .map(|size| vec![0x47; size])
            .into(),
        read: |bytes| art("a.scr", bytes),
    },
    Parser {
        name: "bmp",
        seeds: bmp_seeds,
        read: |bytes| art("a.bmp", bytes)
    },
    Parser {
        name: "aseprite",
        seeds: || vec![samples::aseprite()],
        read: |bytes| art("a.ase", bytes)
    },
    Parser {
        name: "json",
        seeds: || texts(&[samples::SHEET_JSON]),
        read: |bytes| art("a.json", bytes)
    },
    // Libraries decode these two, but the frames are put together here.
    Parser {
        name: "png-gif",
        seeds: || vec![
            samples::png_indexed(4),
            samples::animated_png(),
            samples::gif()
        ],
        read: |bytes| art("a.png", bytes),
    },
    Parser {
        name: "hir",
        seeds: hir_seeds,
        read: hir
    },
    Parser {
        name: "fzx",
        seeds: || vec![b"\x08\x01!\x08\0\x03\x05\x40\x19\x06\0\xFF\xC0\x81\x40".into()],
        read: |bytes| stored_font("a.fzx", bytes),
    },
    Parser {
        name: "ch8",
        seeds: || vec![vec![0x3C; 768]],
        read: |bytes| stored_font("a.ch8", bytes),
    },
];

fn bmp_seeds() -> Vec<Vec<u8>> {
    let kinds = [
        (4, 0),
        (8, 0),
        (8, 1),
        (4, 2),
        (16, 0),
        (16, 3),
        (24, 0),
        (32, 0),
    ];
    kinds
        .map(|(depth, compression)| samples::bmp(depth, compression, depth == 16))
        .into()
}

fn hir_seeds() -> Vec<Vec<u8>> {
    let screen: Vec<u8> = (0..8000)
        .map(|at| [0x11, 0x02, 0x55, 0xC3][at % 4])
        .collect();
    vec![
        [
            &b"\x16\x16\x16\x24\0\0\x80\0\xBF\x3F\xA0\0\0A\0"[..],
            &screen,
        ]
        .concat(),
        screen,
    ]
}

/// Those of `keys` that the settings have.
fn settings<S: Settings>(name: &str, keys: &[(&str, &str)]) -> S {
    let table = Table::flags().with("source", path(name).display());
    S::read_leniently(
        &keys
            .iter()
            .fold(table, |table, (key, value)| table.with(key, value)),
        None,
    )
    .0
}

fn art(name: &str, bytes: &[u8]) -> Result<()> {
    let files = files(&[("a.png", &samples::png_indexed(8)), (name, bytes)]);
    let picture = read_picture(&files, &path(name))?;
    // The later stages take time by the pixel, and a few bytes can ask for millions.
    if picture.width * picture.height * picture.frames.len() > 256 * 192 {
        return Ok(());
    }
    let target = if bytes.len().is_multiple_of(2) {
        Target::Zx48
    } else {
        Target::Oric
    };
    let sum = bytes.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    match sum % 8 {
        0 | 1 => sprite(&files, name, &[], Colours::Mono),
        2 => sprite(
            &files,
            name,
            &[("ink", "dither"), ("mask", "filled")],
            Colours::Mono,
        ),
        3 => sprite(
            &files,
            name,
            &[("palette", "own"), ("layout", "qbasic")],
            Colours::Indexed,
        ),
        4 => {
            let keys = [("ink", "nearest"), ("rows", "merge"), ("mirror", "true")];
            split_line_table(
                &load_sheet(&settings(name, &keys), &files, Colours::Oric)?,
                2,
            )
            .map(drop)
        }
        5 => {
            screen(&settings(name, &[]), target, &files).map(|converted| show(&converted.warnings))
        }
        6 => tiles(&settings(name, &[]), target, &files).map(|converted| show(&converted.warnings)),
        _ => font(&settings(name, &[]), target, &files).map(|converted| show(&converted.warnings)),
    }
}

fn sprite(files: &Files, name: &str, keys: &[(&str, &str)], colours: Colours) -> Result<()> {
    let sheet = load_sheet(&settings(name, keys), files, colours)?;
    show(&sheet.warnings);
    sprite_table(&settings(name, keys), &sheet)?
        .export(&sheet, Format::Rust, "a")
        .map(drop)
}

fn stored_font(name: &str, bytes: &[u8]) -> Result<()> {
    let files = files(&[(name, bytes)]);
    font(&settings(name, &[]), Target::Oric, &files)?;
    let keys = [("proportional", "true")];
    let font = Font::read(&settings(name, &keys), Target::Zx48, &files)?;
    // The routines that print keep an advance in seven bits, and a kern in less than a byte.
    let mut glyphs = font.glyphs.values();
    assert!(glyphs.all(|glyph| (1..128).contains(&glyph.advance) && glyph.kern < 4));
    font.encode("A £\n").map(drop)
}

fn hir(bytes: &[u8]) -> Result<()> {
    let files = files(&[("a.hir", bytes)]);
    screen(&settings("a.hir", &[]), Target::Oric, &files)?;
    tiles(
        &settings("a.hir", &[("attributes", "inline")]),
        Target::Oric,
        &files,
    )
    .map(drop)
}

//! Tunes and effects, read and compiled.
#![no_main]

use tapesmith_fuzz::{Parser, ours, path, show, target, texts};
use tapesmith_machine::Target;
use tapesmith_sound::{Tune, compile, effects};
use tapesmith_source::{File, Result};

/// Compiling longer tunes would slow the search, and reach nothing new.
const MAX_FRAMES: usize = 400;

target![
    Parser {
        name: "pt3",
        seeds: || vec![module()],
        read: tune,
    },
    Parser {
        name: "vt2",
        seeds: || ours(&["tests"], &[".vt2"]),
        read: tune,
    },
    Parser {
        name: "ym",
        seeds: dumps,
        read: tune,
    },
    Parser {
        name: "psg",
        seeds: || vec![b"PSG\x1A\0\0\0\0\0\0\0\0\0\0\0\0\xFF\0\x80\x08\x10\x0D\x08\xFE\x02".into()],
        read: tune,
    },
    Parser {
        name: "afb",
        seeds: || vec![
            b"\x02\x03\0\x0E\0\x6F\x23\x01\x05\x8A\x13\xD0\x20jump\0\x8F\xD0\x20".into()
        ],
        read: |bytes| sounds("a.afb", bytes).and(sounds("a.afx", bytes)),
    },
    Parser {
        name: "sfx",
        seeds: || texts(&[
            "effect a priority 2\nnote A4..C#5 volume 9..1 frames 3\ntone 9 noise 3"
        ]),
        read: |bytes| sounds("a.sfx", bytes),
    },
];

/// One pattern that all three channels play, with a sample.
fn module() -> Vec<u8> {
    let mut bytes = format!("{:99}", "ProTracker 3.6").into_bytes();
    bytes.extend([2, 3, 1, 0, 203, 0, 0, 0, 209, 0]);
    bytes.resize(201, 0);
    bytes.extend([0, 0xFF, 215, 0, 215, 0, 215, 0]);
    bytes.extend([0, 1, 0x80, 0xCF, 1, 0]);
    bytes.extend([
        0xB1, 1, 0x1C, 0, 0x30, 2, 0x74, 0x02, 0x76, 1, 0, 0, 20, 0, 0,
    ]);
    bytes
}

/// A plain one of each kind, and the start of a packed one.
fn dumps() -> Vec<Vec<u8>> {
    let header = b"YM6!LeOnArD!\0\0\0\x02\0\0\0\x01\0\0\0\x1E\x84\x80\0\x32\0\0\0\0\0\0\0\0\0";
    let packed = b"\x17\0-lh5-\x20\0\0\0\x20\0\0\0\0\0\0\0\x20\0\x01a\0\0";
    let mut dumps = [&header[..], b"YM3b", packed].map(|start| [start, &[9; 32]].concat());
    dumps[2][1] = packed[2..]
        .iter()
        .fold(0, |sum: u8, &it| sum.wrapping_add(it));
    dumps.into()
}

fn tune(bytes: &[u8]) -> Result<()> {
    let target = [Target::Zx128, Target::Oric][bytes.len() % 2];
    let tune = Tune::read(
        &File::new(path("tune"), bytes),
        !bytes.len().is_multiple_of(3),
    )?;
    let tune = tune.at_clock(target.model().ay_clock, "tune");
    show(&tune.warnings);
    if tune.frames.len() <= MAX_FRAMES {
        assert!(compile(&tune, target.cpu(), 2_000).is_some());
    }
    Ok(())
}

fn sounds(name: &str, bytes: &[u8]) -> Result<()> {
    let all = effects::read(&File::new(path(name), bytes))?;
    effects::for_ay(&all, Target::Oric.model());
    effects::for_beeper(&all, Target::Zx48.model(), bytes.len() as u16);
    Ok(())
}

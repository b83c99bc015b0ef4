//! Source in each of the four dialects.
#![no_main]

use tapesmith_fuzz::{Parser, files, ours, path, show, target};
use tapesmith_source::Result;
use tapesmith_z80asm::{Dialect, External, Options};

const FOLDERS: [&str; 3] = ["asm-core/tests", "templates", "asset-compiler/loader"];

target![
    Parser {
        name: "z80",
        seeds: z80_seeds,
        read: |bytes| assemble(bytes, Some(Dialect::Z80))
    },
    Parser {
        name: "sjasmplus",
        seeds: z80_seeds,
        read: |bytes| assemble(bytes, Some(Dialect::Sjasmplus))
    },
    Parser {
        name: "pasmo",
        seeds: z80_seeds,
        read: |bytes| assemble(bytes, Some(Dialect::Pasmo))
    },
    Parser {
        name: "xa",
        seeds: || ours(&FOLDERS, &[".s"]),
        read: |bytes| assemble(bytes, None)
    },
];

fn z80_seeds() -> Vec<Vec<u8>> {
    ours(&FOLDERS, &[".asm"])
}

fn assemble(bytes: &[u8], dialect: Option<Dialect>) -> Result<()> {
    let files = files(&[
        ("main", bytes),
        ("four.txt", b"1234"),
        ("a", b" nop\nin_a = 1\n"),
    ]);
    let sources = [files.read(path("main"))?];
    // As in a project, some names come from the build.
    let externals = |name: &str| match name {
        "hero_width" | "w" => Some(External::Constant(16)),
        "hero_draw" | "d" => Some(External::Address(0x9000)),
        "frame_wait" | "f" => Some(External::Pending),
        _ => None,
    };
    let in_project = bytes.len().is_multiple_of(2);
    let mut options = Options::default();
    options.externals = in_project.then_some(&externals);
    options.details = in_project;
    options.listing = in_project;
    options.raw_only = !in_project;
    options.undocumented = true;
    let assembly = match dialect {
        Some(dialect) => tapesmith_z80asm::assemble(&files, &sources, dialect, &options)?,
        None => tapesmith_6502asm::assemble(&files, &sources, &options)?,
    };
    show(&assembly.warnings);
    for save in &assembly.saves {
        assert!(
            save.path.is_relative() && save.path.iter().all(|part| part != ".."),
            "{:?}",
            save.path
        );
    }
    tapesmith_program::write_hex(&assembly.program);
    Ok(())
}

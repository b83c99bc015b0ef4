//! Manifests, built to a tape from a few small files.
#![no_main]

use std::sync::Arc;

use tapesmith_asset_compiler::Project;
use tapesmith_fuzz::{Parser, files, path, show, target};
use tapesmith_source::Result;

const SETTINGS: &str = include_str!("manifest.txt");
const NUMBERS: [u32; 24] = [
    0, 1, 2, 3, 4, 6, 7, 8, 13, 32, 100, 192, 255, 256, 0x400, 0x4000, 0x5B00, 0x7FFF, 0x97FF,
    0xA000, 0xBFFF, 0xC000, 0xFFFF, 0x10000,
];
const FILES: [(&str, &[u8]); 6] = [
    ("z", b" org $8000\nstart call background_capture\n call s_draw\n call s_erase\n ld hl,d\n ret\n"),
    ("x", b"*=$600\nstart jsr background_capture\n jsr s_draw\n jsr s_erase\n lda d\n rts\n"),
    ("a", b"[walk 40ms]\n..-##-..\n.-####-.\n.-#--#-.\n........\n\n..-##-..\n.-####-.\n-#-..-#-\n........\n"),
    ("b", b"10 CLEAR {clear}: LOAD \"\"CODE : RANDOMIZE USR {entry}\n"),
    ("c.hir", &[0x40; 8000]),
    ("c.scr", &[0x38; 6912]),
];

target![Parser {
    name: "manifest",
    seeds,
    read
}];

/// Each line of `manifest.txt` after a program of each machine, with a sprite last.
fn seeds() -> Vec<Vec<u8>> {
    let lines = SETTINGS.lines().map(|line| line.replace("; ", "\n"));
    let for_each_machine = |line: String| {
        [
            ("zx48", "z", "c.scr"),
            ("zx128", "z", "c.scr"),
            ("oric", "x", "c.hir"),
        ]
        .map(|(target, source, screen)| {
            let rows = if target == "oric" {
                "rows='double'\n"
            } else {
                ""
            };
            let line = line.replace("SCREEN", screen);
            let top = format!("name='g'\ntarget='{target}'\n");
            let program = if line.contains("[program]") {
                String::new()
            } else {
                format!("program.source='{source}'\n")
            };
            format!("{top}{program}data.d.source='b'\n[sprites.s]\nsource='a'\n{rows}{line}\n")
                .replace("SOURCE", source)
                .into_bytes()
        })
    };
    lines.flat_map(for_each_machine).collect()
}

fn read(bytes: &[u8]) -> Result<()> {
    let files = files(&FILES);
    files.insert(path("tapesmith.toml"), bytes);
    show(
        &Project::open_with(path("tapesmith.toml"), Arc::new(files))?
            .build()?
            .warnings,
    );
    Ok(())
}

// Most changes of a byte give no TOML at all, so most changes here are of a whole setting or
// number.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mut text = String::from_utf8_lossy(&data[..size]).into_owned();
    let mut one_of = |wanted: fn(char) -> bool| {
        rng.choice(
            text.match_indices(wanted)
                .map(|(at, _)| at)
                .collect::<Vec<_>>(),
        )
        .unwrap_or(0)
    };
    let line = one_of(|c| c == '\n');
    let digit = one_of(|c| c.is_ascii_digit());
    match seed % 8 {
        0..3 => {
            let settings: Vec<_> = SETTINGS.lines().flat_map(|line| line.split("; ")).collect();
            text.insert_str(line, &format!("\n{}", rng.choice(settings).unwrap()));
        }
        3..6 => {
            let start = text[..digit]
                .trim_end_matches(|c: char| c.is_ascii_hexdigit() || c == '$')
                .len();
            let end = text.len()
                - text[digit..]
                    .trim_start_matches(|c: char| c.is_ascii_hexdigit())
                    .len();
            text.replace_range(start..end, &rng.choice(NUMBERS).unwrap().to_string());
        }
        6 => text.replace_range(text[..line].rfind('\n').unwrap_or(0)..line, ""),
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
    let size = text.len().min(most);
    data[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
});

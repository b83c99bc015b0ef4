//! Manifests, built to a tape from a few small files.
#![no_main]

use std::sync::Arc;

use tapesmith_asset_compiler::Project;
use tapesmith_fuzz::{Parser, files, path, show, target};
use tapesmith_source::Result;

const FILES: [(&str, &[u8]); 6] = [
    ("z", b" org $8000\nstart call s_draw\n call s_erase\n ld hl,d\n ret\n"),
    ("x", b"*=$600\nstart jsr s_draw\n jsr s_erase\n lda d\n rts\n"),
    ("a", b"[walk 40ms]\n..-##-..\n.-####-.\n.-#--#-.\n........\n\n..-##-..\n.-####-.\n-#-..-#-\n........\n"),
    ("b", b"10 CLEAR {clear}: LOAD \"\"CODE : RANDOMIZE USR {entry}\n"),
    ("c.hir", &[0x40; 8000]),
    ("c.scr", &[0x38; 6912]),
];

target![Parser { name: "manifest", seeds, read }];

/// Each line of `manifest.txt` after a program of each machine, with a sprite last.
fn seeds() -> Vec<Vec<u8>> {
    let lines = include_str!("manifest.txt").lines().map(|line| line.replace("; ", "\n"));
    let for_each_machine = |line: String| {
        [("zx48", "z", "c.scr"), ("zx128", "z", "c.scr"), ("oric", "x", "c.hir")].map(
            |(target, source, screen)| {
                let rows = if target == "oric" { "rows='double'\n" } else { "" };
                let (line, top) = (line.replace("SCREEN", screen), format!("name='g'\ntarget='{target}'\n"));
                let program = if line.contains("[program]") {
                    String::new()
                } else {
                    format!("program.source='{source}'\n")
                };
                format!("{top}{program}data.d.source='b'\n[sprites.s]\nsource='a'\n{rows}{line}\n")
                    .replace("SOURCE", source)
                    .into_bytes()
            },
        )
    };
    lines.flat_map(for_each_machine).collect()
}

fn read(bytes: &[u8]) -> Result<()> {
    let files = files(&FILES);
    files.insert(path("tapesmith.toml"), bytes);
    show(&Project::open_with(path("tapesmith.toml"), Arc::new(files))?.build()?.warnings);
    Ok(())
}

//! docs/switching.md: each whole command in its tables, and its manifest.

use tapesmith_art::Image;

use crate::page::{Page, code_spans};
use crate::reader::Reader;

const Z80: &str = " org 32768\n ld a,3\n ld (lives),a\nmain_loop jr main_loop\nlives db 0\n";
const SAVING: &str = " device zxspectrum48\n include \"game.asm\"\n savesna \"game.sna\",32768\n";

/// Black, with a white line down every 16th column.
fn stripes(width: usize, height: usize) -> Vec<u8> {
    let pixel = |x: usize, _| {
        if x % 16 == 8 {
            [255; 4]
        } else {
            [0, 0, 0, 255]
        }
    };
    Image::from_fn(width, height, pixel).to_png()
}

#[test]
fn its_commands_run() {
    let page = Page::read("docs/switching.md");
    let mut reader = Reader::new();
    let folder = &reader.folder;
    folder
        .write("game.asm", Z80)
        .write("main.s", "start jmp wait\n")
        .write("sprites.s", "wait jmp wait\n");
    folder
        .write("game_CODE.bin", [0x18, 0xFE])
        .write("final.out", [0x4C, 0, 6]);
    folder
        .write("hero.png", stripes(32, 16))
        .write("title.png", stripes(256, 192));
    folder.write("picture.png", stripes(240, 200));
    let rows = page.prose.iter().filter(|line| line.starts_with('|'));
    let commands: Vec<_> = rows
        .flat_map(|row| code_spans(row))
        .filter(|span| span.starts_with("tapesmith "))
        .collect();
    assert!(commands.len() > 15);
    for command in commands {
        reader.folder.write(
            "main.asm",
            if command.contains("pasmo") {
                Z80
            } else {
                SAVING
            },
        );
        reader.run(command, "");
    }
    reader
        .folder
        .write("main.asm", SAVING)
        .write("tapesmith.toml", &page.blocks[0].text);
    reader.run("tapesmith test", "test it starts with three lives ... ok");
}

//! Each source format builds to the bytes of the binary.

use crate::Folder;

/// Writes each layout to `source`, runs `commands`, and expects `out.bin` to hold the table and the
/// durations.
fn builds(source: &str, commands: &[&str]) {
    let folder = Folder::new();
    folder.write(
        "plain.cfg",
        "MEMORY { M: start = $8000, size = $4000, file = %O; } SEGMENTS { RODATA: load = M; }",
    );
    for layout in ["real --step 4", "sp1", "split-line --step 2", "qbasic"] {
        folder.run(&format!(
            "tapesmith sprite hero.sprite --layout {layout} -o hero.bin -o {source}"
        ));
        for command in commands {
            drop(folder.run(command));
        }
        assert_eq!(
            folder.read("out.bin"),
            [folder.read("hero.bin"), vec![10, 5]].concat(),
            "{layout}"
        );
    }
}

#[test]
#[ignore = "needs pasmo"]
fn pasmo() {
    builds("hero.asm", &["pasmo hero.asm out.bin"]);
}

#[test]
#[ignore = "needs xa"]
fn xa() {
    builds("hero.s", &["xa -o out.bin hero.s"]);
}

#[test]
#[ignore = "needs cc65"]
fn ca65() {
    builds(
        "hero.s --format ca65",
        &[
            "ca65 hero.s -o hero.o",
            "ld65 -C plain.cfg -o out.bin hero.o",
        ],
    );
}

const SDCC_LINK: [&str; 2] = [
    "sdldz80 -n -i out.ihx -b _CODE=0 hero.rel",
    "makebin -p out.ihx out.bin",
];

#[test]
#[ignore = "needs sdcc"]
fn sdasz80() {
    builds(
        "hero.s --format sdcc",
        &["sdasz80 -o hero.rel hero.s", SDCC_LINK[0], SDCC_LINK[1]],
    );
}

#[test]
#[ignore = "needs sdcc"]
fn sdcc() {
    builds(
        "hero.c",
        &["sdcc -mz80 -c hero.c", SDCC_LINK[0], SDCC_LINK[1]],
    );
}

/// Builds a program that prints frame 1 of the table, found by its label and stride.
fn prints_a_frame(source: &str, main: (&str, &str), compile: &str) {
    let folder = Folder::new();
    folder.write(main.0, main.1);
    folder.run(&format!(
        "tapesmith sprite hero.sprite -o hero.bin -o {source}"
    ));
    folder.run(compile);
    let program = folder
        .0
        .path()
        .join(format!("main{}", std::env::consts::EXE_SUFFIX));
    assert_eq!(
        std::process::Command::new(program).output().unwrap().stdout,
        folder.read("hero.bin")[16..]
    );
}

#[test]
#[ignore = "needs gcc"]
fn gcc() {
    for source in ["hero.c", "hero.h"] {
        let main = format!(
            "#include <stdio.h>\n#include \"{source}\"\n\
             int main(void) {{ return fwrite(hero_f1, HERO_FRAME_STRIDE, 1, stdout) != HERO_WALK_FIRST; }}\n"
        );
        prints_a_frame(
            source,
            ("main.c", &main),
            "gcc -std=c99 -pedantic -Wall -Wextra -o main main.c",
        );
    }
}

#[test]
fn rust() {
    let main = "pub mod hero; use hero::*; use std::io::Write;\n\
                fn main() { std::io::stdout().write_all(&HERO_DATA[HERO_F1..][..HERO_FRAME_STRIDE]).unwrap() }";
    prints_a_frame("hero.rs", ("main.rs", main), "rustc -A dead_code main.rs");
}

#[test]
fn our_own_dialects() {
    for dialect in ["z80", "sjasmplus", "pasmo"] {
        builds(
            "hero.asm",
            &[&format!(
                "tapesmith asm hero.asm --dialect {dialect} -o out.bin"
            )],
        );
    }
    builds("hero.s", &["tapesmith asm hero.s -o out.bin"]);
}

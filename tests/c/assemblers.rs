//! The lists of addresses, in other people's assemblers and in Rust.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::{project, run};

const WORDS: &str = "tapesmith_1,tapesmith_2,tapesmith_3,tapesmith_4";

/// Has `commands` make `main.bin` of `source`, which draws the ball and then stays in a loop.
fn draws(target: Target, source: &str, commands: &[&str]) {
    let origin = if target == Target::Oric {
        0x600
    } else {
        0x8000
    };
    let folder = project(target, &format!("binary = 'main.bin'\norigin = {origin}"));
    folder.write("main.s", source).ok("assets");
    run(&folder, commands);
    let build = folder.build().unwrap();
    assert!(build.warnings.is_empty());
    let mut game = Bench::load(target, &build.tape, &build.program).unwrap();
    game.run_until("ball_draw").unwrap();
    let before = game.screen_bytes().to_vec();
    game.run_frames(1).unwrap();
    assert_ne!(game.screen_bytes().to_vec(), before);
}

fn z80(opening: &str, immediate: &str, words: &str) -> String {
    format!(
        "{opening}\n xor a\n ld d,{immediate}ball_height\n ld e,d\n call ball_draw\nstay: jr stay\n {words} {WORDS}\n"
    )
}

fn m6502(opening: &str, words: &str) -> String {
    format!(
        "{opening}\n jsr hires_enter\n lda #0\n ldx #ball_width\n ldy #9\n jsr ball_draw\nstay: jmp stay\n {words} {WORDS}\n"
    )
}

#[test]
#[ignore = "needs pasmo"]
fn pasmo() {
    draws(
        Target::Zx48,
        &z80(" include \"build/assets.equ\"\n org $8000", "", "dw"),
        &["pasmo main.s main.bin"],
    );
}

#[test]
#[ignore = "needs sdcc"]
fn sdasz80() {
    let commands = [
        "sdasz80 -o main.rel main.s",
        "sdldz80 -n -i main.ihx -b _CODE=0x8000 main.rel",
        "makebin -p -s 65536 main.ihx all.bin",
    ];
    let cut = "dd if=all.bin of=main.bin bs=32768 skip=1";
    let source = z80(" .include \"build/assets.inc\"\n .area _CODE", "#", ".dw");
    draws(Target::Zx48, &source, &[&commands[..], &[cut]].concat());
}

#[test]
#[ignore = "needs xa"]
fn xa() {
    draws(
        Target::Oric,
        &m6502("#include \"build/assets.inc\"\n *= $600", ".word"),
        &["xa -o main.bin main.s"],
    );
}

#[test]
#[ignore = "needs cc65"]
fn ca65() {
    let commands = [
        "ca65 -o main.o main.s",
        "ld65 -C build/assets.cfg -o main.bin main.o",
    ];
    let source = m6502(".include \"build/assets.inc\"", ".word") + ".segment \"ONCE\"\n";
    draws(Target::Oric, &source, &commands);
}

#[test]
#[ignore = "needs acme"]
fn acme() {
    draws(
        Target::Oric,
        &m6502("!source \"build/assets.inc\"\n *= $600", "!word"),
        &["acme -f plain -o main.bin main.s"],
    );
}

#[test]
#[ignore = "needs 64tass"]
fn tass() {
    let source = m6502(" .include \"build/assets.inc\"\n *= $600", ".word");
    draws(Target::Oric, &source, &["64tass -q -b -o main.bin main.s"]);
}

#[test]
#[ignore = "needs gcc"]
fn any_c_or_rust_compiler_gets_the_numbers() {
    let folder = project(Target::Oric, "elf = 'main.elf'");
    folder.ok("assets");
    folder.write(
        "main.c",
        "#include \"build/assets.h\"\nint at = BALL_DRAW_ADDRESS + BALL_WIDTH;\n",
    );
    let gcc = "gcc -std=c89 -pedantic -Wall -Wextra -O2 -c main.c";
    run(
        &folder,
        &[
            gcc,
            "rustc --crate-type lib --emit metadata build/assets.rs",
        ],
    );
    assert!(
        folder
            .read("main.o")
            .windows(4)
            .any(|bytes| bytes == [0xF7, 0x54, 0x9C, 0xED]),
        "the fingerprint stays"
    );
}

//! Projects with parts, and a game with more than 64 KB of them.

use fastrand::Rng;
use tapesmith_asset_compiler::{Build, Target};
use tapesmith_emulator::{Bench, Machine};

use crate::common::{Folder, assert_says};

pub const TARGETS: [Target; 3] = [Target::Zx48, Target::Zx128, Target::Oric];

/// The order in which the game plays its levels. It goes back, so a tape has to be rewound.
pub const ORDER: [usize; 9] = [0, 1, 2, 3, 4, 5, 6, 2, 0];
const LEVELS: usize = 7;
const LEVEL_SIZE: usize = 40 * 256;

/// Bytes that pack to about two thirds.
pub fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes: Vec<u8> = (0..16).map(|_| rng.u8(..)).collect();
    while bytes.len() < size {
        bytes.extend((0..24).map(|_| rng.u8(..)));
        bytes.extend_from_within(bytes.len() - 36..bytes.len() - 20);
    }
    bytes.truncate(size);
    bytes
}

/// The sum that a level's code works out. The order of the bytes counts.
pub fn sum(level: usize) -> u8 {
    let bytes = noise(level as u64, LEVEL_SIZE).into_iter();
    bytes.fold(0_u8, |sum, byte| sum.rotate_left(1).wrapping_add(byte))
}

/// A text sprite with a pattern of its own.
pub fn sprite(seed: usize) -> String {
    let mut rng = Rng::with_seed(seed as u64);
    let mut row = || {
        (0..12)
            .map(|_| ['#', '.'][rng.usize(..2)])
            .collect::<String>()
            + "\n"
    };
    // The Oric shows no ink on every other row.
    (0..4).map(|_| "-".repeat(12) + "\n" + &row()).collect()
}

/// A project whose program runs `z80` or `m6502`, with `;` between statements, and then stops.
pub fn project(target: Target, z80: &str, m6502: &str, rest: &str) -> Folder {
    let source = match target {
        Target::Oric => format!("*= $0500\nstart {}\ndone jmp done\n", lines(m6502)),
        _ => format!(" org $8000\nstart: {}\ndone: jr done\n", lines(z80)),
    };
    Folder::project(target, &source, rest)
}

/// A statement that starts with `@` starts with a label.
pub fn lines(statements: &str) -> String {
    let lines = statements.split(';').map(|it| format!(" {}\n", it.trim()));
    lines.collect::<String>().replace(" @", "")
}

#[track_caller]
pub fn build(folder: &Folder) -> Build {
    folder.build().unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn load(build: &Build, machine: Machine) -> Bench {
    let bench = Bench::load_on(machine, &build.tape, &build.program);
    bench.unwrap_or_else(|error| panic!("{error}"))
}

/// Loads the tape, and runs to the label `done`.
#[track_caller]
pub fn play(build: &Build, machine: Machine) -> Bench {
    let mut bench = load(build, machine);
    bench.set_timeout(100_000);
    bench
        .run_until("done")
        .unwrap_or_else(|error| panic!("{error}"));
    bench
}

const Z80_MAIN: &str = " org $8000
start: jr clear
done: jr done
played: db 0
sums: ds 9,0
clear: ld hl,$4000
 ld de,$4001
 ld bc,$17ff
 ld (hl),l
 ldir
next: ld hl,(step)
 ld a,(hl)
 or a
 jr z,done
 inc hl
 ld e,(hl)
 inc hl
 ld d,(hl)
 inc hl
 ld (step),hl
 ld hl,next
 push hl
 push de
 jp part_load
note: ld hl,played
 ld e,(hl)
 inc (hl)
 ld d,0
 ld hl,sums
 add hl,de
 ld (hl),a
 ret
step: dw order
PAGES equ 40
order:
";

const Z80_LEVEL: &str = "levelN_play: ld hl,cellsN
 ld bc,PAGES
 xor a
loop: rlca
 add a,(hl)
 inc hl
 djnz loop
 dec c
 jr nz,loop
 ld (levelN_sum),a
 call note
 xor a
 ld de,$2010+24*N
 jp batN_draw
levelN_sum: db 0
";

const M6502_MAIN: &str = "PAGES = 40
pointer = $10
*= $0500
start jsr hires_enter
next ldx step
 lda order,x
 beq done
 jsr part_load
 ldx step
 lda order+1,x
 sta go+1
 lda order+2,x
 sta go+2
 inx
 inx
 inx
 stx step
go jsr $ffff
 jmp next
done jmp done
note ldx played
 sta sums,x
 inc played
 rts
played .byt 0
sums .dsb 9,0
step .byt 0
order
";

const M6502_LEVEL: &str = "levelN_play lda #<cellsN
 sta pointer
 lda #>cellsN
 sta pointer+1
 ldx #PAGES
 lda #0
 tay
loop cmp #$80
 rol
 clc
 adc (pointer),y
 iny
 bne loop
 inc pointer+1
 dex
 bne loop
 sta levelN_sum
 jsr note
 lda #0
 ldx #12+24*N
 ldy #32
 jmp batN_draw
levelN_sum .byt 0
";

/// Each level is a part with code, a sprite and 10 KB of data. `keys` go in each part's table.
pub fn game(target: Target, keys: &str, rest: &str) -> Folder {
    let (main, level, byte, word) = match target {
        Target::Oric => (M6502_MAIN, M6502_LEVEL, ".byt", ".word"),
        _ => (Z80_MAIN, Z80_LEVEL, "db", "dw"),
    };
    let row = |n| format!(" {byte} level{n}_part\n {word} level{n}_play\n");
    let main = format!("{main}{} {byte} 0\n", ORDER.map(row).concat());
    let mut tables = format!("{rest}\n");
    for n in 0..LEVELS {
        tables += &format!(
            "[parts.level{n}]\nsource = 'level{n}.asm'\n{keys}\n\
             [data.cells{n}]\nsource = 'cells{n}'\npart = 'level{n}'\n\
             [sprites.bat{n}]\nsource = 'bat{n}.sprite'\nblitter = 'compiled'\npart = 'level{n}'\n"
        );
    }
    tables += &format!(
        "[[test]]\nname = 'every level is played'\nuntil = 'done'\n\
         memory = {{ played = 9, sums = {:?} }}\nscreen = 'end.png'\n\
         [[test]]\nname = 'a label means its own part'\nuntil = 'level3_play'\n\
         memory = {{ played = 3, level3_sum = 0 }}\n\
         [[test.then]]\ncall = 'level3_play'\nmemory = {{ level3_sum = {} }}\n",
        ORDER.map(sum),
        sum(3)
    );
    let folder = Folder::project(target, &main, &tables);
    for n in 0..LEVELS {
        folder.write(&format!("level{n}.asm"), level.replace('N', &n.to_string()));
        folder.write(&format!("cells{n}"), noise(n as u64, LEVEL_SIZE));
        folder.write(&format!("bat{n}.sprite"), sprite(n));
    }
    folder
}

#[test]
fn the_same_tests_pass_on_a_48k_multi_load_and_on_a_128k_tape() {
    let folder = game(Target::Zx48, "", "");
    assert_says(&folder.ok("test --update"), &["2 passed"]);
    let manifest = folder.text("tapesmith.toml");
    folder.write("tapesmith.toml", manifest.replace("zx48", "zx128"));
    assert_says(&folder.ok("test"), &["2 passed"]);
}

#[test]
fn the_orics_game_passes_its_tests_from_a_tape() {
    let folder = game(Target::Oric, "", "");
    assert_says(&folder.ok("test --update"), &["2 passed"]);
}

#[test]
fn the_128k_holds_all_in_its_banks_and_the_map_shows_them() {
    let folder = game(Target::Zx128, "compress = false", "");
    let build = build(&folder);
    let stored: u32 = build.program.parts.iter().map(|part| part.stored).sum();
    assert!(stored > 0x10000, "{stored}");
    let bench = load(&build, Machine::new(Target::Zx128));
    assert!(!bench.has_tape_left());
    let bench = play(&build, Machine::new(Target::Zx128));
    assert_eq!(bench.bytes("sums", 9).unwrap(), ORDER.map(sum));

    assert_says(
        &build.summary(),
        &["part  level1: ", "from bank 4 and bank 6"],
    );
    build.write().unwrap();
    let words = [
        "parts_area",
        "part level6, from bank",
        "cells6",
        "stored part level0",
    ];
    assert_says(&folder.text("build/game.map"), &words);
}

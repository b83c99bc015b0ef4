//! Manifests as people write them, and their faults.

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::{sprite, value};

const MAIN: &str = " org $8000\n call ball_draw\n";

fn error(rest: &str) -> String {
    Folder::project(Target::Zx48, MAIN, rest)
        .write("ball.sprite", sprite(8, 1))
        .build_error()
}

#[test]
fn a_manifest_saved_on_windows_gives_the_same_tape() {
    let folder = Folder::project(
        Target::Zx48,
        MAIN,
        "[sprites.ball]\nsource = 'mes dessins/bälle.sprite'\nblitter = 'compiled'\n",
    );
    folder.write("mes dessins/bälle.sprite", sprite(8, 1));
    let clean = folder.build().unwrap().outputs.remove(0).1;
    let saved = folder
        .text("tapesmith.toml")
        .replace('\n', "\t\r\n\r\n")
        .replace("mes dessins/b", "Mes Dessins\\B");
    folder.write(
        "tapesmith.toml",
        format!(
            "\u{feff}{}",
            saved
                .replace("compiled", "Compiled")
                .replace("zx48", "ZX48")
        ),
    );
    assert_eq!(folder.build().unwrap().outputs[0].1, clean);
}

#[test]
fn faults_name_the_place_and_the_fix() {
    let ball = "[sprites.ball]\nsource = 'ball.sprite'\n";
    for (rest, words) in [
        (
            format!("{ball}bliter = 'table'"),
            &["tapesmith.toml:7", "did you mean `blitter`"][..],
        ),
        (
            format!("{ball}blitter = 'compield'"),
            &["tapesmith.toml:7", "did you mean `compiled`"],
        ),
        (format!("{ball}step = 3"), &["must be 1, 2, 4 or 8"]),
        (format!("{ball}bank = 1"), &["no banks", "zx128"]),
        (format!("{ball}at = $C000"), &["tapesmith.toml:7", "0x8000"]),
        (format!("{ball}symbol = 'a b'"), &["symbol = \"a_b\""]),
        (
            format!("{ball}[tape]\ncompres = true"),
            &["did you mean `compress`"],
        ),
        (
            format!("{ball}[data.ball_draw]\nsource = 'main.asm'"),
            &["two entries give the name `ball_draw`"],
        ),
        (format!("entry = 'strat'\n{ball}"), &["`strat` is neither"]),
        (
            "[sprite.ball]\nsource = 'ball.sprite'".into(),
            &["did you mean `sprites`"],
        ),
        (
            "[sprites.ball]\nsorce = 'ball.sprite'".into(),
            &["did you mean `source`"],
        ),
        (
            "[sprites.ball]\nsource = 'bal.sprite'".into(),
            &["tapesmith.toml:6", "did you mean `ball.sprite`"],
        ),
        (
            "[sprites.ball]\nsource = \"art\\ball.png\"".into(),
            &["write paths with `/`"],
        ),
    ] {
        assert_says(&error(&rest), words);
    }
}

#[test]
fn a_name_cannot_leave_the_build_folder() {
    let folder = Folder::project(Target::Zx48, " org $8000\n ret\n", "");
    folder.write(
        "tapesmith.toml",
        folder.text("tapesmith.toml").replace("'game'", "'../game'"),
    );
    assert_says(&folder.build_error(), &["`name` must make a file name"]);
}

#[test]
fn a_folder_gives_a_sprite_for_each_picture() {
    let folder = Folder::project(
        Target::Zx48,
        " org $8000\n call ships_big_one_draw\n",
        "[sprites.all]\nsource = 'art'",
    );
    folder
        .write("art/ships/big one_8x8.sprite", sprite(16, 1))
        .write("art/2up.sprite", sprite(8, 2));
    folder
        .write("art/.hidden.sprite", "?")
        .write("art/notes.md", "?");
    let build = folder.build().unwrap();
    assert_eq!(
        [
            value(&build, "ships_big_one_frame_count"),
            value(&build, "art_2up_frame_count")
        ],
        [4, 2]
    );
    assert_says(
        &folder
            .write("art/ships/big-one.sprite", sprite(8, 1))
            .build_error(),
        &["two entries give the name"],
    );
}

#[test]
fn defines_reach_the_program() {
    let rest = "origin = 0x9000\nentry = 'go'\ndefines = { LIVES = 3, CHEAT = true }";
    let build = Folder::project(Target::Zx48, " db LIVES,CHEAT\ngo: ret\n", rest)
        .build()
        .unwrap();
    assert_eq!(
        (&build.program.segments[0].bytes[..], build.program.entry),
        (&[3, 1, 0xC9][..], Some(0x9002))
    );
}

#[test]
fn an_include_may_be_named_from_the_projects_folder() {
    let folder = Folder::new();
    folder.write(
        "tapesmith.toml",
        "name = 'game'\ntarget = 'zx48'\nprogram.source = 'src/main.asm'",
    );
    folder
        .write("src/main.asm", " org $8000\n incbin \"data/one.bin\"\n")
        .write("data/one.bin", [0xC9]);
    assert_eq!(folder.build().unwrap().program.segments[0].bytes, [0xC9]);
}

#[test]
fn one_run_reports_every_fault() {
    let rest = "entyr = 'go'\n[sprites.ball]\nsource = 'ball.sprite'\nstep = 3\n[sprites.bat]\nsource = 'gone.sprite'\n\
        [data.tune]\nsource = 'main.asm'\ncompress = 'yes'\n[runtime]\nlist_length = 99\nwindow = { x = 3 }\n\
        [tape]\nbaud = 1\n[emulator]\nignore = 'stak'\n[[test]]\nframs = 3\ncycles = 9\n[[test.then]]\nscreen = 'a.gif'";
    let expected = [
        "did you mean `entry`",
        "`step` must be",
        "gone.sprite",
        "`compress` must be true or false",
        "not 99",
        "3 is no multiple of 8",
        "`baud` must be",
        "did you mean `stack`",
        "did you mean `frames`",
        "budget of a `call`",
        "must be a .png",
    ];
    assert_says(&error(rest), &expected);
}

#[test]
fn an_assembler_setting_means_the_same_as_a_flag_and_as_a_key() {
    let keys = "dialect = 'sjasmplus'\ninclude = ['a', 'b']\nopt = '--dirbol'\ndefines = { ON = true }\norigin = 0x9000";
    let folder = Folder::project(Target::Zx48, "db ON\n include 'part.asm'\n dw $\n", keys);
    folder
        .write("a/part.asm", " db 1\n")
        .write("b/part.asm", " db 2\n");
    folder.ok("asm main.asm --dialect sjasmplus -I a -I b --opt=--dirbol -D ON --origin 0x9000 -o out.bin");
    assert_eq!(folder.read("out.bin"), [1, 2, 0x02, 0x90]);
    assert_eq!(
        folder.build().unwrap().program.segments[0].bytes,
        folder.read("out.bin")
    );
}

#[test]
fn a_pentagon_project_loads_its_banks_and_passes_its_test() {
    let source = " org $8000\nstart: ld a,$13\n ld bc,$7FFD\n out (c),a\n ld a,(tune)\n ld (seen),a\n jr $\nseen: db 0\n";
    let rest = "[data.tune]\nsource = 'tune.bin'\nbank = 3\n[[test]]\nframes = 2\nmemory = { seen = '2 * 21' }";
    Folder::project(Target::Pentagon, source, rest)
        .write("tune.bin", [42])
        .ok("test");
}

//! The build script's interface, and Cargo itself on a project from `new --cargo`.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use tapesmith_asset_compiler::{Builder, Target};

use crate::common::{Folder, assert_says};
use crate::sprite;

fn compile(folder: &Folder, builder: Builder) -> Result<String, String> {
    let compiled = builder
        .out_dir(folder.path("out"))
        .try_compile(&Arc::default())
        .map_err(|error| error.to_string())?;
    Ok(std::fs::read_to_string(compiled.module).unwrap())
}

#[test]
fn the_module_compiles_without_std_and_holds_the_tables() {
    let folder = Folder::new();
    folder
        .write("art/2 fast.sprite", "#.\n")
        .write("art/type.sprite", sprite(8, 3));
    folder.write(
        "main.asm",
        " org $8000\nself: ld hl,type_data\n.x: ret\ndown equ -1\n",
    );
    let builder = Builder::new(Target::Zx48)
        .folder(folder.path("art"), &[])
        .assembly(folder.path("main.asm"));
    compile(&folder, builder).unwrap();
    folder.write(
        "lib.rs",
        "#![no_std]\ninclude!(\"out/tapesmith.rs\");
        const _: () = assert!(ART_2_FAST_DATA[0] == 0x7F && ART_2_FAST_DATA[1] == 0x80 && TYPE_FRAME_COUNT == 3);
        const _: () = assert!(symbols::SELF == ENTRY && symbols::SELF_X == 0x8003 && symbols::DOWN == -1);
        const _: () = assert!(TAPE.len() > 48 && SEGMENTS[0].2[0] == 0x21);",
    );
    let mut rustc = Command::new("rustc");
    let output = rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "-Dwarnings",
        "lib.rs",
    ]);
    let output = output.current_dir(folder.path("")).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn names_that_collide_in_rust_are_an_error() {
    let folder = Folder::new();
    folder
        .write("art/big-ship.sprite", "#.\n")
        .write("art/Big ship.sprite", "#.\n");
    let error = compile(
        &folder,
        Builder::new(Target::Zx48).folder(folder.path("art"), &[]),
    )
    .unwrap_err();
    assert_says(&error, &["big-ship.sprite", "Big ship.sprite", "BIG_SHIP_"]);
}

#[test]
fn a_misspelt_setting_is_an_error() {
    let folder = Folder::new();
    let builder = Builder::new(Target::Zx48).sheet(
        "a",
        folder.write("a.sprite", "#.\n").path("a.sprite"),
        &[("maks", "none")],
    );
    assert_says(
        &compile(&folder, builder).unwrap_err(),
        &["did you mean `mask`"],
    );
}

#[test]
#[ignore = "compiles Tapesmith again, under Cargo"]
fn cargo_runs_the_script_again_only_when_an_input_changes() {
    let folder = Folder::new();
    folder.ok("new . --target zx48 --cargo");
    folder.write(
        "tapesmith.toml",
        folder.text("tapesmith.toml") + "[sprites.more]\nsource = 'more'\n",
    );
    folder.write(
        "src/main.asm",
        folder.text("src/main.asm") + " include \"a.asm\"\n",
    );
    folder
        .write("src/a.asm", " include \"b.asm\"\n")
        .write("src/b.asm", " nop\n")
        .write("more/one.sprite", "#.\n");
    // The versions that this repository is tested with, which are already downloaded.
    folder.write(
        "Cargo.lock",
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.lock")).unwrap(),
    );
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo"),
        );
        let output = command
            .env("CARGO_TERM_COLOR", "never")
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    };
    let script_ran = || {
        let (passed, log) = cargo(&["build", "--verbose"]);
        assert!(passed, "{log}");
        log.lines()
            .any(|line| line.contains("Running") && line.contains("build-script-build"))
    };
    assert!(script_ran());
    assert!(!script_ran());
    folder.write("notes.md", "not an input");
    assert!(!script_ran());
    for input in [
        "src/main.asm",
        "src/a.asm",
        "src/b.asm",
        "art/hero.sprite",
        "more/one.sprite",
        "tapesmith.toml",
    ] {
        folder.write(input, folder.read(input));
        assert!(script_ran(), "{input}");
    }
    folder.write("more/two.sprite", "#.\n");
    assert!(script_ran());
    assert!(!script_ran());

    let (_, tree) = cargo(&["tree", "--edges", "build,normal", "--prefix", "none"]);
    assert!(tree.contains("tapesmith-art"), "{tree}");
    for heavy in [
        "clap",
        "cargo_metadata",
        "tapesmith-emulator",
        "goblin",
        "syn",
    ] {
        assert!(
            !tree
                .lines()
                .any(|line| line.split(' ').next() == Some(heavy)),
            "{heavy}"
        );
    }

    let (passed, log) = cargo(&["test"]);
    assert!(passed && log.contains("1 passed"), "{log}");

    folder.write("src/b.asm", " nop\n call hero_drw\n");
    let (passed, log) = cargo(&["build"]);
    assert!(!passed && !log.contains("panicked"));
    assert_says(
        &log,
        &["b.asm:2", "call hero_drw", "did you mean `hero_draw`"],
    );
}

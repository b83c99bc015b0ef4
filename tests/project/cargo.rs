//! The build script's interface.

#[cfg(unix)]
mod installed;
mod new;

use std::process::Command;
use std::sync::Arc;

use tapesmith::testing::Built;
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
        "//! A game.\n#![no_std]\n#![deny(missing_docs)]\ninclude!(\"out/tapesmith.rs\");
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
fn the_module_has_only_the_runtimes_public_names() {
    for (target, source) in [("zx48", "src/main.asm"), ("oric", "src/main.s")] {
        let folder = Folder::new();
        folder.ok(&format!("new . --target {target}"));
        let module = compile(&folder, Builder::from_manifest(folder.path(""))).unwrap();
        let labels = module.split("/// The label `").skip(1);
        let labels: Vec<_> = labels.filter_map(|rest| rest.split('`').next()).collect();
        assert!(labels.contains(&"frame_wait") && labels.contains(&"hero_x"));
        let (own, reference) = (folder.text(source), include_str!("../../docs/reference.md"));
        for label in labels {
            let head = label.split(['.', '@']).next().unwrap();
            let is_own = own
                .lines()
                .any(|line| line.trim_start_matches('@').starts_with(head));
            let is_public = reference.contains(&label.replace("hero", "NAME"));
            assert!(is_own || is_public, "{label}");
        }
    }
}

#[test]
fn each_test_gets_a_name_of_its_own_in_rust() {
    let titles = [
        "It's 2 fast!",
        "it s 2 fast",
        "loop",
        "self",
        "3 lives",
        "Año",
        "\"\n*/",
        "",
    ];
    let tests = titles.map(|title| format!("[[test]]\nname = {title:?}\n"));
    let folder = Folder::project(Target::Zx48, " org $8000\n jr $\n", &tests.concat());
    compile(&folder, Builder::from_manifest(folder.path(""))).unwrap();
    let module = folder.text("out/tapesmith_tests.rs");
    let functions = module.split("fn r#").skip(1);
    let names: Vec<_> = functions
        .filter_map(|rest| rest.split('(').next())
        .collect();
    assert_eq!(
        names.join(" "),
        "it_s_2_fast it_s_2_fast_2 loop test_self test_3_lives año test test_8"
    );
    assert_says(&module, &[r#"GAME.test("\"\n*/")"#]);
}

#[test]
fn tests_run_on_the_tape_that_the_script_made_and_on_no_other() {
    let test = "[[test]]\nname = 'nine'\nmemory = { lives = 9, name = { text = 'a\\b' } }\n";
    let source = " org $8000\n jr $\nlives: db LIVES\nname: db NAME\n";
    let folder = Folder::project(Target::Zx48, source, test);
    let builder = Builder::from_manifest(folder.path(""))
        .set("program.defines.LIVES", "9")
        .set("program.defines.NAME", r#""a\\b""#);
    compile(&folder, builder).unwrap();
    let path = |name: &str| &*folder.path(name).to_str().unwrap().to_owned().leak();
    let built = || Built::new(path(""), path("out/tapesmith.recipe"), path("out/game.tap"));
    built().test("nine").result.unwrap();
    assert_eq!(built().bench().unwrap().byte("lives").unwrap(), 9);

    folder.write("main.asm", format!("{source} nop\n"));
    let error = built().test("nine").result.unwrap_err();
    assert_says(&error.to_string(), &["no longer builds to", "game.tap"]);
}

//! What `new` and `build` write.

use std::fs;

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};

fn contents(folder: &Folder, inner: &str) -> Vec<(String, Vec<u8>)> {
    let names = fs::read_dir(folder.path(inner))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> = names
        .map(|name| (name.clone(), folder.read(&format!("{inner}/{name}"))))
        .collect();
    files.sort();
    files
}

#[test]
fn a_new_project_passes_its_test_and_moves() {
    for target in ["zx48", "zx128", "oric"] {
        let folder = Folder::new();
        folder.ok(&format!("new game --target {target}"));
        assert_says(
            &folder.ok("build game"),
            &["hero", "compiled", "used ", "free ", "game.tap"],
        );
        folder.ok("test game");
        folder.ok("run game --frames 20 --screenshot early.png");
        folder.ok("run game --frames 40 --screenshot late.png");
        assert_ne!(folder.read("early.png"), folder.read("late.png"));
    }
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("game/src/main.asm", "mine");
    assert_says(&folder.fails("new game --target zx48"), &["already there"]);
    assert_eq!(
        (
            folder.text("game/src/main.asm"),
            folder.path("game/tapesmith.toml").exists()
        ),
        ("mine".into(), false)
    );
}

#[test]
fn the_same_inputs_give_the_same_bytes_from_any_folder() {
    for target in ["zx48", "oric"] {
        let folder = Folder::new();
        folder.ok(&format!("new game --target {target}"));
        folder.ok(&format!("new far/away/game --target {target}"));
        folder.ok("build game");
        tapesmith_asset_compiler::Project::open(folder.path("far/away/game"))
            .unwrap()
            .build()
            .unwrap()
            .write()
            .unwrap();
        assert!(contents(&folder, "game/build") == contents(&folder, "far/away/game/build"));
    }
}

#[test]
fn a_failed_build_leaves_the_last_one_whole() {
    let folder = Folder::project(Target::Zx48, " org $8000\n ret\n", "");
    folder.ok("build");
    let before = contents(&folder, "build");
    folder
        .write("main.asm", " org $8000\n nop\n ld b,(5)\n")
        .fails("build");
    assert!(contents(&folder, "build") == before);

    // Nor does a build that would write over its own input touch anything.
    folder.write("main.asm", " org $8000\n incbin \"build/game.tap\"\n");
    assert_says(&folder.fails("build"), &["is an input"]);
    assert!(contents(&folder, "build") == before);
}

#[test]
fn the_added_source_assembles_to_the_added_bytes() {
    for (target, source) in [("zx48", "asm"), ("oric", "s")] {
        let folder = Folder::new();
        folder.ok(&format!("new game --target {target}"));
        folder.ok("build game");
        folder.ok(&format!(
            "asm game/build/game.runtime.{source} -o added.elf"
        ));
        let added =
            tapesmith_program::read_elf(&tapesmith_source::File::new("", folder.read("added.elf")))
                .unwrap();
        let build = tapesmith_asset_compiler::Project::open(folder.path("game"))
            .unwrap()
            .build()
            .unwrap();
        assert!(
            added
                .segments
                .iter()
                .map(|segment| segment.bytes.len())
                .sum::<usize>()
                > 1000
        );
        let bytes = |program: &tapesmith_program::Program| -> std::collections::BTreeSet<_> {
            program
                .segments
                .iter()
                .flat_map(|segment| segment.range().zip(segment.bytes.clone()))
                .collect()
        };
        // The program's own bytes come first; the source also fills the gaps between pieces.
        let built = bytes(&build.program).split_off(&(added.segments[0].range().start, 0));
        assert!(built.is_subset(&bytes(&added)));
    }
}

#[test]
fn the_map_shows_banks_contention_and_the_stack() {
    let folder = Folder::project(
        Target::Zx128,
        " org $8000\n ret\n",
        "[data.tune]\nsource = 'main.asm'\nbank = 3",
    );
    folder.write(
        "tapesmith.toml",
        folder.text("tapesmith.toml").replace("'game'", "\"r&d\""),
    );
    folder.ok("build");
    let map = folder.text("build/r&d.map");
    assert_says(
        &map,
        &[
            "$8000-$8000      1  program",
            "stack",
            "bank 3",
            "$C000-$C00F     16  data       tune",
            "contended",
        ],
    );
    assert_says(
        &folder.text("build/r&d.map.svg"),
        &["r&amp;d", "bank 3", ">tune<"],
    );
}

#[test]
fn oric_code_at_0400_builds_and_the_map_warns_of_disks() {
    let folder = Folder::project(Target::Oric, " *= $400\n rts\n", "");
    folder.ok("build");
    assert_says(
        &folder.text("build/game.map"),
        &["$0400-$0400", "disk systems use this page"],
    );
}

#[test]
fn each_command_has_an_example_and_completions() {
    let folder = Folder::new();
    for command in [
        "new",
        "build",
        "run",
        "test",
        "play",
        "sprite",
        "screen",
        "asm",
        "tape",
        "compress",
        "completions",
    ] {
        assert_says(
            &folder.ok(&format!("{command} --help")),
            &["Example", &format!("  tapesmith {command} ")],
        );
    }
    assert_says(&folder.ok("completions bash"), &["--screenshot"]);
    assert_eq!(folder.tapesmith("build --nonsense").status.code(), Some(2));
}

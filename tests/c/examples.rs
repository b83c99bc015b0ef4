//! The examples, built by their own Makefiles and tested by their own manifests.

use std::path::Path;
use std::process::Command;

use tapesmith_emulator::Bench;

use crate::common::{Folder, assert_says};
use crate::edit;

fn copy(from: &Path, to: &Folder, under: &str) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = format!("{under}{}", entry.file_name().to_str().unwrap());
        if !entry.path().is_dir() {
            to.write(&name, std::fs::read(entry.path()).unwrap());
        } else if name != "build" {
            copy(&entry.path(), to, &format!("{name}/"));
        }
    }
}

fn make(folder: &Folder, goal: &str) -> String {
    let tapesmith = format!("TAPESMITH={}", env!("CARGO_BIN_EXE_tapesmith"));
    let output = Command::new("make")
        .args([goal, &tapesmith])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && !text.to_lowercase().contains("warning"),
        "{text}"
    );
    text
}

fn example(name: &str) -> Folder {
    let folder = Folder::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("examples/c")
            .join(name),
        &folder,
        "",
    );
    assert_says(&make(&folder, "test"), &["main.c", "2 passed"]);
    assert!(
        !make(&folder, "all").contains("main.c"),
        "nothing changed, so nothing is compiled"
    );

    // This moves the routines. The old program is refused, and make mends it.
    edit(
        &folder,
        "tapesmith.toml",
        "uses = [",
        "uses = [\"background_capture_box\",",
    );
    assert_says(&folder.fails("build"), &["compiled against old addresses"]);
    assert_says(&make(&folder, "test"), &["main.c", "2 passed"]);
    folder
}

#[test]
#[ignore = "needs cc65 and make"]
fn oric() {
    example("oric");
}

#[test]
#[ignore = "needs sdcc and make"]
fn spectrum() {
    // Through a whole flight of the geese, with the balloon at its highest, the beam misses
    // nothing.
    let build = example("spectrum").build().unwrap();
    let mut game = Bench::load(build.target, &build.tape, &build.program).unwrap();
    game.press("q").unwrap();
    game.run_frames(140).unwrap();
    for frame in 0..350 {
        game.run_frames(1).unwrap();
        assert!(
            game.screen().pixels == game.screen_now().pixels,
            "frame {frame}"
        );
    }
}

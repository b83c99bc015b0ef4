//! Outputs are whole or untouched, and never land on an input.

use std::fs;

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::contents;

/// A project, with a file of each kind beside it.
fn inputs() -> Folder {
    let folder = Folder::project(Target::Zx48, " org $8000\n incbin \"a.bin\"\n", "");
    folder
        .write("a.bin", [0x18, 0xFE])
        .write("a.sprite", "#.######\n".repeat(8))
        .write("a.scr", [0x47; 6912]);
    folder
        .write(
            "a.bas",
            "10 CLEAR 32767: LOAD \"\"CODE : RANDOMIZE USR 32768",
        )
        .write("a.rom", [0; 0x4000]);
    folder.write(
        "a.json",
        r#"{"frames":[{"frame":{"x":0,"y":0,"w":8,"h":8}}],"meta":{"image":"a.png"}}"#,
    );
    folder.write(
        "save.asm",
        " device zxspectrum48\n incbin \"a.bin\"\n savebin \"out.bin\",0,1\n",
    );
    folder.ok("screen a.scr --target zx48 --picture a.png");
    folder.ok("tape pack a.bin@32768 --target zx48 -o a.tap -o a.sna");
    folder.ok("compress a.scr -o a.zx0");
    folder
}

/// Each way to name an output, with an input of that command. `{}` stands for a name that leads to
/// the input, and the last word of each is the extension that the flag wants.
const OVERWRITES: [(&str, &str, &str); 25] = [
    ("asm main.asm -o {}", "a.bin", "bin"),
    ("asm main.asm --listing {}", "main.asm", "lst"),
    ("asm main.asm --symbols {}", "main.asm", "sym"),
    ("asm main.asm --sld {}", "a.bin", "sld"),
    ("sprite a.sprite --format z80 -o {}", "a.sprite", "asm"),
    ("sprite a.png --mask none -o {}", "a.png", "png"),
    ("sprite a.json -o {}", "a.png", "png"),
    ("screen a.scr --target zx48 -o {}", "a.scr", "scr"),
    ("screen a.png --target zx48 -o {}", "a.png", "png"),
    ("screen a.png --target zx48 --picture {}", "a.png", "png"),
    ("compress a.bin -o {}", "a.bin", "zx0"),
    ("compress --unpack a.zx0 -o {}", "a.zx0", "bin"),
    ("tape convert a.tap -o {}", "a.tap", "tap"),
    ("tape convert a.sna -o {}", "a.sna", "sna"),
    ("tape pack a.bin@32768 --target zx48 -o {}", "a.bin", "tap"),
    (
        "tape pack a.bin@32768 --target zx48 --screen a.scr -o {}",
        "a.scr",
        "tap",
    ),
    (
        "tape pack a.bin@32768 --target zx48 --loader a.bas -o {}",
        "a.bas",
        "tap",
    ),
    (
        "tape pack a.bin@32768 --target zx128 --bank 1=a.scr -o {}",
        "a.scr",
        "tap",
    ),
    ("run a.sna --frames 1 --dump {}", "a.sna", "bin"),
    ("run a.sna --frames 1 --folded {}", "a.sna", "txt"),
    ("run a.sna --frames 1 --screenshot {}", "a.sna", "png"),
    ("run a.sna --frames 1 --gif {}", "a.sna", "gif"),
    ("run a.sna --frames 1 --rom a.rom --dump {}", "a.rom", "bin"),
    ("run . --frames 1 --dump {}", "tapesmith.toml", "bin"),
    ("run . --frames 1 --dump {}", "a.bin", "bin"),
];

#[test]
fn no_output_flag_overwrites_an_input_by_any_name() {
    let folder = inputs();
    for (index, (command, input, extension)) in OVERWRITES.into_iter().enumerate() {
        let before = folder.read(input);
        let run = |name: &str| folder.tapesmith(&command.replace("{}", name));
        // It may be the extension that is refused here.
        for name in [input.to_owned(), format!("./new/../{input}")] {
            assert_eq!(run(&name).status.code(), Some(1), "{command}: {name}");
        }
        #[cfg(unix)]
        {
            let link = format!("soft-{index}.{extension}");
            std::os::unix::fs::symlink(input, folder.path(&link)).unwrap();
            assert_says(
                &folder.fails(&command.replace("{}", &link)),
                &["is an input"],
            );
        }
        // The output takes a hard link's name, and the input keeps its bytes.
        let link = format!("hard-{index}.{extension}");
        fs::hard_link(folder.path(input), folder.path(&link)).unwrap();
        assert!(run(&link).status.success(), "{command}");
        assert_eq!(folder.read(input), before, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_name_that_a_command_chooses_lands_on_no_input_and_stays_in_its_folder() {
    for (command, link, to, message) in [
        ("build", "build/game.lst", "../main.asm", "is an input"),
        (
            "assets",
            "build/assets.h",
            "../tapesmith.toml",
            "is an input",
        ),
        (
            "screen a.scr --target zx48 --tiles -o t.bin",
            "t_map.bin",
            "a.scr",
            "is an input",
        ),
        (
            "asm save.asm --dialect sjasmplus",
            "out.bin",
            "a.bin",
            "is an input",
        ),
        (
            "asm save.asm --dialect sjasmplus -o build/a.bin",
            "build/out.bin",
            "../a.rom",
            "leads out",
        ),
        (
            "tape extract a.sna -o .",
            "screen.scr",
            "a.sna",
            "is an input",
        ),
        (
            "tape extract a.tap -o build",
            "build/02-a.bas",
            "../a.rom",
            "leads out",
        ),
        (
            "new . --target oric",
            "src/main.s",
            "../a.rom",
            "already there",
        ),
    ] {
        let folder = inputs();
        folder.write("build/.keep", "").write("src/.keep", "");
        if command == "assets" {
            let manifest = "name = 'game'\ntarget = 'zx48'\nprogram.hex = 'a.hex'\nmemory.free = '$C000-$CFFF'";
            folder.write("tapesmith.toml", manifest);
        }
        std::os::unix::fs::symlink(to, folder.path(link)).unwrap();
        let before = contents(&folder.path(""));
        assert_says(&folder.fails(command), &[message]);
        assert!(contents(&folder.path("")) == before, "{command}");
    }
}

/// A built project whose source has changed since. Its tape is small, and its audio is not.
fn stale() -> Folder {
    let folder = Folder::project(
        Target::Zx48,
        " org $8000\n ret\n",
        "[tape]\nformats = ['tap', 'wav']",
    );
    folder.ok("build");
    folder.write("main.asm", " org $8000\n nop\n ret\n");
    folder
}

/// The system kills a process that writes past `ulimit -f`, and so in the middle of an output.
#[cfg(target_os = "linux")]
#[test]
fn a_kill_in_mid_write_leaves_the_earlier_outputs() {
    let folder = stale();
    let before = contents(&folder.path("build"));
    assert_eq!(
        folder.under(&["-c 0", "-f 64"], "build").status.code(),
        None
    );
    assert!(
        before
            .iter()
            .all(|(path, bytes)| fs::read(path).unwrap() == *bytes)
    );
    folder.ok("build");
    assert_ne!(
        folder.read("build/game.tap"),
        before[&folder.path("build/game.tap")]
    );
}

/// With that signal ignored the write fails instead, as it does on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_earlier_outputs_and_nothing_else() {
    let folder = stale();
    let before = contents(&folder.path("build"));
    let output = folder.under(&["-f 64; trap '' XFSZ"], "build");
    assert_eq!(output.status.code(), Some(1));
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["cannot write build/game.wav"],
    );
    assert!(contents(&folder.path("build")) == before);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let folder = stale();
    let before = contents(&folder.path("build"));
    let mode = |name, mode| {
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap()
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_tapesmith"));
    // No folder is read-only to root, so root runs a copy as a user who owns nothing.
    if folder.path("build").metadata().unwrap().uid() == 0 {
        assert!(
            Command::new("cp")
                .arg(command.get_program())
                .arg(folder.path(""))
                .status()
                .unwrap()
                .success()
        );
        for name in ["", "tapesmith", "tapesmith.toml", "main.asm"] {
            mode(name, 0o755);
        }
        command = Command::new(folder.path("tapesmith"));
        command.uid(65534);
    }
    mode("build", 0o555);
    let output = command
        .arg("build")
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    mode("build", 0o755);
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["cannot write build/game.tap", "denied"],
    );
    assert!(contents(&folder.path("build")) == before);
}

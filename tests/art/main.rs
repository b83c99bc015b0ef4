//! `tapesmith sprite`, as people run it.

mod compilers;
mod real_art;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// Two frames, 12 pixels wide, with tags, durations and Oric colours.
const HERO: &str = "[stand 200ms]\n..------....\n.-rrrrrr-...\n--------....\n..yy..yy...y\n\n\
                    [walk]\n....------..\n...-cccccc-.\n....--------\n#...##..##..\n";

/// A scratch folder that holds `hero.sprite`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("hero.sprite", HERO);
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs a command whose words are parted by spaces.
    fn output(&self, command: &str) -> Output {
        let mut words = command.split_whitespace();
        let program = words.next().map(|name| {
            if name == "tapesmith" {
                env!("CARGO_BIN_EXE_tapesmith")
            } else {
                name
            }
        });
        let output = Command::new(program.unwrap())
            .args(words)
            .current_dir(self.0.path())
            .output();
        output.unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// Runs a command that must succeed with no warning, and gives what it printed.
    #[track_caller]
    fn run(&self, command: &str) -> Vec<u8> {
        let output = self.output(command);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    /// Runs a command that must refuse its input, and gives its message.
    #[track_caller]
    fn fail(&self, command: &str) -> String {
        let output = self.output(command);
        assert_eq!(output.status.code(), Some(1), "{command}");
        String::from_utf8(output.stderr).unwrap()
    }
}

#[test]
fn one_run_writes_several_outputs() {
    let folder = Folder::new();
    let said =
        folder.run("tapesmith sprite hero.sprite --format sdcc -o a.bin -o a.s -o a.PNG -o a.gif");
    assert_eq!(
        String::from_utf8(said).unwrap().trim(),
        "hero: 2 frames of 12x4, real layout, 32 bytes"
    );
    assert_eq!(
        folder.read("a.bin")[..8],
        [0xC0, 0, 0xFF, 0, 0x80, 0x3F, 0x7F, 0]
    );
    assert!(
        String::from_utf8(folder.read("a.s"))
            .unwrap()
            .contains("; .-######-...\n")
    );
    assert!(
        folder.read("a.PNG").starts_with(b"\x89PNG") && folder.read("a.gif").starts_with(b"GIF89a")
    );
}

#[test]
fn a_failed_run_writes_nothing() {
    let folder = Folder::new();
    for (flags, message) in [
        ("-o a.xyz", ".bin, .asm"),
        ("--rows pairs", "`--rows` does not apply here"),
        ("--size 5x4", "do not fill"),
        ("--name 9 -o a.c", "cannot start a label"),
        ("--format z80 -o hero.sprite", "is an input"),
    ] {
        let error = folder.fail(&format!("tapesmith sprite hero.sprite -o a.png {flags}"));
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
    assert_eq!(folder.read("hero.sprite"), HERO.as_bytes());
}

#[test]
fn a_size_in_the_name_is_suggested_and_left_out_of_the_labels() {
    let folder = Folder::new();
    folder.write("2-up_6x4.sprite", HERO);
    let output = folder.output("tapesmith sprite 2-up_6x4.sprite -o a.asm");
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("--size 6x4")
    );
    assert!(
        String::from_utf8(folder.read("a.asm"))
            .unwrap()
            .contains("\nart_2_up_width equ 12\n")
    );
}

#[test]
fn the_command_and_a_build_say_which_colour_they_guessed_to_be_ink() {
    let [clear, red, blue] = [[0; 4], [255, 0, 0, 255], [0, 0, 255, 255]];
    let art = tapesmith_art::Image::from_pixels(3, 1, vec![clear, red, blue]);
    let folder = Folder::new();
    let manifest =
        "name = 'a'\ntarget = 'zx48'\nprogram.source = 'a.asm'\nsprites.a.source = 'a.png'";
    folder.write("tapesmith.toml", manifest);
    folder.write("a.asm", " org $8000\n jp a_draw\n");
    folder.write("a.png", art.to_png());
    for command in ["tapesmith sprite a.png -o a.bin", "tapesmith build"] {
        let output = folder.output(command);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && said.contains("#ff0000 was taken as ink"),
            "{said}"
        );
    }
}

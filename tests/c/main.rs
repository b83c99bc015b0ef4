//! Programs that another compiler links: the first stage, its checks, and the glue in real
//! compilers.

#[path = "../common/mod.rs"]
mod common;

mod assemblers;
mod cache;
mod checks;
mod examples;
mod glue;
mod list;

use std::process::Command;

use common::Folder;
use tapesmith_asset_compiler::Target;

/// Two frames, each unlike its mirror image and unlike itself upside down.
const BALL: &str =
    "####....\n##.###..\n.######.\n...##..#\n\n#......#\n.#####..\n..##....\n####.#..\n";

/// A project with the sprite `ball` and the linked program `main.bin` or `main.ihx`.
fn project(target: Target, program: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("ball.sprite", BALL)
        .write("tapesmith.toml", manifest(target, program));
    folder
}

/// `program` is the keys of `[program]`, and may go on to other tables.
fn manifest(target: Target, program: &str) -> String {
    let (free, rows) = match target {
        Target::Oric => ("$3000-$97FF", "rows = 'double'"),
        Target::Zx48 => ("$A000-$FCFF", ""),
        _ => ("$8C00-$BFFF", ""),
    };
    format!(
        "name = 'game'\ntarget = '{target}'\n[sprites.ball]\nsource = 'ball.sprite'\n{rows}\n\
         [memory]\nfree = '{free}'\n[program]\n{program}\n"
    )
}

/// Runs outside tools, which must pass without a word of warning.
fn run(folder: &Folder, commands: &[&str]) {
    for command in commands {
        let mut words = command.split(' ');
        let output = Command::new(words.next().unwrap())
            .args(words)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            output.status.success() && !text.to_lowercase().contains("warning"),
            "{command}:\n{text}"
        );
    }
}

/// Changes a text file of the project.
fn edit(folder: &Folder, name: &str, from: &str, to: &str) {
    let text = folder.text(name);
    assert!(text.contains(from), "{from:?} is not in:\n{text}");
    folder.write(name, text.replace(from, to));
}

//! A project in a temporary folder, built through the library or the command.
#![allow(dead_code)] // Each test binary uses a part.

use std::path::PathBuf;
use std::process::{Command, Output};

use tapesmith_asset_compiler::{Build, Project, Result, Target};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A project called `game`. `rest` follows the `source` line of its `[program]` table.
    pub fn project(target: Target, source: &str, rest: &str) -> Folder {
        let folder = Folder::new();
        let main = if target == Target::Oric {
            "main.s"
        } else {
            "main.asm"
        };
        let manifest =
            format!("name = 'game'\ntarget = '{target}'\n[program]\nsource = '{main}'\n{rest}");
        folder.write(main, source).write("tapesmith.toml", manifest);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Builds in memory.
    pub fn build(&self) -> Result<Build> {
        Project::open(self.0.path())?.build()
    }

    /// The text of the error that a build must give.
    pub fn build_error(&self) -> String {
        self.build()
            .err()
            .expect("the build should fail")
            .to_string()
    }

    /// Runs the command here. Arguments are parted by spaces.
    pub fn tapesmith(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tapesmith"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// What a command that must pass prints.
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.tapesmith(arguments);
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            output.status.success(),
            "{text}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        text
    }

    /// The error of a command that must exit with status 1.
    pub fn fails(&self, arguments: &str) -> String {
        let output = self.tapesmith(arguments);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8_lossy(&output.stderr).into_owned()
    }
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

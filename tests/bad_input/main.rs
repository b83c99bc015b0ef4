//! What docs/limits.md promises: of files as people save them, of input past a limit, and of
//! outputs.

#[path = "../common/mod.rs"]
mod common;
mod leftovers;
mod limits;
mod names;
mod outputs;
mod saved;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use common::Folder;

/// Every file under a folder, with its bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            files.extend(contents(&entry.path()));
        } else {
            files.insert(entry.path(), fs::read(entry.path()).unwrap());
        }
    }
    files
}

impl Folder {
    /// Runs the command here, on Linux under the shell's `ulimit` with each of these flags.
    fn under(&self, limits: &[&str], arguments: &str) -> std::process::Output {
        if !cfg!(target_os = "linux") {
            return self.tapesmith(arguments);
        }
        let script: String = limits
            .iter()
            .map(|limit| format!("ulimit {limit}; "))
            .collect();
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &(script + "exec \"$0\" \"$@\""),
            env!("CARGO_BIN_EXE_tapesmith"),
        ]);
        shell
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .output()
            .unwrap()
    }
}

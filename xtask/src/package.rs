//! `cargo xtask package`: packages every crate, then installs the command outside the checkout,
//! from those packages and from git, and tries each.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, root, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn check() -> Result {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    // A new folder each time: Cargo keeps what it unpacked from a folder, and would verify against
    // old crates.
    let package = [
        "package",
        "--workspace",
        "--exclude",
        "tapesmith-xtask",
        "--target-dir",
    ];
    run(Command::new("cargo")
        .args(package)
        .arg(scratch.join("target"))
        .current_dir(root()))?;

    // The crates are in no registry yet, so each package stands in for its own.
    let mut patches = String::from("[patch.crates-io]\n");
    for entry in fs::read_dir(scratch.join("target/package"))? {
        let path = entry?.path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(name) = file_name.strip_suffix(&format!("-{VERSION}.crate")) {
            run(Command::new("tar")
                .arg("-xzf")
                .arg(&path)
                .current_dir(scratch))?;
            patches += &format!(
                "{name}.path = {:?}\n",
                scratch.join(format!("{name}-{VERSION}"))
            );
        }
    }
    fs::write(scratch.join("patches.toml"), patches)?;
    let command = install(
        scratch,
        "packages",
        &[
            "--path",
            &format!("tapesmith-{VERSION}"),
            "--config",
            "patches.toml",
        ],
    )?;

    // Those packages are no source that another computer has.
    let new = ["new", "lost", "--target", "oric", "--cargo"];
    let output = Command::new(command)
        .args(new)
        .current_dir(scratch)
        .output()?;
    if !String::from_utf8_lossy(&output.stderr).contains("give --from") {
        return Err("`new --cargo` did not ask where Tapesmith's source is".into());
    }

    // tests/project/cargo/installed.rs goes on from here, to a Cargo project.
    let url = format!("file://{}", root().display());
    install(scratch, "git", &["--git", &url, "--locked", "tapesmith"])?;
    Ok(())
}

/// Installs the command into `scratch/name`, and makes, builds and runs a project for each machine.
fn install(scratch: &Path, name: &str, from: &[&str]) -> Result<std::path::PathBuf> {
    run(cargo(scratch)
        .args(["install", "--debug", "--root", name])
        .args(from))?;
    let folder = scratch.join(name);
    let command = scratch.join(name).join("bin/tapesmith");
    for target in ["zx48", "oric"] {
        for words in [
            &["new", target, "--target", target][..],
            &["build", target],
            &["run", target, "--screenshot", "shot.png"],
        ] {
            run(Command::new(&command).args(words).current_dir(&folder))?;
        }
    }
    Ok(command)
}

fn cargo(folder: &Path) -> Command {
    let mut command = Command::new("cargo");
    command
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", root().join("target/installs"));
    command
}

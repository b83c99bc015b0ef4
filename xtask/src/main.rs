//! `cargo xtask`: `build`, `run`, `test` and `play` for the examples, and `ci`, `docs`, `package`
//! and `bench`.

mod bench;
mod docs;
mod package;

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        Some("ci") => run(Command::new("bash")
            .args([".ci/run", "--no-install"])
            .current_dir(root())),
        Some("bench") => bench::main(&std::env::args().skip(2).collect::<Vec<_>>()),
        Some("docs") => docs::write(),
        Some("package") => package::check(),
        None | Some("-h" | "--help") => {
            println!("This repository also has `cargo xtask ci`, `docs`, `package` and `bench`.\n");
            return tapesmith::xtask();
        }
        _ => return tapesmith::xtask(),
    };
    if let Err(error) = &result {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the xtask is inside the repository")
}

/// Runs a command that must pass.
fn run(command: &mut Command) -> Result {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} failed: {status}").into()),
        Err(error) => Err(format!("cannot run {command:?}: {error}").into()),
    }
}

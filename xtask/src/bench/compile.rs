//! How long a new Cargo project takes to compile Tapesmith.

use std::fs;

use super::{Bench, row, time};
use crate::{Result, root, run};

/// Makes the project `crate`, and times its first three commands. With one job at a time, the time
/// by the clock is the CPU's. `cargo build` is meant to stay within 60 s, and all three within 200.
pub fn times(bench: &Bench) -> Result {
    bench.run("tapesmith new crate --target zx48 --cargo")?;
    fs::copy(root().join("Cargo.lock"), bench.path("crate/Cargo.lock"))?;
    run(bench
        .command("cargo fetch")
        .current_dir(bench.path("crate")))?;
    for (job, line) in [
        ("the first `cargo build`", "cargo build"),
        ("`cargo test` after that", "cargo test"),
        ("`cargo xtask build` after both", "cargo xtask build"),
    ] {
        let mut cargo = bench.command(line);
        cargo
            .current_dir(bench.path("crate"))
            .env("CARGO_BUILD_JOBS", "1")
            .env("CARGO_TARGET_DIR", "target")
            .env("RUSTC_WRAPPER", "");
        let ms = time(|| run(&mut cargo))?;
        row(&format!("{job}, on one core"), "build.rs", ms, "");
    }
    Ok(())
}

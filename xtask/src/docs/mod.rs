//! `cargo xtask docs`: writes the reference page and the JSON Schema, from the tables of keys and
//! the routines' headers.

mod keys;
mod routines;
mod schema;

use std::fs;

use crate::{Result, root};

const INTRODUCTION: &str = "\
# Reference

This page lists every key of `tapesmith.toml`, and every routine, variable and constant of the runtime.
`cargo xtask docs` generates it from the code. [projects.md](projects.md) explains how they fit together.

- [Manifest keys](#manifest-keys)
- [Spectrum runtime](#spectrum-runtime)
- [Oric runtime](#oric-runtime)
";

/// Each file's path and text.
fn files() -> [(&'static str, String); 2] {
    let reference = [INTRODUCTION, &keys::markdown(), &routines::markdown()].concat();
    [
        ("docs/reference.md", reference),
        (
            "docs/tapesmith.schema.json",
            format!("{:#}\n", schema::json()),
        ),
    ]
}

pub fn write() -> Result {
    for (path, text) in files() {
        fs::write(root().join(path), text)?;
    }
    Ok(())
}

#[test]
fn the_generated_docs_are_current() {
    for (path, text) in files() {
        let stored = fs::read_to_string(root().join(path)).unwrap();
        assert!(
            stored.lines().eq(text.lines()),
            "{path} is stale: run `cargo xtask docs`"
        );
    }
}

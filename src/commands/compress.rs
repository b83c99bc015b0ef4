//! `tapesmith compress`.

use tapesmith_source::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    Err(Diagnostic::error("this command is not built yet").into())
}

//! The `tapesmith` command as a library.

mod commands;
mod ui;

use std::process::ExitCode;

use clap::Parser;

/// From sprite art and assembly source to a tested ZX Spectrum or Oric tape
#[derive(Parser)]
#[command(name = "tapesmith", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the `tapesmith` command on this process's arguments.
pub fn main() -> ExitCode {
    finish(Cli::parse().command.run())
}

fn finish(result: tapesmith_source::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            ui::warn(&error.diagnostics);
            ExitCode::FAILURE
        }
    }
}

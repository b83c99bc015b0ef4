//! `tapesmith completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, ui};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tapesmith completions bash > ~/.local/share/bash-completion/completions/tapesmith"
)]
pub struct Args {
    /// The shell to write them for
    shell: Shell,
}

pub fn run(args: Args) -> tapesmith_source::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tapesmith", &mut script);
    ui::say(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}

//! One module a subcommand.

mod asm;
mod assets;
pub(crate) mod build;
mod completions;
mod compress;
mod new;
mod play;
mod run;
mod screen;
mod sprite;
mod tape;
mod test;

use tapesmith_source::Result;

// Describing every command's flags takes longer than assembling a small file does.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start a project, with a sprite that moves and a test
    New(new::Args),
    /// Build a project into DIR/build: the tape, symbols, listing and memory map
    Build(build::Args),
    /// Write the header, glue and addresses that a program in C or for another assembler compiles
    /// against
    Assets(assets::Args),
    /// Run a project or a tape without a window, for pictures, dumps and profiles
    Run(run::Args),
    /// Build a project and run the tests in its manifest
    Test(test::Args),
    /// Play a project or a tape in a window that reloads when a file is saved
    Play(play::Args),
    /// Convert sprite art to a table, source code or a preview
    Sprite(sprite::Args),
    /// Convert a picture to a screen, tiles or a font
    Screen(screen::Args),
    /// Assemble Z80 or 6502 source
    Asm(asm::Args),
    /// Pack, list, extract and convert tapes
    Tape(tape::Args),
    /// Pack a file with ZX0
    Compress(compress::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

impl Command {
    /// Whether it lasts until the user ends it.
    pub fn is_interactive(&self) -> bool {
        matches!(self, Command::Play(_))
    }

    pub fn run(self) -> Result<()> {
        match self {
            Command::New(args) => new::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Build(args) => build::run(args),
            Command::Assets(args) => assets::run(args),
            Command::Run(args) => run::run(args),
            Command::Test(args) => test::run(args),
            Command::Play(args) => play::run(args),
            Command::Sprite(args) => sprite::run(args),
            Command::Screen(args) => screen::run(args),
            Command::Asm(args) => asm::run(args),
            Command::Tape(args) => tape::run(args),
            Command::Compress(args) => compress::run(args),
        }
    }
}

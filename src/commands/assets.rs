//! `tapesmith assets`.

use std::path::PathBuf;

use tapesmith_asset_compiler::Project;
use tapesmith_source::Result;

use crate::ui;

#[derive(clap::Args)]
#[command(after_help = "Example, for SDCC:
  tapesmith assets
  sdasz80 -o build/crt0.rel build/crt0.s
  sdasz80 -o build/assets.rel build/assets.s
  sdcc -mz80 -Ibuild -c main.c -o build/main.rel
  sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0 -o build/main.ihx \\
      build/crt0.rel build/assets.rel build/main.rel
  tapesmith build")]
pub struct Args {
    /// The folder that holds tapesmith.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let project = Project::open(&args.dir)?;
    let assets = project
        .assets()
        .map_err(|error| error.save_attachments(&project.out_dir, &project.files))?;
    ui::warn(&assets.warnings);
    assets.write()?;
    ui::say(assets.summary());
    Ok(())
}

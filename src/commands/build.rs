//! `tapesmith build`.

use std::path::{Path, PathBuf};

use tapesmith_asset_compiler::{Build, Project};
use tapesmith_source::Result;

use crate::{progress, ui};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapesmith build examples/bounce")]
pub struct Args {
    /// The folder that holds tapesmith.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    ui::say(project(&args.dir)?.summary());
    Ok(())
}

/// Builds the project in `dir`, shows its warnings and writes its outputs.
pub fn project(dir: &Path) -> Result<Build> {
    opened(&Project::open(dir)?)
}

/// The same for a project that is open, whose `files` tell what was read even if this fails.
pub fn opened(project: &Project) -> Result<Build> {
    progress::doing("building");
    let build = project
        .build()
        .map_err(|error| error.save_attachments(&project.out_dir, &project.files))?;
    ui::warn(&build.warnings);
    build.write()?;
    progress::doing("loading the tape");
    Ok(build)
}

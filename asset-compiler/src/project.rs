//! A manifest, opened.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tapesmith_oric::Oric;
use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Result, Table};
use tapesmith_spectrum::Spectrum;

use crate::pipeline::Pipeline;
use crate::{Assets, Build};

/// The name of a project's manifest.
pub const MANIFEST: &str = "tapesmith.toml";

/// A project that is ready to build.
pub struct Project {
    /// The stem of its output files, and the name on its tape.
    pub name: String,
    /// The machine that it is for.
    pub target: Target,
    /// The folder of its manifest.
    pub folder: PathBuf,
    /// Where [`Build::write`] puts its outputs: `build` beside the manifest, unless changed.
    pub out_dir: PathBuf,
    /// Every input so far. After a failed build, these are still the files to watch.
    pub files: Arc<Files>,
    pub(crate) manifest: Table,
}

impl Project {
    /// Opens a manifest, or the `tapesmith.toml` in a folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Project> {
        Project::open_with(path, Arc::default())
    }

    /// As [`Project::open`], reading through `files`.
    pub fn open_with(path: impl AsRef<Path>, files: Arc<Files>) -> Result<Project> {
        let path = path.as_ref();
        let is_manifest = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let manifest = if is_manifest { path.to_owned() } else { path.join(MANIFEST) };
        let manifest = manifest.strip_prefix(".").unwrap_or(&manifest);
        if !files.exists(manifest) {
            files.watch(manifest);
            return Err(Diagnostic::error(format!("cannot find {}", manifest.display()))
                .help("name a project's folder, or start one with `tapesmith new DIR --target zx48`")
                .into());
        }
        let table = Table::parse(&files.read(manifest)?)?;
        Project::from_table(table, manifest.parent().unwrap_or(Path::new("")), files)
    }

    /// A project whose manifest is `table`, as if it lay in `folder`.
    pub fn from_table(manifest: Table, folder: &Path, files: Arc<Files>) -> Result<Project> {
        let heading = || -> Result<_> {
            let (name, target) =
                (manifest.require::<String>("name")?, manifest.choice("target", &Target::NAMES)?);
            // It becomes a file name, which must stay inside the output folder on every system.
            let is_unsafe = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
            if name.is_empty() || name.len() > 100 || name.starts_with('.') || name.contains(is_unsafe) {
                let message = "`name` must make a file name: 1 to 100 bytes, no leading dot, and none of / \\ : * ? \" < > |";
                return Err(manifest.error("name", message).into());
            }
            let no_target = || {
                manifest
                    .error("target", "`target` is missing")
                    .help("add target = \"zx48\", \"zx128\" or \"oric\"")
            };
            Ok((name, target.ok_or_else(no_target)?))
        };
        let (name, target) = heading().map_err(|error| manifest.explain(error))?;
        Ok(Project {
            name,
            target,
            folder: folder.to_owned(),
            out_dir: folder.join("build"),
            files,
            manifest,
        })
    }

    /// Converts the art, assembles and links the program, and makes its tape. Nothing is written.
    pub fn build(&self) -> Result<Build> {
        self.explained(match self.target {
            Target::Zx48 | Target::Zx128 => Pipeline::<Spectrum>::read(self).and_then(Pipeline::build),
            Target::Oric => Pipeline::<Oric>::read(self).and_then(Pipeline::build),
        })
    }

    /// The first stage for a program that another compiler links: the sprites, data and routines
    /// at their addresses. The program need not exist yet, and [`Project::build`] places them alike.
    pub fn assets(&self) -> Result<Assets> {
        self.explained(match self.target {
            Target::Zx48 | Target::Zx128 => Pipeline::<Spectrum>::read(self).and_then(Pipeline::assets),
            Target::Oric => Pipeline::<Oric>::read(self).and_then(Pipeline::assets),
        })
    }

    fn explained<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.settings().explain(error))
    }

    /// The manifest without the tables that the test bench reads.
    pub(crate) fn settings(&self) -> Table {
        self.manifest.clone().without("test").without("emulator")
    }

    /// The path of the output with this extension.
    pub fn output(&self, extension: &str) -> PathBuf {
        self.out_dir.join(format!("{}.{extension}", self.name))
    }
}

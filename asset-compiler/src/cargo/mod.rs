//! The build script's interface.

mod directives;
mod module;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Files, Outputs, Result, Table, Value};

use crate::{Build, Project, data};

/// Builds a manifest into `OUT_DIR`, with the module `tapesmith.rs`. Return the result from `main`.
#[must_use = "return it from `main`"]
pub fn compile(manifest: impl AsRef<Path>) -> ExitCode {
    Builder::from_manifest(manifest).compile()
}

/// Builds art and assembly from a build script, with or without a manifest.
///
/// Settings are the manifest's keys and values, as text. Paths are relative to the package.
///
/// ```no_run
/// use tapesmith_asset_compiler::{Builder, Target};
///
/// fn main() -> std::process::ExitCode {
///     Builder::new(Target::Zx48)
///         .sheet("hero", "art/hero.png", &[("size", "16x16"), ("mask", "outline")])
///         .folder("art/enemies", &[])
///         .assembly("src/main.asm")
///         .compile()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    manifest: Manifest,
    additions: Vec<(Vec<String>, String)>,
    module: String,
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Debug)]
enum Manifest {
    File(PathBuf),
    None(Target),
}

/// What a [`Builder`] made.
pub struct Compiled {
    /// The path of the Rust module.
    pub module: PathBuf,
    /// The program and its tape, if there was a program.
    pub build: Option<Build>,
    /// What the user should know, though the build passed.
    pub warnings: Vec<Diagnostic>,
}

impl Builder {
    /// Starts with nothing. The project takes the package's name.
    pub fn new(target: Target) -> Builder {
        Builder {
            manifest: Manifest::None(target),
            additions: Vec::new(),
            module: "tapesmith.rs".into(),
            out_dir: None,
        }
    }

    /// Starts with a manifest, or the `tapesmith.toml` in a folder. Paths are then relative to it.
    pub fn from_manifest(path: impl AsRef<Path>) -> Builder {
        Builder { manifest: Manifest::File(path.as_ref().into()), ..Builder::new(Target::Zx48) }
    }

    /// Adds a sprite sheet, as `[sprites.NAME]` does.
    pub fn sheet(mut self, name: &str, path: impl AsRef<Path>, settings: &[(&str, &str)]) -> Builder {
        let source = path.as_ref().to_string_lossy();
        for (key, value) in [("source", &source[..])].iter().chain(settings) {
            self.additions.push((vec!["sprites".into(), name.into(), (*key).into()], (*value).into()));
        }
        self
    }

    /// Adds each picture in a folder and those inside it. `hero_16x16.png` is `hero`, with frames of 16x16.
    pub fn folder(self, path: impl AsRef<Path>, settings: &[(&str, &str)]) -> Builder {
        self.sheet(&path.as_ref().to_string_lossy(), &path, settings)
    }

    /// Assembles a file, links the sprites that it uses, and makes its tape.
    pub fn assembly(self, path: impl AsRef<Path>) -> Builder {
        self.set("program.source", &path.as_ref().to_string_lossy())
    }

    /// Sets any key of the manifest, such as `program.dialect` or `tape.compress`.
    pub fn set(mut self, key: &str, value: &str) -> Builder {
        self.additions.push((key.split('.').map(String::from).collect(), value.into()));
        self
    }

    /// Names the module something other than `tapesmith.rs`, so that one script can make several.
    pub fn module(self, file_name: &str) -> Builder {
        Builder { module: file_name.into(), ..self }
    }

    /// Writes somewhere other than `OUT_DIR`.
    pub fn out_dir(self, path: impl Into<PathBuf>) -> Builder {
        Builder { out_dir: Some(path.into()), ..self }
    }

    /// Builds, and tells Cargo of the inputs, warnings and errors. Return the result from `main`.
    ///
    /// Of all Tapesmith's libraries, only this prints: a build script has no other way to speak to Cargo.
    #[must_use = "return it from `main`"]
    pub fn compile(&self) -> ExitCode {
        let files = Arc::default();
        let result = self.try_compile(&files);
        let diagnostics =
            result.as_ref().map_or_else(|error| &error.diagnostics, |compiled| &compiled.warnings);
        print!("{}", directives::write(&files.inputs(), diagnostics));
        result.map_or_else(
            |error| {
                eprintln!("{error}");
                ExitCode::FAILURE
            },
            |_| ExitCode::SUCCESS,
        )
    }

    /// Builds and writes the outputs, and prints nothing. `files` learns of each input, even on failure.
    pub fn try_compile(&self, files: &Arc<Files>) -> Result<Compiled> {
        let no_folder =
            || Diagnostic::error("OUT_DIR is not set").help("call this from build.rs, or give `out_dir`");
        let out_dir = self
            .out_dir
            .clone()
            .or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from))
            .ok_or_else(no_folder)?;
        let project = Project { out_dir, ..self.project(files)? };
        self.write(&project)
            .map_err(|error| project.settings().explain(error).save_attachments(&project.out_dir, files))
    }

    fn project(&self, files: &Arc<Files>) -> Result<Project> {
        let (table, folder) = match &self.manifest {
            Manifest::File(path) => {
                let project = Project::open_with(path, Arc::clone(files))?;
                (project.manifest, project.folder)
            }
            Manifest::None(target) => {
                let name = std::env::var("CARGO_PKG_NAME").unwrap_or_else(|_| "game".into());
                (Table::default().with("name", Some(name)).with("target", Some(target)), PathBuf::new())
            }
        };
        let table =
            self.additions.iter().try_fold(table, |table, (path, value)| with_nested(table, path, value))?;
        Project::from_table(table, &folder, Arc::clone(files))
    }

    fn write(&self, project: &Project) -> Result<Compiled> {
        let mut warnings = Vec::new();
        let mut outputs = Outputs::new();
        let build = if project.manifest.has("program") { Some(project.build()?) } else { None };
        let text = match &build {
            Some(build) => {
                warnings.extend(build.warnings.iter().cloned());
                build.outputs.iter().for_each(|(path, bytes)| _ = outputs.add(path, &bytes[..]));
                // The build has already warned of the same art.
                module::assets(project, &build.data, &mut Vec::new())?
                    + &module::program(build, &mut warnings)
            }
            None => {
                let data = data::read(&project.manifest, project.target, &project.files, &mut warnings)?;
                module::assets(project, &data, &mut warnings)?
            }
        };
        project.settings().finish()?;
        let module = project.out_dir.join(&self.module);
        outputs.add(&module, text).write(&project.files)?;
        Ok(Compiled { module, build, warnings })
    }
}

fn with_nested(table: Table, path: &[String], value: &str) -> Result<Table> {
    let (key, rest) = (&path[0], &path[1..]);
    let value = match rest {
        [] => Value::Text(value.into()),
        _ => Value::Table(with_nested(table.table(key)?, rest, value)?),
    };
    Ok(table.with_value(key, value))
}

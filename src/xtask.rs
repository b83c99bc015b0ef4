//! `cargo xtask`: the project commands, over the projects of a Cargo workspace.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cargo_metadata::{MetadataCommand, Package};
use clap::{Parser, ValueEnum};
use tapesmith_asset_compiler::MANIFEST;
use tapesmith_source::{Diagnostic, Result, listed};

use crate::ui;

/// Build, run, test or play each Tapesmith project of this Cargo workspace
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
#[command(after_help = "Example:\n  cargo xtask run -p bounce --frames 100 --gif bounce.gif")]
struct Args {
    task: Task,
    /// Only this package, or the project in a folder of this name
    #[arg(short, long)]
    package: Vec<String>,
    /// Options for the `tapesmith` command of the same name
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Task {
    Build,
    Run,
    Test,
    Play,
}

struct Found {
    package: String,
    /// The name of its folder.
    name: String,
    path: PathBuf,
}

pub(crate) fn main() -> ExitCode {
    let args = Args::parse_from(packages_first(std::env::args_os().collect()));
    let projects = match find(&args) {
        Ok(projects) => projects,
        Err(error) => return crate::finish(Err(error)),
    };
    let task = args
        .task
        .to_possible_value()
        .map(|task| OsString::from(task.get_name()))
        .unwrap_or_default();
    let mut status = ExitCode::SUCCESS;
    for project in &projects {
        ui::say(format!("== {}", project.name));
        let words = [task.clone(), project.path.clone().into()]
            .into_iter()
            .chain(args.options.iter().cloned());
        match crate::run(words) {
            ExitCode::SUCCESS => {}
            failure => status = failure,
        }
    }
    status
}

/// Moves each `-p NAME` ahead of the options that are passed on, where clap would not look for it.
fn packages_first(mut words: Vec<OsString>) -> Vec<OsString> {
    for at in 1..words.len().saturating_sub(1) {
        if words[at] == "-p" || words[at] == "--package" {
            words[1..at + 2].rotate_right(2);
        }
    }
    words
}

fn find(args: &Args) -> Result<Vec<Found>> {
    let metadata = MetadataCommand::new().no_deps().exec();
    let metadata = metadata.map_err(|error| {
        Diagnostic::error("cannot read this Cargo workspace").note(error.to_string())
    })?;
    let mut projects = Vec::new();
    for package in metadata.workspace_packages() {
        projects.extend(projects_of(package)?);
    }
    if projects.is_empty() {
        let help =
            "add a [package.metadata.tapesmith] table to the Cargo.toml beside each tapesmith.toml";
        return Err(Diagnostic::error("this workspace has no Tapesmith project")
            .help(help)
            .into());
    }
    let is_named =
        |project: &Found, name: &String| project.package == *name || project.name == *name;
    let names = || {
        listed(
            projects
                .iter()
                .map(|project| format!("`-p {}`", project.name)),
        )
    };
    if let Some(unknown) = args
        .package
        .iter()
        .find(|name| !projects.iter().any(|project| is_named(project, name)))
    {
        return Err(
            Diagnostic::error(format!("there is no project `{unknown}`"))
                .help(format!("choose {}", names()))
                .into(),
        );
    }
    let is_chosen = |project: &Found| {
        args.package.is_empty() || args.package.iter().any(|name| is_named(project, name))
    };
    // One window at a time, and each run would write over the last one's pictures.
    let is_for_one = args.task == Task::Play || args.task == Task::Run && !args.options.is_empty();
    if is_for_one && projects.iter().filter(|project| is_chosen(project)).count() > 1 {
        return Err(Diagnostic::error("this is for one project at a time")
            .help(format!("choose {}", names()))
            .into());
    }
    projects.retain(is_chosen);
    Ok(projects)
}

/// `manifest` names a manifest, a project's folder or a folder of projects; or is a list of those.
fn projects_of(package: &Package) -> Result<Vec<Found>> {
    let Some(settings) = package.metadata.get("tapesmith") else {
        return Ok(Vec::new());
    };
    let wrong = |message: String| {
        Diagnostic::error(message).note(format!(
            "in [package.metadata.tapesmith] of {}",
            package.manifest_path
        ))
    };
    if let Some(key) = settings
        .as_object()
        .into_iter()
        .flat_map(|table| table.keys())
        .find(|key| *key != "manifest")
    {
        return Err(wrong(format!("unknown key `{key}`"))
            .help("the only key is `manifest`")
            .into());
    }
    let paths = match settings.get("manifest") {
        None => Some(vec![MANIFEST]),
        Some(given) => given
            .as_array()
            .map_or(std::slice::from_ref(given), |list| list)
            .iter()
            .map(|path| path.as_str())
            .collect(),
    };
    let folder = package
        .manifest_path
        .parent()
        .map_or(Path::new(""), |folder| folder.as_std_path());
    let here = std::env::current_dir()
        .and_then(|here| here.canonicalize())
        .unwrap_or_default();
    let mut found = Vec::new();
    for path in
        paths.ok_or_else(|| wrong("`manifest` must be a path, or a list of paths".into()))?
    {
        let manifests = manifests_in(&folder.join(path));
        if manifests.is_empty() {
            return Err(wrong(format!("there is no {MANIFEST} at `{path}`")).into());
        }
        for manifest in manifests
            .iter()
            .filter_map(|manifest| manifest.canonicalize().ok())
        {
            let folder = manifest.parent().unwrap_or(&manifest);
            let name = folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let path = if manifest.ends_with(MANIFEST) {
                folder
            } else {
                &manifest
            };
            found.push(Found {
                package: package.name.to_string(),
                name,
                path: Path::new(".").join(path.strip_prefix(&here).unwrap_or(path)),
            });
        }
    }
    Ok(found)
}

fn manifests_in(path: &Path) -> Vec<PathBuf> {
    if let Some(manifest) = [path.to_owned(), path.join(MANIFEST)]
        .into_iter()
        .find(|manifest| manifest.is_file())
    {
        return vec![manifest];
    }
    let inside = path
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().join(MANIFEST));
    let mut manifests: Vec<_> = inside.filter(|manifest| manifest.is_file()).collect();
    manifests.sort();
    manifests
}

//! `cargo xtask`: the project commands, over the projects of a Cargo workspace.

mod cargo;
mod projects;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use tapesmith_source::{Diagnostic, Result, listed};

use self::cargo::Workspace;
use self::projects::Found;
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

pub(crate) fn main() -> ExitCode {
    let args = Args::parse_from(packages_first(std::env::args_os().collect()));
    if args.task == Task::Play && !cfg!(feature = "play") {
        return cargo::run_with_window().unwrap_or_else(|error| crate::finish(Err(error)));
    }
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
        let words = [task.clone()]
            .into_iter()
            .chain(project.arguments())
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
    let workspace = Workspace::read()?;
    let mut projects = Vec::new();
    for package in workspace.packages_for(&args.package) {
        projects.extend(projects::of(package)?);
    }
    if projects.is_empty() {
        let help = "build one from a build.rs, or add a [package.metadata.tapesmith] table to the \
            Cargo.toml beside its tapesmith.toml";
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

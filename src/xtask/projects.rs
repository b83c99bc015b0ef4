//! The projects of a package: those that its build script makes, and those that it lists.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tapesmith_asset_compiler::{Builder, MANIFEST};
use tapesmith_source::{Diagnostic, Files, Result};

use super::cargo::Package;

pub struct Found {
    pub package: String,
    /// The name of its folder, or its own if a build script makes several.
    pub name: String,
    /// Its manifest or its folder; with a recipe, its package's folder.
    path: PathBuf,
    recipe: Option<PathBuf>,
}

impl Found {
    /// What tells a command of it.
    pub fn arguments(&self) -> Vec<OsString> {
        let mut arguments = vec![from_here(&self.path).into()];
        if let Some(recipe) = &self.recipe {
            arguments.extend(["--recipe".into(), recipe.into()]);
        }
        arguments
    }
}

pub fn of(package: &Package) -> Result<Vec<Found>> {
    let recipes = package.recipes()?;
    let mut manifests = match &package.settings {
        Some(settings) => listed(package, settings, recipes.is_empty())?,
        None => Vec::new(),
    };
    let mut found = Vec::new();
    for recipe in &recipes {
        let files = Arc::new(Files::new());
        let project = Builder::from_recipe(recipe, &package.folder, &files)?.project(&files)?;
        // The script may add to a manifest, so its project takes that manifest's place.
        for input in files.inputs().iter().flat_map(|path| path.canonicalize()) {
            manifests.retain(|manifest| *manifest != input);
        }
        found.push(Found {
            package: package.name.clone(),
            name: match recipes.len() {
                1 => name_of(&project.folder),
                _ => project.name,
            },
            path: package.folder.clone(),
            recipe: Some(recipe.clone()),
        });
    }
    for manifest in &manifests {
        let folder = manifest.parent().unwrap_or(manifest);
        let is_usual = manifest.ends_with(MANIFEST);
        found.push(Found {
            package: package.name.clone(),
            name: name_of(folder),
            path: if is_usual { folder } else { manifest }.into(),
            recipe: None,
        });
    }
    Ok(found)
}

/// `manifest` names a manifest, a project's folder or a folder of projects; or is a list of those.
/// Without it, the package's own manifest is meant, if `is_needed`.
fn listed(package: &Package, settings: &Value, is_needed: bool) -> Result<Vec<PathBuf>> {
    let wrong = |message: String| {
        let cargo_toml = package.folder.join("Cargo.toml");
        let note = format!(
            "in [package.metadata.tapesmith] of {}",
            cargo_toml.display()
        );
        Diagnostic::error(message).note(note)
    };
    let mut keys = settings
        .as_object()
        .into_iter()
        .flat_map(|table| table.keys());
    if let Some(key) = keys.find(|key| *key != "manifest") {
        let error = wrong(format!("unknown key `{key}`"));
        return Err(error.help("the only key is `manifest`").into());
    }
    let paths = match settings.get("manifest") {
        None => Some(Vec::from_iter(is_needed.then_some(MANIFEST))),
        Some(Value::Array(list)) => list.iter().map(Value::as_str).collect(),
        Some(one) => one.as_str().map(|path| vec![path]),
    };
    let paths =
        paths.ok_or_else(|| wrong("`manifest` must be a path, or a list of paths".into()))?;
    let mut found = Vec::new();
    for path in paths {
        let manifests = manifests_in(&package.folder.join(path));
        if manifests.is_empty() {
            return Err(wrong(format!("there is no {MANIFEST} at `{path}`")).into());
        }
        found.extend(manifests.iter().flat_map(|path| path.canonicalize()));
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

fn name_of(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// The path as it is shortest in messages.
fn from_here(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    Path::new(".").join(path.strip_prefix(here).unwrap_or(&path))
}

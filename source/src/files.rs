//! Reading inputs, and remembering which were read.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Diagnostic, Disk, File, Result, Storage};

/// The one way in for inputs. It reads each file once and remembers it, so that Cargo and `play`
/// know what to watch and no output lands on an input.
pub struct Files {
    storage: Box<dyn Storage>,
    known: Mutex<Known>,
}

impl Default for Files {
    fn default() -> Files {
        Files::on(Disk)
    }
}

#[derive(Default)]
struct Known {
    contents: BTreeMap<PathBuf, Arc<File>>,
    inputs: BTreeSet<PathBuf>,
}

impl Files {
    /// Reads from the disk.
    pub fn new() -> Files {
        Files::default()
    }

    /// Reads from `storage`.
    pub fn on(storage: impl Storage + 'static) -> Files {
        Files {
            storage: Box::new(storage),
            known: Mutex::default(),
        }
    }

    /// Has only what is [inserted](Files::insert), and never looks at the disk.
    pub fn in_memory() -> Files {
        struct Nothing;
        impl Storage for Nothing {}
        Files::on(Nothing)
    }

    /// Adds a file that is held in memory; reading its path then gives it.
    pub fn insert(&self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<File> {
        let file = File::new(path, bytes);
        self.known()
            .contents
            .insert(file.path().to_owned(), Arc::clone(&file));
        file
    }

    /// Reads a file. The error has no place; give it one with
    /// [`Error::or_at`](crate::Error::or_at).
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Arc<File>> {
        let path = path.as_ref();
        if let Some(file) = self.known().contents.get(path) {
            return Ok(Arc::clone(file));
        }
        // Remembered even if it is missing: making it is a reason to build again.
        self.watch(path);
        let bytes = self
            .storage
            .read(path)
            .map_err(|error| self.unreadable(path, &error))?;
        Ok(self.insert(path, bytes))
    }

    /// What an output holds now, if it is there. That does not make it an input.
    pub fn peek(&self, path: &Path) -> Option<Vec<u8>> {
        self.storage.read(path).ok()
    }

    /// Whether `path` is a file, in memory or on disk.
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        self.known().contents.contains_key(path)
            || self.storage.exists(path) && !self.storage.is_folder(path)
    }

    /// Whether `path` is a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.storage.is_folder(path)
    }

    /// Every file in a folder and those inside it, without the hidden ones. The folder becomes an
    /// input.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.watch(folder);
        let paths = self.storage.files_under(folder);
        paths.map_err(|error| Diagnostic::error(format!("cannot list this folder: {error}")).into())
    }

    /// The path as it really is. Someone on Windows may have typed any part of it in the wrong
    /// letter case.
    pub fn find(&self, typed: &Path) -> PathBuf {
        if self.storage.exists(typed) {
            return typed.to_owned();
        }
        let mut path = PathBuf::new();
        for part in typed.components() {
            let other_case = match part {
                Component::Normal(part) if !self.storage.exists(&path.join(part)) => {
                    let wanted = part.to_string_lossy().to_lowercase();
                    self.storage
                        .names_in(&path)
                        .into_iter()
                        .find(|name| name.to_lowercase() == wanted)
                }
                _ => None,
            };
            match other_case {
                Some(name) => path.push(name),
                None => path.push(part),
            }
        }
        path
    }

    /// Remembers a path, such as a folder that was listed, as an input.
    pub fn watch(&self, path: impl Into<PathBuf>) {
        self.known().inputs.insert(path.into());
    }

    /// Every file and folder on disk that was read or asked for, sorted.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.known().inputs.iter().cloned().collect()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unreadable(&self, path: &Path, error: &io::Error) -> Diagnostic {
        if error.kind() != io::ErrorKind::NotFound {
            return Diagnostic::error(format!("cannot read {}: {error}", path.display()));
        }
        let missing = Diagnostic::error(format!("cannot find {}", path.display()));
        let neighbours = self
            .storage
            .names_in(path.parent().unwrap_or(Path::new("")));
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        missing.suggest(&wanted, neighbours.iter().map(String::as_str))
    }
}

/// The path of `name` under `folder`. A backslash separates folders, as it does on Windows.
pub fn path_under(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('\\', "/"))
}

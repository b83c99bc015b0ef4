//! Reading inputs, and remembering which were read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use crate::{Diagnostic, File, Result};

/// The largest input, in bytes. A million lines of source, or a 4096x4096 BMP, is well under it.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// The one way in for inputs. It reads each file once and remembers it, so that Cargo and `play`
/// know what to watch and no output lands on an input.
#[derive(Default)]
pub struct Files(Mutex<Known>);

#[derive(Default)]
struct Known {
    contents: BTreeMap<PathBuf, Arc<File>>,
    inputs: BTreeSet<PathBuf>,
}

impl Files {
    /// Knows of no file yet.
    pub fn new() -> Files {
        Files::default()
    }

    /// Adds a file that is held in memory; reading its path then gives it.
    pub fn insert(&self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<File> {
        let file = File::new(path, bytes);
        self.known().contents.insert(file.path().to_owned(), Arc::clone(&file));
        file
    }

    /// Reads a file. The error has no place; give it one with [`Error::or_at`](crate::Error::or_at).
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Arc<File>> {
        let path = path.as_ref();
        if let Some(file) = self.known().contents.get(path) {
            return Ok(Arc::clone(file));
        }
        // Remembered even if it is missing: making it is a reason to build again.
        self.watch(path);
        let bytes = read_limited(path).map_err(|error| unreadable(path, &error))?;
        Ok(self.insert(path, bytes))
    }

    /// Whether `path` is a file, in memory or on disk.
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.known().contents.contains_key(path.as_ref()) || path.as_ref().is_file()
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
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    if size <= MAX_FILE_SIZE {
        bytes.reserve_exact(size as usize + 1);
        // A pipe or device has no size to ask for.
        file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > MAX_FILE_SIZE {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_FILE_SIZE >> 20)));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error(format!("cannot read {}: {error}", path.display()));
    }
    let missing = Diagnostic::error(format!("cannot find {}", path.display()));
    let neighbours = names_in(path.parent().unwrap_or(Path::new("")));
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    missing.suggest(&wanted, neighbours.iter().map(String::as_str))
}

/// The path of `name` under `folder`, as someone on Windows may have typed it: backslashes part
/// folders, and a part that does not exist as written is looked for in any letter case.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    // Every name in a user's file comes through here, so this keeps a fuzzer's inside the folder.
    #[allow(unexpected_cfgs)]
    if cfg!(fuzzing) {
        return folder.join(Path::new(&name).file_name().unwrap_or("none".as_ref()));
    }
    let exact = folder.join(&name);
    if exact.exists() {
        return exact;
    }
    let mut path = folder.to_owned();
    for part in Path::new(&name).components() {
        let other_case = match part {
            Component::Normal(part) if !path.join(part).exists() => {
                let wanted = part.to_string_lossy().to_lowercase();
                names_in(&path).into_iter().find(|name| name.to_lowercase() == wanted)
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

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

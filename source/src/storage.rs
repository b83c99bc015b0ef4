//! Where inputs come from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

/// The largest input, in bytes. A million lines of source, or a 4096x4096 BMP, is well under it.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// What [`Files`](crate::Files) reads from. Each method's default is that of a storage with nothing
/// in it.
pub trait Storage: Send + Sync {
    /// The bytes of a file.
    fn read(&self, _path: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// Whether there is a file or a folder at `path`.
    fn exists(&self, _path: &Path) -> bool {
        false
    }

    /// Whether there is a folder at `path`.
    fn is_folder(&self, _path: &Path) -> bool {
        false
    }

    /// The names of what a folder holds, sorted.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Every file in a folder and those inside it, sorted, without the hidden ones.
    fn files_under(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }
}

/// The host's file system.
pub struct Disk;

impl Storage for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= MAX_FILE_SIZE {
            bytes.reserve_exact(size as usize + 1);
            // A pipe or device has no size to ask for.
            file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > MAX_FILE_SIZE {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                MAX_FILE_SIZE >> 20
            )));
        }
        Ok(bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder))
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }

    fn files_under(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut paths = Vec::new();
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
        }
        Ok(paths)
    }
}

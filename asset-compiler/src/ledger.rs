//! The list of what a build wrote, by which the next one removes what it no longer makes.

use std::fs;
use std::path::{Path, PathBuf};

use tapesmith_source::{Diagnostic, Files, Outputs, Result};

const HEADING: &str = "# What the last build wrote: CRC-32 and name. The next removes those that it no longer makes.\n";

/// Writes every output or none, with their list at `ledger`. Then it removes what only the last
/// list has, unless the user has changed it or the build reads it.
pub fn write(all: &[(PathBuf, Vec<u8>)], ledger: &Path, files: &Files) -> Result<()> {
    let earlier = fs::read_to_string(ledger).unwrap_or_default();
    let mut outputs = Outputs::new();
    let mut list = String::from(HEADING);
    for (path, bytes) in all {
        outputs.add(path, &bytes[..]);
        let name = path.file_name().unwrap_or_default();
        list += &format!("{} {}\n", checksum(bytes), name.display());
    }
    outputs.add(ledger, list).write(files)?;

    // By their real paths, since two spellings are one file on Windows and macOS.
    let mut kept = None;
    let real_paths = || -> Vec<PathBuf> {
        let paths = all
            .iter()
            .map(|(path, _)| path.clone())
            .chain(files.inputs());
        paths.filter_map(|path| path.canonicalize().ok()).collect()
    };
    for (sum, name) in earlier.lines().filter_map(|line| line.split_once(' ')) {
        let path = ledger.with_file_name(Path::new(name).file_name().unwrap_or_default());
        if all.iter().any(|(output, _)| *output == path) || !path.is_file() {
            continue;
        }
        let is_ours = fs::read(&path).is_ok_and(|bytes| checksum(&bytes) == sum);
        let kept = kept.get_or_insert_with(real_paths);
        if is_ours && path.canonicalize().is_ok_and(|real| !kept.contains(&real)) {
            fs::remove_file(&path).map_err(|error| {
                Diagnostic::error(format!(
                    "cannot remove the stale {}: {error}",
                    path.display()
                ))
            })?;
        }
    }
    Ok(())
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:08X}", crc32fast::hash(bytes))
}

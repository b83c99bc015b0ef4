//! The copy of the tape in `target/debug`, since nobody can guess the name of `OUT_DIR`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tapesmith_source::{Diagnostic, Outputs, Result};

use crate::Build;

/// Longer than Cargo takes to start a script.
const HEAD_START: Duration = Duration::from_secs(1);

/// Writes the copy, and gives its path for Cargo to watch. The script then runs again if the copy
/// is deleted, or replaced by a build with other features. A failure is only a warning.
pub(super) fn write(build: &Build, started: SystemTime) -> Result<Option<PathBuf>> {
    let Some((tape, bytes)) = build.outputs.first() else {
        return Ok(None);
    };
    let Some(copy) = path(tape, &super::package_name()) else {
        return Ok(None);
    };
    if fs::read(&copy).is_ok_and(|old| old == *bytes) {
        return Ok(Some(copy));
    }
    let warning = |reason: String| {
        Diagnostic::warning(format!("the tape is only at {}: {reason}", tape.display()))
    };
    let written = Outputs::new().add(&copy, &bytes[..]).write(&build.files);
    written.map_err(|error| warning(error.diagnostics[0].message.clone()))?;
    // To Cargo, a watched file that is newer than the script's start is a reason to run it again.
    let file = fs::File::options().write(true).open(&copy);
    file.and_then(|file| file.set_modified(started - HEAD_START))
        .map_err(|error| warning(error.to_string()))?;
    Ok(Some(copy))
}

/// `OUT_DIR` is `target/debug/build/PACKAGE-HASH/out`. All packages share the folder, so the copy's
/// name starts with the package's.
fn path(tape: &Path, package: &str) -> Option<PathBuf> {
    let mut above = tape.ancestors().skip(3).take(2);
    let folder = above.find(|folder| folder.ends_with("build"))?.parent()?;
    let name = tape.file_name()?.to_str()?;
    Some(if tape.file_stem()? == package {
        folder.join(name)
    } else {
        folder.join(format!("{package}.{name}"))
    })
}

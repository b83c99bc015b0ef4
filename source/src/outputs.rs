//! Writing outputs whole or not at all.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempPath;

use crate::{Diagnostic, Error, Files, Place, Result};

/// The files that a job will write. Each goes to a temporary file first, and none takes its name
/// until all are complete, so a full disk or a kill leaves the earlier outputs whole.
#[derive(Debug, Default)]
pub struct Outputs(Vec<Output>);

#[derive(Debug)]
struct Output {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The folder that it may not leave.
    inside: Option<PathBuf>,
    /// What asked for it.
    place: Option<Place>,
}

impl Outputs {
    /// No outputs yet.
    pub fn new() -> Outputs {
        Outputs::default()
    }

    /// Adds one. Its folder is made if need be.
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> &mut Outputs {
        self.0.push(Output {
            path: path.into(),
            bytes: bytes.into(),
            inside: None,
            place: None,
        });
        self
    }

    /// Adds one whose name came from an input, not from the user. No link may lead it out of
    /// `folder`, and no part of its name may start with a dot.
    pub fn add_inside(
        &mut self,
        folder: &Path,
        name: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
    ) -> &mut Outputs {
        self.0.push(Output {
            path: folder.join(name),
            bytes: bytes.into(),
            inside: Some(folder.to_owned()),
            place: None,
        });
        self
    }

    /// Says where the last one was asked for, to show if it is refused.
    pub fn at(&mut self, place: Place) -> &mut Outputs {
        if let Some(last) = self.0.last_mut() {
            last.place = Some(place);
        }
        self
    }

    /// The first output that would replace a file with other contents. It refuses what
    /// [`Outputs::write`] would.
    pub fn first_change(&self, files: &Files) -> Result<Option<&Path>> {
        self.check(files)?;
        let changes =
            |output: &&Output| output.path.is_file() && !holds(&output.path, &output.bytes);
        Ok(self
            .0
            .iter()
            .find(changes)
            .map(|output| output.path.as_path()))
    }

    /// Writes them all, unless one of them is among the inputs of `files`.
    pub fn write(&self, files: &Files) -> Result<()> {
        self.check(files)?;
        let mut staged = Vec::new();
        for Output { path, bytes, .. } in &self.0 {
            staged.extend(stage(path, bytes).map_err(|error| unwritable(path, &error))?);
        }
        for (temporary, path) in staged {
            temporary
                .persist(&path)
                .map_err(|failure| unwritable(&path, &failure.error))?;
        }
        Ok(())
    }

    fn check(&self, files: &Files) -> Result<()> {
        let inputs: BTreeSet<_> = files
            .inputs()
            .iter()
            .filter_map(|input| input.canonicalize().ok())
            .collect();
        let mut seen = BTreeSet::new();
        for Output {
            path,
            inside,
            place,
            ..
        } in &self.0
        {
            let real = real_path(path);
            let folder = inside
                .as_ref()
                .map(|folder| real_path(&Path::new(".").join(folder)));
            let within = folder.map(|folder| real.strip_prefix(folder).ok());
            let fault = if within == Some(None) {
                "is a link that leads out of the output folder"
            } else if within.flatten().is_some_and(is_hidden) {
                "is hidden or in a hidden folder, where tools such as Git keep their own files"
            } else if real.is_dir() {
                "is a folder"
            } else if inputs.contains(&real) {
                "is an input, and would be overwritten"
            } else if seen.contains(&real) {
                "would be written twice"
            } else {
                seen.insert(real);
                continue;
            };
            let message = format!("{} {fault}", path.display());
            return Err(Diagnostic::error(message)
                .at(place.clone())
                .help("give the output another name")
                .into());
        }
        Ok(())
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let is_as_long = fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64);
    is_as_long && fs::read(path).is_ok_and(|old| old == bytes)
}

fn is_hidden(path: &Path) -> bool {
    path.iter()
        .any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Follows links, so that an output replaces the file that they lead to. What is not there yet is
/// resolved as it will be once its folders are made.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => {
                let path = real_path(&Path::new(".").join(folder)).join(name);
                path.canonicalize().unwrap_or(path)
            }
            (Some(folder), None) if path.ends_with("..") => {
                let mut folder = real_path(folder);
                folder.pop();
                folder
            }
            _ => path.to_owned(),
        })
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let old = fs::metadata(path);
    match &old {
        // A device or a pipe, such as /dev/null, must not be replaced by a file.
        Ok(old) if !old.is_file() => return fs::write(path, bytes).map(|()| None),
        // Leaving the time of an unchanged file alone spares Cargo and make a rebuild.
        Ok(_) if holds(path, bytes) => return Ok(None),
        _ => {}
    }
    let path = real_path(path);
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any file is, since tempfile's own would be readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(".tapesmith")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(Some((file.into_temp_path(), path)))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Diagnostic::error(format!("cannot write {}: {error}", path.display())).into()
}

impl Error {
    /// Writes the attachments into `folder`, and says where in the last diagnostic.
    pub fn save_attachments(mut self, folder: &Path, files: &Files) -> Error {
        for attachment in std::mem::take(&mut self.attachments) {
            let path = folder.join(&attachment.name);
            match (
                Outputs::new()
                    .add_inside(folder, &attachment.name, attachment.bytes)
                    .write(files),
                self.diagnostics.last_mut(),
            ) {
                (Ok(()), Some(last)) => last.notes.push(format!("see {}", path.display())),
                (Ok(()), None) => {}
                (Err(failure), _) => self.diagnostics.extend(failure.diagnostics),
            }
        }
        self
    }
}

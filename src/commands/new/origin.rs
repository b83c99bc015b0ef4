//! Where a new workspace's Cargo finds our crates.

use std::fmt;
use std::path::{Path, PathBuf};

use tapesmith_source::{Diagnostic, Result, real_path};
use toml_edit::{DocumentMut, InlineTable};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

#[derive(Debug, PartialEq)]
pub enum Origin {
    /// A folder. It is written as a relative path if it was given as one.
    Checkout {
        path: PathBuf,
        is_relative: bool,
    },
    Git {
        url: String,
        revision: Option<String>,
    },
    Registry,
}

impl Origin {
    /// The one that `--from` names, or else the one that this command came from.
    pub fn new(from: Option<&str>) -> Result<Origin> {
        const HELP: &str = "give --from the folder of a checkout of Tapesmith, or the URL of its \
            git repository, which starts with https://, ssh:// or file://";
        let (origin, fault) = match from {
            Some(url) if url.contains("://") => return Ok(Origin::git(url)),
            Some(path) => (
                Origin::checkout(path.as_ref()),
                format!("{path} is not a checkout of Tapesmith"),
            ),
            None => (
                Origin::of_command(env!("CARGO_MANIFEST_DIR").as_ref(), &install_record()),
                "Cargo needs Tapesmith's source, and this command cannot tell where that is".into(),
            ),
        };
        origin.ok_or_else(|| Diagnostic::error(fault).help(HELP).into())
    }

    /// The origin of a command that was compiled in `source`, and has this `record` of its install.
    fn of_command(source: &Path, record: &str) -> Option<Origin> {
        // Cargo names its copy after the revision or the version. That tells whether the record is
        // of this very command, and not of one that it was copied over.
        let copy = source.file_name()?.to_str()?;
        let revision = record.rsplit_once('#').map_or("", |(_, revision)| revision);
        match record.strip_prefix("git+") {
            Some(url) if revision.starts_with(copy) => Some(Origin::git(url)),
            _ if record == CRATES_IO && copy == format!("tapesmith-{VERSION}") => {
                Some(Origin::Registry)
            }
            // This marks a folder of Cargo's own cache, which no colleague has.
            _ if source.join(".cargo-ok").exists() => None,
            _ => Origin::checkout(source),
        }
    }

    fn checkout(path: &Path) -> Option<Origin> {
        let is_checkout = path.join("asset-compiler/Cargo.toml").is_file();
        is_checkout.then(|| Origin::Checkout {
            path: real_path(path),
            is_relative: path.is_relative(),
        })
    }

    /// Reads `URL?branch=NAME#REVISION`, whose last two parts are optional.
    fn git(text: &str) -> Origin {
        let (url, revision) = match text.split_once('#') {
            Some((url, revision)) => (url.split('?').next().unwrap_or(url), Some(revision.into())),
            None => (text, None),
        };
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let host = rest.split('/').next().unwrap_or(rest);
        let url = match host.rfind('@') {
            // A name and a token must not get into a file that will be committed.
            Some(at) if scheme.starts_with("http") => format!("{scheme}://{}", &rest[at + 1..]),
            _ => url.into(),
        };
        Origin::Git { url, revision }
    }

    /// The checkout's folder, if this is one.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Origin::Checkout { path, .. } => Some(path),
            _ => None,
        }
    }

    /// The keys that lead from the workspace at `root` to one of our packages.
    pub fn dependency(&self, package: &str, root: &Path) -> InlineTable {
        let keys = match self {
            Origin::Checkout { path, is_relative } => {
                let mut path = path.clone();
                path.extend(package.strip_prefix("tapesmith-"));
                vec![("path", portable(&path, is_relative.then_some(root)))]
            }
            Origin::Git { url, revision } => {
                let mut keys = vec![("git", url.clone())];
                keys.extend(revision.clone().map(|revision| ("rev", revision)));
                keys
            }
            Origin::Registry => vec![("version", VERSION.into())],
        };
        keys.into_iter().collect()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Checkout {
                path,
                is_relative: true,
            } => {
                write!(f, "{}, by a relative path", path.display())
            }
            Origin::Checkout { path, .. } => write!(
                f,
                "{}, which only this computer has.\nFor a project to share, give --from a git URL \
                or a relative path",
                path.display()
            ),
            Origin::Git {
                url,
                revision: Some(revision),
            } => write!(f, "{url} at {revision}"),
            Origin::Git { url, .. } => write!(f, "{url}, at the revision in Cargo.lock"),
            Origin::Registry => write!(f, "crates.io, at version {VERSION}"),
        }
    }
}

/// A path as a Cargo.toml has it on every system, from `base` if there is one.
pub fn portable(path: &Path, base: Option<&Path>) -> String {
    let relative = base.and_then(|base| pathdiff::diff_paths(path, base));
    let text = relative.as_deref().unwrap_or(path).to_string_lossy();
    // Windows starts a real path with this, and it rules out `/`.
    let text = text.trim_start_matches(r"\\?\");
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Where `cargo install` got the running command, such as `git+URL#REVISION`. It keeps a list above
/// the `bin` folder, with keys of the form `NAME VERSION (SOURCE)`.
fn install_record() -> String {
    let read = || {
        let command = std::env::current_exe().ok()?.canonicalize().ok()?;
        let list = command.parent()?.with_file_name(".crates.toml");
        let list: DocumentMut = std::fs::read_to_string(list).ok()?.parse().ok()?;
        let start = format!("tapesmith {VERSION} (");
        let mut keys = list.get("v1")?.as_table()?.iter();
        keys.find_map(|(key, _)| Some(key.strip_prefix(&start)?.strip_suffix(')')?.to_owned()))
    };
    read().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_knows_its_origin_only_if_others_can_reach_it() {
        let cache = tempfile::tempdir().unwrap();
        let source = cache.path().join("0a46af6");
        let record = "git+https://me:token@example.org/a@b.git?branch=next#0a46af6e00";
        let git = Origin::Git {
            url: "https://example.org/a@b.git".into(),
            revision: Some("0a46af6e00".into()),
        };
        assert_eq!(Origin::of_command(&source, record), Some(git));
        assert_eq!(Origin::of_command(&source, ""), None);
        assert_eq!(Origin::of_command(&source, CRATES_IO), None);
        let unpacked = cache.path().join(format!("tapesmith-{VERSION}"));
        assert_eq!(
            Origin::of_command(&unpacked, CRATES_IO),
            Some(Origin::Registry)
        );

        std::fs::create_dir_all(source.join("asset-compiler")).unwrap();
        std::fs::write(source.join("asset-compiler/Cargo.toml"), "").unwrap();
        assert!(Origin::of_command(&source, "").unwrap().folder().is_some());
        std::fs::write(source.join(".cargo-ok"), "").unwrap();
        assert_eq!(
            Origin::of_command(&source, "git+ssh://git@example.org/a#1234567"),
            None
        );
    }
}

//! A file's bytes, and places in them.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// An input as it was read. Its bytes are never decoded, so old code pages pass through.
pub struct File {
    path: PathBuf,
    bytes: Vec<u8>,
    line_starts: OnceLock<Vec<usize>>,
}

impl File {
    /// A file held in memory. `path` names it in messages.
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<File> {
        Arc::new(File {
            path: path.into(),
            bytes: bytes.into(),
            line_starts: OnceLock::new(),
        })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where the text starts: 3 after a UTF-8 byte order mark, otherwise 0.
    pub fn text_start(&self) -> usize {
        text_start(&self.bytes)
    }

    /// Refuses UTF-16, which Windows tools write and which would otherwise read as nonsense.
    pub fn check_is_text(&self) -> crate::Result<()> {
        if matches!(self.bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            let message = format!("{} is saved as UTF-16", self.path.display());
            return Err(crate::Diagnostic::error(message)
                .help("save it as UTF-8")
                .into());
        }
        Ok(())
    }

    /// The place of some of the bytes.
    pub fn place(self: &Arc<Self>, range: Range<usize>) -> Place {
        Place {
            file: Arc::clone(self),
            range,
        }
    }

    /// The number, from 1, of the line that holds the byte at `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of the line that holds `offset`, without its ending.
    pub fn line_range(&self, offset: usize) -> Range<usize> {
        let start = self.line_starts()[self.line_number(offset) - 1].max(self.text_start());
        let rest = &self.bytes[start..];
        start
            ..start
                + rest
                    .iter()
                    .position(|b| matches!(b, b'\n' | b'\r'))
                    .unwrap_or(rest.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(later_line_starts(&self.bytes))
                .collect()
        })
    }
}

fn text_start(bytes: &[u8]) -> usize {
    if bytes.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    }
}

/// The offset after each line ending, whether that is Unix's, Windows's or an old Mac's.
fn later_line_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(ends_line)
        .map(|at| at + 1)
}

/// The range of each line of some text, with its ending but without a byte order mark.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = text_start(bytes);
    let ends = later_line_starts(bytes).chain([bytes.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end)..end)
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "File({:?}, {} bytes)", self.path, self.bytes.len())
    }
}

/// A run of bytes in a file. It displays as `path:line`.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub file: Arc<File>,
    /// Byte offsets in it.
    pub range: Range<usize>,
}

impl Place {
    /// The number of its first line, from 1.
    pub fn line(&self) -> usize {
        self.file.line_number(self.range.start)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.path.display(), self.line())
    }
}

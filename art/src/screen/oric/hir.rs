//! .hir files: the 8,000 bytes of a HIRES screen, bare or behind a tape header.

use tapesmith_machine::oric::BITMAP;
use tapesmith_source::{Diagnostic, File, Result};
use tapesmith_tape::OricFile;

use super::ula::{COLUMNS, LINES};

const SIZE: usize = COLUMNS * LINES;
/// From $A000 to the end of RAM: a saved screen may take the text rows with it.
const MOST_SAVED: usize = 0x2000;

/// The screen's bytes.
pub(crate) fn read(file: &File) -> Result<&[u8]> {
    let bytes = file.bytes();
    let fault = |what: String| {
        let error = Diagnostic::error(format!("{}: {what}", file.path().display()));
        Err(error
            .help("save the whole screen, 8000 bytes from $A000, or a PNG")
            .into())
    };
    if bytes.len() == SIZE {
        return Ok(bytes);
    }
    match OricFile::to_the_end(bytes) {
        Some((start, data))
            if u32::from(start) == BITMAP.start && (SIZE..=MOST_SAVED).contains(&data.len()) =>
        {
            Ok(&data[..SIZE])
        }
        Some((start, data)) => fault(format!(
            "this tape file holds {} bytes for ${start:04X}",
            data.len()
        )),
        _ if bytes.starts_with(b"LZ77") => fault("this screen is packed".into()),
        _ => fault(format!(
            "a HIRES screen cannot be {} bytes long",
            bytes.len()
        )),
    }
}

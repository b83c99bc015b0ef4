//! .hir files: the 8,000 bytes of a HIRES screen, bare or behind a tape header.

use tapesmith_source::{Diagnostic, File, Result};

use super::ula::{COLUMNS, LINES};

const SIZE: usize = COLUMNS * LINES;
/// From $A000 to the end of RAM: a saved screen may take the text rows with it.
const MOST_SAVED: usize = 0x2000;

/// The screen's bytes.
pub(crate) fn read(file: &File) -> Result<&[u8]> {
    let bytes = file.bytes();
    let fault = |what: String| {
        let error = Diagnostic::error(format!("{}: {what}", file.path().display()));
        Err(error.help("save the whole screen, 8000 bytes from $A000, or a PNG").into())
    };
    if bytes.len() == SIZE {
        return Ok(bytes);
    }
    let sync = bytes.iter().take_while(|&&byte| byte == 0x16).count();
    match &bytes[sync..] {
        // The end address is left unread: the usual converter writes it one too high.
        [0x24, _, _, _, _, _, _, high, low, _, rest @ ..] if sync >= 3 => {
            let data = rest.splitn(2, |&byte| byte == 0).nth(1).unwrap_or_default();
            match (u16::from_be_bytes([*high, *low]), data.len()) {
                (0xA000, SIZE..=MOST_SAVED) => Ok(&data[..SIZE]),
                (start, length) => fault(format!("this tape file holds {length} bytes for ${start:04X}")),
            }
        }
        _ if bytes.starts_with(b"LZ77") => fault("this screen is packed".into()),
        _ => fault(format!("a HIRES screen cannot be {} bytes long", bytes.len())),
    }
}

//! Formats that are not read, known by sight so that the error can say what to do.

use tapesmith_source::{Diagnostic, Error, File, has_extension};

const TO_TZX: &str = "convert it to .tzx, as Fuse's `tapeconv` does";
const TO_Z80: &str = "load it in an emulator such as Fuse, and save a .szx or .z80 snapshot";
const TO_WAV: &str = "save it as a PCM .wav file, from an editor such as Audacity";
const UNPACK: &str = "unpack it, and name the file inside";
const OFF_DISK: &str = "use the program's tape, or a snapshot from an emulator that has the drive";

/// Each format's first bytes (empty if it has none), its extension, what it is, and what to do.
const FORMATS: &[(&[u8], &str, &str, &str)] = &[
    (b"Compressed Square Wave", "csw", "a CSW recording", TO_TZX),
    (b"PZXT", "pzx", "a PZX tape", TO_TZX),
    (
        b"ZXST",
        "szx",
        "an SZX snapshot",
        "use it as a snapshot, with a name that ends in .szx",
    ),
    (b"RZX!", "rzx", "an RZX recording of a game", TO_Z80),
    (b"", "slt", "an SLT snapshot", TO_Z80),
    (b"", "sp", "an SP snapshot", TO_Z80),
    (b"", "zxs", "a ZXS snapshot", TO_Z80),
    (b"PK\x03\x04", "zip", "a ZIP archive", UNPACK),
    (b"\x1F\x8B\x08", "gz", "a gzip archive", UNPACK),
    (b"7z\xBC\xAF", "7z", "a 7-Zip archive", UNPACK),
    (b"Rar!", "rar", "a RAR archive", UNPACK),
    (b"ID3", "mp3", "MP3 audio", TO_WAV),
    (b"fLaC", "flac", "FLAC audio", TO_WAV),
    (b"OggS", "ogg", "Ogg audio", TO_WAV),
    (b"Creative Voice", "voc", "VOC audio", TO_WAV),
    (b"SINCLAIR", "scl", "a TR-DOS disk image", OFF_DISK),
    (b"", "trd", "a TR-DOS disk image", OFF_DISK),
    (
        b"MFM_DISK",
        "",
        "an Oric disk image",
        "use the program's tape; `run` and `play` boot a disk that Tapesmith made",
    ),
    (b"", "dsk", "a disk image", OFF_DISK),
    (b"", "mgt", "a +D disk image", OFF_DISK),
    (b"", "mdr", "a Microdrive image", OFF_DISK),
    (
        b"Next",
        "nex",
        "a Spectrum Next program",
        "use a version for the 48K or the 128K",
    ),
];

/// The error for a file in one of those formats.
pub(crate) fn refusal(file: &File) -> Option<Error> {
    let path = file.path();
    let by_start = FORMATS
        .iter()
        .find(|(start, ..)| !start.is_empty() && file.bytes().starts_with(start));
    let by_name = || {
        FORMATS
            .iter()
            .find(|(_, extension, ..)| !extension.is_empty() && has_extension(path, extension))
    };
    let (_, _, what, help) = by_start.or_else(by_name)?;
    let message = format!("cannot read {} as a tape: it is {what}", path.display());
    Some(Diagnostic::error(message).help(*help).into())
}

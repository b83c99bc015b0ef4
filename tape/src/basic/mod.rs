//! BASIC as text and as tokens.
//!
//! Outside printable ASCII, Spectrum text uses `£`, `©`, the block graphics, `\a` to `\u` for the
//! user-defined graphics, `\\` for a backslash and `\{16}` for any byte.

mod list;
mod tokenise;
mod words;

pub use list::{list, list_oric, text};
pub use tokenise::tokenise;
pub use words::{Word, words};

/// The Spectrum's keywords, from token $A5.
#[rustfmt::skip]
const KEYWORDS: [&str; 91] = [
    "RND", "INKEY$", "PI", "FN", "POINT", "SCREEN$", "ATTR", "AT", "TAB", "VAL$", "CODE", "VAL", "LEN", "SIN",
    "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP", "INT", "SQR", "SGN", "ABS", "PEEK", "IN", "USR", "STR$",
    "CHR$", "NOT", "BIN", "OR", "AND", "<=", ">=", "<>", "LINE", "THEN", "TO", "STEP", "DEF FN", "CAT",
    "FORMAT", "MOVE", "ERASE", "OPEN #", "CLOSE #", "MERGE", "VERIFY", "BEEP", "CIRCLE", "INK", "PAPER",
    "FLASH", "BRIGHT", "INVERSE", "OVER", "OUT", "LPRINT", "LLIST", "STOP", "READ", "DATA", "RESTORE", "NEW",
    "BORDER", "CONTINUE", "DIM", "REM", "FOR", "GO TO", "GO SUB", "INPUT", "LOAD", "LIST", "LET", "PAUSE",
    "NEXT", "POKE", "PRINT", "PLOT", "RUN", "SAVE", "RANDOMIZE", "IF", "CLS", "DRAW", "CLEAR", "RETURN", "COPY",
];
const FIRST_KEYWORD: u8 = 0xA5;
/// The 128K's two keywords take the codes of the last two user-defined graphics.
const KEYWORDS_128: [(&str, u8); 2] = [("SPECTRUM", 0xA3), ("PLAY", 0xA4)];
/// The block graphics from $81; $80 is blank.
const BLOCKS: [char; 15] = [
    '▝', '▘', '▀', '▗', '▐', '▚', '▜', '▖', '▞', '▌', '▛', '▄', '▟', '▙', '█',
];
/// Marks the five bytes that hold a number's value, after its digits.
const NUMBER: u8 = 0x0E;
const END_OF_LINE: u8 = 0x0D;

/// The tokens that loaders are made of.
#[allow(missing_docs, reason = "each is its keyword")]
pub mod token {
    pub const SCREEN: u8 = 0xAA;
    pub const CODE: u8 = 0xAF;
    pub const PEEK: u8 = 0xBE;
    pub const USR: u8 = 0xC0;
    pub const BIN: u8 = 0xC4;
    pub const THEN: u8 = 0xCB;
    pub const DEF_FN: u8 = 0xCE;
    pub const OUT: u8 = 0xDF;
    pub const BORDER: u8 = 0xE7;
    pub const REM: u8 = 0xEA;
    pub const LOAD: u8 = 0xEF;
    pub const POKE: u8 = 0xF4;
    pub const RANDOMIZE: u8 = 0xF9;
    pub const CLEAR: u8 = 0xFD;
}

/// A line of Spectrum BASIC as it lies in memory.
pub fn line(number: u16, body: &[u8]) -> Vec<u8> {
    [
        &number.to_be_bytes(),
        &(body.len() as u16 + 1).to_le_bytes(),
        body,
        &[END_OF_LINE],
    ]
    .concat()
}

/// A whole number as it lies in a line: its digits, then its value.
pub fn number(value: u16) -> Vec<u8> {
    let [low, high] = value.to_le_bytes();
    [value.to_string().as_bytes(), &[NUMBER, 0, 0, low, high, 0]].concat()
}

/// The number and body of each line of a Spectrum program, up to its variables.
pub fn lines(mut program: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (&[high, low, a, b], rest) = program
            .split_first_chunk()
            .filter(|(head, _)| head[0] < 0x40)?;
        // Protected programs often claim a longer line than they have.
        let (body, rest) = rest.split_at(rest.len().min(u16::from_le_bytes([a, b]).into()));
        program = rest;
        Some((
            u16::from_be_bytes([high, low]),
            body.strip_suffix(&[END_OF_LINE]).unwrap_or(body),
        ))
    })
}

//! How many seconds BASIC takes, at most. The figures are for the 128K's BASIC, which is slower
//! than the 48K's, with a margin. `tests/tape/basic.rs` holds them against the ROMs.

/// Any statement, and each of its words.
pub(super) const STATEMENT: f64 = 0.0035;
pub(super) const WORD: f64 = 0.0007;
/// Passing over one byte: of a string, an array, or the line in which a jump lands.
pub(super) const BYTE: f64 = 0.00004;
/// Passing over one line or variable, in search of another.
pub(super) const SEARCH: f64 = 0.00015;
/// Each character in the string of a VAL.
pub(super) const DIGIT: f64 = 0.004;
/// Printing a character, a number, and a new line, which may scroll the screen.
pub(super) const CHARACTER: f64 = 0.0012;
pub(super) const NUMBER: f64 = 0.05;
pub(super) const NEW_LINE: f64 = 0.06;
/// What machine code is given, since its time cannot be known.
pub(super) const CALL: f64 = 2.0;
pub(super) const ROM_CALL: f64 = 0.2;

/// An operator or a function, beyond its words.
pub(super) fn operation(name: &str) -> f64 {
    match name {
        "ASN" | "ACS" => 0.25,
        "^" | "SQR" | "TAN" => 0.15,
        "SIN" | "COS" | "ATN" | "LN" | "EXP" => 0.09,
        "STR$" => NUMBER,
        "RND" | "SCREEN$" => 0.02,
        "*" | "/" | "INT" => 0.003,
        _ => 0.001,
    }
}

/// A command with these arguments, beyond its words.
pub(super) fn command(name: &str, arguments: &[f64]) -> f64 {
    match (name, arguments) {
        ("BEEP", [seconds, _]) => 0.06 + 1.05 * seconds.clamp(0.0, 11.0),
        ("PAUSE", [frames]) => frames.clamp(0.0, 65535.0) / 50.0,
        ("CIRCLE", [_, _, radius]) => 0.4 + 0.1 * radius.abs().min(88.0).sqrt(),
        ("DRAW", [x, y]) => 0.005 + 0.0004 * x.abs().max(y.abs()).min(255.0),
        // An arc of many turns is drawn as up to 252 lines.
        ("DRAW", [_, _, angle]) if angle.abs() > 7.0 => 25.0,
        ("DRAW", _) => 1.5,
        ("CLS" | "CLEAR" | "RUN", _) => 0.12,
        ("NEXT", _) => 0.003,
        ("LIST", _) => 2.0,
        _ => 0.0,
    }
}

/// The strings of a PLAY, which sound together.
pub(super) fn tune(channels: &[Vec<u8>]) -> f64 {
    let tempos = channels
        .iter()
        .flat_map(|text| text.split(|&byte| byte == b'T').skip(1));
    let tempo = tempos
        .map(|rest| leading_number(rest).max(60))
        .fold(120, usize::min);
    let longest = channels.iter().map(|text| beats(text)).fold(0.0, f64::max);
    0.2 + 1.1 * longest * 60.0 / tempo as f64
}

fn beats(text: &[u8]) -> f64 {
    const LENGTHS: [f64; 13] = [
        1.0, 0.25, 0.375, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 0.17, 0.34, 0.67,
    ];
    let mut beats = 0.0;
    let mut length: f64 = 1.0;
    let mut times = 1.0;
    let mut before = b' ';
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'a'..=b'g' | b'A'..=b'G' | b'&' | b'_' => beats += length * times,
            b'(' => times *= 2.0,
            b')' if times > 1.0 => times /= 2.0,
            // After one of these letters, a number is a setting and not a note's length.
            b'0'..=b'9' if !before.is_ascii_digit() && !b"MOTVWXYZ".contains(&before) => {
                let written = LENGTHS.get(leading_number(&text[at..])).copied();
                // After a triplet, the length before it comes back.
                length = match written {
                    Some(triplet) if leading_number(&text[at..]) > 9 => length.max(triplet),
                    _ => written.unwrap_or(length),
                };
            }
            _ => {}
        }
        before = byte;
    }
    beats
}

fn leading_number(text: &[u8]) -> usize {
    let digits = text.iter().take(3).take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |sum, digit| 10 * sum + usize::from(digit - b'0'))
}

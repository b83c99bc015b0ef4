//! Tokens to text.

use super::{BLOCKS, FIRST_KEYWORD, KEYWORDS, KEYWORDS_128, NUMBER, lines, token};

/// The Oric's keywords, from token $80, as ROM 1.1 has them.
const ORIC_KEYWORDS: &str = "END EDIT STORE RECALL TRON TROFF POP PLOT PULL LORES DOKE REPEAT UNTIL FOR LLIST \
    LPRINT NEXT DATA INPUT DIM CLS READ LET GOTO RUN IF RESTORE GOSUB RETURN REM HIMEM GRAB RELEASE TEXT HIRES \
    SHOOT EXPLODE ZAP PING SOUND MUSIC PLAY CURSET CURMOV DRAW CIRCLE PATTERN FILL CHAR PAPER INK STOP ON WAIT \
    CLOAD CSAVE DEF POKE PRINT CONT LIST CLEAR GET CALL ! NEW TAB( TO FN SPC( @ AUTO ELSE THEN NOT STEP + - * / \
    ^ AND OR > = < SGN INT ABS USR FRE POS HEX$ & SQR RND LN EXP COS SIN TAN ATN PEEK DEEK LOG LEN STR$ VAL ASC \
    CHR$ PI TRUE FALSE KEY$ SCRN POINT LEFT$ RIGHT$ MID$";

/// Spectrum characters, such as a header's name, as text that is safe to print.
pub fn text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(character).collect()
}

fn character(byte: u8) -> String {
    match byte {
        b'\\' => r"\\".into(),
        0x60 => "£".into(),
        0x7F => "©".into(),
        b' '..=b'~' => char::from(byte).into(),
        0x81..=0x8F => BLOCKS[usize::from(byte - 0x81)].into(),
        0x90..=0xA4 => format!("\\{}", char::from(byte - 0x90 + b'a')),
        _ => format!("\\{{{byte}}}"),
    }
}

/// A Spectrum program as text that [`tokenise`](super::tokenise) reads back. Where a number's
/// digits lie about its value, as in protected loaders, the value is shown.
pub fn list(program: &[u8]) -> String {
    lines(program)
        .map(|(number, body)| format!("{number} {}\n", list_line(body)))
        .collect()
}

fn list_line(mut body: &[u8]) -> String {
    let mut out = String::new();
    let mut quoted = false;
    while let Some((&byte, rest)) = body.split_first() {
        body = rest;
        let only_128 = KEYWORDS_128
            .iter()
            .find(|&&(_, token)| token == byte)
            .map(|&(word, _)| word);
        let keyword = byte
            .checked_sub(FIRST_KEYWORD)
            .map(|index| KEYWORDS[usize::from(index)])
            .or(only_128);
        match (byte, keyword, rest.split_first_chunk::<5>()) {
            (b'"', ..) => {
                quoted = !quoted;
                out.push('"');
            }
            _ if quoted => out += &character(byte),
            (NUMBER, _, Some((&bytes, rest))) => {
                correct(&mut out, value(bytes));
                body = rest;
            }
            (_, Some(word), _) if word.starts_with(['<', '>']) => out += word,
            (_, Some(word), _) => {
                if out.ends_with(|c: char| c.is_alphanumeric() || ":\")$".contains(c)) {
                    out.push(' ');
                }
                out += word;
                if rest
                    .first()
                    .is_some_and(|next| byte == token::REM || !b":),;*/".contains(next))
                {
                    out.push(' ');
                }
                if byte == token::REM {
                    return out + &text(rest);
                }
            }
            _ => out += &character(byte),
        }
    }
    out
}

/// A number in the ROM's five bytes: a small integer, or an exponent and a mantissa.
pub(super) fn value(bytes: [u8; 5]) -> f64 {
    match bytes {
        [0, sign, low, high, _] => {
            f64::from(u16::from_le_bytes([low, high])) - if sign == 0 { 0.0 } else { 65536.0 }
        }
        [exponent, a, b, c, d] => {
            let size = f64::from(u32::from_be_bytes([a | 0x80, b, c, d]))
                * 2f64.powi(i32::from(exponent) - 160);
            if a < 0x80 { size } else { -size }
        }
    }
}

/// Replaces the plain digits that end `out` if they do not say `value`.
fn correct(out: &mut String, value: f64) {
    let head = out.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_part = head.ends_with("BIN ") || head.trim_end_matches(['+', '-']).ends_with(['e', 'E']);
    let agrees = |shown: f64| (shown - value).abs() <= value.abs() * 1e-7;
    if !is_part && head.len() < out.len() && !out[head.len()..].parse().is_ok_and(agrees) {
        *out = format!("{head}{value}");
    }
}

/// An Oric program as text.
pub fn list_oric(mut program: &[u8]) -> String {
    let keywords: Vec<&str> = ORIC_KEYWORDS.split(' ').collect();
    let mut out = String::new();
    // Each line: the next one's address (none after the last), a number, the body and a zero.
    while let Some((&[_, 1..=255, low, high], rest)) = program.split_first_chunk() {
        let body = rest.split(|&byte| byte == 0).next().unwrap_or(rest);
        out += &format!("{} ", u16::from_le_bytes([low, high]));
        let mut quoted = false;
        for &byte in body {
            quoted ^= byte == b'"';
            match byte
                .checked_sub(0x80)
                .and_then(|index| keywords.get(usize::from(index)))
            {
                Some(word) if !quoted => out += word,
                _ if matches!(byte, b' '..=b'~') => out.push(byte.into()),
                _ => out += &format!("\\{{{byte}}}"),
            }
        }
        out.push('\n');
        program = rest.get(body.len() + 1..).unwrap_or(&[]);
    }
    out
}

//! A line's tokens as the words that BASIC reads.

use super::list::value;
use super::{FIRST_KEYWORD, KEYWORDS, KEYWORDS_128, NUMBER, token};
use nom::number::complete::recognize_float;

/// One word of a line of Spectrum BASIC.
#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    /// A keyword as it is listed, such as `GO TO` or `<=`.
    Keyword(&'static str),
    /// A number, with the value that BASIC takes whatever its digits say.
    Number(f64),
    /// A string, without its quotes.
    Text(Vec<u8>),
    /// A variable's name in lower case, with its `$` if it has one.
    Name(String),
    /// Any other character.
    Sign(char),
}

/// The words of a line's body, each with its offset. Spaces, colour codes and the text of a remark
/// are left out.
pub fn words(body: &[u8]) -> Vec<(usize, Word)> {
    let mut words = Vec::new();
    let mut at = 0;
    while let Some(&byte) = body.get(at) {
        let (word, length) = word(byte, &body[at..]);
        words.extend(word.map(|word| (at, word)));
        at += length;
    }
    words
}

/// The word that `rest` starts with, whose first byte is `byte`, and its length.
fn word(byte: u8, rest: &[u8]) -> (Option<Word>, usize) {
    match byte {
        token::REM => (Some(Word::Keyword("REM")), rest.len()),
        token::BIN | b' ' => (None, 1),
        0x10..=0x15 => (None, 2),
        0x16 | 0x17 => (None, 3),
        b'"' => string(rest),
        b'0'..=b'9' | b'.' | NUMBER => number(rest),
        b'a'..=b'z' | b'A'..=b'Z' => {
            let letters = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric());
            let letters = letters.count();
            let length = letters + usize::from(rest.get(letters) == Some(&b'$'));
            let name = String::from_utf8_lossy(&rest[..length]).to_ascii_lowercase();
            (Some(Word::Name(name)), length)
        }
        FIRST_KEYWORD.. => {
            let keyword = KEYWORDS[usize::from(byte - FIRST_KEYWORD)];
            (Some(Word::Keyword(keyword)), 1)
        }
        _ => match KEYWORDS_128.iter().find(|&&(_, token)| token == byte) {
            Some((keyword, _)) => (Some(Word::Keyword(keyword)), 1),
            None => (Some(Word::Sign(byte.into())), 1),
        },
    }
}

fn string(rest: &[u8]) -> (Option<Word>, usize) {
    let mut text = Vec::new();
    let mut at = 1;
    while let Some(&byte) = rest.get(at) {
        at += 1;
        if byte == b'"' {
            // Two quotes stand for one.
            if rest.get(at) != Some(&b'"') {
                break;
            }
            at += 1;
        }
        text.push(byte);
    }
    (Some(Word::Text(text)), at)
}

fn number(rest: &[u8]) -> (Option<Word>, usize) {
    let digits = recognize_float::<_, ()>(rest).map_or(&[][..], |(_, digits)| digits);
    if let [NUMBER, a, b, c, d, e, ..] = rest[digits.len()..] {
        return (Some(Word::Number(value([a, b, c, d, e]))), digits.len() + 6);
    }
    // The string of a VAL has digits alone.
    match String::from_utf8_lossy(digits).parse() {
        Ok(number) => (Some(Word::Number(number)), digits.len()),
        Err(_) => (Some(Word::Sign('.')), 1),
    }
}

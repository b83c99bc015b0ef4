//! A position in one statement, which nom parsers advance.

use std::borrow::Cow;

use nom::bytes::complete::take_while;
use nom::{IResult, Parser};

/// SourceFile text for a message.
pub fn lossy(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(text)
}

/// Whether a word is all in one case. To sjasmplus, `High` and `Ly` are labels.
#[inline]
pub fn is_one_case(word: &[u8]) -> bool {
    !(word.iter().any(u8::is_ascii_lowercase) && word.iter().any(u8::is_ascii_uppercase))
}

/// A set of bytes.
#[derive(Clone, Copy)]
pub struct CharSet([bool; 256]);

impl CharSet {
    /// The ASCII letters and the underscore.
    pub const LETTERS: CharSet =
        CharSet::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_");
    /// Those and the digits.
    pub const WORD: CharSet = CharSet::LETTERS.with(b"0123456789");

    /// Just these bytes.
    pub const fn of(bytes: &[u8]) -> CharSet {
        CharSet([false; 256]).with(bytes)
    }

    /// These bytes too.
    pub const fn with(mut self, bytes: &[u8]) -> CharSet {
        let mut at = 0;
        while at < bytes.len() {
            self.0[bytes[at] as usize] = true;
            at += 1;
        }
        self
    }

    /// Whether `byte` is in it.
    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }
}

/// What is left of a statement.
#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    /// The text not yet read.
    pub rest: &'t [u8],
}

impl<'t> Cursor<'t> {
    /// At the start of `text`.
    #[inline]
    pub fn new(text: &'t [u8]) -> Cursor<'t> {
        Cursor { rest: text }
    }

    /// Runs a nom parser here, and moves on if it succeeds.
    #[inline(always)]
    pub fn parse<T>(
        &mut self,
        mut parser: impl Parser<&'t [u8], Output = T, Error = ()>,
    ) -> Option<T> {
        let parsed: IResult<_, _, ()> = parser.parse_complete(self.rest);
        let (rest, output) = parsed.ok()?;
        self.rest = rest;
        Some(output)
    }

    /// Skips blanks and gives the next byte, or 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        while let [byte, rest @ ..] = self.rest {
            if *byte > b' ' {
                return *byte;
            }
            self.rest = rest;
        }
        0
    }

    /// The byte `offset` further on, blank or not, or 0 past the end.
    #[inline(always)]
    pub fn at(&self, offset: usize) -> u8 {
        if offset < self.rest.len() {
            self.rest[offset]
        } else {
            0
        }
    }

    /// Moves past `count` bytes, and gives them.
    #[inline(always)]
    pub fn advance(&mut self, count: usize) -> &'t [u8] {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }

    /// Moves past blanks and `byte`, if it is next.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    /// Whether only blanks are left.
    #[inline(always)]
    pub fn is_done(&mut self) -> bool {
        self.peek() == 0
    }

    /// Takes the bytes here that are in `set`, which may be none.
    #[inline(always)]
    pub fn span(&mut self, set: &CharSet) -> &'t [u8] {
        self.parse(take_while(|byte| set.has(byte)))
            .unwrap_or_default()
    }

    /// Skips blanks, and takes the bytes that are in `set`.
    #[inline(always)]
    pub fn word(&mut self, set: &CharSet) -> &'t [u8] {
        self.peek();
        self.span(set)
    }

    /// Moves past `word`, in either case, if it is the next whole word.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = ahead
            .word(&CharSet::WORD)
            .eq_ignore_ascii_case(word.as_bytes());
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes all that is left, without the blanks round it.
    pub fn take_rest(&mut self) -> &'t [u8] {
        self.peek();
        self.advance(self.rest.len()).trim_ascii_end()
    }

    /// The text between an earlier cursor and this one.
    #[inline]
    pub fn since(&self, earlier: Cursor<'t>) -> &'t [u8] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }
}

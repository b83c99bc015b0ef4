//! Text to Spectrum tokens.

use super::{BLOCKS, FIRST_KEYWORD, KEYWORDS, KEYWORDS_128, NUMBER, token};
use nom::number::complete::recognize_float;
use std::sync::Arc;
use tapesmith_source::{Diagnostic, File, Result, listed};

/// The memory between the system variables and the ROM's first stack.
const MAX_SIZE: usize = 41_000;

/// Tokenises a Spectrum BASIC program. Each line has a number; blank lines and lines that start
/// with `#` are left out. Keywords may be in any case. `{name}` stands for that one of `values`.
pub fn tokenise(file: &Arc<File>, values: &[(&str, u16)]) -> Result<Vec<u8>> {
    file.check_is_text()?;
    let whole = str::from_utf8(file.bytes()).map_err(|error| {
        let at = error.valid_up_to();
        Diagnostic::error("this is not UTF-8")
            .at(file.place(at..at + 1))
            .help("save the file as UTF-8")
    })?;
    let mut program = Vec::new();
    let mut last = None;
    let mut end = file.text_start();
    // Old DOS editors end a file with Ctrl-Z.
    for text in whole[end..]
        .trim_end_matches('\x1A')
        .split_inclusive(['\n', '\r'])
    {
        end += text.len();
        let rest = text.trim_end_matches(['\n', '\r']);
        let mut line = Line {
            file,
            values,
            rest: rest.trim_start(),
            end: end - (text.len() - rest.len()),
            out: Vec::new(),
        };
        if line.rest.is_empty() || line.rest.starts_with('#') {
            continue;
        }
        let number = line.number(last)?;
        line.statements()?;
        if program.len() + line.out.len() > MAX_SIZE {
            return Err(line
                .error(
                    0,
                    format!("the program passes BASIC's limit of {MAX_SIZE} bytes here"),
                )
                .into());
        }
        program.extend(super::line(number, &line.out));
        last = Some(number);
    }
    if program.is_empty() {
        return Err(Diagnostic::error(format!(
            "{} holds no lines of BASIC",
            file.path().display()
        ))
        .into());
    }
    Ok(program)
}

struct Line<'a> {
    file: &'a Arc<File>,
    values: &'a [(&'a str, u16)],
    /// What is left of the line.
    rest: &'a str,
    /// Where the line ends in the file.
    end: usize,
    out: Vec<u8>,
}

impl<'a> Line<'a> {
    fn error(&self, length: usize, message: impl Into<String>) -> Diagnostic {
        let at = self.end - self.rest.len();
        Diagnostic::error(message).at(self.file.place(at..at + length))
    }

    fn run(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        &self.rest[..self.rest.len() - self.rest.trim_start_matches(belongs).len()]
    }

    fn skip(&mut self, length: usize) {
        self.rest = &self.rest[length..];
    }

    fn copy(&mut self, text: &str) {
        self.out.extend(text.bytes());
        self.skip(text.len());
    }

    fn number(&mut self, last: Option<u16>) -> Result<u16> {
        let digits = self.run(|c| c.is_ascii_digit());
        let error = match (digits.parse(), last) {
            (Ok(number), Some(last)) if number <= last => {
                format!("line {number} comes after line {last}; lines must be in order")
            }
            (Ok(number @ ..=9999), _) => {
                self.skip(digits.len());
                return Ok(number);
            }
            _ => "a line of BASIC starts with a number from 0 to 9999".into(),
        };
        Err(self.error(digits.len().max(1), error).into())
    }

    fn statements(&mut self) -> Result<()> {
        let mut at_start = true;
        let mut in_parameters = false;
        loop {
            self.rest = self.rest.trim_start();
            // The caller reports a line that is too long.
            let Some(next) = self
                .rest
                .chars()
                .next()
                .filter(|_| self.out.len() <= MAX_SIZE)
            else {
                return Ok(());
            };
            let word = self.run(|c| c.is_ascii_alphanumeric() || c == '$');
            let keyword = keyword(self.rest, at_start);
            let is_command =
                keyword.is_some_and(|(token, _)| !(FIRST_KEYWORD..token::DEF_FN).contains(&token));
            if at_start && !is_command && !":\\".contains(next) {
                let commands = KEYWORDS[usize::from(token::DEF_FN - FIRST_KEYWORD)..]
                    .iter()
                    .copied();
                let error = self.error(
                    word.len().max(next.len_utf8()),
                    "a statement starts with a command, such as LET or LOAD",
                );
                return Err(error.suggest(&word.to_ascii_uppercase(), commands).into());
            }
            at_start = next == ':' || (at_start && next == '\\');
            if let Some((token, length)) = keyword {
                self.out.push(token);
                self.skip(length);
                at_start = token == token::THEN;
                in_parameters |= token == token::DEF_FN;
                match token {
                    token::REM => self.remark()?,
                    token::BIN => self.binary()?,
                    _ => {}
                }
                continue;
            }
            match next {
                '"' => self.string()?,
                '{' => self.value()?,
                '0'..='9' | '.' => self.decimal()?,
                'a'..='z' | 'A'..='Z' => {
                    self.copy(word);
                    // The ROM keeps each argument of a function in the definition itself.
                    if in_parameters && self.rest.trim_start().starts_with([',', ')']) {
                        self.out.extend([NUMBER, 0, 0, 0, 0, 0]);
                    }
                }
                _ => self.character()?,
            }
            in_parameters &= next != '=';
        }
    }

    fn remark(&mut self) -> Result<()> {
        self.rest = self.rest.strip_prefix([' ', '\t']).unwrap_or(self.rest);
        let blanks = self.rest.len() - self.rest.trim_end().len();
        while self.rest.len() > blanks {
            self.character()?;
        }
        Ok(())
    }

    fn string(&mut self) -> Result<()> {
        let Some(length) = self.rest[1..].find('"') else {
            return Err(self.error(1, "this string has no closing quote").into());
        };
        let after = self.rest.len() - length - 2;
        while self.rest.len() > after {
            self.character()?;
        }
        Ok(())
    }

    fn value(&mut self) -> Result<()> {
        let found = self.rest[1..].split_once('}').and_then(|(name, _)| {
            Some((
                name.len(),
                self.values
                    .iter()
                    .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))?
                    .1,
            ))
        });
        let Some((length, value)) = found else {
            let known = listed(self.values.iter().map(|(name, _)| format!("{{{name}}}")));
            return Err(self
                .error(1, "braces hold the name of a value")
                .help(format!("write {known}"))
                .into());
        };
        self.out.extend(super::number(value));
        self.skip(length + 2);
        Ok(())
    }

    fn binary(&mut self) -> Result<()> {
        self.rest = self.rest.trim_start();
        let digits = self.run(|c| c.is_ascii_digit());
        let value = u16::from_str_radix(&format!("0{digits}"), 2)
            .map_err(|_| self.error(digits.len(), "BIN takes up to 16 binary digits"))?;
        self.digits(digits, value.into())
    }

    fn decimal(&mut self) -> Result<()> {
        if self.rest.starts_with("0x") {
            return Err(self
                .error(2, "BASIC has no hexadecimal")
                .help("write the number in decimal")
                .into());
        }
        let digits = recognize_float::<_, ()>(self.rest).map_or("", |(_, digits)| digits);
        self.digits(
            digits,
            digits
                .parse()
                .map_err(|_| self.error(1, "this is not a number"))?,
        )
    }

    fn digits(&mut self, digits: &str, value: f64) -> Result<()> {
        let bytes = five_bytes(value)
            .ok_or_else(|| self.error(digits.len(), "BASIC's numbers end at 1.7E38"))?;
        self.copy(digits);
        self.out.push(NUMBER);
        self.out.extend(bytes);
        Ok(())
    }

    fn character(&mut self) -> Result<()> {
        let next = self.rest.chars().next().unwrap_or(' ');
        let byte = match next {
            '\\' => return self.escape(),
            '\t' | '\u{A0}' => b' ',
            '£' => 0x60,
            '©' => 0x7F,
            '↑' => b'^',
            ' '..='~' => next as u8,
            _ => match BLOCKS.iter().position(|&block| block == next) {
                Some(index) => 0x81 + index as u8,
                None => {
                    let error = self.error(
                        next.len_utf8(),
                        format!("the Spectrum has no character {next:?}"),
                    );
                    return Err(error
                        .help("use plain quotes and ASCII, or a code such as \\{144}")
                        .into());
                }
            },
        };
        self.out.push(byte);
        self.skip(next.len_utf8());
        Ok(())
    }

    fn escape(&mut self) -> Result<()> {
        let code = || {
            let (number, _) = self.rest[2..].split_once('}')?;
            Some((
                u8::try_from(tapesmith_source::parse_number(number)?).ok()?,
                number.len() + 3,
            ))
        };
        let found = match self.rest.as_bytes().get(1).map(u8::to_ascii_lowercase) {
            Some(b'\\') => Some((b'\\', 2)),
            Some(b'*') => Some((0x7F, 2)),
            Some(letter @ b'a'..=b'u') => Some((letter - b'a' + 0x90, 2)),
            Some(b'{') => code(),
            _ => None,
        };
        let help =
            r"write \\ for a backslash, \a to \u for a graphic, or \{0} to \{255} for any byte";
        let (byte, length) = found.ok_or_else(|| self.error(1, "unknown escape").help(help))?;
        self.out.push(byte);
        self.skip(length);
        Ok(())
    }
}

/// The token and length of the longest keyword that `text` starts with as a word of its own.
fn keyword(text: &str, at_start: bool) -> Option<(u8, usize)> {
    let commands = [
        KEYWORDS_128[0],
        KEYWORDS_128[1],
        ("RANDOMISE", token::RANDOMIZE),
    ];
    let all = KEYWORDS
        .into_iter()
        .zip(FIRST_KEYWORD..=255)
        .chain(commands.into_iter().filter(|_| at_start));
    let matching = all.filter_map(|(word, token)| {
        // The space in GO TO and its like may be left out.
        let rest = word.split(' ').try_fold(text, |rest, part| {
            let (head, rest) = rest.trim_start().split_at_checked(part.len())?;
            head.eq_ignore_ascii_case(part).then_some(rest)
        })?;
        // CLEAR32767 is a command and a number, but `in1` is a variable.
        let takes_digits =
            at_start || text.starts_with(|c: char| c.is_ascii_uppercase()) || token == token::USR;
        let runs_on = rest.starts_with(|c: char| {
            c.is_ascii_alphabetic() || (c.is_ascii_digit() && !takes_digits)
        });
        (!runs_on || !word.ends_with(char::is_alphabetic))
            .then_some((token, text.len() - rest.len()))
    });
    matching.max_by_key(|&(_, length)| length)
}

/// The ROM's form of a number that is not negative.
fn five_bytes(value: f64) -> Option<[u8; 5]> {
    if value < 65536.0 && (value.fract() == 0.0 || value < 3e-39) {
        let [low, high] = (value as u16).to_le_bytes();
        return Some([0, 0, low, high, 0]);
    }
    // Round to 32 bits of mantissa; a carry runs into the exponent by itself.
    let bits = value.to_bits() + (1 << 20);
    let [a, b, c, d] = ((bits >> 21) as u32 & 0x7FFF_FFFF).to_be_bytes();
    Some([
        u8::try_from((bits >> 52) as i64 - 1022 + 128).ok()?,
        a,
        b,
        c,
        d,
    ])
}

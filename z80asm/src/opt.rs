//! The original assemblers' options, as `opt` or the caller gives them.

use tapesmith_asm_core::engine::{Assembler, Cursor, Step};
use tapesmith_source::{Diagnostic, Result};

use crate::directives::refuse;
use crate::front::{Fakes, Flags, Front};
use crate::keywords::Directive;

impl Flags {
    /// These with the caller's options, which are checked already.
    pub(crate) fn with_options(mut self, options: &str) -> Flags {
        for word in options.split_ascii_whitespace() {
            _ = self.set(word.as_bytes());
        }
        self
    }

    /// Takes an option, or gives the kind of refusal that it gets.
    fn set(&mut self, word: &[u8]) -> Result<(), Directive> {
        match word.to_ascii_lowercase().as_slice() {
            b"--reversepop" => self.reverse_pop = true,
            b"--dirbol" => self.directives_in_column_0 = true,
            b"--alocal" => self.underscore_is_local = true,
            b"--nocase" => self.ignores_case = true,
            b"--nofakes" => self.fakes = Fakes::Refused,
            // These change something other than the flags, or nothing.
            b"--dos866" | b"--cleanonerror" | b"--zxnext=off" => {}
            [b'l', b'i', b's', b't', ..] | [b'-', b'w', ..] => {}
            option if option.starts_with(b"--zxnext") => return Err(Directive::Next),
            option if option.starts_with(b"--syntax=") => {
                for letter in &word["--syntax=".len()..] {
                    match letter {
                        b'a' => self.double_comma = true,
                        b'b' => self.strict_brackets = true,
                        b'B' => self.square_only = true,
                        b'f' => self.fakes = Fakes::Warned,
                        b'F' => self.fakes = Fakes::Refused,
                        b'i' => self.one_case = false,
                        b's' => self.whole_words = true,
                        b'l' | b'L' | b'm' | b'w' => {}
                        _ => return Err(Directive::Unsupported),
                    }
                }
            }
            _ => return Err(Directive::Unsupported),
        }
        Ok(())
    }
}

/// Checks the caller's options, which are on no line of the source.
pub(crate) fn check(options: &str) -> Result<()> {
    let mut words = options.split_ascii_whitespace();
    let Some(word) = words.find(|word| Flags::default().set(word.as_bytes()).is_err()) else {
        return Ok(());
    };
    let problem = Diagnostic::error(format!("`{word}` in --opt is not supported"));
    Err(problem.help("it takes --dirbol, --reversepop, --nofakes, --dos866, --alocal, --nocase, -Wno-NAME, and --syntax= with any of abBfFis").into())
}

impl Front<'_> {
    pub(crate) fn opt(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        for word in cursor
            .take_rest()
            .split(|&byte| byte <= b' ')
            .filter(|word| !word.is_empty())
        {
            match word.to_ascii_lowercase().as_slice() {
                b"push" => self.pushed_flags.push(self.flags),
                b"pop" => self.flags = self.pushed_flags.pop().unwrap_or(self.flags),
                b"reset" => self.flags = self.initial_flags[self.dialect as usize],
                b"--dos866" => self.is_dos = true,
                [b'-', b'w', b'n', b'o', b'-', name @ ..] => asm.silence(name, true),
                [b'-', b'w', name @ ..] => asm.silence(name, false),
                _ => self
                    .flags
                    .set(word)
                    .or_else(|refusal| refuse(asm, refusal, word))?,
            }
        }
        self.tell_assembler(asm);
        Ok(())
    }
}

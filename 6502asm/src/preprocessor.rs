//! The lines that start with `#`.

use tapesmith_asm_core::engine::{Assembler, CharSet, Cursor, Part, Step, lossy};
use tapesmith_source::Diagnostic;

use crate::front::Front;

const NAMES: &str = "define undef include if ifdef ifndef ifldef iflused elif else endif echo print printdef error file";

/// Reads the name of a define, which may start with a digit, as `3D_VIEW` does.
fn defined_name<'t>(asm: &mut Assembler, cursor: &mut Cursor<'t>) -> Step<&'t [u8]> {
    if cursor.peek().is_ascii_digit() {
        Ok(cursor.span(&CharSet::WORD))
    } else {
        asm.name(cursor)
    }
}

impl Front {
    /// Carries out a line whose `#` is at the cursor.
    pub(crate) fn preprocess(&mut self, asm: &mut Assembler, mut cursor: Cursor) -> Step {
        cursor.advance(1);
        let word = cursor.word(&CharSet::LETTERS);
        let name = word.to_ascii_lowercase();
        let mut buffer = Vec::new();
        match name.as_slice() {
            b"if" | b"ifdef" | b"ifndef" | b"ifldef" | b"iflused" => {
                let holds = if asm.is_skipping() {
                    Ok(false)
                } else {
                    self.condition(asm, &name, cursor)
                };
                asm.begin_if(holds);
            }
            b"elif" | b"elseif" => {
                let holds = if asm.is_waiting_for_branch() {
                    self.condition(asm, b"elif", cursor)
                } else {
                    Ok(false)
                };
                asm.begin_else(b"#elif", Some(holds))?;
            }
            b"else" => asm.begin_else(b"#else", None)?,
            // xa reads no further than the directive's name.
            _ if name.starts_with(b"endif") => asm.end_if(b"#endif")?,
            _ if asm.is_skipping() => {}
            b"define" => self.defines.define(asm, cursor)?,
            b"undef" => self.defines.remove(defined_name(asm, &mut cursor)?),
            b"include" => {
                let text = if cursor.peek() == b'<' {
                    cursor.rest
                } else {
                    self.defines.expand(asm, cursor.rest, &mut buffer)?
                };
                asm.include(&mut Cursor::new(text))?;
            }
            b"echo" | b"printdef" => {
                let text =
                    lossy(self.defines.expand(asm, cursor.take_rest(), &mut buffer)?).into_owned();
                asm.print(vec![Part::Text(text)]);
            }
            b"print" => {
                let text = cursor.take_rest();
                let equals = text.iter().position(|&byte| byte == b'=');
                let (title, sum) = equals.map_or((text, text), |at| (&text[..at], &text[at + 1..]));
                let value = self
                    .defines
                    .expand(asm, sum, &mut buffer)
                    .and_then(|sum| asm.expression(&mut Cursor::new(sum)))?;
                asm.print(vec![
                    Part::Text(format!("{} = ", lossy(title.trim_ascii()))),
                    Part::Decimal(value),
                ]);
            }
            b"error" => return Err(asm.error(lossy(cursor.take_rest()).trim_matches('"'))),
            // A linker's note of where the text came from.
            b"file" => {}
            _ => {
                let problem = Diagnostic::error(format!("`#{}` is not a directive", lossy(word)));
                return Err(asm.report_on(word, problem.suggest(&lossy(word), NAMES.split(' '))));
            }
        }
        Ok(())
    }

    fn condition(
        &mut self,
        asm: &mut Assembler,
        directive: &[u8],
        mut cursor: Cursor,
    ) -> Step<bool> {
        if !matches!(directive, b"if" | b"elif") {
            let name = defined_name(asm, &mut cursor)?;
            return Ok(match directive {
                b"ifldef" => asm.is_defined(name),
                b"iflused" => asm.is_mentioned(name),
                _ => self.is_defined(asm, name) == (directive == b"ifdef"),
            });
        }
        // In the OSDK, `#elif NAME` asks whether the name is defined; that stands where it has no
        // value.
        let mut ahead = cursor;
        let name = ahead.word(&CharSet::WORD);
        if directive == b"elif"
            && ahead.is_done()
            && name
                .first()
                .is_some_and(|&first| CharSet::LETTERS.has(first))
        {
            match self.defines.text(name) {
                Some([]) => return Ok(true),
                None if !asm.is_defined(name) => return Ok(false),
                _ => {}
            }
        }
        let text = self.answer_defined(asm, cursor)?;
        let mut buffer = Vec::new();
        let mut cursor = Cursor::new(self.defines.expand(asm, &text, &mut buffer)?);
        let value = asm.expression(&mut cursor)?;
        if !cursor.is_done() {
            return Err(asm.expected(&mut cursor, "the end of the condition"));
        }
        Ok(asm.now(value)? != 0)
    }

    fn is_defined(&self, asm: &Assembler, name: &[u8]) -> bool {
        self.defines.text(name).is_some() || asm.is_external(name)
    }

    /// The text with each `defined(NAME)` or `defined NAME` replaced by 1 or 0.
    fn answer_defined(&self, asm: &mut Assembler, mut cursor: Cursor) -> Step<Vec<u8>> {
        let mut text = Vec::new();
        while !cursor.rest.is_empty() {
            match cursor.span(&CharSet::WORD) {
                [] => text.extend_from_slice(cursor.advance(1)),
                b"defined" => {
                    let is_bracketed = cursor.eat(b'(');
                    let name = asm.name(&mut cursor)?;
                    if is_bracketed {
                        asm.expect(&mut cursor, b')')?;
                    }
                    text.push(b'0' + u8::from(self.is_defined(asm, name)));
                }
                word => text.extend_from_slice(word),
            }
        }
        Ok(text)
    }
}

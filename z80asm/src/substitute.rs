//! Replacing defines and macro parameters in a statement's text.

use tapesmith_asm_core::engine::{Assembler, CharSet, Cursor, Step, lossy};
use tapesmith_source::Diagnostic;

use crate::Dialect;
use crate::front::Front;
use crate::keywords::{Directive, Keyword};
use crate::macros::arguments;

/// How often a statement is searched again for what its replacements brought in.
const MAX_ROUNDS: usize = 32;
/// By how many bytes a statement may grow.
const MAX_GROWTH: usize = 1 << 20;
/// Marks the edges of a replacement while ` _ ` is looked for. No statement holds a line feed.
const EDGE: u8 = b'\n';

pub(crate) enum Define {
    Text(Vec<u8>),
    Array(Vec<Vec<u8>>),
}

/// One search of a statement.
struct Search<'t> {
    text: &'t [u8],
    /// How much of the text is already in the output.
    copied: usize,
    takes_arguments: bool,
    takes_defines: bool,
    /// Whether what was put in may hold a name, or be part of one.
    has_names: bool,
}

impl Front<'_> {
    /// The statement with everything replaced: `text` itself, or what is put in `output`.
    pub(crate) fn substitute<'t>(
        &mut self,
        asm: &mut Assembler,
        text: &'t [u8],
        output: &'t mut Vec<u8>,
    ) -> Step<&'t [u8]> {
        let changed = self.search(asm, text, output, true)?;
        if changed.is_none() && !self.is_dos {
            return Ok(text);
        }
        if changed.is_none() {
            output.extend_from_slice(text);
        }
        // Only sjasmplus looks for parameters in what an argument brought in.
        let rereads_arguments = self.dialect == Dialect::Sjasmplus;
        if changed == Some(true) && (rereads_arguments || !self.defines.is_empty()) {
            let mut next = std::mem::take(&mut self.buffers[1]);
            let mut rounds = 0;
            while self
                .search(asm, output, &mut next, rereads_arguments)?
                .is_some()
            {
                std::mem::swap(output, &mut next);
                rounds += 1;
                if rounds == MAX_ROUNDS {
                    let problem =
                        Diagnostic::error("the replacing of names in this statement never ends");
                    return Err(asm.report(
                        problem.help("a define or an argument must not contain its own name"),
                    ));
                }
            }
            self.buffers[1] = next;
        }
        if output.contains(&EDGE) {
            *output = glue(
                output,
                if self.dialect == Dialect::Pasmo {
                    b"##"
                } else {
                    b"_"
                },
            );
        }
        if self.is_dos {
            for byte in output.iter_mut() {
                *byte = to_code_page_866(*byte);
            }
        }
        asm.count_expansion(output.len());
        Ok(output)
    }

    /// Replaces once, into `output`. None if nothing changed; otherwise whether more may.
    fn search(
        &self,
        asm: &mut Assembler,
        text: &[u8],
        output: &mut Vec<u8>,
        takes_arguments: bool,
    ) -> Step<Option<bool>> {
        let is_pasmo = self.dialect == Dialect::Pasmo;
        let mut search = Search {
            text,
            copied: 0,
            takes_arguments,
            takes_defines: !self.defines.is_empty(),
            has_names: false,
        };
        let syntax = asm.syntax;
        let mut at = 0;
        output.clear();
        while let Some(&byte) = text.get(at) {
            let word_end =
                |from: usize, set: &CharSet| from + Cursor::new(&text[from..]).span(set).len();
            at = match byte {
                b'"' | b'\'' => syntax.family.skip_quoted(text, at),
                b'#' if is_pasmo && text[at..].starts_with(b"##") && takes_arguments => {
                    search.replace(output, at, at + 2, b"##");
                    at + 2
                }
                b'0'..=b'9' | b'$' | b'#' if self.dialect != Dialect::Sjasmplus => {
                    word_end(at + 1, &CharSet::WORD)
                }
                _ if CharSet::LETTERS.has(byte) || is_pasmo && syntax.name_start.has(byte) => {
                    self.replace_in_name(asm, &mut search, output, at, word_end(at, &syntax.name))?
                }
                _ => at + 1,
            };
            if output.len() > MAX_GROWTH + text.len().min(MAX_GROWTH) {
                return Err(asm.abort(Diagnostic::error(format!(
                    "this statement expands to over {} MiB",
                    MAX_GROWTH >> 20
                ))));
            }
        }
        if search.copied == 0 {
            return Ok(None);
        }
        output.extend_from_slice(&text[search.copied..]);
        Ok(Some(search.has_names))
    }

    /// Looks at one name, and in sjasmplus at each run of its parts between underscores. Gives its
    /// end.
    #[inline]
    fn replace_in_name(
        &self,
        asm: &mut Assembler,
        search: &mut Search,
        output: &mut Vec<u8>,
        start: usize,
        mut end: usize,
    ) -> Step<usize> {
        let text = search.text;
        if search.takes_defines && end - start >= 5 && self.names_a_define(&text[start..end]) {
            search.takes_defines = false;
        }
        let part_end = |from: usize, end: usize| {
            if self.flags.whole_words {
                end
            } else {
                (from + 1..end)
                    .find(|&at| (text[at] == b'_') != (text[from] == b'_'))
                    .unwrap_or(end)
            }
        };
        let mut from = start;
        while from < end {
            let first_end = part_end(from, end);
            let mut to = first_end;
            from = loop {
                if from > start && text[from] == b'_' {
                    break first_end;
                }
                let name = &text[from..to];
                if let Some(argument) = asm
                    .argument(name, self.dialect != Dialect::Pasmo)
                    .filter(|_| search.takes_arguments)
                {
                    if argument != name {
                        search.replace(output, from, to, argument);
                    }
                    break to;
                }
                match self.defines.get(name).filter(|_| search.takes_defines) {
                    Some(Define::Text(replacement)) if replacement == name => break to,
                    Some(Define::Text(number))
                        if from == start && spoils_name(number, &text[to..end]) =>
                    {
                        break to;
                    }
                    Some(Define::Text(replacement)) => {
                        search.replace(output, from, to, replacement);
                        break to;
                    }
                    Some(Define::Array(items)) => {
                        let after = self.replace_item(asm, search, output, from..to, items)?;
                        end = end.max(after);
                        break after;
                    }
                    // No name has many parts; the bound keeps a very long word from taking long.
                    None if to == end || to - from > 200 => break first_end,
                    None => to = part_end(to, end),
                }
            };
        }
        Ok(end)
    }

    /// Whether `word` is a directive whose operand is the name of a define, and so must stay as it
    /// is.
    fn names_a_define(&self, word: &[u8]) -> bool {
        use Directive::*;
        matches!(word[0] | 0x20, b'd' | b'i' | b'u')
            && matches!(
                self.keywords.get(word),
                Some(Keyword::Directive(
                    Define | Undefine | DefineArray | IfDefined | IfNotDefined
                ))
            )
    }

    /// Replaces `array[index]` or `array[#]`, unless the index has replacements of its own to come.
    fn replace_item(
        &self,
        asm: &mut Assembler,
        search: &mut Search,
        output: &mut Vec<u8>,
        name: std::ops::Range<usize>,
        items: &[Vec<u8>],
    ) -> Step<usize> {
        let mut cursor = Cursor::new(&search.text[name.end..]);
        asm.expect(&mut cursor, b'[')?;
        let mut depth = 1;
        let length = cursor.rest.iter().position(|&byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        let index = cursor.advance(length.unwrap_or(cursor.rest.len()));
        asm.expect(&mut cursor, b']')?;
        let end = search.text.len() - cursor.rest.len();
        if index.trim_ascii() == b"#" {
            search.replace(output, name.start, end, items.len().to_string().as_bytes());
            return Ok(end);
        }
        if index.contains(&b'[')
            || self
                .search(asm, index, &mut Vec::new(), search.takes_arguments)?
                .is_some()
        {
            search.has_names = true;
            return Ok(name.end);
        }
        let index = asm.number(&mut Cursor::new(index))?;
        let Some(item) = usize::try_from(index)
            .ok()
            .and_then(|index| items.get(index))
        else {
            let array = lossy(&search.text[name]);
            return Err(asm.error(format!(
                "`{array}` has {} items, so there is no item {index}",
                items.len()
            )));
        };
        search.replace(output, name.start, end, item);
        Ok(end)
    }

    /// `define`, `undefine` and `defarray`. With `+` after it, a directive replaces or appends.
    pub(crate) fn define(
        &mut self,
        asm: &mut Assembler,
        directive: Directive,
        cursor: &mut Cursor,
    ) -> Step {
        let is_again = cursor.at(0) == b'+' && cursor.eat(b'+');
        if directive == Directive::Undefine && cursor.eat(b'*') {
            self.defines = Default::default();
            return Ok(());
        }
        let name = asm.name(cursor)?;
        let old = self.defines.remove(name);
        let is_twice = old.is_some() && !is_again;
        let new = match (directive, old) {
            (Directive::Undefine, _) => return Ok(()),
            (Directive::Define, _) => Define::Text(cursor.take_rest().to_vec()),
            (_, Some(Define::Array(mut items))) if is_again => {
                let more = arguments(cursor, asm.syntax.family);
                // Each item is kept, so it counts as a few statements.
                asm.count_expansion(
                    more.len() * 256 + more.iter().map(Vec::len).sum::<usize>() * 8,
                );
                items.extend(more);
                Define::Array(items)
            }
            _ => Define::Array(arguments(cursor, asm.syntax.family)),
        };
        self.defines.insert(name, new);
        if is_twice {
            let problem = Diagnostic::error(format!("`{}` is defined twice", lossy(name)));
            return Err(asm.report_on(name, problem.help("to give it a new text, use `define+`")));
        }
        Ok(())
    }
}

impl Search<'_> {
    #[inline]
    fn replace(&mut self, output: &mut Vec<u8>, from: usize, to: usize, replacement: &[u8]) {
        let is_in_name = [self.text[..from].last(), self.text.get(to)]
            .into_iter()
            .flatten()
            .any(|&byte| CharSet::WORD.has(byte));
        self.has_names |= is_in_name || replacement.iter().any(|&byte| CharSet::LETTERS.has(byte));
        let is_beside_glue = replacement == b"##"
            || self.text[..from].trim_ascii_end().ends_with(b"_") && self.text[from - 1] <= b' '
            || self.text[to..].trim_ascii_start().starts_with(b"_") && self.text[to] <= b' ';
        output.extend_from_slice(&self.text[self.copied..from]);
        if is_beside_glue {
            output.extend([&[EDGE], replacement, &[EDGE]].into_iter().flatten());
        } else {
            output.extend_from_slice(replacement);
        }
        self.copied = to;
    }
}

/// Whether a replacement before the `rest` of a name would make neither a name nor a number of it.
/// So with `DEBUG` switched on, which sjasmplus defines as empty and we as 1, `DEBUG_PRINT` is
/// still a name.
fn spoils_name(replacement: &[u8], rest: &[u8]) -> bool {
    rest.iter().any(u8::is_ascii_alphabetic)
        && replacement.first().is_some_and(u8::is_ascii_digit)
        && !matches!(rest, [b'_', b'b' | b'B' | b'f' | b'F'])
}

/// Joins what stands on both sides of each `joiner` that has an edge beside it, and drops the
/// edges.
fn glue(text: &[u8], joiner: &[u8]) -> Vec<u8> {
    let mut joined = Vec::new();
    let mut rest = text;
    while let Some((&byte, after)) = rest.split_first() {
        let word = rest.trim_ascii_start();
        let next = word
            .strip_prefix(joiner)
            .map(|after| (after.len(), after.trim_ascii_start()));
        match next {
            Some((length, next))
                if word.len() < rest.len()
                    && next.len() < length
                    && rest[..rest.len() - next.len()].contains(&EDGE) =>
            {
                rest = next;
            }
            _ => {
                joined.extend((byte != EDGE).then_some(byte));
                rest = after;
            }
        }
    }
    joined
}

/// From Windows-1251. The letters move; the rest of the top half takes the places that they leave.
fn to_code_page_866(byte: u8) -> u8 {
    match byte {
        ..0x80 => byte,
        0xA8 => 0xF0,
        0xB8 => 0xF1,
        0xBF => b' ',
        0x80..0xA8 => byte + 0x30,
        0xA9..0xB1 => byte + 0x2F,
        0xB1..0xB8 => byte + 0x41,
        0xB9..0xBF => byte + 0x40,
        0xC0..0xF0 => byte - 0x40,
        0xF0.. => byte - 0x10,
    }
}

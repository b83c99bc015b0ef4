//! Scripts in another language: their text, and the statements that they hand to the assembler.

use std::ops::Range;
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, lines};

use crate::assembler::Assembler;
use crate::cursor::CharSet;
use crate::frames::{Body, Role};
use crate::passes::FrontEnd;
use crate::problems::{Site, Step};
use crate::resolve::Mode;
use crate::scopes::GLOBAL;
use crate::split::{Position, split};
use crate::symbols::SymbolKind;

/// How deep scripts may call macros that hold scripts. Each level takes the host's own stack.
const MAX_SCRIPTS: usize = 20;

/// The word that ends a script.
const END: &[u8] = b"endlua";

/// Where the text of a script that starts at `start` ends, and where the source goes on.
pub(crate) fn script_end(source: &[u8], start: usize) -> Option<(usize, Position)> {
    let is_end = |&at: &usize| {
        let before = source[start..at]
            .iter()
            .rfind(|byte| !matches!(byte, b' ' | b'\t'));
        let after = source.get(at + END.len());
        source[at..].len() >= END.len()
            && source[at..at + END.len()].eq_ignore_ascii_case(END)
            && matches!(before, None | Some(b'\n' | b'\r' | b':'))
            && after.is_none_or(|&byte| !CharSet::WORD.has(byte))
    };
    let mut starts = memchr::memchr2_iter(b'e', b'E', &source[start..]).map(|at| start + at);
    let at = starts.find(is_end)?;
    let text = source[start..at].trim_ascii_end();
    let after = Position {
        offset: at + END.len(),
        starts_line: false,
    };
    Some((start + text.strip_suffix(b":").unwrap_or(text).len(), after))
}

impl Site {
    /// The same statement, without the calls that led to it. This is valid in any pass.
    pub fn alone(self) -> Site {
        Site { context: 0, ..self }
    }
}

impl Assembler<'_> {
    /// Takes the text from after this statement up to `endlua`.
    pub fn take_script(&mut self) -> Option<Body> {
        let frame = self.flow.frames.last_mut()?;
        let text = &self.inputs.sources[frame.body.source].file.bytes()[..frame.body.end];
        let start = frame.position;
        let found = script_end(text, start.offset.min(text.len()));
        frame.position.offset = text.len();
        let (end, after) = found?;
        frame.position = after;
        let body = Body {
            start,
            end,
            ..frame.body
        };
        self.count_expansion(end - start.offset);
        Some(body)
    }

    /// A whole file as a script.
    pub fn script_file(&mut self, file: &Arc<File>) -> Step<Body> {
        self.open(file, self.syntax)
            .map_err(|error| self.report_all(error.diagnostics))
    }

    /// The text of a script.
    pub fn text_of(&self, script: Body) -> &[u8] {
        &self.inputs.sources[script.source].file.bytes()[script.start.offset..script.end]
    }

    /// Each line of a script, for [`Assembler::move_to`].
    pub fn lines_of(&self, script: Body) -> Vec<Site> {
        let text = self.text_of(script);
        let start = self.inputs.sources[script.source].base as usize + script.start.offset;
        let site = |line: Range<usize>| Site {
            offset: (start + line.start) as u32,
            context: 0,
        };
        lines(text).map(site).collect()
    }

    /// Says which line of a script is running.
    pub fn move_to(&mut self, line: Site) {
        let context = self.flow.frames.last().map_or(0, |frame| frame.context);
        self.site = Site { context, ..line };
    }

    /// Lets `run` hand over statements for the script that this statement holds or names.
    pub fn in_script(&mut self, run: impl FnOnce(&mut Self)) -> Step {
        let is_script = |role: Role| role == Role::Script;
        let frames = &self.flow.frames;
        if frames.iter().filter(|frame| is_script(frame.role)).count() == MAX_SCRIPTS {
            let message = format!("scripts are nested more than {MAX_SCRIPTS} deep");
            return Err(self.abort(Diagnostic::error(message)));
        }
        let Some(outer) = frames.last().map(|frame| frame.body) else {
            return Ok(());
        };
        let depth = frames.len();
        let site = self.site;
        let nothing = Body {
            end: outer.start.offset,
            ..outer
        };
        self.end_statement();
        self.push_frame(nothing, Role::Script)?;
        run(self);
        self.flow.frames.truncate(depth);
        self.site = site;
        Ok(())
    }

    /// Whether this statement was handed over by a script, so that no lines follow it.
    pub fn is_from_script(&self) -> bool {
        let innermost = self.flow.frames.last();
        innermost.is_some_and(|frame| frame.role == Role::Script)
    }

    /// Assembles some text at once, with all that it calls and includes.
    pub fn assemble_now(&mut self, front: &mut impl FrontEnd, text: &[u8], starts_line: bool) {
        let depth = self.flow.frames.len();
        let (site, syntax) = (self.site, self.syntax);
        let mut buffer = Vec::new();
        let mut position = Position {
            offset: 0,
            starts_line,
        };
        self.count_expansion(text.len());
        while position.offset < text.len() && self.is_from_script() {
            let piece = split(syntax.family, text, &mut position, &mut buffer);
            front.statement(self, piece.statement);
            self.end_statement();
            if self.flow.frames.len() > depth {
                self.read(front, depth);
                self.switch_to(syntax, front);
                self.site = site;
            }
        }
    }

    /// Defines what an earlier pass defined and this one did not, as a script for one pass does.
    pub fn keep_earlier_symbols(&mut self) {
        self.start_round(Mode::Guess);
        for id in self.symbols.ids() {
            let earlier = self.symbols.previous.get(id.0 as usize).copied().flatten();
            let is_global = self.symbols.names.scope(id.0) == GLOBAL;
            if let Some(value) = earlier.filter(|_| is_global && !self.has_value(id)) {
                self.define(id, SymbolKind::Variable, value.into());
            }
        }
    }
}

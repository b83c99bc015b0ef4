//! Running one script, and finding the lines that its calls and its errors come from.

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, MultiValue, Result, Value};
use tapesmith_asm_core::engine::{Assembler, Body, Site, lossy};
use tapesmith_source::Diagnostic;

use super::api::CALLS;
use super::sandbox::{MAX_INSTRUCTIONS, MAX_MEMORY, Sandbox};
use super::{Said, Scripts};
use crate::front::Front;

/// The start of a script's name in Lua's messages. Its number follows.
const CHUNK: &str = "script#";
/// How many callers are searched for a line of source.
const MAX_LEVELS: usize = 20;

/// What a running script can reach.
pub(super) struct Host<'r, 'h, 'a> {
    pub front: &'r mut Front<'h>,
    pub asm: &'r mut Assembler<'a>,
    pub scripts: &'h Scripts,
    pub sandbox: &'h Sandbox,
    /// Whether the script does not run in the last pass, so that what it says must be kept.
    is_early: bool,
    /// The statement that holds or names the script.
    start: Site,
}

impl<'r, 'h, 'a> Host<'r, 'h, 'a> {
    pub fn new(front: &'r mut Front<'h>, asm: &'r mut Assembler<'a>, is_early: bool) -> Self {
        let scripts = front.scripts;
        Host {
            scripts,
            sandbox: scripts.sandbox.get().expect("the caller has made it"),
            start: asm.site(),
            front,
            asm,
            is_early,
        }
    }

    pub fn run(mut self, script: Body) {
        let result = self
            .compile(script)
            .and_then(|function| self.call(&function));
        self.end_bytes();
        let rest = self.sandbox.line.take();
        if !rest.is_empty() {
            self.say(Said::Line(lossy(&rest).into()));
        }
        if let Err(error) = result {
            self.report(&error);
        }
    }

    /// A script as a function. One in a macro is compiled once, however often that is called.
    pub fn compile(&mut self, script: Body) -> Result<Function> {
        if let Some(function) = self.scripts.compiled.borrow().get(&script) {
            return Ok(function.clone());
        }
        let mut chunks = self.scripts.chunks.borrow_mut();
        let name = format!("={CHUNK}{}", chunks.len());
        chunks.push(self.asm.lines_of(script));
        let chunk = self.sandbox.lua.load(self.asm.text_of(script));
        let function = chunk
            .set_name(name)
            .set_mode(ChunkMode::Text)
            .into_function()?;
        self.scripts
            .compiled
            .borrow_mut()
            .insert(script, function.clone());
        Ok(function)
    }

    fn call(&mut self, function: &Function) -> Result<()> {
        let Sandbox { lua, host, .. } = self.sandbox;
        let outer: Value = host.raw_get(1)?;
        let result = lua.scope(|scope| {
            let serve = |lua: &Lua, (index, arguments): (usize, MultiValue)| {
                let results = CALLS[index].1(self, lua, arguments);
                if !self.asm.is_from_script() {
                    return Err(Error::runtime("the assembly has ended"));
                }
                results
            };
            host.raw_set(1, scope.create_function_mut(serve)?)?;
            function.call(())
        });
        host.raw_set(1, outer)?;
        result
    }

    /// Ends the statement that `sj.add_byte` has been adding to.
    fn end_bytes(&mut self) {
        if self.asm.statement_address() != self.asm.address() {
            self.asm.move_to(self.start);
            self.asm.end_statement();
        }
    }

    /// Begins a statement at the line that has made this call.
    pub fn begin_statement(&mut self) {
        self.end_bytes();
        let line_at = |level| {
            self.sandbox.lua.inspect_stack(level, |caller| {
                self.line(caller.source().short_src?.as_ref(), caller.current_line()?)
            })
        };
        // The first two levels are the host and the function that forwards to it.
        let line = (2..MAX_LEVELS).map_while(line_at).flatten().next();
        self.asm.move_to(line.unwrap_or(self.start));
    }

    fn line(&self, chunk: &str, number: usize) -> Option<Site> {
        let index: usize = chunk.strip_prefix(CHUNK)?.parse().ok()?;
        let chunks = self.scripts.chunks.borrow();
        let lines = chunks.get(index)?;
        lines
            .get(number.saturating_sub(1))
            .or(lines.last())
            .copied()
    }

    pub fn say(&mut self, said: Said) {
        let site = self.asm.site();
        if self.is_early {
            self.sandbox.spend(10_000);
            self.scripts.early.borrow_mut().push((site.alone(), said));
        } else {
            said.report(self.asm, site);
        }
    }

    fn report(&mut self, error: &Error) {
        if !self.asm.is_from_script() {
            return;
        }
        // The message, or else the list of callers after it, starts with a script and a line.
        let whole = error.to_string();
        let line = whole
            .match_indices(CHUNK)
            .find_map(|(at, _)| self.located(&whole[at..]));
        self.asm.move_to(line.map_or(self.start, |(line, _)| line));
        let mut cause = error;
        while let Error::CallbackError { cause: inner, .. } = cause {
            cause = inner;
        }
        let message = match cause {
            _ if self.sandbox.is_out_of_time() => {
                let message = format!("Lua is still running after {MAX_INSTRUCTIONS} instructions");
                self.asm
                    .abort(Diagnostic::error(message).help("check the conditions of its loops"));
                return;
            }
            Error::MemoryError(_) => {
                let message = format!("Lua needs more than {} MiB", MAX_MEMORY >> 20);
                self.asm.abort(Diagnostic::error(message));
                return;
            }
            Error::RuntimeError(message) | Error::SyntaxError { message, .. } => message.clone(),
            other => other.to_string(),
        };
        let message = message
            .split("\nstack traceback")
            .next()
            .unwrap_or_default();
        let message = self.located(message).map_or(message, |(_, rest)| rest);
        self.say(Said::Problem(Diagnostic::error(format!(
            "Lua: {}",
            message.trim()
        ))));
    }

    /// The line that some text starts with, as in `script#2:7: message`, and the rest.
    fn located<'t>(&self, text: &'t str) -> Option<(Site, &'t str)> {
        let (chunk, rest) = text.split_once(':')?;
        let (number, rest) = rest.split_once(':')?;
        Some((self.line(chunk, number.parse().ok()?)?, rest))
    }
}

//! sjasmplus's `lua` blocks and `includelua`.
//!
//! sjasmplus reads the source three times, with one Lua state, and a block says in which of those
//! passes it runs. Most scripts cannot tell one pass from another, so we take our single pass as
//! the third. A script can tell if it runs in pass 1 or 2 alone, reads `sj.pass`, or reads a global
//! before anything has set it. Only then do we make all three.

mod api;
mod files;
mod host;
mod sandbox;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use mlua::Function;
use tapesmith_asm_core::engine::{Assembler, Body, Cursor, Part, Site, Step, Warning};
use tapesmith_source::Diagnostic;

use self::files::Written;
use self::host::Host;
use self::sandbox::Sandbox;
use crate::front::{Front, Hints};

const LAST_PASS: u8 = 3;

/// The Lua of one assembly. It lasts from pass to pass.
#[derive(Default)]
pub(crate) struct Scripts {
    /// Made when the first script is met.
    sandbox: OnceCell<Sandbox>,
    /// Whether each of sjasmplus's passes is made.
    counts_passes: Cell<bool>,
    /// How many passes of ours have begun.
    passes: Cell<u32>,
    /// Each script that has been read, by the number in its name.
    chunks: RefCell<Vec<Vec<Site>>>,
    compiled: RefCell<HashMap<Body, Function>>,
    /// What scripts said that do not run in the last pass.
    early: RefCell<Vec<(Site, Said)>>,
    written: Rc<Written>,
}

/// What a script has for the user.
#[derive(Clone)]
enum Said {
    Problem(Diagnostic),
    Line(String),
}

impl Said {
    fn report(self, asm: &mut Assembler, site: Site) {
        match self {
            Said::Problem(problem) => _ = asm.warn_at(Warning::USER, site, b"", problem),
            Said::Line(line) => asm.print(vec![Part::Text(line)]),
        }
    }
}

impl Scripts {
    pub(crate) fn new(given: &Hints) -> Scripts {
        Scripts {
            counts_passes: given.counts_passes.into(),
            ..Scripts::default()
        }
    }

    pub(crate) fn begin_pass(&self) {
        self.passes.set(self.passes.get() + 1);
        // A pass that is made again, for a wrong guess, must do what it did before.
        let is_repeat = !self.counts_passes.get();
        if is_repeat {
            self.written.clear();
        }
        if let Some(sandbox) = self.sandbox.get() {
            sandbox.begin_pass(is_repeat);
        }
    }

    pub(crate) fn needs_another_pass(&self) -> bool {
        self.pass() < LAST_PASS
    }

    /// Which of sjasmplus's passes this one stands for.
    fn pass(&self) -> u8 {
        if self.counts_passes.get() {
            self.passes.get().min(LAST_PASS.into()) as u8
        } else {
            LAST_PASS
        }
    }
}

impl Front<'_> {
    pub(crate) fn lua_block(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let site = asm.site();
        let script = asm.take_script();
        let script = script.ok_or_else(|| asm.never_closed(site, "Lua block", "endlua"))?;
        let words = [
            ("pass1", Some(1)),
            ("pass2", Some(2)),
            ("pass3", Some(3)),
            ("allpass", None),
        ];
        let pass = match words.into_iter().find(|(word, _)| cursor.eat_word(word)) {
            Some((_, pass)) => pass,
            None if cursor.is_done() => Some(LAST_PASS),
            None => return Err(asm.expected(cursor, "`pass1`, `pass2`, `pass3` or `allpass`")),
        };
        let count = asm.emitted().len();
        self.run_in_pass(asm, script, pass)?;
        if pass.is_some() && asm.emitted().len() > count {
            let problem =
                Diagnostic::warning("this block makes bytes in only one of sjasmplus's passes");
            asm.warn(Warning::LUA_CODE, problem.help("write `lua allpass`"));
        }
        Ok(())
    }

    pub(crate) fn lua_file(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let file = asm.read_file(cursor)?;
        let script = asm.script_file(&file)?;
        self.run_in_pass(asm, script, Some(1))
    }

    /// Runs a script, unless it is for another pass than this.
    fn run_in_pass(&mut self, asm: &mut Assembler, script: Body, pass: Option<u8>) -> Step {
        let scripts = self.scripts;
        let is_early = pass.is_some_and(|pass| pass < LAST_PASS);
        if is_early {
            self.count_passes(asm)?;
        }
        if pass.is_some_and(|pass| pass != scripts.pass()) {
            return Ok(());
        }
        if scripts.sandbox.get().is_none() {
            let sandbox = Sandbox::new().map_err(|error| asm.error(error.to_string()))?;
            _ = scripts.sandbox.set(sandbox);
        }
        asm.in_script(|asm| Host::new(self, asm, is_early).run(script))
    }

    /// Turns to making all three passes. If a script has run already, that means starting again.
    fn count_passes(&mut self, asm: &mut Assembler) -> Step {
        let scripts = self.scripts;
        if scripts.counts_passes.replace(true) {
            return Ok(());
        }
        if scripts.sandbox.get().is_none() {
            scripts.passes.set(1);
            return Ok(());
        }
        self.hints.borrow_mut().counts_passes = true;
        Err(asm.abort(Diagnostic::error("the source must be read again")))
    }

    pub(crate) fn finish_scripts(&mut self, asm: &mut Assembler) {
        let scripts = self.scripts;
        let Some(sandbox) = scripts.sandbox.get() else {
            return;
        };
        if scripts.counts_passes.get() {
            asm.keep_earlier_symbols();
        } else if sandbox.was_read_before_set() {
            _ = self.count_passes(asm);
        }
        for (site, said) in scripts.early.borrow().iter().cloned() {
            said.report(asm, site);
        }
        self.requests.extend(scripts.written.requests(asm));
    }
}

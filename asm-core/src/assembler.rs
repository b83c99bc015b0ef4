//! The state of one pass.

use std::collections::{BTreeMap, BTreeSet};

use tapesmith_source::{Diagnostic, Files};

use crate::Options;
use crate::checks::Check;
use crate::conditions::Condition;
use crate::fields::Fixup;
use crate::frames::{Arguments, Frame, Role};
use crate::includes::{Found, Source};
use crate::layout::Layout;
use crate::listing::Record;
use crate::names::MAX_NAMES;
use crate::probes::{Hindsight, Probes};
use crate::problems::{Failed, Problems, Site, Step};
use crate::resolve::{Guess, Resolver};
use crate::scopes::Scopes;
use crate::symbols::Symbols;
use crate::syntax::Syntax;
use crate::value::{Node, Value};

/// How many statements macros, repeats and includes may make in one pass.
/// A fuzzer gets fewer, or it would spend its time running into the limit.
#[allow(unexpected_cfgs)]
pub(crate) const MAX_WORK: u64 = if cfg!(fuzzing) { 20_000 } else { 10_000_000 };
/// A long statement counts as one more for each so many bytes.
pub(crate) const BYTES_A_STATEMENT: u64 = 64;

/// One pass over the source. A [`FrontEnd`](crate::engine::FrontEnd) drives it.
pub struct Assembler<'a> {
    /// The dialect.
    pub syntax: &'static Syntax,
    /// What the caller asked for.
    pub options: &'a Options<'a>,
    /// Whether a jump's target is being read, where `1b` is a label and not a binary number.
    pub in_jump: bool,
    /// Whether, in pasmo, a label that starts with `_` is seen only until the next that does not.
    pub underscore_is_local: bool,
    pub(crate) files: &'a Files,
    pub(crate) sources: Vec<Source>,
    pub(crate) found: BTreeMap<(usize, Vec<u8>), Found>,
    pub(crate) symbols: Symbols,
    pub(crate) hindsight: Hindsight,

    pub(crate) site: Site,
    pub(crate) opened: BTreeSet<usize>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) callers: Vec<(Site, Role)>,
    pub(crate) arguments: Arguments,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) is_skipping: bool,
    pub(crate) scopes: Scopes,
    pub(crate) depth: u32,
    pub(crate) counter: i32,
    pub(crate) work: u64,
    pub(crate) work_allowed: u64,

    pub(crate) layout: Layout,
    pub(crate) statement_start: usize,
    pub(crate) is_code: bool,
    pub(crate) keeps_records: bool,
    pub(crate) records: Vec<Record>,
    pub(crate) expansions: Vec<u8>,
    pub(crate) text: Vec<u8>,

    pub(crate) nodes: Vec<Node>,
    pub(crate) resolver: Resolver,
    pub(crate) guesses: Vec<Guess>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) required: Vec<(Value, Site)>,
    pub(crate) checks: Vec<Check>,
    pub(crate) probes: Probes,
    pub(crate) references: Vec<(Value, Option<u8>, Site)>,
    pub(crate) entry: Option<(Value, Site)>,
    pub(crate) problems: Problems,
}

impl<'a> Assembler<'a> {
    pub(crate) fn new(syntax: &'static Syntax, files: &'a Files, options: &'a Options<'a>) -> Assembler<'a> {
        Assembler {
            syntax,
            options,
            in_jump: false,
            underscore_is_local: false,
            files,
            sources: Vec::new(),
            found: BTreeMap::new(),
            symbols: Symbols::default(),
            hindsight: Hindsight::default(),
            site: Site::default(),
            opened: BTreeSet::new(),
            frames: Vec::new(),
            callers: vec![(Site::default(), Role::File)],
            arguments: Arguments::default(),
            conditions: Vec::new(),
            is_skipping: false,
            scopes: Scopes::default(),
            depth: 0,
            counter: 0,
            work: 0,
            work_allowed: MAX_WORK,
            layout: Layout::new(options.origin.unwrap_or(syntax.origin)),
            statement_start: 0,
            is_code: false,
            keeps_records: options.details || options.listing,
            records: Vec::new(),
            expansions: Vec::new(),
            text: Vec::new(),
            nodes: vec![Node::Broken; 2],
            resolver: Resolver::default(),
            guesses: Vec::new(),
            fixups: Vec::new(),
            required: Vec::new(),
            checks: Vec::new(),
            probes: Probes::default(),
            references: Vec::new(),
            entry: None,
            problems: Problems::default(),
        }
    }

    /// Makes room for what so much source is likely to give. Untouched memory costs nothing, while
    /// a list that grows is copied into fresh pages each time.
    pub(crate) fn expect_source(&mut self, size: usize) {
        let size = size.min(1 << 24);
        self.layout.bytes.reserve(size / 4);
        self.nodes.reserve(size / 64);
        self.fixups.reserve(size / 64);
        self.symbols.all.reserve(size / 32);
        self.symbols.names.reserve(size / 32, size / 2);
    }

    /// Keeps the final values of the symbols, as the guesses of the next pass.
    pub(crate) fn remember_values(&mut self) {
        let values = self.symbols.ids().map(|id| {
            let symbol = self.symbols[id];
            symbol.kind.and_then(|_| self.resolve(symbol.value).value())
        });
        self.symbols.previous = values.collect();
    }

    /// A fresh pass that keeps the files, and what this one learnt.
    pub(crate) fn next_pass(mut self) -> Assembler<'a> {
        self.symbols.all.fill(Default::default());
        let Assembler { syntax, files, options, sources, found, symbols, hindsight, .. } = self;
        Assembler { sources, found, symbols, hindsight, ..Assembler::new(syntax, files, options) }
    }

    /// Ends a statement. A front end that splits statements further calls it between the parts.
    #[inline]
    pub fn end_statement(&mut self) {
        if self.keeps_records {
            self.record();
        }
        if self.layout.bytes.len() >= self.layout.limit {
            self.reach_limit();
        }
        self.statement_start = self.layout.bytes.len();
        self.work += 1;
        if self.work > self.work_allowed || self.symbols.all.len() > MAX_NAMES {
            self.give_up();
        }
    }

    /// Counts text that was read, or that a define or an argument made, towards the limit on expansion.
    #[inline]
    pub fn count_expansion(&mut self, bytes: usize) {
        self.work += bytes as u64 / BYTES_A_STATEMENT;
    }

    #[cold]
    pub(crate) fn give_up(&mut self) {
        if let Some(outermost) = self.frames.iter().find(|frame| frame.role != Role::File) {
            self.site = self.callers[outermost.context as usize].0;
        }
        let message = match self.symbols.all.len() > MAX_NAMES {
            true => format!("there are more than {MAX_NAMES} symbols"),
            false => format!("this expands to more than {MAX_WORK} statements"),
        };
        self.abort(
            Diagnostic::error(message).help("check the counts and conditions of the repeats and macros"),
        );
    }

    /// Fails once the assembly has been given up, for a front end that loops by itself.
    pub fn check_running(&self) -> Step {
        if self.problems.is_aborted { Err(Failed) } else { Ok(()) }
    }

    /// Marks this statement's bytes as instructions.
    #[inline]
    pub fn mark_code(&mut self) {
        self.is_code = true;
    }

    /// Notes that this instruction reads or writes `size` bytes at `address`.
    #[inline]
    pub fn note_access(&mut self, address: Value, size: u8) {
        if self.options.details {
            self.references.push((address, Some(size), self.site));
        }
    }

    /// Notes a value that this instruction may use as an address. It counts if it is a label's.
    #[inline]
    pub fn note_pointer(&mut self, value: Value) {
        if self.options.details {
            self.references.push((value, None, self.site));
        }
    }

    /// Says where the program starts.
    pub fn set_entry(&mut self, address: Value) {
        self.entry = Some((address, self.site));
    }

    /// Where the program starts, if it says.
    pub fn entry(&self) -> Option<Value> {
        self.entry.map(|(address, _)| address)
    }
}

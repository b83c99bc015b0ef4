//! Follows the author's BASIC without a machine, to learn what it loads and calls, and how long it
//! takes on the way.
//!
//! A condition that depends on the machine or its user is tried both ways, and each way is a
//! [`Path`].

mod cost;
mod expression;
mod statement;

use tapesmith_machine::Bank;
use tapesmith_tape::basic::{self, Word};

use self::statement::Run;

/// BASIC that takes longer than this in all is taken never to end.
pub(super) const MAX_SECONDS: f64 = 600.0;
pub(super) const STOP: &str = "9 STOP statement";
const MAX_PATHS: usize = 64;
/// Limits the work on all paths together.
const MAX_WORDS: usize = 1_000_000;

/// A value, or the report that BASIC stops with.
type Outcome<T> = Result<T, &'static str>;

/// Where a statement starts: its line's number, and its offset in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spot {
    pub line: u16,
    pub offset: usize,
}

/// What BASIC does between two blocks, while the tape plays on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Delay {
    pub seconds: f64,
    /// Whether it also waits for a key, which may take any time.
    pub needs_key: bool,
}

/// A LOAD of CODE or a SCREEN$. Each `None` is left out or cannot be known.
#[derive(Clone, Debug)]
pub(super) struct Load {
    pub name: Option<Vec<u8>>,
    pub address: Option<u32>,
    pub length: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Load(Load),
    /// A USR, with its address if that is known, and whether a POKE has put code there.
    Call(Option<u32>, bool),
    Clear(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub spot: Spot,
    pub action: Action,
    /// The bank at $C000, if it is known.
    pub bank: Option<Bank>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// It ran past its last line.
    Finished,
    Report(&'static str),
    /// It resets the machine, or goes round a loop that nothing ends.
    Never,
    /// It takes longer than [`MAX_SECONDS`].
    TooSlow,
    /// It asks the tape for something other than bytes.
    OtherFile,
}

/// One way through the program.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub events: Vec<Event>,
    /// One before each LOAD, and one after the last.
    pub delays: Vec<Delay>,
    pub ending: Ending,
    pub last: Spot,
    /// The bytes that its variables take.
    pub variables: u32,
    /// The addresses that it is sure to POKE.
    pub pokes: Vec<u32>,
}

struct Statement {
    spot: Spot,
    /// How many lines come before its own, and how many bytes of that.
    lines_before: usize,
    column: usize,
    words: Vec<Word>,
}

fn statements(program: &[u8]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut start = 0;
    for (lines_before, (line, body)) in basic::lines(program).enumerate() {
        let ends =
            |(_, word): &(usize, Word)| matches!(word, Word::Sign(':') | Word::Keyword("THEN"));
        for part in basic::words(body).split_inclusive(ends) {
            let column = part[0].0;
            let words = part.iter().map(|(_, word)| word.clone());
            statements.push(Statement {
                spot: Spot {
                    line,
                    offset: start + 4 + column,
                },
                lines_before,
                column,
                words: words.filter(|word| *word != Word::Sign(':')).collect(),
            });
        }
        start += body.len() + 5;
    }
    statements
}

/// The ways through `program`; there is at least one. Each allows for the slowest of them all.
pub(super) fn rehearse(program: &[u8]) -> Vec<Path> {
    let statements = statements(program);
    let mut paths: Vec<Path> = Vec::new();
    let mut choices = Vec::new();
    let mut words = 0;
    while paths.len() < MAX_PATHS && words < MAX_WORDS {
        let mut run = Run::new(&statements, &mut choices);
        paths.push(run.finish());
        words += run.words;
        // The next path turns the other way at the last condition that has been tried one way.
        while choices.pop_if(|(_, holds)| !*holds).is_some() {}
        match choices.last_mut() {
            Some((_, holds)) => *holds = false,
            None => break,
        }
    }
    let mut slowest: Vec<Delay> = Vec::new();
    for path in &paths {
        slowest.resize(slowest.len().max(path.delays.len()), Delay::default());
        for (index, (most, delay)) in slowest.iter_mut().zip(&path.delays).enumerate() {
            // What a path does once it has gone astray keeps no block waiting, unless it is a loop
            // that a key would end.
            let is_astray = index + 1 == path.delays.len() && path.ending != Ending::Finished;
            if !is_astray {
                most.seconds = most.seconds.max(delay.seconds);
            }
            if !is_astray || matches!(path.ending, Ending::Never | Ending::TooSlow) {
                most.needs_key |= delay.needs_key;
            }
        }
    }
    for path in &mut paths {
        path.delays = slowest[..path.delays.len()].to_vec();
    }
    paths
}

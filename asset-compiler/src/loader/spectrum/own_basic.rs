//! The author's own BASIC loader, and the statements that are added to it.

use std::sync::Arc;

use tapesmith_machine::spectrum::{BASIC, SCREEN};
use tapesmith_source::{Diagnostic, File, Place, Result};
use tapesmith_tape::basic::{self, Word};

use super::rehearsal::{Action, Delay, Ending, MAX_SECONDS, Path, Spot, rehearse};

const LAST_LINE: u16 = 9999;

pub(super) struct OwnBasic {
    file: Arc<File>,
    pub program: Vec<u8>,
    /// The ways through it, those that get furthest first.
    paths: Vec<Path>,
}

impl OwnBasic {
    pub fn read(file: &Arc<File>, clear: u32, entry: u16) -> Result<OwnBasic> {
        let program = basic::tokenise(file, &[("clear", clear as u16), ("entry", entry)])?;
        let mut paths = rehearse(&program);
        paths.sort_by_key(|path| std::cmp::Reverse(path.events.len()));
        Ok(OwnBasic {
            file: file.clone(),
            program,
            paths,
        })
    }

    /// An error at the line of `spot`.
    pub fn error(&self, spot: Spot, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(spot))
    }

    pub fn place(&self, spot: Spot) -> Place {
        let text = String::from_utf8_lossy(self.file.bytes());
        let mut at = 0;
        for written in text.split_inclusive(['\n', '\r']) {
            let digits = written
                .trim_start_matches(['\u{FEFF}', ' ', '\t'])
                .split(|c: char| !c.is_ascii_digit())
                .next();
            if digits.is_some_and(|digits| digits.parse() == Ok(spot.line)) {
                return self.file.place(at..at + written.trim_end().len());
            }
            at += written.len();
        }
        self.file.place(0..0)
    }

    /// The first line with a LOAD. If there is one, this BASIC does all the loading.
    pub fn first_load(&self) -> Option<Spot> {
        let is_load = |(_, word): &(usize, Word)| *word == Word::Keyword("LOAD");
        let (line, _) =
            basic::lines(&self.program).find(|(_, body)| basic::words(body).iter().any(is_load))?;
        Some(Spot { line, offset: 0 })
    }

    /// The address of the CLEAR that is in force when it starts the program, if that is known.
    pub fn clear(&self) -> Option<(u32, Place)> {
        let events = &self.paths.first()?.events;
        let start = events
            .iter()
            .rposition(|event| matches!(event.action, Action::Call(..)));
        let end = start.filter(|_| self.first_load().is_some());
        let mut before = events[..end.unwrap_or(events.len())].iter().rev();
        before.find_map(|event| match event.action {
            Action::Clear(address) => Some((address, self.place(event.spot))),
            _ => None,
        })
    }

    /// The bytes that its variables take.
    pub fn variables(&self) -> u32 {
        self.paths
            .iter()
            .map(|path| path.variables)
            .max()
            .unwrap_or(0)
    }

    /// What `judge` makes of the first path that it accepts, or else its objection to the first.
    pub fn first_good<T>(&self, judge: impl Fn(&Path) -> Result<T>) -> Result<T> {
        let first = judge(&self.paths[0]);
        first.or_else(|error| {
            self.paths[1..]
                .iter()
                .find_map(|path| judge(path).ok())
                .ok_or(error)
        })
    }

    /// Why `path` ends before it has done `job`.
    pub fn ends_early(&self, path: &Path, job: &str) -> Diagnostic {
        let (what, help) = match path.ending {
            Ending::Finished => ("ends".into(), "end it with RANDOMIZE USR {entry}"),
            Ending::Report(report) => (
                format!("stops with the report \"{report}\""),
                "correct this line",
            ),
            Ending::Never => (
                "resets the machine or goes round for ever".into(),
                "let it go on from this line",
            ),
            Ending::TooSlow => (
                format!(
                    "runs for more than the limit of {} minutes",
                    MAX_SECONDS / 60.0
                ),
                "shorten the loop that this line is in",
            ),
            Ending::OtherFile => (
                "waits for a file that is not on the tape".into(),
                "the tape holds only bytes, which LOAD \"\"CODE reads",
            ),
        };
        self.error(path.last, format!("this loader {what} before it {job}"))
            .help(help)
    }

    /// How long BASIC that has no LOAD takes to reach the line that is added after its last.
    pub fn delay(&self) -> Result<Delay> {
        self.first_good(|path| {
            for event in &path.events {
                if let Action::Call(Some(address), false) = event.action
                    && !self.is_resident(address)
                {
                    let message = format!("this USR calls {address} before anything is loaded");
                    let help = "take it out: a line that loads and starts the program is added";
                    return Err(self.error(event.spot, message).help(help).into());
                }
            }
            match (path.ending, path.delays.last()) {
                (Ending::Finished, Some(&delay)) => Ok(delay),
                _ => {
                    let note = format!(
                        "that line is added after its last, and GO TO {LAST_LINE} reaches it"
                    );
                    let error = self.ends_early(path, "reaches the line that loads the program");
                    Err(error.note(note).into())
                }
            }
        })
    }

    /// Whether there may be code at `address` that no block brings: the system's, or in a REM.
    pub fn is_resident(&self, address: u32) -> bool {
        (SCREEN.end..BASIC + self.program.len() as u32).contains(&address)
    }
}

/// `program` with one more line at its end.
pub(super) fn followed_by(program: &[u8], statements: &[u8]) -> Vec<u8> {
    let last = basic::lines(program).last().map_or(0, |(number, _)| number);
    [program, &basic::line(LAST_LINE.max(last + 1), statements)].concat()
}

/// `program` with a line that runs first. Opening remarks stay in place, as they may hold code.
pub(super) fn preceded_by(program: &[u8], statements: &[u8]) -> Vec<u8> {
    let remarks =
        basic::lines(program).take_while(|(_, body)| body.first() == Some(&basic::token::REM));
    let (number, size) = remarks.fold((0, 0), |(_, size), (number, body)| {
        (number, size + basic::line(number, body).len())
    });
    [
        &program[..size],
        &basic::line(number, statements),
        &program[size..],
    ]
    .concat()
}

/// `program` with `statement` just before the one at `spot`.
pub(super) fn with_statement(program: &[u8], spot: Spot, statement: &[u8]) -> Vec<u8> {
    let mut start = 0;
    let mut lines = Vec::new();
    for (number, body) in basic::lines(program) {
        let column = spot.offset.checked_sub(start + 4);
        start += body.len() + 5;
        lines.extend(
            match column.and_then(|column| body.split_at_checked(column)) {
                Some((head, tail)) => basic::line(number, &[head, statement, b":", tail].concat()),
                None => basic::line(number, body),
            },
        );
    }
    lines
}

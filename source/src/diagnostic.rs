//! Errors and warnings as data. They become text only at the edge.

use std::fmt;

use crate::{Place, nearest};

/// The result of anything that reads users' input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whether a [`Diagnostic`] stops the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The job fails.
    Error,
    /// The job goes on, and the user is told.
    Warning,
}

/// One message: what is wrong, where, and the way out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// One line in lower case, with the limit and the actual value.
    pub message: String,
    /// Where it is.
    pub place: Option<Place>,
    /// Other places, each with a few words: a first definition, a macro call, an include.
    pub related: Vec<(Place, String)>,
    /// Further facts.
    pub notes: Vec<String>,
    /// The fix.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            place: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(message)
        }
    }

    /// Says where it is.
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Diagnostic {
        self.place = place.into();
        self
    }

    /// Shows another place too.
    pub fn also(mut self, place: impl Into<Option<Place>>, label: impl Into<String>) -> Diagnostic {
        self.related
            .extend(place.into().map(|place| (place, label.into())));
        self
    }

    /// Adds a fact.
    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Says how to fix it.
    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    /// Makes the help "did you mean ...?", if one of `known` is near to `name`.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match nearest(name, known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// The message with its source lines, as a terminal shows it.
    pub fn render(&self, colour: bool) -> String {
        crate::render::render(self, colour)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// A file that explains an error, such as a picture that marks each colour clash.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// A file name with no folder. The caller writes it where its outputs would have gone.
    pub name: String,
    /// The contents.
    pub bytes: Vec<u8>,
}

/// Why a job failed: one or more diagnostics. `Debug` prints as `Display` does, so that `unwrap`
/// and `fn main() -> Result` show the message as the command line would.
#[derive(Clone)]
pub struct Error {
    /// In the order in which they were found. There may be warnings among them.
    pub diagnostics: Vec<Diagnostic>,
    /// Files that help to see the fault.
    pub attachments: Vec<Attachment>,
}

impl Error {
    /// Gives `place` to each diagnostic that has none.
    pub fn or_at(mut self, place: impl Into<Option<Place>>) -> Error {
        let place = place.into();
        for diagnostic in self
            .diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.place.is_none())
        {
            diagnostic.place.clone_from(&place);
        }
        self
    }

    /// Adds a file that explains the error.
    pub fn attach(mut self, name: impl Into<String>, bytes: Vec<u8>) -> Error {
        self.attachments.push(Attachment {
            name: name.into(),
            bytes,
        });
        self
    }

    /// Every diagnostic, as a terminal shows them.
    pub fn render(&self, colour: bool) -> String {
        self.diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(colour))
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        vec![diagnostic].into()
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Error {
        Error {
            diagnostics,
            attachments: Vec::new(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// The errors of several jobs that do not depend on each other, so that one run can report them
/// all.
#[derive(Default)]
pub struct Errors(Option<Error>);

impl Errors {
    /// Gives the value of `result`, or else keeps its error.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Keeps an error. One that was kept already, as happens for each picture of a folder, is
    /// listed once.
    pub fn add(&mut self, error: impl Into<Error>) {
        let error = error.into();
        let all = self.0.get_or_insert_with(|| Vec::new().into());
        let range =
            |diagnostic: &Diagnostic| diagnostic.place.as_ref().map(|place| place.range.clone());
        for new in error.diagnostics {
            if !all
                .diagnostics
                .iter()
                .any(|old| old.message == new.message && range(old) == range(&new))
            {
                all.diagnostics.push(new);
            }
        }
        all.attachments.extend(error.attachments);
    }

    /// Fails with all that was kept.
    pub fn finish(self) -> Result<()> {
        self.0
            .filter(|error| !error.diagnostics.is_empty())
            .map_or(Ok(()), Err)
    }
}

//! What the commands print.

use std::cell::Cell;
use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tapesmith_asset_compiler::manifest::Define;
use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Error, Result};

use crate::progress;

thread_local! {
    /// Why the output stream took no more. The command finishes its files, and then fails.
    static FAILURE: Cell<Option<io::Error>> = const { Cell::new(None) };
}

/// Shows warnings, or any other diagnostics. The stream takes their colours out unless it is a
/// terminal.
pub fn warn(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        // If the error stream is closed there is no one left to tell.
        _ = progress::aside(|| writeln!(anstream::stderr(), "{}\n", diagnostic.render(true)));
    }
}

/// Shows an error on the output stream.
pub fn say_error(error: &Error) {
    print(|| writeln!(anstream::stdout(), "{}", error.render(true).trim_end()));
}

/// Prints text on the output stream.
pub fn say(text: impl std::fmt::Display) {
    print(|| writeln!(io::stdout(), "{text}"));
}

/// Writes to the output stream. A reader that has gone, such as `head`, is no failure.
pub fn print(write: impl FnOnce() -> io::Result<()>) {
    if let Err(error) = progress::aside(write)
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        FAILURE.set(Some(error));
    }
}

/// Fails if anything was not printed since the last time that this was asked.
pub fn all_printed() -> Result<()> {
    print(|| io::stdout().flush());
    match FAILURE.take() {
        Some(error) => {
            Err(Diagnostic::error(format!("cannot write to standard output: {error}")).into())
        }
        None => Ok(()),
    }
}

/// Reads a number flag: 32768, 0x8000 or $8000.
pub fn number<T: TryFrom<i64>>(text: &str) -> Result<T, String> {
    let number =
        tapesmith_source::parse_number(text).ok_or("write it as 32768, 0x8000 or $8000")?;
    T::try_from(number).map_err(|_| "it is out of range".into())
}

/// Reads a range flag, with both ends included: 100-200 or $F000-$FFFF.
pub fn range<T: TryFrom<i64> + PartialOrd>(
    text: &str,
) -> Result<std::ops::RangeInclusive<T>, &'static str> {
    tapesmith_source::parse_range(text)
        .ok_or("write the first and the last, as in 100-200 or 0xF000-0xFFFF")
}

/// Reads a `-D` flag: NAME or NAME=VALUE.
pub fn define(text: &str) -> Result<(String, Define), String> {
    let (name, value) = match text.split_once('=') {
        Some((name, value)) => (name, Define::Text(value.into())),
        None => (text, Define::Truth(true)),
    };
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if !is_name || name.contains(char::is_whitespace) || text.contains(['\n', '\r']) {
        return Err("write it as NAME or NAME=VALUE, on one line".into());
    }
    Ok((name.into(), value))
}

/// Reads a `--target` flag, and lists the machines in its help.
pub fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.model().name))
        .try_map(|name| name.parse::<Target>())
}

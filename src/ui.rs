//! What the commands print.

use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Error};

/// Shows warnings, or any other diagnostics. The stream takes their colours out unless it is a
/// terminal.
pub fn warn(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        // If the error stream is closed there is no one left to tell.
        _ = writeln!(anstream::stderr(), "{}\n", diagnostic.render(true));
    }
}

/// Shows an error on the output stream.
pub fn say_error(error: &Error) {
    _ = writeln!(anstream::stdout(), "{}", error.render(true).trim_end());
}

/// Prints text on the output stream. A reader that has gone, such as `head`, is no failure.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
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

/// Reads a `--target` flag, and lists the machines in its help.
pub fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.model().name))
        .try_map(|name| name.parse::<Target>())
}

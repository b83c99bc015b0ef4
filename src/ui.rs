//! What the commands print on the error stream.

use std::io::{IsTerminal, Write, stderr};

use tapesmith_source::Diagnostic;

/// Shows warnings, or any other diagnostics.
pub fn warn(diagnostics: &[Diagnostic]) {
    let colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    for diagnostic in diagnostics {
        // If the error stream is closed there is no one left to tell.
        let _ = writeln!(stderr(), "{}\n", diagnostic.render(colour));
    }
}

/// Prints text on the output stream. A reader that has gone, such as `head`, is no failure.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// Reads a number flag: 32768, 0x8000 or $8000.
pub fn number<T: TryFrom<i64>>(text: &str) -> Result<T, String> {
    let number = tapesmith_source::parse_number(text).ok_or("write it as 32768, 0x8000 or $8000")?;
    T::try_from(number).map_err(|_| "it is out of range".into())
}

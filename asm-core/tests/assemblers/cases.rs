//! Each file in `cases/DIALECT/` is a test, and its comments say what it must give:
//!
//! - `;= 3E 02`: the next bytes of the raw output.
//! - `;! words` or `;? words`: an error or a warning on this line, with those words in it.
//! - `;> text`: the next printed line.
//!
//! Anything else that it gives fails the test. Files for cases to include are in `cases/include/`.

use std::path::{Path, PathBuf};

use tapesmith_asm_core::Options;
use tapesmith_source::{File, Files, Severity};

use crate::{assemble_files, outside};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/assemblers/cases")
        .join(name)
}

fn cases(dialect: &str) -> Vec<(PathBuf, String)> {
    let paths = std::fs::read_dir(folder(dialect))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect();
    assert!(!cases.is_empty());
    cases
}

/// The number of each line that has `mark`, and the text after it.
fn marked<'t>(text: &'t str, mark: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
    let after = move |line: &'t str| Some(line.split_once(mark)?.1.split(" ;").next()?.trim());
    (1..)
        .zip(text.lines())
        .filter_map(move |(number, line)| Some((number, after(line)?)))
}

fn wanted_bytes(text: &str) -> Vec<u8> {
    let digits = marked(text, ";=").flat_map(|(_, bytes)| bytes.split_whitespace());
    digits
        .map(|byte| u8::from_str_radix(byte, 16).unwrap())
        .collect()
}

fn check(
    dialect: &str,
    path: &Path,
    text: &str,
    saved: &str,
    options: &Options,
) -> Result<(), String> {
    let result = assemble_files(dialect, &Files::new(), &[File::new(path, saved)], options);
    let mut given = result.as_ref().map_or_else(
        |error| error.diagnostics.clone(),
        |assembly| assembly.warnings.clone(),
    );
    for (mark, severity) in [(";!", Severity::Error), (";?", Severity::Warning)] {
        for (line, words) in marked(text, mark) {
            let found = given.iter().position(|problem| {
                let is_here = problem
                    .place
                    .as_ref()
                    .is_none_or(|place| place.line() == line);
                // The words are in the source line too, so they are looked for outside it.
                let related = problem.related.iter().map(|(_, label)| label);
                let mut texts = [&problem.message]
                    .into_iter()
                    .chain(related)
                    .chain(&problem.notes)
                    .chain(&problem.help);
                problem.severity == severity && is_here && texts.any(|text| text.contains(words))
            });
            let all = || {
                given
                    .iter()
                    .map(|problem| format!("\n{problem}"))
                    .collect::<String>()
            };
            given.remove(
                found.ok_or_else(|| format!("line {line} does not give `{words}`{}", all()))?,
            );
        }
    }
    if let Some(problem) = given.first() {
        return Err(format!("unexpected:\n{problem}"));
    }
    let Ok(assembly) = result else { return Ok(()) };
    if assembly.bytes != wanted_bytes(text) {
        return Err(format!(
            "the bytes are {:02X?}\n{}",
            assembly.bytes, assembly.listing
        ));
    }
    let printed = marked(text, ";>").map(|(_, line)| line);
    if assembly.messages.iter().eq(printed) {
        Ok(())
    } else {
        Err(format!("it prints {:?}", assembly.messages))
    }
}

/// Runs each case as it is, and as Windows would save it, with every option that keeps more.
fn run(dialect: &str) {
    let plain = crate::options! { include_dirs: vec![folder("include")] };
    let full =
        crate::options! { include_dirs: plain.include_dirs.clone(), details: true, listing: true };
    let failures = cases(dialect).into_iter().filter_map(|(path, text)| {
        let windows = format!(
            "\u{feff}{}",
            text.trim_end().lines().collect::<Vec<_>>().join("\r\n")
        );
        let result = check(dialect, &path, &text, &windows, &full)
            .and_then(|()| check(dialect, &path, &text, &text, &plain));
        result
            .err()
            .map(|reason| format!("{}: {reason}\n\n", path.display()))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn z80() {
    run("z80");
}

#[test]
fn sjasmplus() {
    run("sjasmplus");
}

#[test]
fn pasmo() {
    run("pasmo");
}

#[test]
fn xa() {
    run("xa");
}

#[test]
#[ignore = "needs pasmo"]
fn pasmo_agrees_with_its_cases() {
    let is_comparable = |text: &str| !text.contains(";!") && !text.contains("; Not in pasmo");
    for (path, text) in cases("pasmo")
        .iter()
        .filter(|(_, text)| is_comparable(text))
    {
        let command = if text.contains("--alocal") {
            "pasmo --alocal in.asm out.bin"
        } else {
            "pasmo in.asm out.bin"
        };
        assert_eq!(
            outside(&[command], text.as_bytes()),
            wanted_bytes(text),
            "{}",
            path.display()
        );
    }
}

/// Half-typed source must give bytes or a message, and never a panic.
#[test]
fn edited_cases_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    for dialect in ["z80", "sjasmplus", "pasmo", "xa"] {
        let mut cases = cases(dialect);
        cases.sort();
        for (path, text) in cases
            .iter()
            .filter(|(path, _)| !path.to_string_lossy().contains("endless"))
        {
            for _ in 0..40 {
                let mut text = text.as_bytes().to_vec();
                for _ in 0..random.usize(1..6) {
                    let at = random.usize(..text.len());
                    let from = random.usize(..text.len());
                    let replacement = text[from..text.len().min(from + random.usize(..4))].to_vec();
                    text.splice(at..text.len().min(at + random.usize(..3)), replacement);
                }
                let options = crate::options! { details: true, listing: true };
                let result =
                    assemble_files(dialect, &Files::new(), &[File::new(path, text)], &options);
                assert!(
                    result
                        .err()
                        .is_none_or(|error| error.to_string().contains("error"))
                );
            }
        }
    }
}

//! Each file in `DIALECT/` is a test of its own, and its comments say what it must give:
//!
//! - `;= 3E 02`: the next bytes of the raw output. `00*16` stands for 16 zeros.
//! - `;! words` or `;? words`: an error or a warning on this line, with those words in it.
//! - `;> text`: the next printed line.
//!
//! Anything else that it gives fails the test. Files for cases to include are in `include/`.
//! A file with errors has its bytes checked too, unless an error ends the assembly.

#[path = "../common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};

use common::{assemble_files, options, outside};
use libtest_mimic::{Arguments, Trial};
use tapesmith_asm_core::Options;
use tapesmith_source::{File, Files, Severity};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cases")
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
    let items = marked(text, ";=").flat_map(|(_, bytes)| bytes.split_whitespace());
    let bytes = |item: &str| {
        let (byte, count) = item.split_once('*').unwrap_or((item, "1"));
        vec![u8::from_str_radix(byte, 16).unwrap(); count.parse().unwrap()]
    };
    items.flat_map(bytes).collect()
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
    let Ok(assembly) = result else {
        let has_bytes = !wanted_bytes(text).is_empty();
        return if has_bytes {
            Err("the assembly ends with no bytes".into())
        } else {
            Ok(())
        };
    };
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

/// Runs a case as it is, and as Windows would save it, with every option that keeps more.
fn run(dialect: &str, path: &Path, text: &str) -> Result<(), String> {
    let plain = options! { include_dirs: vec![folder("include")], keep_going: true };
    let mut full = plain.clone();
    (full.details, full.listing) = (true, true);
    let lines: Vec<_> = text.trim_end().lines().collect();
    let windows = format!("\u{feff}{}", lines.join("\r\n"));
    check(dialect, path, text, &windows, &full)?;
    if runs_into_a_limit(path) {
        return Ok(());
    }
    check(dialect, path, text, text, &plain)?;

    let usual = options! { include_dirs: plain.include_dirs };
    let result = assemble_files(dialect, &Files::new(), &[File::new(path, text)], &usual);
    assert_eq!(result.is_err(), text.contains(";!"));
    Ok(())
}

/// Such a case takes seconds, and so is assembled only once.
fn runs_into_a_limit(path: &Path) -> bool {
    path.to_string_lossy().contains("endless")
}

fn compare_with_pasmo(text: &str) {
    let flags = ["--alocal", "--nocase"].into_iter();
    let flags: String = flags
        .filter(|flag| text.contains(flag))
        .flat_map(|flag| [flag, " "])
        .collect();
    let command = format!("pasmo {flags}in.asm out.bin");
    assert_eq!(outside(&[&command], text.as_bytes()), wanted_bytes(text));
}

/// Half-typed source must give bytes or a message, and never a panic.
fn edit_at_random(dialect: &str, path: &Path, text: &str) {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..40 {
        let mut text = text.as_bytes().to_vec();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..text.len());
            let from = random.usize(..text.len());
            let replacement = text[from..text.len().min(from + random.usize(..4))].to_vec();
            text.splice(at..text.len().min(at + random.usize(..3)), replacement);
        }
        let options = options! { details: true, listing: true };
        let result = assemble_files(dialect, &Files::new(), &[File::new(path, text)], &options);
        assert!(
            result
                .err()
                .is_none_or(|error| error.to_string().contains("error"))
        );
    }
}

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    for dialect in ["z80", "sjasmplus", "pasmo", "xa"] {
        for (path, text) in cases(dialect) {
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            let name = format!("{dialect}::{stem}");
            if dialect == "pasmo" && !text.contains(";!") && !text.contains("; Not in pasmo") {
                let text = text.clone();
                let compare = move || {
                    compare_with_pasmo(&text);
                    Ok(())
                };
                trials.push(
                    Trial::test(format!("{name}::in_pasmo"), compare).with_ignored_flag(true),
                );
            }
            trials.push(Trial::test(name, move || {
                run(dialect, &path, &text)?;
                if !runs_into_a_limit(&path) {
                    edit_at_random(dialect, &path, &text);
                }
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

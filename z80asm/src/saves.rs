//! The directives that ask for files. They are only noted here; `write` makes the contents.

use std::path::PathBuf;

use tapesmith_asm_core::engine::{Assembler, Cursor, Paging, Site, Step, Value, lossy};
use tapesmith_source::Diagnostic;

use crate::front::Front;
use crate::keywords::Directive::{self, *};

/// One directive, as it was met.
pub(crate) struct Request {
    pub(crate) directive: Directive,
    pub(crate) site: Site,
    /// How many bytes had been emitted.
    pub(crate) count: usize,
    pub(crate) path: PathBuf,
    /// A letter or word that chooses among the directive's forms, in lower case.
    pub(crate) form: String,
    /// The name of a tape's file, or of a symbol.
    pub(crate) name: Vec<u8>,
    pub(crate) values: Vec<Value>,
    /// The pages that were in the slots.
    pub(crate) paging: Option<Paging>,
}

impl Front<'_> {
    pub(crate) fn request(
        &mut self,
        asm: &mut Assembler,
        directive: Directive,
        word: &[u8],
        cursor: &mut Cursor,
    ) -> Step {
        let mut form = String::new();
        let mut name = Vec::new();
        let mut values = Vec::new();
        let has_path = !matches!(
            directive,
            TapeEnd | HexEnd | OutputEnd | Size | Seek | Export
        );
        let path = if has_path {
            output_path(asm, cursor)?
        } else {
            PathBuf::new()
        };
        match directive {
            Output if cursor.eat(b',') => form = lossy(asm.name(cursor)?).to_lowercase(),
            SaveTape => {
                let mut ahead = *cursor;
                let mut forms = ["basic", "numbers", "chars", "code", "headless"].into_iter();
                if ahead.eat(b',')
                    && let Some(found) = forms.find(|form| ahead.eat_word(form))
                    && ahead.peek() == b','
                {
                    *cursor = ahead;
                    form = found.into();
                    if found != "headless" {
                        cursor.eat(b',');
                        name = asm.file_name(cursor)?;
                    }
                }
            }
            HexEnd if !cursor.is_done() => values.push(asm.expression(cursor)?),
            Size | Seek | Export => {
                let start = *cursor;
                form = if matches!(cursor.peek(), b'+' | b'-') {
                    "relative".into()
                } else {
                    form
                };
                values.push(asm.expression(cursor)?);
                name = cursor.since(start).trim_ascii().to_vec();
            }
            _ => {}
        }
        while cursor.eat(b',') {
            values.push(asm.expression(cursor)?);
        }
        let counts = match (directive, form.as_str()) {
            (SaveBinary, _) => 1..=2,
            (SaveDevice, _) => 3..=3,
            (SavePlus3, _) => 2..=5,
            (SaveHex, _) | (SaveTape, "headless" | "numbers" | "chars") => 2..=3,
            (SaveTape, "basic" | "code") => 2..=4,
            (SaveSnapshot | SaveTape | TapeOut | LabelsList | HexEnd, _) => 0..=1,
            (Size | Seek | Export, _) => 1..=1,
            (Output, "" | "t" | "r" | "a") | (_, "") => 0..=0,
            _ => return Err(asm.error("the mode of `output` must be `t`, `r` or `a`")),
        };
        if !counts.contains(&values.len()) {
            let name = lossy(word);
            let least = counts.start();
            let most = counts.end();
            return Err(asm.error(format!(
                "`{name}` takes {least} to {most} numbers here, and is given {}",
                values.len()
            )));
        }
        let paging = asm.paging().cloned();
        if paging.is_none()
            && matches!(
                directive,
                SaveBinary | SaveDevice | SaveHex | SavePlus3 | SaveSnapshot | SaveTape
            )
        {
            return Err(asm.needs_device());
        }
        asm.count_expansion(1 << 16);
        if !matches!(directive, Export | LabelsList | Size | EmptyTape) {
            asm.mark_saved();
        }
        let site = asm.site();
        let count = asm.emitted().len();
        self.requests.push(Request {
            directive,
            site,
            count,
            path,
            form,
            name,
            values,
            paging,
        });
        Ok(())
    }
}

/// Reads the name of a file to write, and keeps it inside the output folder.
fn output_path(asm: &mut Assembler, cursor: &mut Cursor) -> Step<PathBuf> {
    let name = asm.file_name(cursor)?;
    let name = lossy(&name);
    let parts = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."));
    let stays_inside =
        |part: &&str| !part.contains(':') && !part.trim_matches(['.', ' ']).is_empty();
    let path: PathBuf = parts.clone().filter(stays_inside).collect();
    if path.as_os_str().is_empty() || name.contains(char::is_control) {
        return Err(asm.error(format!("{name:?} cannot be the name of a file")));
    }
    if name.starts_with(['/', '\\']) || !parts.clone().all(|part| stays_inside(&part)) {
        let problem = Diagnostic::warning(format!(
            "source writes only under the output folder, so this goes to {} there",
            path.display()
        ));
        asm.report(problem);
    }
    Ok(path)
}

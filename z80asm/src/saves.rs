//! The directives that ask for files. They are only noted here; `write` makes the contents.

use std::path::PathBuf;

use tapesmith_asm_core::engine::{Assembler, Cursor, Paging, Site, Step, Value, lossy};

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
    /// The name of a file on a tape or a disk, or of a symbol; or all that a script wrote.
    pub(crate) name: Vec<u8>,
    pub(crate) values: Vec<Value>,
    /// The pages that were in the slots.
    pub(crate) paging: Option<Paging>,
    /// The top of BASIC's memory in the device.
    pub(crate) ramtop: Option<u16>,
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
            let name = asm.file_name(cursor)?;
            output_path(&name).map_err(|message| asm.error(message))?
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
            EmptyDisk if cursor.eat(b',') => name = asm.file_name(cursor)?,
            SaveDisk | SaveHobeta => {
                asm.expect(cursor, b',')?;
                if cursor.eat(b'|') {
                    form = "replace".into();
                } else if cursor.eat(b'&') {
                    form = "extend".into();
                }
                name = asm.file_name(cursor)?;
                if name.is_empty() {
                    return Err(asm.error("the file needs a name, such as \"game.C\""));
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
            (SaveBinary | SaveHobeta, _) => 1..=2,
            (SaveDisk, "extend") => 2..=2,
            (SaveDisk, _) => 2..=4,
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
                SaveBinary
                    | SaveDevice
                    | SaveHex
                    | SavePlus3
                    | SaveSnapshot
                    | SaveTape
                    | SaveDisk
                    | SaveHobeta
            )
        {
            return Err(asm.needs_device());
        }
        asm.count_expansion(1 << 16);
        if !matches!(
            directive,
            Export | LabelsList | Size | EmptyTape | EmptyDisk
        ) {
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
            ramtop: self.devices.current().and_then(|device| device.ramtop),
        });
        Ok(())
    }
}

/// The name of a file to write, as a path. The caller of the assembler says how far it may lead.
pub(crate) fn output_path(name: &[u8]) -> Result<PathBuf, String> {
    let name = lossy(name).replace('\\', "/");
    let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
    // Windows takes a colon for a drive or a stream, and drops the dots and spaces that end a name.
    let is_plain = |part: &str| !part.contains(':') && !part.trim_matches(['.', ' ']).is_empty();
    let is_file = parts.clone().next_back().is_some_and(is_plain);
    let has_folders = parts.clone().all(|part| part == ".." || is_plain(part));
    if !is_file || !has_folders || name.contains(char::is_control) {
        return Err(format!("{name:?} cannot be the name of a file"));
    }
    let root = name.starts_with('/').then_some("/");
    Ok(root.into_iter().chain(parts).collect())
}

//! Boriel's ZX BASIC, QBasic, and AGD's scripts.

use tapesmith_source::{Diagnostic, Result};

use super::{Document, NOTICE};

/// What BLOAD reads. The address is the VGA's screen, as in most such files; a program gives its
/// own.
pub fn bsave(bytes: &[u8]) -> Result<Vec<u8>> {
    let Ok(length) = u16::try_from(bytes.len()) else {
        let error = Diagnostic::error(format!(
            "a BSAVE file holds at most 65535 bytes, not {}",
            bytes.len()
        ));
        return Err(error.help("write fewer frames to each file").into());
    };
    Ok([&[0xFD, 0x00, 0xA0, 0, 0][..], &length.to_le_bytes(), bytes].concat())
}

fn decimals(bytes: &[u8]) -> String {
    bytes
        .iter()
        .map(|byte| format!("{byte:02}"))
        .collect::<Vec<_>>()
        .join(",")
}

impl Document<'_> {
    pub(super) fn boriel(&mut self) {
        self.line(format!("' {NOTICE}\n"));
        for (suffix, value) in self.constants {
            let kind = if u16::try_from(*value).is_ok() {
                "UINTEGER"
            } else {
                "LONG"
            };
            self.line(format!("CONST {} AS {kind} = {value}", self.label(suffix)));
        }
        for table in self.tables.iter().filter(|table| !table.bytes.is_empty()) {
            // No comment can stand inside an array, so the pictures go with the offsets.
            for mark in &table.marks {
                for line in &mark.comment {
                    self.comment("'", line);
                }
                if !mark.label.is_empty() {
                    self.line(format!(
                        "CONST {} AS UINTEGER = {}",
                        self.label(&mark.label),
                        mark.offset
                    ));
                }
            }
            self.line("");
            self.comment("'", &table.about);
            self.line(format!(
                "DIM {}(0 TO {}) AS UBYTE => {{ _",
                self.label(table.label()),
                table.bytes.len() - 1
            ));
            let mut lines = table.runs().flat_map(|(_, lines)| lines).peekable();
            while let Some(bytes) = lines.next() {
                self.bytes(
                    "    ",
                    "$",
                    bytes,
                    if lines.peek().is_some() { ", _" } else { " _" },
                );
            }
            self.line("}");
        }
    }

    pub(super) fn qbasic(&mut self) -> Result<()> {
        self.line(format!("' {NOTICE}\n"));
        for (suffix, value) in self.constants {
            self.line(format!("CONST {} = {value}", self.qbasic_name(suffix)?));
        }
        for table in self.tables {
            self.line("");
            self.comment("'", &table.about);
            self.line(format!("{}:", self.qbasic_name(table.label())?));
            for (mark, lines) in table.runs() {
                for line in &mark.comment {
                    self.comment("'", line);
                }
                if !mark.label.is_empty() {
                    self.line(format!("{}:", self.qbasic_name(&mark.label)?));
                }
                for bytes in lines {
                    let words = bytes
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&pair| i16::from_le_bytes(pair).to_string());
                    let values = if table.is_words {
                        words.collect::<Vec<_>>().join(",")
                    } else {
                        decimals(bytes)
                    };
                    self.line(format!("DATA {values}"));
                }
            }
        }
        // QBasic takes a file with bare line feeds for one long line.
        self.text = self.text.replace('\n', "\r\n");
        Ok(())
    }

    /// QBasic's names have dots where others have underscores.
    fn qbasic_name(&self, suffix: &str) -> Result<String> {
        let name = self.label(suffix).replace('_', ".");
        if name.len() > 40 || name[..2].eq_ignore_ascii_case("fn") {
            let error = Diagnostic::error(format!("QBasic cannot have the name `{name}`"));
            return Err(error
                .note("its names have at most 40 characters, and do not start with FN")
                .help("give another `--name`")
                .into());
        }
        Ok(name)
    }

    pub(super) fn agd(&mut self, bytes: &[u8]) {
        let count = self
            .constants
            .iter()
            .find(|(suffix, _)| suffix == "frame_count")
            .map_or(1, |entry| entry.1);
        self.line(format!("DEFINESPRITE {count}"));
        for half in bytes.chunks(16) {
            self.line(format!(
                "    {}",
                half.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
            ));
        }
    }
}

//! C and Rust.

use super::{Data, Document, NOTICE};

impl Document<'_> {
    pub(super) fn header(&mut self) {
        let guard = format!("TAPESMITH_{}_H", self.name.to_ascii_uppercase());
        self.line(format!("#ifndef {guard}\n#define {guard}\n"));
        self.c("static ");
        self.line("\n#endif");
    }

    pub(super) fn c(&mut self, storage: &str) {
        self.line(format!("// {NOTICE}\n"));
        for (suffix, value) in self.constants {
            self.line(format!(
                "#define {} {value}",
                self.label(suffix).to_ascii_uppercase()
            ));
        }
        // C has no empty arrays.
        for table in self.tables.iter().filter(|table| !table.bytes.is_empty()) {
            let array = self.label(table.label());
            self.line("");
            self.comment("//", &table.about);
            self.line(format!(
                "{storage}const unsigned char {array}[{}] = {{",
                table.bytes.len()
            ));
            self.elements(table);
            self.line("};");
            for (label, offset) in self.places(table) {
                self.line(format!("#define {label} ({array} + {offset})"));
            }
        }
    }

    pub(super) fn rust(&mut self) {
        self.line(format!("// {NOTICE}\n"));
        for (suffix, value) in self.constants {
            let kind = if *value < 0 { "isize" } else { "usize" };
            self.line(format!(
                "pub const {}: {kind} = {value};",
                self.label(suffix).to_ascii_uppercase()
            ));
        }
        for table in self.tables {
            let array = self.label(table.label()).to_ascii_uppercase();
            self.line("");
            self.comment("///", &table.about);
            self.line(format!(
                "#[rustfmt::skip]\npub static {array}: [u8; {}] = [",
                table.bytes.len()
            ));
            self.elements(table);
            self.line("];");
            for (label, offset) in self.places(table) {
                self.line(format!(
                    "pub const {}: usize = {offset};",
                    label.to_ascii_uppercase()
                ));
            }
        }
    }

    fn elements(&mut self, table: &Data) {
        for (mark, lines) in table.runs() {
            for line in mark.comment.iter().chain([&mark.label]) {
                self.comment("    //", line);
            }
            for bytes in lines {
                self.bytes("    ", "0x", bytes, ",");
            }
        }
    }
}

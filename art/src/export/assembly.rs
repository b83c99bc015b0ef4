//! Assembly source, for each assembler's syntax.

use super::{Document, NOTICE};

/// In each pattern `@` stands for a name and `%` for a value.
pub struct Syntax {
    opening: &'static str,
    constant: &'static str,
    label: &'static str,
    bytes: &'static str,
    hex: &'static str,
}

pub const Z80: Syntax = Syntax {
    opening: "",
    constant: "@ equ %",
    label: "@:",
    bytes: "    db ",
    hex: "$",
};
pub const XA: Syntax = Syntax {
    opening: "",
    constant: "@ = %",
    label: "@",
    bytes: "    .byt ",
    hex: "$",
};
pub const Z88DK: Syntax = Syntax {
    opening: "    SECTION rodata_user\n\n",
    constant: "    PUBLIC _@\n    defc _@ = %",
    label: "    PUBLIC _@\n_@:",
    bytes: "    defb ",
    hex: "$",
};
pub const SDCC: Syntax = Syntax {
    opening: "    .module @\n    .area _CODE\n\n",
    constant: "_@ == %",
    label: "_@::",
    bytes: "    .db ",
    hex: "0x",
};
// cc65's C looks for a name with an underscore in front, and people's assembly for one without.
pub const CA65: Syntax = Syntax {
    opening: "    .rodata\n\n",
    constant: "    .export @ = %",
    label: "    .export @, _@ := @\n@:",
    bytes: "    .byte ",
    hex: "$",
};

impl Document<'_> {
    pub(super) fn assembly(&mut self, syntax: &Syntax) {
        self.line(format!("; {NOTICE}\n"));
        self.text.push_str(&syntax.opening.replace('@', self.name));
        for (suffix, value) in self.constants {
            self.line(
                syntax
                    .constant
                    .replace('@', &self.label(suffix))
                    .replace('%', &value.to_string()),
            );
        }
        for table in self.tables {
            self.line("");
            self.comment(";", &table.about);
            self.line(syntax.label.replace('@', &self.label(table.label())));
            for (mark, lines) in table.runs() {
                for line in &mark.comment {
                    self.comment(";", line);
                }
                if !mark.label.is_empty() {
                    self.line(syntax.label.replace('@', &self.label(&mark.label)));
                }
                for bytes in lines {
                    self.bytes(syntax.bytes, syntax.hex, bytes, "");
                }
            }
        }
    }
}

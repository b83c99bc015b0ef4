//! What stands in for the module `lua` when its feature is off.

use tapesmith_asm_core::engine::{Assembler, Cursor, Step};
use tapesmith_source::Diagnostic;

use crate::front::{Front, Hints};

pub(crate) struct Scripts;

impl Scripts {
    pub(crate) fn new(_: &Hints) -> Scripts {
        Scripts
    }

    pub(crate) fn begin_pass(&self) {}

    pub(crate) fn needs_another_pass(&self) -> bool {
        false
    }
}

impl Front<'_> {
    pub(crate) fn lua_block(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        asm.take_script();
        self.lua_file(asm, cursor)
    }

    pub(crate) fn lua_file(&mut self, asm: &mut Assembler, _: &mut Cursor) -> Step {
        let problem = Diagnostic::error("Lua needs the feature `lua`, which is off")
            .help("add it to the features of tapesmith-asset-compiler in Cargo.toml");
        Err(asm.report_unread(asm.site(), problem))
    }

    pub(crate) fn finish_scripts(&mut self, _: &mut Assembler) {}
}

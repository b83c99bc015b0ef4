//! Tapesmith's Z80 assembler and disassembler. It takes its own dialect, sjasmplus's and pasmo's.
//!
//! ```
//! use tapesmith_source::{File, Files};
//! use tapesmith_z80asm::{Dialect, Options, assemble, cost, disassemble};
//!
//! let source = File::new("main.asm", " org $8000\nstart: ld a,colour\n jr start\ncolour equ 2\n");
//! let assembly = assemble(&Files::new(), &[source], Dialect::Z80, &Options::default())?;
//! assert_eq!(assembly.bytes, [0x3E, 0x02, 0x18, 0xFC]);
//! assert_eq!(disassemble(&assembly.bytes[2..], 0x8002).unwrap().text, "jr $8000");
//! assert_eq!(cost("ld (hl),$ff").unwrap().cycles, 10);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! # How to add a directive or a test
//!
//! A directive is a name in `keywords.rs` and an arm in `directives.rs`. An instruction is a row in
//! `table.rs`, which serves the assembler, the disassembler and [`cost`] alike. A test is one file
//! in `asm-core/tests/cases/DIALECT/`, with what each line must give in its comment:
//! `;= 3E 02` for bytes, `;! some words` for an error and `;? some words` for a warning.

mod data;
mod device;
mod dialect;
mod directives;
mod disassemble;
mod fakes;
mod front;
mod instructions;
mod keywords;
mod labels;
#[cfg_attr(not(feature = "lua"), path = "lua/absent.rs")]
mod lua;
mod macros;
mod operand;
mod opt;
mod saves;
mod structs;
mod substitute;
mod table;
mod write;

use std::cell::RefCell;
use std::sync::Arc;

pub use dialect::Dialect;
pub use disassemble::disassemble;
pub use instructions::cost;
use tapesmith_asm_core::Externals;
use tapesmith_asm_core::engine::{self, run};
pub use tapesmith_asm_core::{Assembly, Contents, Cost, External, Instruction, Options, Save};
use tapesmith_source::{Diagnostic, File, Files, Result, Severity};

use crate::front::{Front, Hints};
use crate::lua::Scripts;

/// Assembles `sources`, joined in order. Included files are read through `files`.
pub fn assemble(
    files: &Files,
    sources: &[Arc<File>],
    dialect: Dialect,
    options: &Options,
) -> Result<Assembly> {
    opt::check(&options.opt)?;
    let hints = RefCell::new(Hints::default());
    let attempt = |given: &Hints| {
        let scripts = Scripts::new(given);
        run(dialect.syntax(), files, sources, options, |asm| {
            Front::new(asm, dialect, given, &hints, &scripts)
        })
    };
    let mut given = Hints::default();
    loop {
        let result = attempt(&given);
        let is_error = |problem: &Diagnostic| problem.severity == Severity::Error;
        let is_sound = result
            .as_ref()
            .is_ok_and(|made| !made.warnings.iter().any(is_error));
        if is_sound || *hints.borrow() == given {
            return result.map(|mut assembly| {
                assembly.warnings.extend(given.warning());
                assembly
            });
        }
        given = hints.borrow().clone();
    }
}

/// The value of one expression in the dialect `z80`. `externals` gives its names.
pub fn evaluate(text: &str, externals: Externals) -> Result<i32> {
    engine::evaluate(Dialect::Z80.syntax(), text, externals)
}

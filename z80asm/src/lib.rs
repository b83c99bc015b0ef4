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
//! in `asm-core/tests/assemblers/cases/DIALECT/`, with what each line must give in its comment:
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
use tapesmith_source::{File, Files, Result};

use crate::front::{Front, Hints};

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
        run(dialect.syntax(), files, sources, options, |asm| {
            Front::new(asm, dialect, given, &hints)
        })
    };
    let mut given = Hints::default();
    loop {
        match attempt(&given) {
            Err(_) if *hints.borrow() != given => given = hints.borrow().clone(),
            result => {
                return result.map(|mut assembly| {
                    assembly.warnings.extend(given.warning());
                    assembly
                });
            }
        }
    }
}

/// The value of one expression in the dialect `z80`. `externals` gives its names.
pub fn evaluate(text: &str, externals: Externals) -> Result<i32> {
    engine::evaluate(Dialect::Z80.syntax(), text, externals)
}

//! Tapesmith's NMOS 6502 assembler and disassembler. It takes the syntax of the OSDK's xa.
//!
//! ```
//! use tapesmith_6502asm::{Options, assemble, cost, disassemble};
//! use tapesmith_source::{File, Files};
//!
//! let source = File::new("main.s", "#define INK 3\n*=$600\nloop lda #INK:bne loop\n");
//! let assembly = assemble(&Files::new(), &[source], &Options::default())?;
//! assert_eq!(assembly.bytes, [0xA9, 0x03, 0xD0, 0xFC]);
//! assert_eq!(disassemble(&assembly.bytes[2..], 0x602).unwrap().text, "bne $0600");
//! assert_eq!(cost("sta ($f3),y").unwrap().cycles, 6);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! # How to add a directive or a test
//!
//! A directive is a name and an arm in `directives.rs`, or for one with a `#` in `preprocessor.rs`.
//! An instruction is a row in `table.rs`, which serves the assembler, the disassembler and [`cost`]
//! alike. A test is one file in `asm-core/tests/cases/xa/`, with what each line must
//! give in its comment: `;= A9 03` for bytes, `;! some words` for an error and `;? some words` for
//! a warning.

mod defines;
mod directives;
mod disassemble;
mod front;
mod instructions;
mod preprocessor;
mod table;

use std::sync::Arc;

pub use disassemble::disassemble;
pub use instructions::cost;
use tapesmith_asm_core::engine::Binary::*;
use tapesmith_asm_core::engine::{CharSet, Escapes, Family, Output, Syntax, precedences, run};
pub use tapesmith_asm_core::{Assembly, Cost, External, Instruction, Options};
use tapesmith_machine::Cpu;
use tapesmith_source::{File, Files, Result};

static XA: Syntax = Syntax {
    cpu: Cpu::M6502,
    family: Family::Xa,
    name_start: CharSet::LETTERS.with(b"@"),
    name: CharSet::WORD,
    escapes: Escapes::None,
    precedence: precedences(&[
        &[Either],
        &[Both],
        &[Or],
        &[Xor],
        &[And],
        &[Equal, Unequal],
        &[Less, Greater, AtMost, AtLeast],
        &[ShiftLeft, ShiftRight],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder],
    ]),
    sign_reach: u8::MAX,
    // So `<table+1` is the low byte of the sum.
    byte_reach: 0,
    words: &[],
    constants: &[],
    texts: &[],
    truth: 1,
    mask: -1,
    strict_bytes: true,
    strict: false,
    output: Output::LoadedJoined,
    origin: 0x1000,
    disassemble,
};

/// Assembles `sources`, joined in order. Included files are read through `files`.
pub fn assemble(files: &Files, sources: &[Arc<File>], options: &Options) -> Result<Assembly> {
    run(&XA, files, sources, options, front::Front::new)
}

//! Writing 6502 code. Times are over a background of plain pixels.

use std::sync::LazyLock;

use tapesmith_asm_core::Cost;
use tapesmith_machine::Family;

use crate::assembler::Dialect;
use crate::codegen::code::Syntax;
pub(super) use crate::codegen::code::ops;
pub(super) use crate::codegen::cost::Cycles;
use crate::runtime::Runtime;

pub struct M6502;

pub type Code = crate::codegen::code::Code<M6502>;

impl Syntax for M6502 {
    const COLON: &str = "";
    const OPEN: &str = ".(\n";
    const CLOSE: &str = ".)\n";

    fn cost(instruction: &str) -> Option<Cost> {
        static SCRATCH: LazyLock<Vec<&str>> = LazyLock::new(|| {
            Runtime::of(Family::Oric)
                .scratch()
                .map(|(name, _)| name)
                .collect()
        });
        // The assembler's table takes any name for an address outside page zero.
        let (mnemonic, operand) = instruction.split_once(' ').unwrap_or((instruction, ""));
        if SCRATCH.contains(&operand.split('+').next().unwrap_or_default()) {
            Dialect::Xa.cost(&format!("{mnemonic} 0"))
        } else {
            Dialect::Xa.cost(instruction)
        }
    }
}

impl Code {
    /// What a branch costs more when it is taken. At worst it crosses a page.
    pub fn taken() -> Cycles {
        let extra = Cycles::exactly(Code::extra_if_taken("bne 0"));
        Cycles {
            worst: extra.worst + 1.0,
            ..extra
        }
    }

    /// Adds an indexed read, whose index is typically `index`.
    pub fn indexed(&mut self, instruction: &str, index: usize) {
        self.ops(instruction);
        self.chance += Cycles {
            mean: index as f64 / 256.0,
            worst: 1.0,
        };
    }

    /// Adds `branch` over `instructions`, which run with the given chance.
    pub fn unless(&mut self, branch: &str, label: &str, instructions: &str, chance: f64) {
        ops!(self, "{branch} {label}");
        let before = self.take();
        self.ops(instructions);
        let run = self.take();
        self.label(label);
        let taken = Code::taken();
        let mean = chance * run.mean + (1.0 - chance) * taken.mean;
        self.chance = before
            + Cycles {
                mean,
                worst: run.worst.max(taken.worst),
            };
    }
}

/// `label`, or `label+offset`.
pub fn plus(label: &str, offset: usize) -> String {
    if offset == 0 {
        label.into()
    } else {
        format!("{label}+{offset}")
    }
}

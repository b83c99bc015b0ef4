//! The cycles of one path through the Spectrum's bundled routines, added up from the instruction
//! table.
//!
//! Generated code calls these routines, and its cost must follow when someone edits one.

use std::collections::HashMap;

use tapesmith_machine::Family;

use super::Runtime;
use crate::assembler::Dialect;

/// A line that has an instruction or a directive.
struct Statement {
    text: &'static str,
    /// The global label that its local ones belong to.
    scope: &'static str,
}

/// The Spectrum's routines, as statements to follow.
pub(crate) struct Tracer {
    statements: Vec<Statement>,
    labels: HashMap<String, usize>,
}

impl Tracer {
    pub fn new() -> Tracer {
        let mut tracer = Tracer {
            statements: Vec::new(),
            labels: HashMap::new(),
        };
        let mut scope = "";
        for line in Runtime::of(Family::Spectrum)
            .linked()
            .flat_map(|source| source.text.lines())
        {
            let mut text = line.split(';').next().unwrap_or_default();
            if let Some((label, rest)) = text.split_once(':') {
                if !label.starts_with('.') {
                    scope = label;
                }
                tracer
                    .labels
                    .insert(whole_name(scope, label), tracer.statements.len());
                text = rest;
            }
            if !text.trim().is_empty() {
                tracer.statements.push(Statement {
                    text: text.trim(),
                    scope,
                });
            }
        }
        tracer
    }

    /// The cycles from `label` through its return. `taken` lists in order the instructions that
    /// branch or repeat, as the source spells them. Any other that has a choice goes straight on.
    pub fn cycles(&self, label: &str, taken: &[&str]) -> u32 {
        let mut taken = taken.iter().peekable();
        let mut returns = Vec::new();
        let mut at = self.labels[label];
        let mut cycles = 0;
        loop {
            let Statement { text, scope } = self.statements[at];
            let cost = Dialect::Z80
                .cost(text)
                .unwrap_or_else(|| panic!("cannot time `{text}` in `{scope}`"));
            let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
            let is_conditional = match mnemonic {
                "jp" | "jr" | "call" => operands.contains(','),
                "ret" => !operands.is_empty(),
                _ => cost.cycles != cost.cycles_taken,
            };
            let goes = !is_conditional || taken.next_if(|&&next| next == text).is_some();
            cycles += if goes { cost.cycles_taken } else { cost.cycles };
            let target =
                || self.labels[&whole_name(scope, operands.rsplit(',').next().unwrap_or_default())];
            at = match mnemonic {
                _ if !goes => at + 1,
                "jp" | "jr" | "djnz" => target(),
                "call" => {
                    returns.push(at + 1);
                    target()
                }
                "ret" => match returns.pop() {
                    Some(caller) => caller,
                    None => break,
                },
                // A block instruction that repeats.
                _ if is_conditional => at,
                _ => at + 1,
            };
        }
        assert!(
            taken.next().is_none(),
            "`{label}` does not take every branch that was listed"
        );
        cycles
    }
}

fn whole_name(scope: &str, label: &str) -> String {
    if label.starts_with('.') {
        format!("{scope}{label}")
    } else {
        label.into()
    }
}

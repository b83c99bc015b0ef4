//! The quickest instructions that change one screen byte at HL, and the constants worth a register.

use super::art::{Byte, Grid};
use super::code::{Code, ops};

/// Any constant that has `bits` where `care` is set.
#[derive(Clone, Copy)]
struct Operand {
    bits: u8,
    care: u8,
}

impl Operand {
    fn accepts(self, value: u8) -> bool {
        (value ^ self.bits) & self.care == 0
    }

    fn values(self) -> impl Iterator<Item = u8> {
        let free = !self.care;
        std::iter::successors(Some(free), move |&some| {
            (some != 0).then(|| (some - 1) & free)
        })
        .map(move |some| self.bits & self.care | some)
    }
}

/// Operations in order, each with its constant. `ld` stores it.
type Form = Vec<(&'static str, Operand)>;

/// The ways to do `byte` that take equally long. There are none if one bit instruction does it.
fn forms(byte: Byte) -> Vec<Form> {
    let Byte { keep, flip } = byte;
    let set = flip & !keep;
    let clear = !flip & !keep;
    let exactly = |bits| Operand { bits, care: 0xFF };
    let toggles = flip & keep != 0;
    if keep == 0 {
        vec![vec![("ld", exactly(flip))]]
    } else if keep == 0xFF {
        vec![vec![("xor", exactly(flip))]]
    } else if toggles {
        vec![vec![("and", exactly(keep)), ("xor", exactly(flip))]]
    } else if keep.count_zeros() == 1 {
        Vec::new()
    } else if clear == 0 {
        vec![vec![("or", exactly(set))]]
    } else if set == 0 {
        vec![vec![("and", exactly(keep))]]
    } else {
        // A bit that the second operation decides does not matter to the first.
        vec![
            vec![
                (
                    "and",
                    Operand {
                        bits: keep,
                        care: !set,
                    },
                ),
                ("or", exactly(set)),
            ],
            vec![
                (
                    "or",
                    Operand {
                        bits: set,
                        care: !clear,
                    },
                ),
                ("and", exactly(!clear)),
            ],
            vec![("or", exactly(!keep)), ("xor", exactly(clear))],
        ]
    }
}

/// The constants that a routine keeps in registers.
pub struct Constants(Vec<(char, u8)>);

impl Constants {
    /// Fills as many of `registers` as pay for their loading, each with the value that serves most
    /// bytes.
    pub fn choose(grid: &Grid, registers: &[char]) -> Constants {
        let bytes: Vec<_> = grid
            .iter()
            .flatten()
            .filter(|byte| !byte.is_clear())
            .map(|&byte| forms(byte))
            .collect();
        let mut constants = Constants(Vec::new());
        for &register in registers {
            let mut uses = [0; 256];
            let mut counted = [usize::MAX; 256];
            let mut most_used = (0, 0);
            for (index, forms) in bytes.iter().enumerate() {
                let best = forms.iter().map(|form| constants.hits(form)).max();
                let operands = forms
                    .iter()
                    .filter(|form| Some(constants.hits(form)) == best)
                    .flatten();
                for (_, operand) in
                    operands.filter(|(_, operand)| constants.register(*operand).is_none())
                {
                    for value in operand.values().map(usize::from) {
                        if counted[value] != index {
                            counted[value] = index;
                            uses[value] += 1;
                            most_used = most_used.max((uses[value], value as u8));
                        }
                    }
                }
            }
            // A use saves 3 T. A load takes 7, or 3 as the second of a pair.
            let least = if constants.0.len() % 2 == 1 && matches!(register, 'd' | 'b') {
                2
            } else {
                3
            };
            let (count, value) = most_used;
            if count < least {
                break;
            }
            constants.0.push((register, value));
        }
        constants
    }

    fn register(&self, operand: Operand) -> Option<char> {
        self.0
            .iter()
            .find(|&&(_, value)| operand.accepts(value))
            .map(|&(register, _)| register)
    }

    fn hits(&self, form: &Form) -> usize {
        form.iter()
            .filter(|(_, operand)| self.register(*operand).is_some())
            .count()
    }

    pub fn load(&self, code: &mut Code) {
        for pair in self.0.chunks(2) {
            match *pair {
                [(low, first), (high, second)]
                    if matches!((high, low), ('d', 'e') | ('b', 'c')) =>
                {
                    ops!(code, "ld {high}{low},${second:02X}{first:02X}");
                }
                _ => pair
                    .iter()
                    .for_each(|(register, value)| ops!(code, "ld {register},${value:02X}")),
            }
        }
    }

    /// Does `byte`, which is not clear, to (HL).
    pub fn apply(&self, code: &mut Code, byte: Byte) {
        let forms = forms(byte);
        let Some(form) = forms.iter().rev().max_by_key(|form| self.hits(form)) else {
            let bit = (!byte.keep).trailing_zeros();
            return ops!(
                code,
                "{} {bit},(hl)",
                if byte.flip == 0 { "res" } else { "set" }
            );
        };
        let spell = |operand| {
            self.register(operand)
                .map_or(format!("${:02X}", operand.bits), String::from)
        };
        match form[0] {
            ("ld", operand) => return ops!(code, "ld (hl),{}", spell(operand)),
            (operation, operand) => ops!(code, "ld a,{} : {operation} (hl)", spell(operand)),
        }
        for &(operation, operand) in &form[1..] {
            ops!(code, "{operation} {}", spell(operand));
        }
        code.ops("ld (hl),a");
    }
}

//! The quickest instructions that change one screen byte, and the constants worth a register.

use super::art::Byte;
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

/// Whether `set` or `res` does `byte`.
pub fn is_one_bit(byte: Byte) -> bool {
    byte.keep.count_zeros() == 1 && byte.flip & byte.keep == 0
}

/// How many more cycles `byte` takes through DE, which has no `set`, `res` or store of a constant.
pub fn slower_through_de(byte: Byte) -> u32 {
    match byte.keep {
        0 => 4,
        _ if is_one_bit(byte) => 6,
        _ => 0,
    }
}

/// If the lowest bit alone differs from the rest of those that `byte` decides: a byte that makes
/// them all alike, and the instruction that then changes that bit.
fn counted(byte: Byte) -> Option<(Byte, &'static str)> {
    let Byte { keep, flip } = byte;
    if keep == 0 || keep & 1 != 0 || is_one_bit(byte) {
        None
    } else if flip == 1 {
        Some((Byte { keep, flip: 0 }, "inc a"))
    } else if flip == !keep - 1 {
        Some((Byte { keep, flip: !keep }, "dec a"))
    } else {
        None
    }
}

/// The ways to do `byte`, or what [`counted`] leaves of it, that take equally long.
fn forms(byte: Byte) -> Vec<Form> {
    let byte = counted(byte).map_or(byte, |(alike, _)| alike);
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
            vec![("and", exactly(keep)), ("sub", exactly(set.wrapping_neg()))],
            vec![
                ("or", exactly(!keep)),
                ("add a,", exactly(clear.wrapping_neg())),
            ],
        ]
    }
}

/// How many of the operands for `byte` a register can stand for, by the value that it holds.
pub fn constant_uses(byte: Byte) -> [u8; 256] {
    let mut uses = [0; 256];
    for form in forms(byte) {
        for value in form.iter().flat_map(|(_, operand)| operand.values()) {
            let hits = form.iter().filter(|(_, operand)| operand.accepts(value));
            let most = &mut uses[usize::from(value)];
            *most = (hits.count() as u8).max(*most);
        }
    }
    uses
}

/// The constants that a routine keeps in registers.
#[derive(Default, PartialEq, Eq)]
pub struct Constants(Vec<(char, u8)>);

impl Constants {
    /// One in C, or none.
    pub fn in_c(value: Option<u8>) -> Constants {
        Constants(value.map(|value| ('c', value)).into_iter().collect())
    }

    /// Fills as many of `registers` as pay for their loading, each with the value that serves most
    /// bytes.
    pub fn choose(grid: &[Vec<Byte>], registers: &[char]) -> Constants {
        let bytes: Vec<_> = grid
            .iter()
            .flatten()
            .filter(|&&byte| !byte.is_clear() && !is_one_bit(byte))
            .map(|&byte| forms(byte))
            .collect();
        let mut constants = Constants::default();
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

    /// Does `byte`, which is not clear, to the screen at HL, or at DE if `is_de`.
    pub fn apply(&self, code: &mut Code, byte: Byte, is_de: bool) {
        if is_one_bit(byte) && !is_de {
            let operation = if byte.flip == 0 { "res" } else { "set" };
            return ops!(code, "{operation} {},(hl)", byte.keep.trailing_ones());
        }
        let forms = forms(byte);
        let best = forms.iter().rev().max_by_key(|form| self.hits(form));
        let form = best.expect("every byte has a form");
        let spell = |operand| {
            self.register(operand)
                .map_or(format!("${:02X}", operand.bits), String::from)
        };
        let screen = if is_de { "(de)" } else { "(hl)" };
        if let [("ld", operand)] = form[..] {
            return match is_de {
                true => ops!(code, "ld a,{} : ld (de),a", spell(operand)),
                false => ops!(code, "ld (hl),{}", spell(operand)),
            };
        }
        ops!(code, "ld a,{screen}");
        for &(operation, operand) in form {
            let gap = if operation.ends_with(',') { "" } else { " " };
            ops!(code, "{operation}{gap}{}", spell(operand));
        }
        code.ops(counted(byte).map_or("", |(_, instruction)| instruction));
        ops!(code, "ld {screen},a");
    }
}

//! sjasmplus's other spellings, and its fake instructions, each of which stands for a few real
//! ones.

use tapesmith_asm_core::engine::Assembler;
use tapesmith_asm_core::engine::Warning;
use tapesmith_source::Diagnostic;

use crate::Dialect;
use crate::front::{Fakes, Front};
use crate::keywords;
use crate::operand::Operand;
use crate::operand::OperandKind::{self, *};
use crate::table::Mnemonic;

type Real = (&'static str, Vec<Operand>);

fn real(name: &'static str, kinds: &[OperandKind]) -> Real {
    (name, kinds.iter().map(|&kind| kind.into()).collect())
}

impl Front<'_> {
    /// Emits what a fake instruction stands for, if this is one.
    pub(crate) fn fake(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &Mnemonic,
        operands: &[Operand],
    ) -> bool {
        if self.dialect == Dialect::Pasmo {
            return mnemonic.name == "ld" && self.mixed_halves(asm, mnemonic, operands);
        }
        let Some(reals) = expand(mnemonic.name, operands) else {
            return false;
        };
        let exists = |(name, operands): &Real| {
            let kinds =
                [0, 1, 2].map(|index| operands.get(index).map_or(Nothing, |operand| operand.kind));
            keywords::mnemonic(name).find(kinds).is_some()
        };
        if !reals.iter().all(exists) {
            return false;
        }
        if reals.len() > 1 {
            let message = format!(
                "this is a fake instruction, which stands for {} real ones",
                reals.len()
            );
            match self.flags.fakes {
                Fakes::Allowed => {}
                Fakes::Warned => _ = asm.warn(Warning::FAKE, Diagnostic::warning(message)),
                Fakes::Refused => {
                    _ = asm.report(Diagnostic::error(message).help("`opt` has turned them off"))
                }
            }
        }
        reals
            .iter()
            .all(|(name, operands)| self.emit(asm, keywords::mnemonic(name), operands))
    }

    /// pasmo takes `ld h,ixl`, whose prefix makes it `ld ixh,ixl`, and ROMs were built so.
    fn mixed_halves(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &Mnemonic,
        operands: &[Operand],
    ) -> bool {
        let [to, from] = *operands else { return false };
        let (high, low) = if to.kind.prefix() | from.kind.prefix() == Ix.prefix() {
            (Ixh, Ixl)
        } else {
            (Iyh, Iyl)
        };
        let halves = [to.kind, from.kind].map(|kind| {
            if kind == H {
                high
            } else if kind == L {
                low
            } else {
                kind
            }
        });
        let is_mixed = halves.iter().all(|half| [high, low].contains(half));
        if is_mixed {
            let message = format!(
                "no such instruction exists; these bytes are `ld {},{}`",
                halves[0].text(),
                halves[1].text()
            );
            asm.warn(
                Warning::HALVES,
                Diagnostic::warning(message).help("go through another register, such as A"),
            );
        }
        is_mixed && self.emit(asm, mnemonic, &halves.map(Into::into))
    }
}

fn expand(name: &'static str, operands: &[Operand]) -> Option<Vec<Real>> {
    let kinds: Vec<_> = operands.iter().map(|operand| operand.kind).collect();
    let swap = || real("ex", &[De, Hl]);
    Some(match (name, &kinds[..]) {
        ("ex", [Af] | [Af, Af]) => vec![real("ex", &[Af, OtherAf])],
        ("ex", [Hl, De]) => vec![swap()],
        ("ex", &[pair, AtSp]) => vec![real("ex", &[AtSp, pair])],
        ("jp", [Hl]) => vec![real("jp", &[AtHl])],
        ("jp", [Ix]) => vec![real("jp", &[AtIx])],
        ("jp", [Iy]) => vec![real("jp", &[AtIy])],
        ("sla", [Hl]) => vec![real("add", &[Hl, Hl])],
        ("rl" | "sla" | "sll", [pair @ (Bc | De | Hl)]) => pair
            .halves()
            .map(|(high, low)| vec![real(name, &[low]), real("rl", &[high])])?,
        ("rr" | "sra" | "srl", [pair @ (Bc | De | Hl)]) => pair
            .halves()
            .map(|(high, low)| vec![real(name, &[high]), real("rr", &[low])])?,
        ("sub", &[Hl, pair]) => vec![real("or", &[A]), real("sbc", &[Hl, pair])],
        ("add" | "adc" | "sbc" | "sub", &[De, pair]) => {
            let pair = match pair {
                De => Hl,
                Hl => De,
                other => other,
            };
            match name {
                "sub" => vec![real("or", &[A]), swap(), real("sbc", &[Hl, pair]), swap()],
                _ => vec![swap(), real(name, &[Hl, pair]), swap()],
            }
        }
        ("ld", &[to @ (Hl | Ix | Iy), from @ (Hl | Ix | Iy)]) if to != from => {
            vec![real("push", &[from]), real("pop", &[to])]
        }
        ("ld", &[to, from]) if to.halves().and(from.halves()).is_some() => {
            let to = to.halves()?;
            let from = from.halves()?;
            vec![real("ld", &[to.0, from.0]), real("ld", &[to.1, from.1])]
        }
        ("ld" | "ldi" | "ldd", [_, _]) => through_pointer(name, operands[0], operands[1])?,
        _ => return None,
    })
}

/// Loads and stores of a pair, and those that step the pointer afterwards.
fn through_pointer(name: &str, to: Operand, from: Operand) -> Option<Vec<Real>> {
    let pointer_of = |kind| {
        [(AtHl, Hl), (AtDe, De), (AtBc, Bc), (AtIx, Ix), (AtIy, Iy)]
            .into_iter()
            .find(|pair| pair.0 == kind)
    };
    let is_store = pointer_of(to.kind).is_some();
    let (memory, other) = if is_store { (to, from) } else { (from, to) };
    let (_, pointer) = pointer_of(memory.kind)?;
    let load = |other: Operand, offset| {
        let memory = Operand {
            value: memory.value.plus(offset),
            ..memory
        };
        (
            "ld",
            if is_store {
                vec![memory, other]
            } else {
                vec![other, memory]
            },
        )
    };
    let up = || real("inc", &[pointer]);
    let down = || real("dec", &[pointer]);
    let halves = other
        .kind
        .halves()
        .map(|(high, low)| (Operand::from(high), Operand::from(low)));
    Some(match (name, halves) {
        _ if other.kind == pointer => return None,
        ("ldi", None) => vec![load(other, 0), up()],
        ("ldd", None) => vec![load(other, 0), down()],
        ("ldi", Some((high, low))) => vec![load(low, 0), up(), load(high, 0), up()],
        ("ld", Some((high, low))) if pointer == Hl => {
            vec![load(low, 0), up(), load(high, 0), down()]
        }
        ("ld", Some((high, low))) => vec![load(low, 0), load(high, 1)],
        _ => return None,
    })
}

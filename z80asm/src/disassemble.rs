//! From bytes back to source, by the same table.

use tapesmith_asm_core::Instruction;

use crate::operand::{KINDS, OperandKind};
use crate::table::{Form, MNEMONICS, Pattern, Slot};

/// The instruction at the start of `bytes`, which lie at `address`. None if they end too soon, or
/// are an idle prefix or a duplicate opcode that no source gives.
pub fn disassemble(bytes: &[u8], address: u16) -> Option<Instruction> {
    let (index, rest) = match bytes {
        [index @ (0xDD | 0xFD), rest @ ..] => (*index, rest),
        _ => (0, bytes),
    };
    let (prefix, opcode, values) = match rest {
        [0xCB, after @ ..] if index != 0 => (0xCB, *after.get(1)?, after),
        [prefix @ (0xCB | 0xED), after @ ..] => (*prefix, *after.first()?, &after[1..]),
        _ => (0, *rest.first()?, &rest[1..]),
    };
    let forms = MNEMONICS
        .iter()
        .flat_map(|mnemonic| mnemonic.forms.iter().map(|form| (mnemonic.name, form)));
    let (name, form, kinds) = forms
        .filter(|(_, form)| form.prefix == prefix)
        .find_map(|(name, form)| Some((name, form, kinds_of(form, opcode, index)?)))?;
    let length = form.length() + usize::from(index != 0);
    let mut values = values.iter().copied();
    let next = address.wrapping_add(length as u16);
    let mut text = String::from(name);
    for (pattern, kind) in form
        .operands
        .iter()
        .zip(kinds)
        .filter(|&(_, kind)| kind != OperandKind::Nothing)
    {
        text.push(if text.len() == name.len() { ' ' } else { ',' });
        text += &operand_text(pattern, kind, opcode, &mut values, next)?;
    }
    Some(Instruction {
        text,
        length,
        cycles: form.cycles.into(),
        cycles_taken: form.cycles_taken.into(),
    })
}

/// The operands with which `form` gives this opcode and this index prefix.
fn kinds_of(form: &Form, opcode: u8, index: u8) -> Option<[OperandKind; 3]> {
    let open_bits = form
        .operands
        .iter()
        .fold(0, |bits, pattern| bits | pattern.mask);
    if opcode & !open_bits != form.opcode {
        return None;
    }
    let [first, second, third] = form.operands.each_ref().map(|pattern| {
        let has_code = |kind: OperandKind| {
            kind == OperandKind::Number
                || (opcode ^ kind.code() << pattern.shift) & pattern.mask == 0
        };
        let mut kinds = KINDS
            .iter()
            .map(|&(kind, ..)| kind)
            .filter(|kind| pattern.kinds & kind.bit() != 0);
        kinds.find(|&kind| has_code(kind) && [0, index].contains(&kind.prefix()))
    });
    let kinds = [first?, second?, third?];
    kinds
        .iter()
        .any(|kind| kind.prefix() == index)
        .then_some(kinds)
}

fn operand_text(
    pattern: &Pattern,
    kind: OperandKind,
    opcode: u8,
    values: &mut impl Iterator<Item = u8>,
    next: u16,
) -> Option<String> {
    let bits = opcode & pattern.mask;
    let number = match pattern.slot {
        Slot::Zero if kind == OperandKind::Number => "0".into(),
        Slot::None | Slot::Zero => kind.text().into(),
        Slot::Byte => format!("${:02X}", values.next()?),
        Slot::Word => format!(
            "${:04X}",
            u16::from_le_bytes([values.next()?, values.next()?])
        ),
        Slot::Branch => format!(
            "${:04X}",
            next.wrapping_add_signed((values.next()? as i8).into())
        ),
        Slot::Displacement => format!("{}{:+})", &kind.text()[..3], values.next()? as i8),
        Slot::Bit => (bits >> 3).to_string(),
        Slot::Restart => format!("${bits:02X}"),
        Slot::Mode => ["0", "0", "1", "2"][usize::from(bits >> 3)].into(),
    };
    Some(if kind == OperandKind::AtNumber {
        format!("({number})")
    } else {
        number
    })
}

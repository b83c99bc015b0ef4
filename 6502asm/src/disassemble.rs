//! From bytes back to source, by the same table.

use tapesmith_asm_core::Instruction;

use crate::table::{DOCUMENTED, MODES, Mode, UNDOCUMENTED};

/// The instruction at the start of `bytes`, which lie at `address`. None if they end too soon, or
/// are a duplicate opcode that no source gives.
pub fn disassemble(bytes: &[u8], address: u16) -> Option<Instruction> {
    let opcode = *bytes.first()?;
    let (mnemonic, &(mode, pattern, length, _)) =
        DOCUMENTED.iter().chain(UNDOCUMENTED).find_map(|mnemonic| {
            Some((
                mnemonic,
                MODES
                    .iter()
                    .find(|(mode, ..)| mnemonic.opcode(*mode) == Some(opcode))?,
            ))
        })?;
    let operand = match *bytes.get(1..length)? {
        [offset] if mode == Mode::Relative => {
            format!(
                " ${:04X}",
                address
                    .wrapping_add(2)
                    .wrapping_add_signed((offset as i8).into())
            )
        }
        [byte] if mode == Mode::Immediate => format!(" #${byte:02X}"),
        [byte] => format!(" {}", pattern.replace("zp", &format!("${byte:02X}"))),
        [low, high] => {
            // Without the mark, an address in page zero would assemble to the shorter form.
            let mark =
                if high == 0 && mode != Mode::Indirect && mnemonic.opcode(Mode::Zero).is_some() {
                    "!"
                } else {
                    ""
                };
            format!(
                " {}",
                pattern.replace("abs", &format!("{mark}${high:02X}{low:02X}"))
            )
        }
        _ => String::new(),
    };
    let (cycles, cycles_taken) = mnemonic.cycles(mode);
    Some(Instruction {
        text: format!("{}{operand}", mnemonic.name),
        length,
        cycles,
        cycles_taken,
    })
}

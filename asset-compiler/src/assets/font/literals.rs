//! Finding the texts in a program's own source that it passes to a font's routines.
//!
//! It follows the plain case: the text's address is loaded as a number, and nothing but other loads
//! and stores comes between that and the call. The emulator's crash check covers the rest.

use std::collections::HashMap;

use tapesmith_art::screen::Font;
use tapesmith_machine::Cpu;
use tapesmith_program::header::Holder;
use tapesmith_program::{Line, Program};
use tapesmith_source::{Diagnostic, Result};

use crate::link::Layout;

/// How many instructions before a call are looked at.
const MAX_LOOK_BACK: usize = 12;

/// A call whose text is known.
pub(super) struct Call<'a> {
    line: &'a Line,
    text: u16,
}

/// The calls of, and jumps to, the routine at `routine`, which takes its text in `holder`.
pub(super) fn calls<'a>(
    program: &'a Program,
    layout: &Layout,
    routine: u16,
    holder: Holder,
) -> Vec<Call<'a>> {
    let variable = match holder {
        Holder::Variable(name) => layout.labels.get(name).map(|at| at.cpu),
        _ => None,
    };
    let mut calls = Vec::new();
    for (index, line) in program.lines.iter().enumerate() {
        if !line.is_code || line.size != 3 {
            continue;
        }
        let &[opcode, low, high] = program.bytes_of(line) else {
            continue;
        };
        if u16::from_le_bytes([low, high]) != routine {
            continue;
        }
        let before = instructions_before(program, index);
        let text = match (program.cpu, opcode) {
            // CALL and JP; JSR and JMP.
            (Cpu::Z80, 0xCD | 0xC3) => z80_hl(&before),
            (Cpu::M6502, 0x20 | 0x4C) => m6502_pointer(&before, variable),
            _ => None,
        };
        calls.extend(text.map(|text| Call { line, text }));
    }
    calls
}

/// The instructions that run straight into a line, the nearest first.
fn instructions_before(program: &Program, index: usize) -> Vec<&[u8]> {
    let pairs = program.lines[..=index].windows(2).rev();
    let leads_on = |pair: &&[Line]| {
        pair[0].is_code
            && pair[0].bank == pair[1].bank
            && u32::from(pair[0].address) + pair[0].size == u32::from(pair[1].address)
    };
    let run = pairs.take_while(leads_on).take(MAX_LOOK_BACK);
    run.map(|pair| program.bytes_of(&pair[0])).collect()
}

fn z80_hl(before: &[&[u8]]) -> Option<u16> {
    for instruction in before {
        match instruction {
            &&[0x21, low, high] => return Some(u16::from_le_bytes([low, high])),
            // Loads of A, BC, DE and their halves, and a store of A.
            [
                0x01 | 0x06 | 0x0E | 0x11 | 0x16 | 0x1E | 0x32 | 0x3A | 0x3E,
                ..,
            ]
            | [0x40..=0x5F | 0x78..=0x7F]
            | [0xED, 0x4B | 0x5B, ..] => {}
            _ => return None,
        }
    }
    None
}

/// The word at `variable`, or else in A and X.
fn m6502_pointer(before: &[&[u8]], variable: Option<u16>) -> Option<u16> {
    // The low two bits of these opcodes tell Y, A and X apart.
    let mut registers = [None; 3];
    let mut memory = HashMap::new();
    for instruction in before.iter().rev() {
        match **instruction {
            [0xA9, value] => registers[1] = Some(value),
            [opcode @ (0xA0 | 0xA2), value] => registers[usize::from(opcode & 3)] = Some(value),
            [opcode @ (0xA4..=0xA6 | 0xAC..=0xAE), ..] => registers[usize::from(opcode & 3)] = None,
            [0x84..=0x86, _] => {}
            [opcode @ 0x8C..=0x8E, low, high] => {
                let value = registers[usize::from(opcode & 3)];
                memory.insert(u16::from_le_bytes([low, high]), value);
            }
            _ => (registers, memory) = Default::default(),
        }
    }
    let [low, high] = match variable {
        Some(at) => [at, at.wrapping_add(1)].map(|at| memory.get(&at).copied().flatten()),
        None => [registers[1], registers[2]],
    };
    Some(u16::from_le_bytes([low?, high?]))
}

impl Call<'_> {
    /// Reads the text for as long as it lies in the program's lists of bytes.
    pub fn check(&self, program: &Program, font: &Font, routine: &str) -> Result<()> {
        let mut address = u32::from(self.text);
        while let Some(line) = self.list_at(program, address) {
            let start = address as usize - usize::from(line.address);
            for &code in program.bytes_of(line).iter().skip(start) {
                match code {
                    0 => return Ok(()),
                    b'\n' | b'\r' => {}
                    _ if font.glyphs.contains_key(&code) => {}
                    _ => {
                        let error = lacks(font, code).at(line.place.clone());
                        let place = self.line.place.clone();
                        return Err(error
                            .also(place, format!("`{routine}` gets it here"))
                            .into());
                    }
                }
            }
            address = u32::from(line.address) + line.size;
        }
        Ok(())
    }

    fn list_at<'p>(&self, program: &'p Program, address: u32) -> Option<&'p Line> {
        let holds = |line: &&Line| {
            let start = u32::from(line.address);
            !line.is_code
                && (line.bank.is_none() || line.bank == self.line.bank)
                && (start..start + line.size).contains(&address)
        };
        program.lines.iter().find(holds)
    }
}

fn lacks(font: &Font, code: u8) -> Diagnostic {
    if code.is_ascii_graphic() {
        return font.lacks(code.into());
    }
    let help =
        "end the text with 0, and put one with letters outside ASCII in the font's `strings`";
    Diagnostic::error(format!("the font has no glyph for the code {code}")).help(help)
}

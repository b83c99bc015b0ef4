//! Finding the instructions and data that hold an address in a part, for the crash check.
//!
//! Everything is assembled once more, with the labels of part number N moved up by N pages. A byte
//! that then grows by N is the high byte of an address in that part.

use std::collections::HashMap;

use tapesmith_asm_core::External;
use tapesmith_machine::{Cpu, overlaps};
use tapesmith_program::{Line, Mention, MentionKind, Part, Program};
use tapesmith_source::Result;

use crate::link::Layout;
use crate::pipeline::Pipeline;
use crate::pipeline::choose::Chosen;
use crate::pipeline::program::UserProgram;

fn moved(address: u16, part: Option<usize>) -> u16 {
    address.wrapping_add(part.map_or(0, |part| 256 * (part as u16 + 1)))
}

/// The part that each of the build's labels lies in, if it does.
pub(super) fn parts_by_label<'c>(chosen: &'c Chosen) -> HashMap<&'c str, usize> {
    let mut parts = HashMap::new();
    for (index, pieces) in chosen.layout.parts.iter().enumerate() {
        let labels = pieces.iter().flat_map(|piece| &piece.object.labels);
        parts.extend(labels.map(|(label, _)| (label.as_str(), index)));
    }
    let aliases = &chosen.objects.aliases;
    for alias in aliases.keys() {
        let chain = std::iter::successors(Some(alias), |&name| aliases.get(name));
        let label = chain.take(aliases.len() + 1).last();
        if let Some(&part) = label.and_then(|label| parts.get(label.as_str())) {
            parts.insert(alias, part);
        }
    }
    parts
}

impl Pipeline<'_> {
    /// `address` knows the names that the program has and the layout lacks, such as `free_start`.
    pub(super) fn mentions(
        &self,
        chosen: &Chosen,
        all: &[Part],
        address: &dyn Fn(&str) -> Option<u16>,
    ) -> Result<Vec<Mention>> {
        let layout = &chosen.layout;
        let parts = parts_by_label(chosen);
        let part_of = |name: &str| parts.get(name).copied();
        let mut mentions = Vec::new();

        if let UserProgram::Source(source) = &self.program {
            let (units, assemblies) = self.assemble_units(source, &[], address)?;
            for (at, assembly) in assemblies.iter().enumerate() {
                let other = self.assemble_unit(&units, at, &[], &|name, own| {
                    let built = self.names.external(name, address);
                    let built = built.map(|value| (part_of(name), value));
                    Some(
                        match built.or(own.map(|(unit, value)| (unit.part, value)))? {
                            (part, External::Address(value)) => {
                                External::Address(moved(value, part))
                            }
                            (_, value) => value,
                        },
                    )
                });
                // Source that asserts something of those addresses goes unchecked.
                if let Ok(other) = other {
                    mentions.extend(compare(&assembly.program, &other.program, units[at].part));
                }
            }
        }

        let mut stubs = Layout {
            pieces: layout.pieces.clone(),
            labels: layout.labels.clone(),
            parts: Vec::new(),
        };
        stubs.pieces.retain(|placed| {
            let owner = placed.object.piece.owner.as_ref();
            owner.is_some_and(|owner| owner.part.is_some())
        });
        let (plain, _) = chosen.linker.emit(&stubs, "".as_ref())?;
        for (name, at) in &mut stubs.labels {
            at.cpu = moved(at.cpu, part_of(name));
        }
        if let Ok((other, _)) = chosen.linker.emit(&stubs, "".as_ref()) {
            mentions.extend(compare(&plain, &other, None));
        }
        // Arithmetic on an address can change a byte by anything.
        mentions.retain(|it| {
            all.get(it.part)
                .is_some_and(|part| overlaps(&part.area, &it.target))
        });
        mentions.retain(|it| it.holder != Some(it.part));
        Ok(mentions)
    }
}

fn compare(plain: &Program, other: &Program, holder: Option<usize>) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let pairs = plain.lines.iter().zip(&other.lines);
    let pairs = pairs.filter(|(a, b)| (a.at(), a.size) == (b.at(), b.size));
    for (line, _) in pairs.filter(|(line, _)| line.bank.is_none()) {
        let bytes = plain.bytes_of(line);
        let changes = bytes.iter().zip(other.bytes_of(line)).enumerate();
        for (offset, (&high, &grown)) in changes.filter(|(_, (a, b))| a != b) {
            let page = u32::from(high) << 8;
            let is_word = match line.numbers {
                Some(numbers) => numbers.size == 2 && offset % 2 == 1,
                None => line.is_code && offset >= 2,
            };
            let address = || page + u32::from(bytes[offset - 1]);
            let kind = kind_of(line, bytes, plain.cpu);
            mentions.push(Mention {
                at: line.address + if line.is_code { 0 } else { offset as u16 },
                holder,
                part: usize::from(grown.wrapping_sub(high)) - 1,
                target: if is_word {
                    address()..address() + 1
                } else {
                    page..page + 256
                },
                kind,
            });
        }
    }
    mentions
}

fn kind_of(line: &Line, bytes: &[u8], cpu: Cpu) -> MentionKind {
    match (cpu, bytes) {
        _ if !line.is_code => MentionKind::Data,
        // `ld` to and from `(nn)`.
        (Cpu::Z80, [0x22 | 0x2A | 0x32 | 0x3A, _, _] | [0xDD | 0xFD, 0x22 | 0x2A, _, _])
        | (Cpu::Z80, [0xED, _, _, _]) => MentionKind::Access,
        // Any with a whole address, other than `jsr` and `jmp`.
        (Cpu::M6502, [opcode, _, _]) if !matches!(opcode, 0x20 | 0x4C) => MentionKind::Access,
        _ => MentionKind::Operand,
    }
}

//! Plain numbers that the program is sure to write through, as in `ld hl,$9800` and `ld (hl),a`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use tapesmith_machine::{Address, Cpu, Register};
use tapesmith_program::header::{Holder, Type};
use tapesmith_program::{Line, Program, Reference};

use super::{Layout, Names};

/// How many instructions may stand between the number and its use.
const MAX_BETWEEN: usize = 4;

/// An instruction with such a number, and addresses of which it leads to a write to at least one.
pub(super) type Write<'a> = (&'a Reference, Range<u32>);

impl Names {
    pub(super) fn numbered_writes<'a>(
        &self,
        program: &'a Program,
        layout: &Layout,
    ) -> Vec<Write<'a>> {
        let code = || program.lines.iter().filter(|line| line.is_code);
        let by_place: HashMap<_, _> = code()
            .map(|line| ((line.place.file.path(), line.place.range.start), line))
            .collect();
        let by_address: BTreeMap<_, _> = code().map(|line| (line.at(), line)).collect();
        let next = |line: &&Line| {
            let cpu = line.address.checked_add(line.size as u16)?;
            by_address.get(&Address { cpu, ..line.at() }).copied()
        };
        let write = |number: &'a Reference| {
            let line = *by_place.get(&(number.place.file.path(), number.place.range.start))?;
            let &[opcode, low, high] = program.bytes_of(line) else {
                return None;
            };
            // A macro's statement has one place, and other bytes at each use.
            if u16::from_le_bytes([low, high]) != number.address {
                return None;
            }
            let start = u32::from(number.address);
            if program.cpu == Cpu::M6502 {
                // `sta` with an index.
                return matches!(opcode, 0x99 | 0x9D).then_some((number, start..start + 256));
            }
            let pair = loaded_pair(opcode)?;
            let later = std::iter::successors(next(&line), next).take(MAX_BETWEEN + 1);
            let user = later
                .map(|line| program.bytes_of(line))
                .find(|bytes| !only_loads_another(bytes, pair))?;
            let writes = writes_through(user, pair) || self.calls_writer(user, pair, layout);
            writes.then_some((number, start..start + 1))
        };
        program.numbers.iter().filter_map(write).collect()
    }

    /// Whether this is a `call` or a `jp` to a bundled routine that takes a buffer in `pair`.
    fn calls_writer(&self, bytes: &[u8], pair: Register, layout: &Layout) -> bool {
        let &[0xCD | 0xC3, low, high] = bytes else {
            return false;
        };
        let target = Address::plain(u16::from_le_bytes([low, high]));
        self.all()
            .filter(|name| layout.labels.get(&name.name) == Some(&target))
            .filter_map(|name| name.header)
            .flat_map(|header| &header.inputs)
            .filter_map(|input| input.passing)
            .any(|input| input.of == Type::Buffer && input.holder == Holder::Register(pair))
    }
}

/// The register of an `ld rr,nn`.
fn loaded_pair(opcode: u8) -> Option<Register> {
    match opcode {
        0x01 => Some(Register::BC),
        0x11 => Some(Register::DE),
        0x21 => Some(Register::HL),
        _ => None,
    }
}

fn only_loads_another(bytes: &[u8], pair: Register) -> bool {
    match *bytes {
        // `xor a`, `ld a,n` and `ld a,(nn)`
        [0xAF] | [0x3E, _] | [0x3A, _, _] => true,
        // `ld b,n`
        [0x06, _] => pair != Register::BC,
        [opcode, _, _] => loaded_pair(opcode).is_some_and(|other| other != pair),
        _ => false,
    }
}

fn writes_through(bytes: &[u8], pair: Register) -> bool {
    match pair {
        // `inc (hl)`, `dec (hl)`, `ld (hl),r` and `ld (hl),n`
        Register::HL => matches!(bytes, [0x34 | 0x35 | 0x70..=0x75 | 0x77] | [0x36, _]),
        // `ld (de),a`, `ldi`, `ldd`, `ldir` and `lddr`
        Register::DE => matches!(bytes, [0x12] | [0xED, 0xA0 | 0xA8 | 0xB0 | 0xB8]),
        // `ld (bc),a`
        _ => bytes == [0x02],
    }
}

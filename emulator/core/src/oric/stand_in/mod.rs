//! The stand-in ROM: its image, where a program may enter it, and the errors for what it lacks.

use tapesmith_machine::oric::ROM;
use tapesmith_source::Diagnostic;

use crate::memory::Memory;

pub static IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/oric.rom"));
// Defines ENTRIES, the instructions that a program may call; IS_INNER, which is true at the offset
// of each other instruction; RUN_BASIC, where BASIC would start; and RETURNED, where a program that
// the tape started comes back to.
include!(concat!(env!("OUT_DIR"), "/oric_rom.rs"));

/// The NOP that is hidden in the operand of a JMP.
pub const HIDDEN_ENTRY: u16 = 0xE6CC;

/// The 6502's JSR, JMP and indirect JMP.
const CALLS: [u8; 3] = [0x20, 0x4C, 0x6C];

/// Routines of ROM 1.1 that the libraries of the OSDK and cc65 call, and the stand-in lacks.
const LACKING: &[(&str, &[u16])] = &[
    ("BASIC's error report", &[0xC47E]),
    ("BASIC's ILLEGAL QUANTITY error", &[0xD336]),
    (
        "floating-point arithmetic",
        &[
            0xDB0E, 0xDB25, 0xDCAF, 0xDCF0, 0xDD51, 0xDDD4, 0xDDE7, 0xDE7B, 0xDEA0, 0xDEAD, 0xDF24,
            0xDF49, 0xDF4C, 0xDF8C, 0xDFBD, 0xDFE7, 0xE0D5, 0xE22E, 0xE238, 0xE271, 0xE2AA, 0xE32A,
            0xE38B, 0xE392, 0xE3DB, 0xE43F,
        ],
    ),
    ("RND", &[0xE355]),
    ("write a byte to tape", &[0xE65E]),
    ("read BASIC's next character", &[0xECB9]),
    ("CURSET", &[0xF0C8]),
    ("CURMOV", &[0xF0FD]),
    ("DRAW", &[0xF110]),
    ("CHAR", &[0xF12D]),
    ("POINT", &[0xF1C8]),
    ("FILL", &[0xF268]),
    ("CIRCLE", &[0xF37F]),
    ("send to the printer", &[0xF5C1]),
    ("the warm start", &[0xF430, 0xF8B2]),
];

/// Whether the instruction at `pc` is the stand-in's own business, coming after the one at `last`.
/// A program that calls such an address wants some other routine of the real ROM.
pub fn goes_on(memory: &Memory, last: u16, pc: u16) -> bool {
    let offset = usize::from(pc).checked_sub(ROM.start as usize);
    offset.is_some_and(|offset| IS_INNER[offset]) && !is_programs_call(memory, last)
}

/// Whether the instruction at `address` is a call or a jump in RAM.
pub fn is_programs_call(memory: &Memory, address: u16) -> bool {
    !ROM.contains(&address.into()) && CALLS.contains(&memory.peek(address))
}

/// The error for a call of `address`, perhaps by way of one of the ROM's jumps in RAM.
pub fn lacks_routine(address: u16, jump: Option<u16>) -> Diagnostic {
    let known = LACKING.iter().find(|(_, all)| all.contains(&address));
    let name = known.map_or(String::new(), |(name, _)| format!(" ({name})"));
    let way = jump.map_or(String::new(), |at| {
        format!(" through the jump at ${at:04X}")
    });
    lacks(&format!(
        "the program calls the ROM at ${address:04X}{name}{way}"
    ))
}

/// The error for anything that needs a real ROM.
pub fn lacks(what: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "{what}, which the built-in stand-in for the Oric's ROM cannot run"
    ))
    .help(
        "give a real ROM image with `--rom FILE`, or with `rom` in the manifest's `[emulator]`; \
         for `run` and `play`, the environment variable TAPESMITH_ROM_ORIC names one for all projects",
    )
}

/// The first statement of a BASIC program, when that is `CALL n`, as C compilers write.
pub struct BasicCall {
    pub address: u16,
    /// Whether BASIC has more to do when the call returns.
    pub is_followed: bool,
}

impl BasicCall {
    pub fn find(memory: &Memory) -> Option<BasicCall> {
        const CALL: u8 = 0xBF;
        // The text of the first line, after its link and its number.
        let text = memory.bytes(0x0505..0x0530);
        let end = text.iter().position(|&byte| byte == 0 || byte == b':')?;
        let number = text[..end].trim_ascii().strip_prefix(&[CALL])?;
        let number = str::from_utf8(number).ok()?.trim();
        let address = match number.strip_prefix('#') {
            Some(hex) => u16::from_str_radix(hex, 16),
            None => number.parse(),
        };
        // A program ends with a link whose high byte is zero.
        let is_last = matches!(text[end..], [0, _, 0, ..]);
        let next = match text[end] {
            0 => text.get(end + 5..).unwrap_or_default(),
            _ => &text[end + 1..],
        };
        Some(BasicCall {
            address: address.ok()?,
            is_followed: !is_last && !ends_basic(next),
        })
    }
}

fn ends_basic(statement: &[u8]) -> bool {
    const END: u8 = 0x80;
    statement.trim_ascii_start().starts_with(&[END])
}

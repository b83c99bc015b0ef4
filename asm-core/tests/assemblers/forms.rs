//! Every instruction form: through the disassembler and back, and against other assemblers.

use tapesmith_asm_core::{Cost, Instruction};

use crate::{bytes, outside};

const ORIGIN: u16 = 0x8000;

/// Each instruction that the disassembler knows, laid end to end, with its bytes.
fn all(
    candidates: Vec<Vec<u8>>,
    disassemble: fn(&[u8], u16) -> Option<Instruction>,
) -> Vec<(Instruction, Vec<u8>)> {
    let mut address = ORIGIN;
    let known = candidates.into_iter().filter_map(|bytes| {
        let instruction = disassemble(&bytes, address)?;
        assert!(
            disassemble(&bytes[..instruction.length - 1], address).is_none(),
            "{instruction:?}"
        );
        address += instruction.length as u16;
        Some((instruction.clone(), bytes[..instruction.length].to_vec()))
    });
    known.collect()
}

fn z80() -> Vec<(Instruction, Vec<u8>)> {
    let prefixes: [&[u8]; 7] = [
        &[],
        &[0xCB],
        &[0xED],
        &[0xDD],
        &[0xFD],
        &[0xDD, 0xCB, 0x05],
        &[0xFD, 0xCB, 0xFB],
    ];
    let candidates = prefixes.into_iter().flat_map(|prefix| {
        let is_prefix = move |opcode: &u8| {
            matches!(
                (prefix, opcode),
                ([], 0xCB | 0xED | 0xDD | 0xFD) | ([0xDD | 0xFD], 0xCB)
            )
        };
        // These do what a shorter or a documented opcode does, so no source gives them.
        let is_duplicate =
            move |opcode: &u8| prefix == [0xED] && matches!(opcode, 0x4E | 0x63 | 0x6B);
        let opcodes = (0..=255).filter(move |opcode| !is_prefix(opcode) && !is_duplicate(opcode));
        opcodes.map(move |opcode| [prefix, &[opcode, 0x9C, 0x12]].concat())
    });
    all(candidates.collect(), tapesmith_z80asm::disassemble)
}

fn m6502() -> Vec<(Instruction, Vec<u8>)> {
    all(
        (0..=255).map(|opcode| vec![opcode, 0x9C, 0x12]).collect(),
        tapesmith_6502asm::disassemble,
    )
}

/// Assembles the instructions that `is_wanted` picks, with `filler` and the bytes for each other
/// one.
fn compare(
    instructions: &[(Instruction, Vec<u8>)],
    (head, filler): (&str, &str),
    is_wanted: impl Fn(&str, &[u8]) -> bool,
    assemble: impl Fn(String) -> Vec<u8>,
) -> usize {
    let line =
        |(instruction, bytes): &(Instruction, Vec<u8>)| match is_wanted(&instruction.text, bytes) {
            true => format!(" {}\n", instruction.text),
            false => bytes
                .iter()
                .map(|byte| format!(" {filler} {byte}\n"))
                .collect(),
        };
    let given = assemble(head.to_owned() + &instructions.iter().map(line).collect::<String>());
    let mut rest = given.as_slice();
    for (instruction, bytes) in instructions {
        assert_eq!(
            rest.split_off(..bytes.len()),
            Some(bytes.as_slice()),
            "{}",
            instruction.text
        );
    }
    assert!(rest.is_empty());
    instructions
        .iter()
        .filter(|(instruction, bytes)| is_wanted(&instruction.text, bytes))
        .count()
}

#[test]
fn z80_round_trip() {
    for dialect in ["z80", "sjasmplus", "pasmo"] {
        // 252 plain, 256 after CB, 58 after ED, and for each index register 85 and 200 after CB.
        assert_eq!(
            compare(
                &z80(),
                (" org $8000\n", "db"),
                |_, _| true,
                |source| bytes(dialect, source)
            ),
            1136
        );
    }
}

#[test]
fn m6502_round_trip() {
    let head = (".undocumented\n*=$8000\n", ".byt");
    assert_eq!(
        compare(&m6502(), head, |_, _| true, |source| bytes("xa", source)),
        221
    );
    let low = all(
        (0..=255).map(|opcode| vec![opcode, 0x9C, 0]).collect(),
        tapesmith_6502asm::disassemble,
    );
    compare(
        &low,
        head,
        |text, _| !text.starts_with("sh") && !text.starts_with("tas"),
        |source| bytes("xa", source),
    );
}

#[test]
fn cost_agrees_with_the_disassembler() {
    let check = |(instruction, _): (Instruction, Vec<u8>), cost: fn(&str) -> Option<Cost>| {
        let Instruction {
            text,
            length,
            cycles,
            cycles_taken,
        } = instruction;
        assert_eq!(
            cost(&text),
            Some(Cost {
                bytes: length,
                cycles,
                cycles_taken
            }),
            "{text}"
        );
    };
    for instruction in z80() {
        check(instruction, tapesmith_z80asm::cost);
    }
    let is_plain = |(instruction, _): &(Instruction, _)| !instruction.text.starts_with("nop ");
    for instruction in m6502().into_iter().filter(is_plain) {
        check(instruction, tapesmith_6502asm::cost);
    }
    assert_eq!(
        tapesmith_z80asm::cost("LD A, (table+1)*2 ; a value").map(|cost| cost.cycles),
        Some(7)
    );
    assert_eq!(tapesmith_z80asm::cost("ld (de),b"), None);
    assert_eq!(tapesmith_6502asm::cost("sta #1"), None);
}

#[test]
#[ignore = "needs pasmo"]
fn z80_forms_match_pasmo() {
    let is_in_pasmo = |_: &str, bytes: &[u8]| match bytes {
        [0xED, 0x70 | 0x71] => false,
        [0xDD | 0xFD, 0xCB, _, opcode] => opcode & 7 == 6,
        _ => true,
    };
    let count = compare(&z80(), (" org $8000\n", "db"), is_in_pasmo, |source| {
        outside(&["pasmo in.asm out.bin"], source.as_bytes())
    });
    assert_eq!(count, 798);
}

#[test]
#[ignore = "needs z80-unknown-coff-as"]
fn z80_forms_match_gnu_as() {
    let commands = [
        "z80-unknown-coff-as -march=z80+full in.asm -o in.o",
        "z80-unknown-coff-ld -Ttext 0x8000 --oformat binary in.o -o out.bin",
    ];
    let relative = |line: &str| match line.rsplit_once('$') {
        Some((start, _)) if line.starts_with(" jr") || line.starts_with(" djnz") => {
            format!("{start}$-98\n")
        }
        _ => format!("{}\n", line.replace('$', "0x")),
    };
    let assemble = |source: String| {
        outside(
            &commands,
            source.lines().map(relative).collect::<String>().as_bytes(),
        )
    };
    assert_eq!(compare(&z80(), ("", "db"), |_, _| true, assemble), 1136);
}

#[test]
#[ignore = "needs xa"]
fn m6502_forms_match_xa() {
    let is_documented = |text: &str, _: &[u8]| {
        let assembly = crate::assemble("xa", text, &Default::default());
        text.starts_with('b') || assembly.is_ok_and(|assembly| !assembly.bytes.is_empty())
    };
    let assemble = |source: String| outside(&["xa -o out.bin in.asm"], source.as_bytes());
    assert_eq!(
        compare(&m6502(), ("*=$8000\n", ".byt"), is_documented, assemble),
        151
    );
}

#[test]
#[ignore = "needs 64tass"]
fn undocumented_6502_forms_match_64tass() {
    let assemble =
        |source: String| outside(&["64tass -q -b -i in.asm -o out.bin"], source.as_bytes());
    assert_eq!(
        compare(&m6502(), ("*=$8000\n", ".byte"), |_, _| true, assemble),
        221
    );
}

//! ELF and Intel HEX: round trips, damaged files, and agreement with GNU binutils.

use std::process::Command;

use tapesmith_machine::Cpu;
use tapesmith_program::{Program, Segment, Symbol, read_elf, read_hex, write_elf, write_hex};
use tapesmith_source::File;

fn sample(cpu: Cpu) -> Program {
    let mut program = Program::from_bytes(cpu, 0x8000, (0..40).collect()).unwrap();
    program
        .segments
        .push(Segment::new(0xFFFE, vec![1, 2]).unwrap());
    let symbol = |name: &str, value, is_label| {
        let mut symbol = Symbol::constant(name, value);
        symbol.is_label = is_label;
        symbol
    };
    program.entry = Some(0x8003);
    program.symbols = vec![symbol("start", 0x8003, true), symbol("gravity", -2, false)];
    program
}

#[test]
fn both_formats_give_back_banks_and_entry() {
    let mut program = sample(Cpu::Z80);
    program.segments.push(Segment {
        address: 0xC000,
        bank: Some(3),
        bytes: vec![0x33],
    });
    let elf = read_elf(&File::new("a.elf", write_elf(&program))).unwrap();
    let hex = read_hex(&File::new("a.hex", write_hex(&program)), Cpu::Z80).unwrap();
    for read in [&elf, &hex] {
        assert_eq!(
            (&read.segments, read.entry),
            (&program.segments, Some(0x8003))
        );
    }
    let symbols: Vec<_> = elf
        .symbols
        .iter()
        .map(|symbol| (&symbol.name[..], symbol.value, symbol.is_label))
        .collect();
    assert_eq!(symbols, [("start", 0x8003, true), ("gravity", -2, false)]);
}

#[test]
fn another_machine_is_refused_by_name() {
    let mut bytes = write_elf(&sample(Cpu::M6502));
    assert_eq!(
        read_elf(&File::new("a.elf", bytes.clone())).unwrap().cpu,
        Cpu::M6502
    );
    bytes[18..20].copy_from_slice(&40u16.to_le_bytes());
    assert!(
        read_elf(&File::new("a.elf", bytes))
            .unwrap_err()
            .to_string()
            .contains("machine ARM")
    );
}

#[test]
fn hex_reads_as_people_save_it() {
    let text = "\u{feff}:018001000c72\r\n\r\n  :018000000b74 \r\n:00000001ff";
    let program = read_hex(&File::new("a.ihx", text), Cpu::Z80).unwrap();
    assert_eq!(
        program.segments,
        [Segment::new(0x8000, vec![11, 12]).unwrap()]
    );
}

#[test]
fn damaged_hex_is_named_by_line() {
    let error = |text: &str| {
        read_hex(&File::new("a.ihx", text), Cpu::Z80)
            .unwrap_err()
            .to_string()
    };
    assert!(error(":018000000B74\n:018001000C73\n").contains("a.ihx:2"));
    assert!(error(":018000000B74\n").contains("no end record"));
    assert!(error(":018000000B74\n:018000000B74\n:00000001FF").contains("overlap"));
}

#[test]
fn damaged_files_give_an_error_or_a_program_inside_memory() {
    let mut rng = fastrand::Rng::with_seed(1);
    let program = sample(Cpu::Z80);
    for _ in 0..2000 {
        for mut bytes in [write_elf(&program), write_hex(&program).into_bytes()] {
            let at = rng.usize(..bytes.len());
            if rng.bool() {
                bytes[at] = rng.u8(..)
            } else {
                bytes.truncate(at)
            }
            let file = File::new("damaged", bytes);
            for read in [read_elf(&file), read_hex(&file, Cpu::Z80)]
                .into_iter()
                .flatten()
            {
                assert!(
                    read.segments
                        .iter()
                        .all(|segment| segment.range().end <= 0x10000)
                );
            }
        }
    }
}

#[test]
#[ignore = "needs readelf and objcopy"]
fn binutils_accept_both_formats() {
    let folder = tempfile::tempdir().unwrap();
    let program = sample(Cpu::Z80);
    std::fs::write(folder.path().join("a.elf"), write_elf(&program)).unwrap();
    std::fs::write(folder.path().join("a.hex"), write_hex(&program)).unwrap();
    let run = |command: &str| {
        let mut words = command.split(' ');
        let output = Command::new(words.next().unwrap())
            .args(words)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let report = run("readelf --all a.elf");
    assert!(
        ["Zilog Z80", "0x8003", "gravity"]
            .iter()
            .all(|fact| report.contains(fact)),
        "{report}"
    );
    for input in ["-I elf32-little a.elf", "-I ihex a.hex"] {
        run(&format!("objcopy -O ihex {input} theirs.hex"));
        let theirs = File::new(
            "theirs.hex",
            std::fs::read(folder.path().join("theirs.hex")).unwrap(),
        );
        assert_eq!(
            read_hex(&theirs, Cpu::Z80).unwrap().segments,
            program.segments
        );
    }
}
